function content = read_json(path)
    %READ_JSON The content of a JSON file, as JSONDECODE gives it.
    %   Keys become valid field names and long decimals may be off in the last digit, so this
    %   suits files of whole numbers and plain keys only.

    bytes = twinbench.internal.read_bytes(path);
    if ~twinbench.internal.is_utf8(bytes)
        error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', path);
    end
    try
        content = jsondecode(twinbench.internal.from_utf8(bytes));
    catch failure
        error('twinbench:file:json', '%s: this is not valid JSON (%s).', path, failure.message);
    end
end
