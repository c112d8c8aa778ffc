classdef ChunkReader < handle
    %CHUNKREADER The text of READ_BYTES as runs of whole lines, each ending in a newline.
    %   A plain file is read piece by piece. One that is compressed, in UTF-16 or has a byte-order
    %   mark is held in memory as a whole.

    properties (SetAccess = private)
        byte_count  % The size of the text, before its line ends are made alike.
    end

    properties (Access = private)
        piece_bytes
        file = -1
        closer
        whole
        done = 0
        after_return = false
        is_cut = false
        put_back = zeros(1, 0, 'uint8')
        unfinished = zeros(1, 0, 'uint8')
    end

    methods

        function self = ChunkReader(path, run, piece_bytes)
            %CHUNKREADER Open PATH, to be read about PIECE_BYTES at a time.
            self.piece_bytes = piece_bytes;
            twinbench.formats.files.require_file(path);
            id = fopen(path, 'r');
            if id >= 0
                self.closer = onCleanup(@() fclose(id));
                opening = reshape(fread(id, 4, '*uint8'), 1, []);
                [encoding, mark_length] = twinbench.formats.text.encoding_of(opening);
                if strcmp(encoding, 'UTF-8') && mark_length == 0 && ...
                        ~twinbench.formats.compression.is_gzip(opening) && fseek(id, 0, 'eof') == 0
                    self.byte_count = ftell(id);
                    frewind(id);
                    self.file = id;
                    return
                end
            end
            self.whole = twinbench.formats.text.read_bytes(path, run);
            self.byte_count = numel(self.whole);
        end

        function chunk = next(self)
            %NEXT The next lines as a uint8 row, which is empty after the last.
            %   Of a line past the limit only the start is returned, by itself and with no newline.
            longest = twinbench.core.catalog.limit('line_bytes');
            while true
                [piece, is_over] = self.next_piece();
                last = newline_in(piece, 'last');
                first_length = min([newline_in(piece, 'first') - 1, numel(piece)]);
                if self.is_cut && ~is_over
                    self.is_cut = isempty(last);
                    self.put_back = piece(first_length + 2:end);
                    continue
                elseif numel(self.unfinished) + first_length > longest
                    chunk = self.unfinished(1:80);
                    self.unfinished = zeros(1, 0, 'uint8');
                    self.put_back = piece;
                    self.is_cut = true;
                    return
                elseif ~isempty(last)
                    chunk = [self.unfinished, piece(1:last)];
                    self.unfinished = piece(last + 1:end);
                    return
                elseif is_over
                    chunk = [self.unfinished, repmat(uint8(10), 1, min(numel(self.unfinished), 1))];
                    self.unfinished = zeros(1, 0, 'uint8');
                    return
                end
                self.unfinished = [self.unfinished, piece];
            end
        end

    end

    methods (Access = private)

        function [piece, is_over] = next_piece(self)
            if ~isempty(self.put_back)
                [piece, is_over] = deal(self.put_back, false);
                self.put_back = zeros(1, 0, 'uint8');
                return
            elseif self.file < 0
                stop = min(self.done + self.piece_bytes, numel(self.whole));
                piece = reshape(self.whole(self.done + 1:stop), 1, []);
                is_over = isempty(piece);
                self.done = stop;
                return
            end
            piece = reshape(uint8(fread(self.file, self.piece_bytes, '*uint8')), 1, []);
            is_over = isempty(piece);
            if self.after_return && ~is_over && piece(1) == 10
                piece = piece(2:end);
            end
            self.after_return = ~isempty(piece) && piece(end) == 13;
            piece = twinbench.formats.text.with_newlines(piece);
        end

    end
end

function place = newline_in(piece, side)
    % The first or the last newline, which most likely lies close to that end.
    near = min(numel(piece), 2^12);
    skipped = strcmp(side, 'last') * (numel(piece) - near);
    place = skipped + find(piece(skipped + 1:skipped + near) == uint8(10), 1, side);
    if isempty(place)
        place = find(piece == uint8(10), 1, side);
    end
end
