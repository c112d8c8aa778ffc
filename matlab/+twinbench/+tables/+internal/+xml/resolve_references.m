function bytes = resolve_references(input, bytes, first)
    %RESOLVE_REFERENCES Replace the references, such as &amp; and &#233;, that begin at FIRST.
    %   BYTES is a column and keeps its length: NULs fill what a replacement leaves over.

    if isempty(first)
        return
    end
    reason = 'an & starts no known entity; write it as &amp;';
    ends = [find(bytes == uint8(59)); Inf];
    last = ends(twinbench.internal.count_below(ends, first) + 1);
    twinbench.tables.internal.xml.refuse(input, first(last - first > 32), reason);

    % A file uses few distinct references, however often.
    keys = twinbench.tables.internal.xml.name_keys(bytes, first, last);
    [~, example, kind] = unique(keys, 'first');
    replacements = zeros(numel(example), 4, 'uint8');
    for k = 1:numel(example)
        code = code_point(char(min(bytes(first(example(k)):last(example(k))), 127))');
        allowed = any(code == [9, 10, 13]) || (code >= 32 && code < 55296) || ...
            (code >= 57344 && code < 65534) || (code >= 65536 && code < 1114112);
        twinbench.tables.internal.xml.refuse(input, first(example(k(~allowed))), reason);
        replacements(k, :) = utf8_of(code);
    end
    [~, places] = twinbench.internal.expand(first, last - first + 1);
    bytes(places) = 0;
    bytes(first + (0:3)) = replacements(kind, :);
end

function code = code_point(reference)
    codes = [38, 60, 62, 34, 39, NaN];
    code = codes(find([strcmp(reference, {'&amp;', '&lt;', '&gt;', '&quot;', '&apos;'}), true], 1));
    if ~isempty(regexp(reference, '^&#[0-9]+;$', 'once'))
        code = str2double(reference(3:end - 1));
    elseif ~isempty(regexp(reference, '^&#x[0-9a-fA-F]+;$', 'once'))
        code = sscanf(reference(4:end - 1), '%x');
    end
end

function bytes = utf8_of(code)
    n = 1 + nnz(code >= [128, 2048, 65536]);
    lead = [0, 192, 224, 240];
    shifted = floor(code ./ 64.^(n - 1:-1:0));
    bytes = [lead(n) + shifted(1), 128 + mod(shifted(2:end), 64), zeros(1, 4 - n)];
end
