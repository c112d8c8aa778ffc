function bytes = read_file(path, notes)
    %READ_FILE A file's bytes with any gzip undone, which the optional NOTES hears of.
    %   The encoding is left to PARSE, since XML names its own.

    limit = twinbench.internal.limit('xml_bytes', 'ctdar');
    bytes = twinbench.tables.internal.read_at_most(path, limit);
    twinbench.tables.internal.xml.check_size(numel(bytes), path);
    if numel(bytes) < 2 || bytes(1) ~= 31 || bytes(2) ~= 139
        return
    end
    if nargin > 1 && ~isempty(notes)
        notes.add('saved-form', 1, 'file', twinbench.internal.file_name(path), ...
                  'form', 'compressed with gzip');
    end
    try
        bytes = twinbench.internal.inflate_gzip(bytes, path, limit);
    catch failure
        if strcmp(failure.identifier, 'twinbench:archive:size')
            twinbench.tables.internal.xml.check_size(Inf, path);
        end
        rethrow(failure);
    end
end
