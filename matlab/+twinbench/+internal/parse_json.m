function [nodes, near_misses] = parse_json(bytes, path)
    %PARSE_JSON The columns behind JSONTREE, found without a loop over values.
    %   NEAR_MISSES has the start, stop and value of each number whose form strict JSON forbids, and
    %   of each trailing comma, with the value NaN.

    if ~twinbench.internal.is_utf8(bytes)
        error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', path);
    end
    refuse = @(offsets, fault) refuse_at(bytes, path, offsets, fault);
    [nodes, bare] = find_strings([bytes, uint8(32)], refuse);

    is_mark = bare == uint8(',') | bare == uint8('[') | bare == uint8(']') | ...
        bare == uint8(':') | bare == uint8('{') | bare == uint8('}') | bare == uint8('"');
    in_word = bare > uint8(32) & ~is_mark;
    offset = twinbench.internal.where(is_mark | (in_word & ~[false, in_word(1:end - 1)]));
    kind = reshape(char(bare(offset)), [], 1);
    is_word = reshape(in_word(offset), [], 1);
    bare(is_mark) = 32;
    number = NaN(size(offset));
    word_ends = twinbench.internal.where(in_word & ~[in_word(2:end), false]);
    [kind(is_word), number(is_word), odd] = read_words(bare, offset(is_word, 1), word_ends, refuse);

    following = [kind(2:end, 1); ' '];
    kept = ~(kind == ',' & (following == ']' | following == '}'));
    commas = offset(~kept, 1);
    near_misses = struct('start', [odd.start; commas], 'stop', [odd.stop; commas], ...
                         'value', [odd.value; NaN(size(commas))]);
    if max(cumsum((kind == '[' | kind == '{') - (kind == ']' | kind == '}'))) > ...
            twinbench.internal.limit('json_depth')
        error('twinbench:limit:depth', '%s nests too deeply; the limit is %d levels.', path, ...
              twinbench.internal.limit('json_depth'));
    end
    nodes = link_values(nodes, kind(kept, 1), offset(kept, 1), number(kept, 1), refuse);
end

