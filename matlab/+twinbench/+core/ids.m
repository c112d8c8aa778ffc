classdef ids
    %IDS Names that may be given as whole numbers.

    methods (Static)

        function values = id_texts(values)
            %ID_TEXTS The cell VALUES with each whole number as its digits, and all others as they are.

            left = find(cellfun(@isnumeric, values) & cellfun('isreal', values) & ...
                        cellfun('prodofsize', values) == 1);
            % One class at a time, since joining two would round one of them.
            while ~isempty(left)
                is_alike = cellfun('isclass', values(left), class(values{left(1)}));
                places = left(is_alike);
                left = left(~is_alike);
                numbers = [values{places}];
                form = '%d,';
                if isfloat(numbers)
                    % Beyond FLINTMAX, it may not be the whole number that was meant.
                    is_whole = numbers == fix(numbers) & abs(numbers) < flintmax(class(numbers));
                    % Adding 0 turns -0 into 0.
                    [places, numbers, form] = deal(places(is_whole), numbers(is_whole) + 0, '%.0f,');
                elseif isa(numbers, 'uint64')
                    form = '%u,';
                end
                if ~isempty(places)
                    texts = strsplit(sprintf(form, numbers), ',');
                    values(places) = texts(1:end - 1);
                end
            end
        end

    end
end
