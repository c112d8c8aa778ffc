classdef html
    %HTML Read many HTML texts, however sloppy, into one stream of tokens and columns of elements.

    methods (Static)

        function markup = parse(texts)
            %PARSE Read each text of a cell as a document of its own, into a twinbench.formats.Markup.
            [characters, tags, names, has_other_entity] = scan(texts);
            closer = closers(tags, names);
            % An element ends just before the tag that closes it, and an empty one just after it starts.
            end_byte = tags.document_end;
            end_byte(closer > 0) = tags.byte(closer(closer > 0)) + tags.is_empty(closer > 0);
            end_byte = end_byte(~tags.is_end, 1);
            elements = twinbench.core.groups.take(tags, ~tags.is_end);
            count = numel(end_byte);

            % Every element gets a start token and an end token. The ends come first and reversed, so
            % that those at one byte come from the inside out, and before any start there.
            [byte, order] = sort([flipud(end_byte); elements.byte]);
            place = zeros(2 * count, 1);
            place(order) = twinbench.core.groups.count_up_to(characters.byte, byte - 1) + (1:2 * count)';
            columns = struct('names', {names}, 'document', elements.document, 'name', elements.name, ...
                             'open', place(count + 1:end, 1), 'close', flipud(place(1:count, 1)), ...
                             'spans', elements.spans, 'is_left_open', closer(~tags.is_end, 1) == 0, ...
                             'has_other_entity', has_other_entity, ...
                             'is_page', start_as_pages(texts(:)));
            markup = twinbench.formats.Markup(columns, characters.code);
        end

    end
end

function [group, ends] = ending_rules(names)
    % ENDS(group(a), group(b)) says whether a start tag of name a ends an innermost open element b.
    groups = {'td', 'th', 'tr', 'thead', 'tbody', 'tfoot', 'head', 'body'};
    [td, th, tr, thead, tbody, tfoot, head, body, other] = deal(1, 2, 3, 4, 5, 6, 7, 8, 9);
    ends = false(other);
    ends([td, th], [td, th]) = true;
    ends(tr, [td, th, tr]) = true;
    ends([tbody, tfoot], [td, th, tr, thead, tbody, tfoot]) = true;
    ends(body, head) = true;
    [~, group] = ismember(names(:), groups);
    group(group == 0) = other;
end

function closer = closers(tags, names)
    % The tag that ends each start tag's element, or 0 if the end of the text does.
    %
    % The rule, going through a document with a stack of the open elements:
    % - A start tag ends the innermost element for as long as ENDING_RULES says so, and then opens its
    %   own. An empty element ends at once.
    % - An end tag ends the nearest open element of its name, and all that are open inside that. If
    %   there is none, it is ignored.
    %
    % nested_tags in tests/naive/html_tables.py does just this. Here only sloppy documents need the
    % stack. In a tidy one, each end tag ends the innermost element and no start tag ends any, so
    % counting the tags gives the answer for all such documents at once.
    count = numel(tags.byte);
    closer = zeros(count, 1);
    if count == 0
        return
    end
    [group, ends] = ending_rules(names);
    tags.group = group(tags.name, 1);
    tags.index = (1:count)';
    closer(tags.is_empty) = tags.index(tags.is_empty);

    % Suppose that all are tidy. Then the innermost element at a tag is the last one that started
    % one level further out, which a search by depth and then by place finds.
    is_start = ~tags.is_end & ~tags.is_empty;
    step = is_start - tags.is_end;
    before = cumsum(step) - step;
    opens = twinbench.core.groups.opens_run(tags.document);
    depth = before - before(cummax(tags.index .* opens));
    key = depth * count + tags.index;
    starts = twinbench.core.groups.where(is_start);
    [inside_starts, order] = sort(key(starts) + count);
    inner = [1; starts(order)];
    inner = inner(1 + twinbench.core.groups.count_up_to(inside_starts, key));

    ends_another = tags.is_end & (depth <= 0 | tags.name(inner) ~= tags.name);
    start_ends_one = ~tags.is_end & depth > 0 & ends(tags.group + size(ends, 1) * (tags.group(inner) - 1));
    is_sloppy = ismember(tags.document, tags.document(ends_another | start_ends_one));
    is_tidy_end = tags.is_end & ~is_sloppy;
    closer(inner(is_tidy_end)) = tags.index(is_tidy_end);

    first = [find(opens); count + 1];
    for k = twinbench.core.groups.where(is_sloppy(opens))'
        own = first(k):first(k + 1) - 1;
        closer(own) = with_stack(twinbench.core.groups.take(tags, own), closer(own), ends, numel(names));
    end
