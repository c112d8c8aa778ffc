classdef json
    %JSON JSON as people write it: strict text quickly, and near misses with a note.

    methods (Static)

        function content = read_json(path, run)
            %READ_JSON The content of a JSON file, as JSONDECODE gives it, read as leniently as JSONTREE.
            %   Keys become valid field names and long decimals may be off in the last digit, so this
            %   suits files of whole numbers and plain keys only. On a large one, it takes about half the
            %   time and memory of JSONTREE.

            if nargin < 2
                run = [];
            end
            bytes = twinbench.formats.text.read_bytes(path, run);
            if twinbench.formats.text.is_utf8(bytes) && is_shallow(bytes) && all(bytes)
                try
                    content = decoded(bytes);
                    return
                catch
                    % The slower parser below mends the text, or says where it is wrong.
                end
            end
            [~, count, respelt] = twinbench.formats.json.parse_json(bytes, path);
            if ~isempty(run)
                run.note('lenient-json', count, 'file', twinbench.formats.files.file_name(path));
            end
            try
                content = decoded(rewritten(bytes, respelt));
            catch failure
                error('twinbench:file:json', '%s: this is not valid JSON (%s).', path, failure.message);
            end
        end

        function [nodes, mended, respelt] = parse_json(data, source)
            %PARSE_JSON The columns behind JSONTREE, found without a loop over values.
            %   MENDED counts the trailing commas and the numbers such as 1. RESPELT has the start, stop
            %   and value of all that JSONDECODE refuses: those numbers, any too big for a double, and
            %   those commas, with the value NaN.

            if numel(data) >= intmax('uint32')
                error('twinbench:limit:size', '%s is 4 GB or more, the limit for a JSON file.', source);
            elseif ~twinbench.formats.text.is_utf8(data)
                error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', source);
            end
            refuse = @(offsets, fault) refuse_at(data, source, offsets, fault);
            [nodes, bare] = find_strings([data, uint8(32)], refuse);
            [tokens, odd] = find_tokens(bare, refuse);
            clear('bare');

            following = [tokens.kind(2:end, 1); ' '];
            is_trailing = tokens.kind == ',' & (following == ']' | following == '}');
            commas = double(tokens.offset(is_trailing, 1));
            mended = odd.mended + numel(commas);
            respelt = struct('start', [odd.start; commas], 'stop', [odd.stop; commas], ...
                             'value', [odd.value; NaN(size(commas))]);
            if ~isempty(commas)
                tokens.kind = tokens.kind(~is_trailing, 1);
                tokens.offset = tokens.offset(~is_trailing, 1);
            end
            nodes = link_values(nodes, tokens, source, refuse);
        end

        function text = json_text(value)
            %JSON_TEXT A value as JSON, at full precision.
            %   A scalar struct is an object, a cell or a numeric vector a list, and [] or NaN null. A
            %   struct whose only fields are keys and values is an object with those keys, which need not be
            %   valid field names.

            if ischar(value)
                text = jsonencode(value);
            elseif isstruct(value) && isequal(fieldnames(value), {'keys'; 'values'})
                text = object(value.keys, value.values);
            elseif isstruct(value)
                text = object(fieldnames(value), struct2cell(value));
            elseif islogical(value)
                text = twinbench.core.options.value_text(value);
            elseif iscell(value) || numel(value) > 1
                text = ['[', strjoin(each(value), ', '), ']'];
            elseif isempty(value)
                text = 'null';
            else
                text = char(each(value));
            end
        end

    end
end

function content = decoded(bytes)
    content = twinbench.core.interpreter.decode_json(twinbench.core.interpreter.from_utf8(bytes));
end

function answer = is_shallow(bytes)
    % JSONDECODE recurses, and deep nesting would crash the interpreter. Brackets inside strings
    % are passed over, which takes knowing the escaped quotes; where that is hard, say no.
    text = char(bytes);
    plain = strrep(text, '\"', '');
    marks = plain(plain == '"' | plain == '[' | plain == ']' | plain == '{' | plain == '}');
    outside = mod(cumsum(marks == '"'), 2) == 0;
    steps = (marks == '[' | marks == '{') - (marks == ']' | marks == '}');
    answer = isempty(strfind(text, '\\"')) && ...
        all(cumsum(steps(outside)) <= twinbench.core.catalog.limit('json_depth'));
