function bytes = read_at_most(path, limit)
    %READ_AT_MOST A file as a uint8 row; of one over LIMIT bytes, only one byte more than that.

    file = -1;
    if isfile(path)
        file = fopen(path, 'r');
    end
    if file < 0
        % READ_RAW says what is wrong.
        bytes = twinbench.internal.read_raw(path);
        return
    end
    closer = onCleanup(@() fclose(file));
    fseek(file, 0, 'eof');
    count = min(ftell(file), limit + 1);
    frewind(file);
    bytes = reshape(fread(file, count, '*uint8'), 1, []);
end
