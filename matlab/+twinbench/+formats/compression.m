classdef compression
    %COMPRESSION Undo gzip, within the limit on how far a file may expand.

    methods (Static)

        function answer = is_gzip(bytes)
            %IS_GZIP True if BYTES start as gzip does.

            answer = numel(bytes) > 1 && bytes(1) == 31 && bytes(2) == 139;
        end

        function inflated = inflate_gzip(bytes, source, limit)
            %INFLATE_GZIP The content of gzip BYTES as a uint8 row, with no Java and no shell.
            %   SOURCE names the file in errors: twinbench:archive:damaged if it is cut short or fails its
            %   checksum, and twinbench:archive:size if the content is over LIMIT bytes (default 2^32).

            if nargin < 3
                limit = 2^32;
            end
            bytes = reshape(bytes, 1, []);
            if twinbench.core.interpreter.is_octave()
                [inflated, sound] = with_zlib(bytes, limit);
            else
                choice = twinbench.kernels.backends.choose('inflate', {}, false, true);
                if isempty(choice.mex) && numel(bytes) > 2^22
                    warning('twinbench:archive:slow', ...
                            ['Unpacking %s without a MEX file, which can take minutes. Run ', ...
                             'twinbench.build_mex, or unpack it first.'], source);
                end
                [inflated, sound] = twinbench.formats.compression.inflate_members(bytes, limit, choice);
            end
            if numel(inflated) > limit
                error('twinbench:archive:size', '%s holds over %d MiB, the limit. Unpack it first.', ...
                      source, floor(limit / 2^20));
            elseif ~sound
                error('twinbench:archive:damaged', ...
                      '%s is compressed, but cut short or damaged. Copy it again.', source);
            end
        end

        function most = most_unpacked(packed)
            %MOST_UNPACKED How many bytes compressed data of PACKED bytes may expand to.

            most = max(twinbench.core.catalog.limit('small_unpacked_bytes'), ...
                       twinbench.core.catalog.limit('expansion_ratio') * packed);
        end

        function [out, sound] = inflate_members(bytes, limit, choice)
            %INFLATE_MEMBERS Decode gzip (RFC 1952) with the kernel inflate, as MATLAB does. Octave has zlib.
            %   It stops once OUT is longer than LIMIT. SOUND is false for damage.

            pieces = {zeros(1, 0, 'uint8')};
            total = 0;
            sound = true;
            next = 1;
            filled = max([1, find(bytes, 1, 'last')]);
            while sound && next <= filled
                first = after_header(bytes, next);
                [piece, next] = twinbench.kernels.inflate.decode(bytes, first, limit - total, choice);
                pieces{end + 1} = piece; %#ok<AGROW>
                total = total + numel(piece);
                sound = total <= limit && next > 0 && next + 7 <= numel(bytes) && ...
                    isequal(256.^(0:3) * reshape(double(bytes(next:next + 7)), 4, 2), ...
                            [twinbench.formats.checksums.crc32(piece), mod(numel(piece), 2^32)]);
                next = next + 8;
            end
            out = [pieces{:}];
        end

    end
end

function [inflated, sound] = with_zlib(bytes, limit)
    % Octave can stop in a damaged stream without a word. So a last member is added, holding
    % 'twinbench', which comes out only if all before it passed their checksums.
    mark = uint8('twinbench');
    member = [31 139 8 0 0 0 0 0 0 255, 1 9 0 246 255, mark, 218 109 249 97, 9 0 0 0];
    inflated = zeros(1, 0, 'uint8');
    sound = false;
    if numel(bytes) < 18 || ~twinbench.formats.compression.is_gzip(bytes)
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
    twinbench.formats.output.write_whole(path, bytes);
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

function next = after_header(bytes, next)
    % Where a member's stream starts. After a damaged header, that is past the end.
    if next + 17 > numel(bytes) || ~isequal(bytes(next:next + 2), uint8([31 139 8]))
        next = numel(bytes) + 1;
        return
    end
    flags = double(bitget(bytes(next + 3), 1:5));
    next = next + 10;
    if flags(3)
        next = next + 2 + double(bytes(next)) + 256 * double(bytes(next + 1));
    end
    for field = 1:flags(4) + flags(5)
        while next <= numel(bytes) && bytes(next) ~= 0
            next = next + 1;
        end
        next = next + 1;
    end
    next = next + 2 * flags(2);
end
