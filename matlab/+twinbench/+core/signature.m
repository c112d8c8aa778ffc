classdef signature
    %SIGNATURE The line to cite: a score's options, and a checksum of the ground truth behind it.

    methods (Static)

        function cited = cited_options(entry, options)
            %CITED_OPTIONS The options that can change a score, in the catalog's order.
            cited = struct();
            for option = entry.options
                value = options.(option.name);
                if isempty(value) || strcmp(option.signature, 'never')
                    continue
                end
                if strcmp(option.signature, 'always') || ~isequal(value(:), option.default(:))
                    cited.(option.name) = value;
                end
            end
        end

        function line = signature_line(entry, protocol, cited, truth)
            %SIGNATURE_LINE Join the parts of a signature; TRUTH is the ground truth's CHECKSUM.
            names = [{'protocol'}; fieldnames(cited); {'gt'; 'version'}];
            values = [{protocol}; struct2cell(cited); {truth; entry.version}];
            fields = [names, cellfun(@twinbench.core.options.value_text, values, 'UniformOutput', false)]';
            line = [entry.name, sprintf('|%s:%s', fields{:})];
        end

        function digits = checksum(parts)
            %CHECKSUM Eight hex digits for a cell of matrices and cells of text.
            %   Matrices are read by rows and rounded to whole numbers, so the caller scales them first.
            %   The sum is weighted by position and exact in 64-bit integers. It tells data sets apart;
            %   it is no defence against forgery.

            sum_prime = 4294967291;
            weight_prime = uint64(2147483647);
            weight_step = uint64(1103515245);

            parts = cellfun(@counted_integers, parts, 'UniformOutput', false);
            values = uint64(mod(vertcat(parts{:}), int64(sum_prime)));
            steps = mod(mod(uint64(1:numel(values))', weight_prime) * weight_step, weight_prime);
            weights = uint64(1) + mod(steps .* steps, weight_prime);
            terms = mod(values .* weights, uint64(sum_prime));
            digits = sprintf('%08x', double(mod(sum(terms, 'native'), uint64(sum_prime))));
        end

    end
end

function values = counted_integers(part)
    if iscell(part)
        lines = [reshape(part, 1, []); repmat({newline}, 1, numel(part))];
        part = twinbench.core.interpreter.to_utf8([lines{:}]);
    end
    rounded = floor(double(reshape(part.', [], 1)) + 0.5);
    rounded(isnan(rounded)) = 0;
    values = int64([numel(rounded); min(max(rounded, -flintmax), flintmax)]);
end
