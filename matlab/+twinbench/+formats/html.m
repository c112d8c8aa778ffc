classdef html
    %HTML Read many HTML texts, however sloppy, into one stream of tokens and columns of elements.

    methods (Static)

        function [characters, tags, names, has_other_entity] = scan(texts)
            %SCAN Split HTML texts into characters and tags, each with its byte among the texts end to end.
            %   CHARACTERS has the columns byte and code. TAGS has byte, document, document_end (the byte
            %   after it), name (a place in NAMES), is_end, is_whole (it has no content) and spans.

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
                          'is_end', found.is_end, 'is_whole', found.is_whole, ...
                          'document_end', first(document, 1) + counts(document, 1));
            tags = twinbench.core.groups.take(tags, found.name > 0);
        end

        function ends = find_ends(tags, names)
            %FIND_ENDS The byte before which each element of SCAN's TAGS ends, by the rules of HTML.

            % CLOSES(a, b) says whether a start tag of group a ends an innermost element of group b.
            [~, group] = ismember(names(:), {'td', 'th', 'tr', 'thead', 'tbody', 'tfoot', 'head', 'body'});
            group(group == 0) = 9;
            closes = false(9);
            closes(1:2, 1:2) = true;
            closes(3, 1:3) = true;
            closes(5:6, 1:6) = true;
            closes(8, 7) = true;

            ends = tags.document_end;
            if isempty(ends)
                return
            end
            tags.group = group(tags.name, 1);
            ends(tags.is_whole) = tags.byte(tags.is_whole) + 1;

            % In a document whose tags nest as written, counting finds each tag's innermost open element.
            count = numel(ends);
            is_start = ~tags.is_end & ~tags.is_whole;
            before = cumsum(is_start - tags.is_end) - (is_start - tags.is_end);
            opens = twinbench.core.groups.opens_run(tags.document);
            depth = before - before(cummax((1:count)' .* opens));
            key = depth * count + (1:count)';
            starts = twinbench.core.groups.where(is_start);
            [sorted, order] = sort(key(starts) + count);
            inner = [1; starts(order)];
            inner = inner(1 + twinbench.core.groups.count_up_to(sorted, key));
            is_stray = tags.is_end & (depth <= 0 | tags.name(inner) ~= tags.name);
            is_implied = ~tags.is_end & depth > 0 & closes(tags.group + 9 * (tags.group(inner) - 1));
            is_sloppy = ismember(tags.document, tags.document(is_stray | is_implied));
            matched = tags.is_end & ~is_sloppy;
            ends(inner(matched)) = tags.byte(matched);

            first = [find(opens); count + 1];
            for k = twinbench.core.groups.where(is_sloppy(opens))'
                own = first(k):first(k + 1) - 1;
                ends(own) = one_by_one(twinbench.core.groups.take(tags, own), ends(own), closes, numel(names));
            end
            ends = ends(~tags.is_end, 1);
        end

    end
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
    is_empty = [false; reshape(ismember(names, {'br', 'hr', 'img', 'col', 'meta'}), [], 1)];
    meanings.is_end = strncmp(markups, '</', 2);
    is_closed = ~cellfun('isempty', regexp(markups, '/>(?![\s\S])', 'once'));
    meanings.is_whole = ~meanings.is_end & (is_closed | is_empty(meanings.name + 1));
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

function ends = one_by_one(tags, ends, closes, name_count)
    [name, group, byte] = deal(tags.name, tags.group, tags.byte);
    [is_end, is_whole] = deal(tags.is_end, tags.is_whole);
    stack = zeros(size(name));
    open_count = zeros(name_count, 1);
    depth = 0;
    for k = 1:numel(name)
        kept = depth;
        if ~is_end(k)
            while kept > 0 && closes(group(k), group(stack(kept)))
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
            ends(inner) = byte(k);
            open_count(name(inner)) = open_count(name(inner)) - 1;
        end
        depth = kept;
        if ~is_end(k) && ~is_whole(k)
            depth = depth + 1;
            stack(depth) = k;
            open_count(name(k)) = open_count(name(k)) + 1;
        end
    end
end
