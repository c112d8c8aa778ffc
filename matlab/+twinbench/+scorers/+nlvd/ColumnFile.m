classdef ColumnFile < handle
    %COLUMNFILE The HDF5 file under an annotation store: a header, and columns with checksums.
    %   Octave loads whole data sets only, so a column c is cut into c_0, c_1 and so on. A piece is
    %   read when first touched, and then kept.

    properties (SetAccess = private)
        path
        version
        header  % [] if the version is unknown.
    end

    properties (Access = private)
        pieces = struct()
    end

    methods

        function self = ColumnFile(path)
            self.path = twinbench.scorers.nlvd.annotations.absolute_path(path);
            self.version = self.data_set('version');
            if isequal(self.version, 1)
                text = self.data_set('header');
                self.check(text, self.data_set('header_sum'));
                self.header = jsondecode(char(text'));
            end
        end

        function values = whole(self, name)
            %WHOLE A column in its stored class.
            values = self.stretch(name, 0, self.header.columns.(name).count);
        end

        function values = stretch(self, name, start, stop)
            %STRETCH Rows START + 1 to STOP of a column, in its stored class.
            column = self.header.columns.(name);
            values = {zeros(0, 1, column.type)};
            for k = floor(start / column.step):ceil(stop / column.step) - 1
                piece = self.piece(name, k);
                before = k * column.step;
                if start > before || stop < before + numel(piece)
                    piece = piece(max(start - before, 0) + 1:min(stop - before, end), 1);
                end
                values{end + 1} = piece; %#ok<AGROW>
            end
            values = vertcat(values{:});
        end

        function values = at(self, name, indices)
            %AT The given rows of a column, from 1, in its stored class.
            column = self.header.columns.(name);
            values = zeros(numel(indices), 1, column.type);
            piece_of = floor((indices(:) - 1) / column.step);
            for k = reshape(unique(piece_of), 1, [])
                piece = self.piece(name, k);
                inside = piece_of == k;
                values(inside) = piece(indices(inside) - k * column.step);
            end
        end

        function refuse_as_damaged(self)
            %REFUSE_AS_DAMAGED Raise the error for content that is not what was written.
            error('twinbench:nlvd:storeDamaged', ...
                  ['%s is damaged, is no annotation store, or was overwritten while in use. ', ...
                   'Run `twinbench nlvd pack` on its folder again, or delete it to use the ', ...
                   'annotation files.'], self.path);
        end

    end

    methods (Static)

        function total = checksum(bytes, total)
            %CHECKSUM A position-weighted sum of the 32-bit words in BYTES, modulo a prime.
            %   TOTAL continues the sum of earlier bytes, which must have filled whole blocks of 256 KiB.
            %   Every step is exact in doubles. It finds edits and damage; it is no defence against forgery.
            persistent weights
            if isempty(weights)
                % Distinct primes keep two edits from cancelling.
                weights = primes(2^13);
                weights = reshape(weights(end - 511:end), 256, 2)';
            end
            if nargin < 2
                total = 0;
            end
            prime = 4294967291;
            words = typecast([bytes(:); zeros(mod(-numel(bytes), 2^18), 1, 'uint8')], 'uint32');
            sums = remainder(weights(1, :) * double(reshape(words, 256, [])), prime);
            for block = remainder(weights(2, :) * reshape(sums, 256, []), prime)
                total = remainder(total * 1000003 + block, prime);
            end
        end

    end

    methods (Access = private)

        function values = piece(self, name, k)
            key = sprintf('%s_%d', name, k);
            if ~isfield(self.pieces, key)
                column = self.header.columns.(name);
                values = self.data_set(key);
                before = k * column.step;
                if numel(values) ~= min(column.step, column.count - before)
                    self.refuse_as_damaged();
                end
                for start = 0:column.block:numel(values) - 1
                    self.check(values(start + 1:min(start + column.block, end)), ...
                               column.sums((before + start) / column.block + 1));
                end
                self.pieces.(key) = values;
            end
            values = self.pieces.(key);
        end

        function check(self, values, expected)
            total = twinbench.scorers.nlvd.ColumnFile.checksum(typecast(values, 'uint8'));
            if ~isequal(total, expected)
                self.refuse_as_damaged();
            end
        end

        function values = data_set(self, name)
            try
                if twinbench.core.interpreter.is_octave()
                    loaded = load('-hdf5', self.path, name);
                    values = loaded.(name);
                else
                    values = h5read(self.path, ['/', name]);
                end
            catch
                self.refuse_as_damaged();
            end
            values = values(:);
        end

    end
end

function values = remainder(values, prime)
    % MOD of large doubles takes a near multiple for an exact one.
    values = double(mod(uint64(values), uint64(prime)));
end
