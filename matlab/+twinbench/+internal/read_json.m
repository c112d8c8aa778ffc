function content = read_json(path, notes)
    %READ_JSON The content of a JSON file, as JSONDECODE gives it, read as leniently as JSONTREE.
    %   Keys become valid field names and long decimals may be off in the last digit, so this
    %   suits files of whole numbers and plain keys only.

    if nargin < 2
        notes = [];
    end
    bytes = twinbench.internal.read_bytes(path, notes);
    if twinbench.internal.is_utf8(bytes) && is_shallow(bytes) && all(bytes)
        try
            content = jsondecode(twinbench.internal.from_utf8(bytes));
            return
        catch
            % The slower parser below mends the text, or says where it is wrong.
        end
    end
    [~, near_misses] = twinbench.internal.parse_json(bytes, path);
    if ~isempty(notes)
        notes.add('lenient-json', numel(near_misses.start), ...
                  'file', twinbench.internal.file_name(path));
    end
    try
        content = jsondecode(twinbench.internal.from_utf8(mended(bytes, near_misses)));
    catch failure
        error('twinbench:file:json', '%s: this is not valid JSON (%s).', path, failure.message);
    end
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
        all(cumsum(steps(outside)) <= twinbench.internal.limit('json_depth'));
end

function bytes = mended(bytes, near_misses)
    % Drop the trailing commas, and write the odd numbers anew.
    [starts, order] = sort(near_misses.start);
    kept_from = [1; near_misses.stop(order) + 1];
    [piece, index] = twinbench.internal.expand(kept_from, [starts; numel(bytes) + 1] - kept_from);
    numbers = uint8(strrep(sprintf('%.17g ', near_misses.value(order)), 'NaN', ''));
    number_after = cumsum([1, numbers(1:end - 1) == 32]);
    [~, place] = sort([piece; number_after(1:numel(numbers))']);
    bytes = [reshape(bytes(index), 1, []), numbers];
    bytes = bytes(place);
end
