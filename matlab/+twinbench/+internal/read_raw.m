function bytes = read_raw(path)
    %READ_RAW The bytes of a file, unchanged, as a uint8 row.

    % FOPEN alone would go on to search the load path for a file of the same name.
    twinbench.internal.require_file(path);
    [file, reason] = fopen(path, 'r');
    if file < 0
        error('twinbench:file:read', 'Cannot read %s: %s.', path, reason);
    end
    closer = onCleanup(@() fclose(file));
    fseek(file, 0, 'eof');
    count = ftell(file);
    frewind(file);
    bytes = reshape(fread(file, count, '*uint8'), 1, []);
end