end

function closer = with_stack(tags, closer, ends, name_count)
    [name, group, index] = deal(tags.name, tags.group, tags.index);
    [is_end, is_empty] = deal(tags.is_end, tags.is_empty);
    stack = zeros(size(name));
    open_count = zeros(name_count, 1);
    depth = 0;
    for k = 1:numel(name)
        kept = depth;
        if ~is_end(k)
            while kept > 0 && ends(group(k), group(stack(kept)))
                kept = kept - 1;
            end
        elseif open_count(name(k)) > 0
            while name(stack(kept)) ~= name(k)
                kept = kept - 1;
            end
            kept = kept - 1;
        end
        for level = kept + 1:depth
            inner = stack(level);
            closer(inner) = index(k);
            open_count(name(inner)) = open_count(name(inner)) - 1;
        end
        depth = kept;
        if ~is_end(k) && ~is_empty(k)
            depth = depth + 1;
            stack(depth) = k;
            open_count(name(k)) = open_count(name(k)) + 1;
        end
    end
end

function [characters, tags, names, has_other_entity] = scan(texts)
    % Split the texts into characters and tags, each with its byte among the texts end to end.
    % CHARACTERS has the columns byte and code. TAGS has byte, document, document_end (the byte
    % after it), name (a place in NAMES), is_end, spans, and is_empty (like <br>, it has no content).
    pattern = ['</?[A-Za-z](?:[^>=]++|=\s*+(?:"[^"]*+"|''[^'']*+'')?+)*+>?', ...
               '|<!--.*?(?:-->|(?![\s\S]))|<![^>]*+>?|&#?\w++;'];
    bytes = cellfun(@twinbench.core.interpreter.to_utf8, texts(:), 'UniformOutput', false);
    counts = cellfun('length', bytes);
    bytes = [zeros(1, 0, 'uint8'), bytes{:}];
    % Markup is ASCII, so the search can do without the other characters and their encoding.
    shadow = char(min(max(bytes, 1), 127));
    [starts, found] = regexp(mat2cell(shadow, 1, counts), pattern, 'start', 'match');
    document = twinbench.core.groups.expand([], cellfun('length', starts));
    first = twinbench.core.groups.starts_of(counts);
    byte = reshape([starts{:}], [], 1) + first(document, 1) - 1;
    [distinct, ~, kind] = unique([{'<!>'}, found{:}]);
    [meanings, names] = meanings_of(distinct(:));
    found = twinbench.core.groups.take(meanings, kind(2:end));

    has_other_entity = false(numel(texts), 1);
    has_other_entity(document(found.is_text)) = true;
    edges = zeros(numel(bytes) + 1, 1);
    is_entity = found.code > 0;
    edges(byte(~found.is_text) + is_entity(~found.is_text)) = 1;
    after = byte(~found.is_text) + found.length(~found.is_text);
    edges(after) = edges(after) - 1;
    codes = code_points(bytes(:));
    codes(byte(is_entity)) = found.code(is_entity);
    characters.byte = twinbench.core.groups.where(cumsum(edges(1:end - 1, 1)) == 0 & codes >= 0);
    characters.code = codes(characters.byte);
    characters.code(characters.code >= 55296 & characters.code < 57344) = 65533;  % half a pair

    tags = struct('byte', byte, 'document', document, 'name', found.name, 'spans', found.spans, ...
                  'is_end', found.is_end, 'is_empty', found.is_empty, ...
                  'document_end', first(document, 1) + counts(document, 1));
    tags = twinbench.core.groups.take(tags, found.name > 0);