end

function bytes = rewritten(bytes, respelt)
    % Drop the trailing commas, and write the odd numbers anew.
    [starts, order] = sort(respelt.start);
    kept_from = [1; respelt.stop(order) + 1];
    [piece, index] = twinbench.core.groups.expand(kept_from, [starts; numel(bytes) + 1] - kept_from);
    numbers = uint8(strrep(sprintf('%.17g ', respelt.value(order)), 'NaN', ''));
    number_after = cumsum([1, numbers(1:end - 1) == 32]);
    [~, place] = sort([piece; number_after(1:numel(numbers))']);
    bytes = [reshape(bytes(index), 1, []), numbers];
    bytes = bytes(place);
end

function [tokens, odd] = find_tokens(bare, refuse)
    % The kind and offset of each token, and the value of each that is a number. Pieces that fit
    % the processor's cache are much faster than the whole, and their working arrays stay small.
    piece_bytes = 2^19;
    pieces = cell(ceil(numel(bare) / piece_bytes), 7);
    done = 0;
    for k = 1:size(pieces, 1)
        stop = end_of_word(bare, min(done + piece_bytes, numel(bare)));
        piece = bare(done + 1:stop);
        is_mark = marks_in(piece);
        piece_kinds = char(piece);
        piece(is_mark) = 32;
        in_word = piece > uint8(32);
        edges = twinbench.core.groups.where(in_word ~= [false, in_word(1:end - 1)]);
        starts = edges(1:2:end, 1);
        [piece_kinds(starts), number, odd] = read_words(piece, starts, edges(2:2:end, 1) - 1, ...
                                                        @(at, fault) refuse(done + at, fault));
        is_mark(starts) = true;
        offset = twinbench.core.groups.where(is_mark);
        pieces(k, :) = {reshape(piece_kinds(offset), [], 1), uint32(done + offset), number, ...
                        done + odd.start, done + odd.stop, odd.value, odd.mended};
        done = stop;
        if done == numel(bare)
            break
        end
    end
    joined = @(column) reshape(vertcat(pieces{1:k, column}), [], 1);
    tokens = struct('kind', joined(1), 'offset', joined(2), 'number', joined(3));
    odd = struct('start', joined(4), 'stop', joined(5), 'value', joined(6), 'mended', sum(joined(7)));
end

function is_mark = marks_in(bytes)
    is_mark = bytes == uint8(',') | bytes == uint8('[') | bytes == uint8(']') | ...
        bytes == uint8(':') | bytes == uint8('{') | bytes == uint8('}') | bytes == uint8('"');
end

function stop = end_of_word(bare, from)
    % The first blank or mark at FROM or later. BARE ends in a blank.
    stop = [];
    reach = 64;
    while isempty(stop)
        ahead = bare(from:min(from + reach, end));
        stop = from - 1 + find(ahead <= uint8(32) | marks_in(ahead), 1);
        reach = 8 * reach;
    end
end

function [strings, bare] = find_strings(bare, refuse)
    % Locate the strings, and blank all of each but its opening quote.
    slashes = twinbench.core.groups.where(bare == uint8('\'));
    opens = twinbench.core.groups.opens_run(slashes - (1:numel(slashes))');
    run_starts = slashes(opens, 1);
    escapes = slashes(mod(slashes - run_starts(cumsum(opens), 1), 2) == 0, 1);
    letters = reshape(char(bare(escapes + 1)), [], 1);
    refuse(escapes(~ismember(letters, '"\/bfnrtu')), 'an unknown escape');
    hex_places = min(escapes(letters == 'u', 1) + (2:5), numel(bare));
    refuse(hex_places(~ismember(char(bare(hex_places)), '0123456789abcdefABCDEF')), 'a bad escape');

    quotes = twinbench.core.groups.where(bare == uint8('"'));
    quotes = quotes(~ismember(quotes, escapes + 1), 1);
    controls = twinbench.core.groups.where(bare < uint8(32));
    in_string = mod(twinbench.core.groups.count_below(quotes, controls), 2) == 1;
    is_blank = ismember(reshape(bare(controls), [], 1), uint8([9, 10, 13]));
    refuse(controls(in_string | ~is_blank), 'a control character, or a string left open');
    refuse(quotes(end - mod(end, 2) + 1:end), 'a string is left open');

    strings.string_start = quotes(1:2:end, 1) + 1;
    strings.string_count = quotes(2:2:end, 1) - strings.string_start;
    strings.string_escaped = false(size(strings.string_start));
    quotes_before = twinbench.core.groups.count_below(quotes, escapes);
    refuse(escapes(mod(quotes_before, 2) == 0), 'a backslash outside a string');
    strings.string_escaped((quotes_before + 1) / 2) = true;
    [~, inside] = twinbench.core.groups.expand(strings.string_start, strings.string_count + 1);
    bare(inside) = 32;
end

function [kind, number, odd_numbers] = read_words(bare, starts, ends, refuse)
    % NUMBER has a value for each word of the kind n.
    kind = repmat('n', size(starts));
    number = NaN(size(starts));
    is_decimal = true(size(starts));
    named = twinbench.core.groups.where(bare(ends) > uint8('9'));
    literals = {'true', 't', NaN; 'false', 'f', NaN; 'null', 'z', NaN; 'NaN', 'n', NaN
                'Infinity', 'n', Inf; '-Infinity', 'n', -Inf};
    for k = 1:size(literals, 1) * ~isempty(named)
        literal = literals(k, :);
        words = named(twinbench.formats.text.spans_equal(bare, starts(named), ...
                                                         ends(named) - starts(named) + 1, literal{1}));
        [kind(words), number(words)] = literal{2:3};
        is_decimal(words) = false;
        bare(reshape(starts(words), [], 1) + (0:numel(literal{1}) - 1)) = 32;
    end

    starts = starts(is_decimal, 1);
    [values, sound, others] = twinbench.formats.words.scan_numbers(bare);
    symbols = reshape(char(bare(others)), [], 1);
    is_known = symbols == '.' | symbols == '-' | symbols == '+' | symbols == 'e' | symbols == 'E';
    refuse(others(~is_known), 'an unexpected character');
    if ~sound
        refuse(first_bad_number(bare, starts), 'a malformed number');
    end
    number(is_decimal) = values;
    number = number(kind == 'n', 1);

    at = @(places) reshape(bare(places), [], 1);
    is_digit = @(bytes) bytes >= uint8('0') & bytes <= uint8('9');
    first = starts + (at(starts) == uint8('-'));
    leading = at(first);
    odd = ~is_digit(leading) | (leading == uint8('0') & is_digit(at(first + 1)));
    points = others(symbols == '.', 1);
    bare_points = points(~is_digit(at(points + 1)), 1);
    if ~isempty(bare_points)
        odd(twinbench.core.groups.count_below(starts, bare_points)) = true;
    end
    ends = ends(is_decimal, 1);
    mended = nnz(odd);
    odd = odd | isinf(values(:));
    odd_numbers = struct('start', starts(odd, 1), 'stop', ends(odd, 1), 'value', values(odd, 1), ...
                         'mended', mended);
end

function offset = first_bad_number(bare, starts)
    bounds = [starts; numel(bare) + 1];
    is_sound = @(first, last) scans(bare(bounds(first):bounds(last + 1) - 1));
    offset = starts(twinbench.core.groups.first_unsound(numel(starts), is_sound));
end

function sound = scans(bytes)
    [~, sound] = twinbench.formats.words.scan_numbers(bytes);
end

function nodes = link_values(nodes, tokens, path, refuse)
    % A large file has millions of nodes, so their columns are narrow integers.
    kind = tokens.kind;
    [is_value, level, has_key] = check_grammar(kind, tokens.offset, path, refuse);
    nodes.kind = kind(is_value, 1);
    nodes.offset = tokens.offset(is_value, 1);
    nodes.number = NaN(size(level));
    nodes.number(nodes.kind == 'n') = tokens.number;

    % Strings are numbered in file order, and each is a value or the key of the next one.
    is_text = nodes.kind == '"';
    named = twinbench.core.groups.where(is_text | has_key);
    strings_so_far = cumsum(is_text(named) + has_key(named));
    [nodes.text, nodes.key, nodes.child_start, nodes.child_count] = ...
        deal(zeros(size(level), 'uint32'));
    nodes.text(named) = strings_so_far .* is_text(named);
    nodes.key(named) = (strings_so_far - is_text(named)) .* has_key(named);

    % Sorted by depth, siblings stand next to each other.
    [~, by_parent] = sort(level);
    is_eldest = [false; level(2:end, 1) > level(1:end - 1, 1)];
    is_eldest = is_eldest(by_parent);
    group_start = twinbench.core.groups.where(is_eldest);
    parents = by_parent(group_start, 1) - 1;
    nodes.child_start(parents) = group_start;
    nodes.child_count(parents) = diff([group_start; numel(level) + 1], 1, 1);

    % In an object every value has a key, and in a list none.
    has_key = has_key(by_parent);
    needs_key = [false; has_key(1:end - 1, 1)];
    needs_key(group_start) = nodes.kind(parents, 1) == '{';
    refuse(nodes.offset(by_parent(has_key ~= needs_key)), 'a key is missing or out of place');
    nodes.by_parent = uint32(by_parent);
end

function [is_value, level, has_key] = check_grammar(kind, offset, path, refuse)
    % Mark the tokens that are values. For each, give its depth and whether a key precedes it.
    if isempty(kind)
        refuse(0, 'the file is empty');
    end
    opens = kind == '[' | kind == '{';
    closes = kind == ']' | kind == '}';
    depth = cumsum(int16(opens) - int16(closes));
    if max(depth) > twinbench.core.catalog.limit('json_depth')
        error('twinbench:limit:depth', '%s nests too deeply; the limit is %d levels.', path, ...
              twinbench.core.catalog.limit('json_depth'));
    end
    after = @(mask) [false; mask(1:end - 1, 1)];
    is_colon = kind == ':';
    is_comma = kind == ',';
    is_key = kind == '"' & [is_colon(2:end, 1); false];
    is_value = ~(closes | is_key | is_comma | is_colon);
    after_value = after((is_value & ~opens) | closes);
    fits = (is_value & after(is_colon | is_comma | kind == '[')) | ...
        (is_key & after(is_comma | kind == '{')) | (is_colon & after(is_key)) | ...
        (is_comma & after_value) | (closes & (after_value | after(opens)));
    fits = fits & after(depth > int16(0));
    fits(1) = is_value(1);
    refuse(offset(~fits), 'a value, comma or bracket is missing or out of place');
    refuse(offset(end - (depth(end) > 0) + 1:end), 'the text ends early');

    % Sorted by depth, brackets stand next to their partners.
    level = depth - int16(opens);
    brackets = twinbench.core.groups.where(opens | closes);
    [~, order] = sort(level(brackets));
    closers = brackets(order(2:2:end));
    refuse(offset(closers(kind(closers) ~= kind(brackets(order(1:2:end))) + 2)), ...
           'the brackets do not match');
    level = level(is_value, 1);
    has_key = after(is_colon);
    has_key = has_key(is_value, 1);
end

function refuse_at(bytes, path, offsets, fault)
    if ~isempty(offsets)
        before = bytes(1:min(double(min(offsets(:))) - 1, end));
        error('twinbench:file:json', '%s, line %d: this is not valid JSON (%s).', path, ...
              1 + nnz(before == uint8(10)), fault);
    end
end

function texts = each(values)
    if iscell(values)
        texts = cellfun(@twinbench.formats.json.json_text, reshape(values, 1, []), ...
                        'UniformOutput', false);
    else
        % JSONENCODE would write very small values as 0.
        texts = regexp(sprintf('%.17g ', values), '\S+', 'match');
        texts(~isfinite(values)) = {'null'};
    end
end

function text = object(keys, values)
    text = '{}';
    if ~isempty(keys)
        keys = cellfun(@jsonencode, reshape(keys, 1, []), 'UniformOutput', false);
        members = [keys; each(values)];
        text = sprintf('%s: %s, ', members{:});
        text = ['{', text(1:end - 2), '}'];
    end
end
