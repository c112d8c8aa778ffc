function bytes = read_file(path)
    %READ_FILE A file's bytes as they are, since XML names its own encoding, up to the limit.

    limit = twinbench.tables.internal.xml.most_bytes();
    file = -1;
    if isfile(path)
        file = fopen(path, 'r');
    end
    if file >= 0
        closer = onCleanup(@() fclose(file));
        if fseek(file, limit + 1, 'bof') == 0 && ftell(file) > limit && ~isempty(fread(file, 1))
            frewind(file);
            bytes = fread(file, [1, limit + 1], '*uint8');
            return
        end
    end
    bytes = twinbench.internal.read_raw(path);
end
