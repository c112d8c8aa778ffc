function bytes = read_raw(path)
    %READ_RAW The bytes of a file, unchanged, as a uint8 row.

    if isfolder(path)
        error('twinbench:file:missing', '%s is a folder, but a file is needed here.', path);
    end
    % FOPEN alone would go on to search the load path for a file of the same name.
    if ~isfile(path)
        error('twinbench:file:missing', 'There is no file %s. Check the path.', path);
    end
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
