function inflated = inflate_gzip(bytes, source, limit)
    %INFLATE_GZIP The content of gzip BYTES as a uint8 row, with no Java and no shell.
    %   SOURCE names the file in errors: twinbench:archive:damaged if it is cut short or fails its
    %   checksum, and twinbench:archive:size if the content is over LIMIT bytes (default 2^32).

    if nargin < 3
        limit = 2^32;
    end
    bytes = reshape(bytes, 1, []);
    if twinbench.internal.is_octave()
        [inflated, sound] = with_zlib(bytes, limit);
    else
        [inflated, sound] = twinbench.internal.inflate_plain(bytes, limit);
    end
    if numel(inflated) > limit
        error('twinbench:archive:size', '%s holds over %d MiB, the limit. Unpack it first.', ...
              source, floor(limit / 2^20));
    elseif ~sound
        error('twinbench:archive:damaged', '%s is compressed, but cut short or damaged.', source);
    end
end

function [inflated, sound] = with_zlib(bytes, limit)
    % Octave can stop in a damaged stream without a word. So a last member is added, holding
    % 'twinbench', which comes out only if all before it passed their checksums.
    mark = uint8('twinbench');
    member = [31 139 8 0 0 0 0 0 0 255, 1 9 0 246 255, mark, 218 109 249 97, 9 0 0 0];
    inflated = zeros(1, 0, 'uint8');
    sound = false;
    if numel(bytes) < 18 || bytes(1) ~= 31 || bytes(2) ~= 139
        return
    end
    % Some writers pad with zeros, and up to nine more may be the stream's own.
    filled = find(bytes, 1, 'last');
    for last = [numel(bytes), filled:min(filled + 9, numel(bytes) - 1)]
        inflated = read_compressed([bytes(1:last), member], limit + numel(mark));
        sound = numel(inflated) >= numel(mark) && isequal(inflated(end - 8:end), mark);
        if sound
            inflated = inflated(1:end - numel(mark));
        end
        if sound || numel(inflated) > limit
            return
        end
    end
end

function inflated = read_compressed(bytes, limit)
    path = [tempname(), '.gz'];
    twinbench.internal.write_whole(path, bytes);
    remover = onCleanup(@() delete(path));
    file = fopen(path, 'rbz');
    closer = onCleanup(@() fclose(file));
    pieces = {zeros(0, 1, 'uint8')};
    piece_size = 2^22;
    while (numel(pieces) - 1) * piece_size <= limit
        try
            pieces{end + 1} = fread(file, piece_size, '*uint8'); %#ok<AGROW>
        catch
            % Octave takes zlib's error code for a count, and fails to allocate so much.
            break
        end
        if numel(pieces{end}) < piece_size
            break
        end
    end
    inflated = reshape(vertcat(pieces{:}), 1, []);
end
