classdef claims
    %CLAIMS Which estimates take part in detection, where a method may claim any object in any image.

    methods (Static)

        function ranks = capped_ranks(estimates, most, run)
            %CAPPED_RANKS The RANKS_WITHIN each image, with 0 past its MOST best estimates.
            ranks = twinbench.scorers.bop.estimates.ranks_within(estimates, estimates.ids(:, 1:2));
            ranks(ranks > most) = 0;
            names = twinbench.scorers.bop.estimates.row_names(estimates.ids(:, 1:2));
            run.note('capped-estimates', ranks(:, 1) == 0, names, 'most', most, 'total', size(ranks, 1));
        end

        function timed = timed_rows(estimates, ranks)
            %TIMED_ROWS The rows that the toolkit takes the time from: image by image, best first.
            timed = twinbench.core.groups.where(ranks(:, 1) > 0 & estimates.is_sound);
            [~, order] = sortrows([estimates.ids(timed, 1:2), ranks(timed, 1)]);
            timed = timed(order, 1);
        end

        function claims = claims_of(estimates, ranks, truth, run)
            %CLAIMS_OF Find each estimate's place in the truth.
            %   CLAIMS has a row for each estimate. Its image, object and target are rows of the truth's, or
            %   0. Its ranks are as from CAPPED_RANKS, and also 0 without an image or an object.
            image = twinbench.core.groups.find_rows(estimates.ids(:, 1:2), truth.targets.image_ids);
            object_of = twinbench.core.groups.find_sorted(estimates.ids(:, 3), truth.objects.id);
            run.note('unscored-estimates', ranks(:, 1) > 0 & image > 0 & object_of == 0, ...
                     twinbench.scorers.bop.estimates.row_names(estimates.ids));
            claims = struct('image', image, 'object', object_of, ...
                            'target', twinbench.core.groups.find_rows(estimates.ids, truth.targets.ids), ...
                            'score', estimates.score, 'ranks', ranks .* (image > 0 & object_of > 0), ...
                            'pose', estimates.pose);
        end

    end
end
