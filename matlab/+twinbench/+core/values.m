classdef values
    %VALUES Bring the many shapes of MATLAB's values into one.

    methods (Static)

        function value = plain_text(value)
            %PLAIN_TEXT Turn a string object into char, or an array of them into a cell of char.
            %   Any other value is returned as it is.

            if isa(value, 'string')
                if isscalar(value)
                    value = char(value);
                else
                    value = cellstr(value);
                end
            end
        end

        function cells = as_cells(list)
            %AS_CELLS A list as a cell row, whichever shape JSONDECODE or the user gave it.

            if ischar(list)
                cells = {list};
            elseif iscell(list)
                cells = reshape(list, 1, []);
            else
                cells = num2cell(reshape(list, 1, []));
            end
        end

        function map = as_map(keys, values)
            %AS_MAP A containers.Map from a cell of KEYS to a cell or vector of VALUES; NaN becomes [].

            if ~iscell(values)
                undefined = ~isfinite(values);
                values = num2cell(values);
                values(undefined) = {[]};
            end
            map = containers.Map('KeyType', 'char', 'ValueType', 'any');
            if ~isempty(keys)
                map = containers.Map(reshape(keys, 1, []), reshape(values, 1, []), 'UniformValues', false);
            end
        end

        function joined = with_fields(varargin)
            %WITH_FIELDS One struct with the fields of several, in order.

            names = cellfun(@fieldnames, varargin, 'UniformOutput', false);
            values = cellfun(@struct2cell, varargin, 'UniformOutput', false);
            joined = cell2struct(vertcat(values{:}), vertcat(names{:}), 1);
        end

        function text = describe(value)
            %DESCRIBE A value as an error message shows it.

            if ischar(value) && size(value, 1) <= 1
                text = ['''', value, ''''];
            elseif (isnumeric(value) || islogical(value)) && ismatrix(value) && numel(value) <= 20
                text = mat2str(value);
            else
                text = sprintf('a %s of size %s', class(value), mat2str(size(value)));
            end
        end

    end
end