function [strings, bare] = find_strings(bare, refuse)
    % Locate the strings, and blank all of each but its opening quote.
    slashes = twinbench.internal.where(bare == uint8('\'));
    opens = twinbench.internal.opens_run(slashes - (1:numel(slashes))');
    run_starts = slashes(opens, 1);
    escapes = slashes(mod(slashes - run_starts(cumsum(opens), 1), 2) == 0, 1);
    letters = reshape(char(bare(escapes + 1)), [], 1);
    refuse(escapes(~ismember(letters, '"\/bfnrtu')), 'an unknown escape');
    hex_places = min(escapes(letters == 'u', 1) + (2:5), numel(bare));
    refuse(hex_places(~ismember(char(bare(hex_places)), '0123456789abcdefABCDEF')), 'a bad escape');

    quotes = twinbench.internal.where(bare == uint8('"'));
    quotes = quotes(~ismember(quotes, escapes + 1), 1);
    controls = twinbench.internal.where(bare < uint8(32));
    in_string = mod(twinbench.internal.count_below(quotes, controls), 2) == 1;
    is_blank = ismember(reshape(bare(controls), [], 1), uint8([9, 10, 13]));
    refuse(controls(in_string | ~is_blank), 'a control character, or a string left open');
    refuse(quotes(end - mod(end, 2) + 1:end), 'a string is left open');

    strings.string_start = quotes(1:2:end, 1) + 1;
    strings.string_count = quotes(2:2:end, 1) - strings.string_start;
    strings.string_escaped = false(size(strings.string_start));
    quotes_before = twinbench.internal.count_below(quotes, escapes);
    refuse(escapes(mod(quotes_before, 2) == 0), 'a backslash outside a string');
    strings.string_escaped((quotes_before + 1) / 2) = true;
    [~, inside] = twinbench.internal.expand(strings.string_start, strings.string_count + 1);
    bare(inside) = 32;
end

function [kind, number, odd_numbers] = read_words(bare, starts, ends, refuse)
    kind = repmat('n', size(starts));
    number = NaN(size(starts));
    is_decimal = true(size(starts));
    named = twinbench.internal.where(bare(ends) > uint8('9'));
    literals = {'true', 't', NaN; 'false', 'f', NaN; 'null', 'z', NaN; 'NaN', 'n', NaN
                'Infinity', 'n', Inf; '-Infinity', 'n', -Inf};
    for literal = literals'
        words = named(twinbench.internal.spans_equal(bare, starts(named), ...
                                                     ends(named) - starts(named) + 1, literal{1}));
        [kind(words), number(words)] = literal{2:3};
        is_decimal(words) = false;
        bare(reshape(starts(words), [], 1) + (0:numel(literal{1}) - 1)) = 32;
    end
    others = twinbench.internal.where(bare > uint8('9') | (bare > uint8(32) & bare < uint8('0')));
    symbols = reshape(char(bare(others)), [], 1);
    refuse(others(~ismember(symbols, '+-.eE')), 'an unexpected character');

    starts = starts(is_decimal, 1);
    [values, sound] = twinbench.internal.scan_numbers(bare);
    if ~sound
        refuse(first_bad_number(bare, starts), 'a malformed number');
    end
    number(is_decimal) = values;

    at = @(places) reshape(bare(places), [], 1);
    is_digit = @(places) at(places) >= uint8('0') & at(places) <= uint8('9');
    first = starts + (at(starts) == uint8('-'));
    odd = ~is_digit(first) | (at(first) == uint8('0') & is_digit(first + 1));
    points = others(symbols == '.', 1);
    bare_points = points(~is_digit(points + 1), 1);
    if ~isempty(bare_points)
        odd(twinbench.internal.count_below(starts, bare_points)) = true;
    end
    decimals = struct('start', starts, 'stop', ends(is_decimal, 1), 'value', values);
    odd_numbers = twinbench.internal.take(decimals, odd);
end

function offset = first_bad_number(bare, starts)
    bounds = [starts; numel(bare) + 1];
    is_sound = @(first, last) scans(bare(bounds(first):bounds(last + 1) - 1));
    offset = starts(twinbench.internal.first_unsound(numel(starts), is_sound));
end

function sound = scans(bytes)
    [~, sound] = twinbench.internal.scan_numbers(bytes);
end

function nodes = link_values(nodes, kind, offset, number, refuse)
    if isempty(kind)
        refuse(0, 'the file is empty');
    end
    opens = kind == '[' | kind == '{';
    closes = kind == ']' | kind == '}';
    is_key = kind == '"' & [kind(2:end, 1); ' '] == ':';
    is_value = ~(closes | is_key | kind == ',' | kind == ':');
    previous = [':'; kind(1:end - 1, 1)];
    after_value = [false; (is_value(1:end - 1, 1) & ~opens(1:end - 1, 1)) | closes(1:end - 1, 1)];
    fits = (is_value & (previous == ':' | previous == ',' | previous == '[')) | ...
        (is_key & (previous == ',' | previous == '{')) | ...
        (kind == ':' & [false; is_key(1:end - 1, 1)]) | (kind == ',' & after_value) | ...
        (closes & (after_value | previous == '[' | previous == '{'));
    depth = cumsum(opens - closes);
    fits(2:end) = fits(2:end) & depth(1:end - 1) > 0;
    refuse(offset(~fits), 'a value, comma or bracket is missing or out of place');
    refuse(offset(end - (depth(end) > 0) + 1:end), 'the text ends early');

    % Sorted by depth, brackets stand next to their partners, and siblings next to each other.
    level = depth - opens;
    brackets = twinbench.internal.where(opens | closes);
    [~, order] = sort(level(brackets));
    closers = brackets(order(2:2:end));
    refuse(offset(closers(kind(closers) ~= kind(brackets(order(1:2:end))) + 2)), ...
           'the brackets do not match');

    token = twinbench.internal.where(is_value);
    level = level(token);
    [~, nodes.by_parent] = sort(level);
    is_eldest = [false; diff(level, 1, 1) > 0];
    group_start = twinbench.internal.where(is_eldest(nodes.by_parent));
    parents = nodes.by_parent(group_start, 1) - 1;
    [nodes.child_start, nodes.child_count, nodes.key] = deal(zeros(size(token)));
    nodes.child_start(parents) = group_start;
    nodes.child_count(parents) = diff([group_start; numel(token) + 1], 1, 1);

    nodes.kind = kind(token);
    nodes.number = number(token);
    nodes.offset = offset(token);
    strings_so_far = cumsum(kind == '"');
    nodes.text = strings_so_far(token) .* (nodes.kind == '"');
    has_key = previous(token) == ':' & token > 1;
    nodes.key(has_key) = strings_so_far(token(has_key) - 1);
    inner = nodes.by_parent(2:end, 1);
    in_object = nodes.kind(parents(cumsum(is_eldest(inner)), 1), 1) == '{';
    refuse(nodes.offset(inner(has_key(inner) ~= in_object)), 'a key is missing or out of place');
end

function refuse_at(bytes, path, offsets, fault)
    if ~isempty(offsets)
        before = bytes(1:min(min(offsets(:)) - 1, end));
        error('twinbench:file:json', '%s, line %d: this is not valid JSON (%s).', path, ...
              1 + nnz(before == uint8(10)), fault);
    end
end
