classdef values
    %VALUES Bring the many shapes of MATLAB's values into one.

    methods (Static)

        function varargout = plain_text(varargin)
            %PLAIN_TEXT The arguments with char for each string, and a cell of char for each string array.
            %   It reaches into cells, structs and Maps. Whatever users hand over goes through it first,
            %   so that no other code meets a string.

            varargout = without_strings(varargin(:))';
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

function [cells, changed] = without_strings(cells)
    % One level of nesting at a time, since a prediction may hold a great many small containers.
    changed = cellfun('isclass', cells, 'string');
    cells(changed) = cellfun(@(text) as_char(text), cells(changed), 'UniformOutput', false);
    is_struct = cellfun('isclass', cells, 'struct');
    is_map = cellfun('isclass', cells, 'containers.Map');
    nested = is_struct | is_map | cellfun('isclass', cells, 'cell');
    if ~any(nested)
        return
    end
    contents = cells;
    contents(is_struct) = cellfun(@struct2cell, cells(is_struct), 'UniformOutput', false);
    contents(is_map) = cellfun(@(map) map.values(), cells(is_map), 'UniformOutput', false);
    contents = cellfun(@(inner) inner(:), contents(nested), 'UniformOutput', false);
    [inner, inner_changed] = without_strings(vertcat(cell(0, 1), contents{:}));
    if any(inner_changed)
        contents = mat2cell(inner, cellfun('prodofsize', contents), 1);
        cells(nested) = cellfun(@(one, own) refilled(one, own), cells(nested), contents, ...
                                'UniformOutput', false);
        changed = changed | nested;
    end
end

function text = as_char(given)
    % Unlike CHAR, CELLSTR also takes a missing string.
    text = cellstr(given);
    if isscalar(text)
        text = text{1};
    end
end

function container = refilled(container, contents)
    if isempty(contents)
        return
    elseif iscell(container)
        container = reshape(contents, size(container));
    elseif isstruct(container)
        names = fieldnames(container);
        container = reshape(cell2struct(reshape(contents, numel(names), []), names, 1), size(container));
    else
        container = containers.Map(container.keys(), contents', 'UniformValues', false);
    end
end
