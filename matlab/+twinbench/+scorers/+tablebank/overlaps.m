classdef overlaps
    %OVERLAPS How detections and tables overlap: pair by pair, and in pixels of the page.

    methods (Static)

        function pairs = pair(found, tables, quirks, run)
            %PAIR A row for each detection, then for each table that none is paired with.
            %   The side that a row lacks is NaN. The columns of_detected and of_true are the overlap's
            %   share of each side.

            detected = fix(found.box);
            true_box = fix(tables.box);
            [left, right] = twinbench.kit.matching.pairs_within(found.page, tables.page);
            nearest = zeros(size(found.page));
            chosen = by_nearest_corner(left, found.box(left, :), tables.box(right, :));
            nearest(left(chosen)) = right(chosen);
            partner = zeros(size(found.page));
            chosen = one_to_one(left, right, detected(left, :), true_box(right, :));
            partner(left(chosen)) = right(chosen);
            run.note('nearest-corner', nnz(nearest ~= partner));
            if ismember('nearest-corner', quirks)
                partner = nearest;
            end

            takers = twinbench.core.groups.sum_by(partner(partner > 0), 1, numel(tables.page));
            missed = twinbench.core.groups.where(takers == 0);
            run.note('misses-are-free', numel(missed));
            none_or_true = [NaN(1, 4); true_box];
            pairs.page = [found.page; tables.page(missed, 1)];
            pairs.score = [found.score; NaN(size(missed))];
            pairs.detected = [detected; NaN(numel(missed), 4)];
            pairs.true_box = none_or_true([partner; missed] + 1, :);

            % MIN and MAX pass over NaN, so a missing side would seem to overlap.
            shared = twinbench.kit.boxes.overlap(pairs.detected, pairs.true_box, true);
            shared(isnan(pairs.detected(:, 1) + pairs.true_box(:, 1))) = 0;
            areas = [twinbench.kit.boxes.area(pairs.detected, true), ...
                     twinbench.kit.boxes.area(pairs.true_box, true)];
            shares = shared ./ [sum(areas, 2) - shared, areas];
            shares(shared == 0, :) = 0;
            pairs.iou = shares(:, 1);
            pairs.of_detected = shares(:, 2);
            pairs.of_true = shares(:, 3);
            run.note('swapped-precision-recall', nnz(pairs.of_detected ~= pairs.of_true));
        end

        function areas = covered_areas(detected_page, detected, true_page, true_box, page_count)
            %COVERED_AREAS Three columns: each page's pixels in any detection, in any true box, in both.
            %   The tops and bottoms of a page's boxes cut it into strips, and each strip is swept from
            %   left to right.

            areas = zeros(page_count, 3);
            boxes = [detected; true_box] + [0, 0, 1, 1];
            solid = twinbench.core.groups.where(all(boxes(:, 3:4) > boxes(:, 1:2), 2));
            if isempty(solid)
                return
            end
            page = [detected_page; true_page];
            page = page(solid);
            boxes = boxes(solid, :);
            is_true = solid > numel(detected_page);

            [strips, ~, edge_strip] = unique([page, boxes(:, 2); page, boxes(:, 4)], 'rows');
            edge_strip = reshape(edge_strip, [], 2);
            % The height below a page's last edge is meaningless, but no box lies in that strip.
            height = diff([strips(:, 2); 0]);
            arrivals = twinbench.core.groups.sum_by(edge_strip(:, 1), 1, numel(height)) - ...
                twinbench.core.groups.sum_by(edge_strip(:, 2), 1, numel(height));

            for part = twinbench.scorers.tablebank.overlaps.batches(cumsum(arrivals))
                clipped = min(max(edge_strip, part{1}(1)), part{1}(end) + 1);
                [box, strip] = twinbench.core.groups.expand(clipped(:, 1), clipped(:, 2) - clipped(:, 1));
                steps = double([~is_true(box, 1), is_true(box, 1)]);
                sides = sortrows([strip, boxes(box, 1), steps; strip, boxes(box, 3), -steps], [1, 2]);
                inside = cumsum(sides(:, 3:4), 1) > 0;
                inside(:, 3) = all(inside, 2);
                piece = diff([sides(:, 2); 0], 1, 1) .* height(sides(:, 1));
                for k = 1:3
                    owner = strips(sides(inside(:, k), 1), 1);
                    areas(:, k) = areas(:, k) + ...
                        twinbench.core.groups.sum_by(owner, piece(inside(:, k)), page_count);
                end
            end
        end

        function parts = batches(costs)
            %BATCHES A cell row of the places of consecutive items that cost about a million rows.
            %   Some work grows with the square of a page's content; batches keep its memory bounded.

            parts = twinbench.core.groups.batches(costs, 2^20);
        end

    end
end

function chosen = by_nearest_corner(left, detected, true_box)
    gap = detected(:, 1:2) - true_box(:, 1:2);
    chosen = twinbench.core.groups.first_largest(left, -sqrt(sum(gap .* gap, 2)));
end

function chosen = one_to_one(left, right, detected, true_box)
    iou = twinbench.kit.boxes.iou(detected, true_box, true);
    chosen = twinbench.core.groups.where(iou > 0);
    % Ties go by coordinates, so that the order of the files cannot change a score.
    [~, order] = sortrows([-iou(chosen, 1), true_box(chosen, :), detected(chosen, :)]);
    chosen = chosen(order, 1);
    chosen = chosen(twinbench.kit.matching.greedy_match(left(chosen, 1), right(chosen, 1)), 1);
end
