classdef ids
    %IDS Image, region and text ids, and the structs that have a field x<id> for each.

    methods (Static)

        function limit = id_limit()
            %ID_LIMIT Ids lie below this, so that a query is one exact number.
            %   That number is (image_index - 1) * ID_LIMIT + text_id.
            limit = 2^32;
        end

        function answer = are_ids(values)
            %ARE_IDS True if all values can be image, region or text ids.
            answer = isnumeric(values) && isreal(values) && ...
                all(twinbench.scorers.nlvd.ids.id_marks(values(:)));
        end

        function marks = id_marks(values)
            %ID_MARKS Mark the numbers that can be image, region or text ids.
            marks = values >= 0 & values < twinbench.scorers.nlvd.ids.id_limit() & values == floor(values);
        end

        function ids = as_ids(values)
            %AS_IDS Ids given as numbers, decimal text or a cell of either, as a double column.
            %   Whatever is not a whole number from 0 up becomes NaN.
            if iscell(values)
                ids = cellfun(@twinbench.scorers.nlvd.ids.as_ids, values(:), 'UniformOutput', false);
                ids(cellfun('prodofsize', ids) ~= 1) = {NaN};
                ids = reshape([ids{:}], [], 1);
            elseif isnumeric(values) && isreal(values)
                ids = full(double(values(:)));
            elseif ischar(values) && isrow(values) && all(values >= '0' & values <= '9')
                ids = str2double(values);
            else
                ids = NaN;
            end
            ids(~(ids == fix(ids) & ids >= 0 & ids < 1e15)) = NaN;
        end

        function ids = ids_from_text(list)
            %IDS_FROM_TEXT A column for a list of numbers and of digits as text; NaN for anything else.
            list = twinbench.core.values.as_cells(list)';
            ids = NaN(size(list));
            is_number = cellfun(@isnumeric, list) & cellfun('prodofsize', list) == 1;
            ids(is_number) = [list{is_number}];
            is_digits = cellfun('isclass', list, 'char');
            is_digits(is_digits) = ~cellfun('isempty', regexp(list(is_digits), '^[0-9]+$', 'once'));
            ids(is_digits) = str2double(list(is_digits));
        end

        function ids = ids_of(map)
            %IDS_OF The ids of a struct with fields x<id>, as a column in field order.
            names = fieldnames(map);
            % Without blanks, the ids 0 and 5 would spell 0x5, which a reader may take for hexadecimal.
            ids = reshape(sscanf(strrep(['', names{:}], 'x', ' x'), ' x%f'), [], 1);
            if numel(ids) ~= numel(names)
                error('twinbench:nlvd:annotationLayout', ...
                      'The keys of the annotations must be whole numbers.');
            end
        end

        function [values, found] = look_up(map, ids)
            %LOOK_UP The fields x<id> of MAP as a cell column, with [] where FOUND is false.
            values = cell(numel(ids), 1);
            found = true(numel(ids), 1);
            % ISFIELD lists every field on each call in Octave 7, which takes 0.1 s on the real maps.
            for k = 1:numel(ids)
                try
                    values{k} = map.(sprintf('x%d', ids(k)));
                catch
                    found(k) = false;
                end
            end
        end

    end
end
