classdef interpreter
    %INTERPRETER What differs between MATLAB and Octave in every part of the code.

    methods (Static)

        function answer = is_octave()
            %IS_OCTAVE True in GNU Octave, false in MATLAB.

            answer = exist('OCTAVE_VERSION', 'builtin') > 0;
        end

        function bytes = to_utf8(text)
            %TO_UTF8 Text as a uint8 row of UTF-8. Octave's chars are bytes; MATLAB's are UTF-16 units.

            bytes = reshape(uint8(text), 1, []);
            if any(bytes > 127) && ~twinbench.core.interpreter.is_octave()
                bytes = unicode2native(reshape(text, 1, []), 'UTF-8');
            end
        end

        function text = from_utf8(bytes)
            %FROM_UTF8 A char row from UTF-8 bytes; the inverse of TO_UTF8.

            text = reshape(char(bytes), 1, []);
            if ~twinbench.core.interpreter.is_octave() && any(bytes > 127)
                text = native2unicode(reshape(bytes, 1, []), 'UTF-8');
            end
        end

        function content = decode_json(text)
            %DECODE_JSON As JSONDECODE, but of equal keys in an object the last value is kept.
            %   It takes the first one's place, as in Python and Octave.

            content = jsondecode(text);
            % MATLAB keeps them all, as KEY, KEY_1 and so on. Most files can so be spared the search.
            if ~twinbench.core.interpreter.is_octave() && any(strfind(jsonencode(content), '_1":'))
                content = jsondecode(without_repeats(text));
            end
        end

    end
end

function text = without_repeats(text)
    % Valid JSON with each key once in its object. Outer objects go first, since values move whole.
    found = members_of(text);
    [~, ~, key] = unique(found.key);
    [~, first, group] = unique([found.object, key(:)], 'rows', 'first');
    last = accumarray(group(:), (1:numel(group))', [], @max);
    is_repeated = first(group) ~= last(group);
    if ~any(is_repeated)
        return
    end
    chosen = find(is_repeated & found.depth == min(found.depth(is_repeated)));
    % The first of a group loses its value to the last one's. The others go with the comma before them.
    is_first = first(group(chosen)) == chosen;
    cut = found.before(chosen);
    cut(is_first) = found.colon(chosen(is_first)) + 1;
    source = last(group(chosen));
    kept = [1; found.after(chosen)];
    starts = [kept, [found.colon(source) + 1; 1]]';
    moved = is_first .* (found.after(source) - found.colon(source) - 1);
    counts = [[cut; numel(text) + 1] - kept, [moved; 0]]';
    [~, index] = twinbench.core.groups.expand(starts(:), counts(:));
    text = without_repeats(text(index'));
end

function found = members_of(text)
    % Columns with a row for each member, object by object: its key, its object and that one's depth,
    % and the places of its colon and of the comma or brace before and after it.
    plain = regexprep(text, '\\.', '__');
    at = find(ismember(plain, '"{}:,'))';
    at = at(plain(at) == '"' | mod(cumsum(plain(at) == '"'), 2) == 0);
    kind = plain(at)';
    depth = cumsum(kind == '{') - cumsum([false; kind(1:end - 1) == '}']);
    marks = find(kind == '{' | kind == ':' | kind == '}');
    [~, order] = sort(depth(marks));
    marks = marks(order);
    is_colon = kind(marks) == ':';
    object = cumsum(kind(marks) == '{');
    % Before a colon stand a comma or brace, and the key's two quotes.
    edge = at(marks - 3 * is_colon);
    colons = marks(is_colon);
    found = struct('object', object(is_colon), 'depth', depth(colons), 'colon', at(colons), ...
                   'before', edge(is_colon), 'after', edge(find(is_colon) + 1));
    [~, index] = twinbench.core.groups.expand(at(colons - 2), at(colons) - at(colons - 2) + 1);
    text(found.colon) = ',';
    found.key = jsondecode(['[', text(index(1:end - 1)'), ']']);
end
