classdef writing
    %WRITING Write submissions that the published scripts, and so EvalAI, can read.

    methods (Static)

        function write_rows(records, path, split, only)
            %WRITE_ROWS Write the finite poses as a submission: merged, or of the class ONLY if not [].

            records = twinbench.core.groups.take(records, all(isfinite(records.pose), 2));
            head = ['"split":', jsonencode(split)];
            if ischar(only)
                head = ['"cls_type":', jsonencode(only), ',', head];
            end
            body = '';
            if ~isempty(records.pose)
                body = nested(records, 1 + ischar(only));
            end
            twinbench.formats.output.write_whole(path, ['{', head, ',"pred":{', body, '}}', newline]);
        end

    end
end

function text = nested(records, outermost)
    % Each row is what closes the row before it, the keys that it opens, and its numbers.
    [codes, ~, names] = twinbench.scorers.stereobj.poses.coded(records);
    [~, class_place] = twinbench.core.groups.unique_stable(codes(:, 1));
    [~, sequence_place] = twinbench.core.groups.unique_stable(codes(:, 1:2) * [size(codes, 1); 1]);
    [places, order] = sortrows([class_place, sequence_place]);
    opens = [true(1, 2); diff(places, 1, 1) ~= 0];
    opens(:, 1) = opens(:, 1) & outermost == 1;
    opens(:, 3) = true;

    pieces = repmat({''}, 5, numel(order));
    closers = {',', '},', '}},'};
    pieces(1, 2:end) = closers(sum(opens(2:end, :), 2));
    endings = {':{', ':{', ':'};
    for level = outermost:3
        keys = strcat(cellfun(@jsonencode, names{level}, 'UniformOutput', false), endings{level});
        pieces(1 + level, opens(:, level)) = keys(codes(order(opens(:, level)), level));
    end
    row = '[%.17g,%.17g,%.17g,%.17g]';
    numbers = sprintf(['[', row, ',', row, ',', row, ']\n'], records.pose(order, :)');
    ends = numbers == newline;
    pieces(5, :) = mat2cell(numbers(~ends), 1, diff([0, find(ends)]) - 1);
    text = [pieces{:}, repmat('}', 1, 3 - outermost)];
end