end

function codes = code_points(bytes)
    % The code point that starts at each byte of UTF-8, and -1 at the bytes that follow.
    codes = int32(bytes);
    lead = twinbench.core.groups.where(bytes >= uint8(192));
    following = 1 + (bytes(lead) >= 224) + (bytes(lead) >= 240);
    value = mod(double(bytes(lead)), 2.^(6 - following));
    for k = 1:3
        next = double(bytes(min(lead(following >= k) + k, end)));
        value(following >= k) = 64 * value(following >= k) + mod(next, 64);
    end
    codes(bytes >= uint8(128)) = -1;
    codes(lead) = min(value, 1114111);
end

function [meanings, names] = meanings_of(markups)
    is_entity = strncmp(markups, '&', 1);
    is_tag = ~is_entity & ~strncmp(markups, '<!', 2);
    meanings.length = cellfun('length', markups);
    [meanings.code, meanings.name] = deal(zeros(size(markups)));
    meanings.code(is_entity) = cellfun(@character, markups(is_entity));
    meanings.is_text = is_entity & meanings.code == 0;
    [names, ~, meanings.name(is_tag)] = ...
        unique(lower(regexp(markups(is_tag), '[\w:.-]+', 'match', 'once')));
    is_empty_name = [false; reshape(ismember(names, {'br', 'hr', 'img', 'col', 'meta'}), [], 1)];
    meanings.is_end = strncmp(markups, '</', 2);
    is_closed = ~cellfun('isempty', regexp(markups, '/>(?![\s\S])', 'once'));
    meanings.is_empty = ~meanings.is_end & (is_closed | is_empty_name(meanings.name + 1));
    meanings.spans = ones(numel(markups), 2);
    has_spans = is_tag & ~cellfun('isempty', strfind(lower(markups), 'span')); %#ok<STRCL1>
    for k = twinbench.core.groups.where(has_spans)'
        meanings.spans(k, :) = spans_of(markups{k});
    end
end

function code = character(entity)
    word = entity(2:end - 1);
    codes = [38, 60, 62, 34, 39, 160];
    code = sum(codes(strcmp(word, {'amp', 'lt', 'gt', 'quot', 'apos', 'nbsp'})));
    if ~isempty(regexp(word, '^#[0-9]{1,8}$', 'once'))
        code = str2double(word(2:end));
    elseif ~isempty(regexp(word, '^#[xX][0-9a-fA-F]{1,8}$', 'once'))
        code = hex2dec(word(3:end));
    end
    code = code * (code <= 1114111);
end

function spans = spans_of(tag)
    largest_span = 1e9;
    rest = regexprep(tag, '^</?[\w:.-]+|/?>(?![\s\S])', '');
    attributes = regexp(rest, '[^\s=/]+(?:\s*=\s*(?:"[^"]*"|''[^'']*''|\S*))?', 'match');
    given = lower(regexp(attributes, '^[^\s=/]+', 'match', 'once'));
    keys = {'rowspan', 'colspan'};
    spans = [1, 1];
    for k = find(ismember(keys, given))
        value = attributes{find(strcmp(given, keys{k}), 1)};
        spans(k) = NaN;
        if ~isempty(regexp(value, '^\w+\s*=\s*(["'']?)\s*[+-]?\d+\s*\1$', 'once'))
            number = sscanf(regexp(value, '[+-]?\d+', 'match', 'once'), '%f');
            spans(k) = max(-largest_span, min(number, largest_span));
        end
    end
end

function marked = start_as_pages(texts)
    marked = strncmpi(texts, '<html', 5);
    marked(~marked) = cellfun(@starts_as_page, texts(~marked));
end

function answer = starts_as_page(text)
    first = find(text ~= 32 & (text < 9 | text > 13), 1);
    answer = strncmpi(text(first:end), '<html', 5) || strncmpi(text(first:end), '<!doctype', 9);
end
