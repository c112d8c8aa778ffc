classdef estimates
    %ESTIMATES Pose estimates as columns, and the time that they took.
    methods (Static)

        function estimates = read_estimates(pred, run)
            %READ_ESTIMATES Read a result CSV, or a struct array with an element for each image.
            %   ESTIMATES has a row for each estimate, in file order: ids (scene, image and object), score,
            %   pose ([R, t] by rows), time, is_finite and is_sound. One that is not sound was set aside. It
            %   has a pose of NaN, and keeps its place among its target's estimates, since dropping it could
            %   let a better one in.
            if ischar(pred)
                [values, is_sound] = twinbench.scorers.bop.result_rows.read_file(pred, run);
            elseif isstruct(pred)
                [values, is_sound] = twinbench.scorers.bop.result_rows.read_images(pred, run);
            else
                error('twinbench:bop:estimates', ...
                      'The prediction must be the path of a CSV file, or a struct array of images.');
            end
            values(~is_sound, 5:17) = NaN;
            % Without a score it might have been the first, and no place earns less than that one.
            values(isnan(values(:, 4)), 4) = Inf;
            estimates = struct('ids', values(:, 1:3), 'score', values(:, 4), ...
                               'pose', values(:, [5:7, 14, 8:10, 15, 11:13, 16]), 'time', values(:, 17), ...
                               'is_finite', all(abs(values(:, 5:16)) <= 1e70, 2), 'is_sound', is_sound);
            has_ids = twinbench.scorers.bop.result_rows.are_ids(estimates.ids);
            estimates = twinbench.core.groups.take(estimates, has_ids);
        end

        function ranks = ranks_within(estimates, groups)
            %RANKS_WITHIN Rank the estimates that have the same row of GROUPS by falling score, as n-by-2.
            %   Equal scores keep their order in the first ranking. In the second they go by object, then by
            %   R, row by row, and then by t, with the poses that are not finite last.
            numbers = estimates.pose(:, [1:3, 5:7, 9:11, 4:4:12]);
            numbers(~estimates.is_finite, :) = 0;
            ties = {numbers(:, []), [estimates.ids(:, 3), ~estimates.is_finite, numbers]};
            ranks = zeros(size(numbers, 1), 2);
            for k = 1:2
                [~, order] = sortrows([groups, -estimates.score, ties{k}]);
                sorted = num2cell(groups(order, :), 1);
                opens = twinbench.core.groups.opens_run(sorted{:});
                ranks(order, k) = twinbench.core.groups.place_in_run(cumsum(opens));
            end
        end

        function name = result_name(pred)
            %RESULT_NAME A result file's name up to its first dot; '' for a result in memory.
            name = '';
            if ischar(pred)
                name = twinbench.formats.files.file_name(pred);
                name = name(1:find([name, '.'] == '.', 1) - 1);
            end
        end

        function name_of = row_names(ids)
            %ROW_NAMES A function that names a row of one to three IDS: a scene, an image or a target.
            kinds = {'scene %d', ', image %d', ', object %d'};
            layout = [kinds{1:size(ids, 2)}];
            name_of = @(row) sprintf(layout, ids(row, :));
        end

        function seconds = time_per_image(estimates, run)
            %TIME_PER_IMAGE The mean of each image's first time, or -1 where the toolkit would give none.
            time_slack = 0.001;
            [time, image_ids] = deal(estimates.time, estimates.ids(:, 1:2));
            seconds = -1;
            if isempty(time)
                return
            end
            [~, first, image] = unique(image_ids, 'rows', 'first');
            image_times = time(first);
            % The toolkit stops comparing at the first unknown time.
            is_known = cumsum(~(time >= 0 & time < Inf)) == 0;
            differs = is_known & abs(time - image_times(image(:))) > time_slack;
            names = twinbench.scorers.bop.estimates.row_names(image_ids);
            run.note('time-mismatch', differs, names);
            % A result in which every time is negative just gives none.
            is_unknown = ~(time >= 0 & time < Inf) & ~all(time < 0);
            run.note('unknown-time', is_unknown, names, 'total', numel(time));
            if all(is_known) && ~any(differs)
                seconds = mean(image_times);
            end
        end

    end
end
