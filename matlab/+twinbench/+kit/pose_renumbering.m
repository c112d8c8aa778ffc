classdef pose_renumbering
    %POSE_RENUMBERING Evidence that poses were given under the ids or names of other objects.

    methods (Static)

        function note_renumbering(pred, truth, names, run)
            %NOTE_RENUMBERING Note objects whose estimates hit another object.
            %   PRED and TRUTH have rows of pose (12 numbers), and the number of its image and object. NAMES
            %   has the objects of both sides.
            pred = twinbench.core.groups.take(pred, ismember(pred.image, truth.image) & ...
                                              all(isfinite(pred.pose), 2));
            sizes = twinbench.core.groups.sum_by(pred.object, 1, numel(names));
            listed = twinbench.core.groups.where(twinbench.kit.pose_search.are_enough(sizes));
            for by_place = [true, false]
                counts = repmat([1 0 0 0 0 0], numel(names), 1);
                for k = 1:numel(listed)
                    counts(listed(k), :) = best_match(pred, find(pred.object == listed(k)), truth, by_place);
                end
                by_column = num2cell(counts, 1);
                [meant, other, given, chance, tried, views] = by_column{:};
                % An object that is also found under its own id has only been mistaken for another.
                rival = max(given, given(meant));
                is_moved = @(k) twinbench.kit.pose_search.is_convincing(other(k), rival(k), chance(k), ...
                                                                        tried(k));
                moved = listed(logical(arrayfun(is_moved, listed)), 1);
                claims = twinbench.core.groups.sum_by(meant(moved), 1, numel(names));
                moved = moved(claims(meant(moved)) == 1, 1);
                % A system may confuse a few objects that look alike, but not a third of them.
                if 3 * numel(moved) >= numel(listed) && ...
                        twinbench.kit.pose_search.are_varied(sum(views(moved)))
                    changes = arrayfun(@(k) [names{k}, ' to ', names{meant(k)}], moved', ...
                                       'UniformOutput', false);
                    run.note('renumbered-objects', numel(moved), 'hits', sum(other(moved)), ...
                             'given', sum(given(moved)), 'total', sum(tried(moved)), ...
                             'changes', strjoin(changes, ', '));
                    return
                end
            end
        end

    end
end

function counts = best_match(pred, chosen, truth, by_place)
    % Find the true object that the CHOSEN estimates of one object hit most. COUNTS has it; the hits on it,
    % on their own object, and on it by chance; how many estimates were tried; and how many views the hits
    % come from.
    most_tried = 200; % Of one object's estimates, evenly spread.
    own = pred.object(chosen(1));
    chosen = chosen(1:1 + floor(numel(chosen) / most_tried):end);
    sizes = accumarray(truth.image, 1);
    starts = twinbench.core.groups.starts_of(sizes);
    [estimate, place] = twinbench.core.groups.expand(starts(pred.image(chosen)), sizes(pred.image(chosen)));
    [~, order] = sort(truth.image);
    truth = twinbench.core.groups.take(truth, order(place));
    hits = @(some) twinbench.kit.pose_conventions.hits(pred.pose(some(estimate), :), truth.pose, by_place);
    [is_hit, is_luck] = deal(hits(chosen), hits(circshift(chosen, floor(numel(chosen) / 2), 1)));
    [~, meant] = max(twinbench.core.groups.sum_by(truth.object, is_hit, max(truth.object)));
    is_found = is_hit & truth.object == meant;
    count = @(marked) numel(unique(estimate(marked)));
    views = twinbench.kit.pose_conventions.view_count(truth.pose(is_found, :), truth.object(is_found), ...
                                                      by_place);
    counts = [meant, count(is_found), count(is_hit & truth.object == own), ...
              count(is_luck & truth.object == meant), numel(chosen), views];
end
