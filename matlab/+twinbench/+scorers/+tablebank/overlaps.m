classdef overlaps
    %OVERLAPS How detections and tables overlap: pair by pair, and in pixels of the page.

    methods (Static)

        function pairs = pair_up(page, box, scores, true_page, true_box, run)
            %PAIR_UP Give each detection its table, if any, and measure what they share.
            %   PAIRS has a row for each detection, then for each table that none is paired with. Boxes
            %   are truncated, and the side that a row lacks is NaN. Its precision and recall are the
            %   overlap's share of one box and of the other, as the protocol names them.
            partner = partners(page, box, true_page, true_box, run);
            uses = twinbench.core.groups.sum_by(partner(partner > 0), 1, numel(true_page));
            missed = twinbench.core.groups.where(uses == 0);
            run.note('misses-are-free', numel(missed));
            none_or_true = [NaN(1, 4); fix(true_box)];
            pairs.page = [page; true_page(missed, 1)];
            pairs.score = [scores; NaN(size(missed))];
            pairs.detected = [fix(box); NaN(numel(missed), 4)];
            pairs.true_box = none_or_true([partner; missed] + 1, :);
            pairs.iou = twinbench.kit.boxes.iou(pairs.detected, pairs.true_box, true);

            % MIN and MAX pass over NaN, so a missing side would seem to overlap.
            shared = twinbench.kit.boxes.overlap(pairs.detected, pairs.true_box, true);
            shared(isnan(pairs.detected(:, 1) + pairs.true_box(:, 1))) = 0;
            pairs.precision = share(shared, pairs.detected);
            pairs.recall = share(shared, pairs.true_box);
            run.note('swapped-precision-recall', pairs.precision ~= pairs.recall);
            if run.has('swapped-precision-recall')
                [pairs.precision, pairs.recall] = deal(pairs.recall, pairs.precision);
            end
        end

        function areas = covered_areas(page, box, true_page, true_box, page_count)
            %COVERED_AREAS Three columns: each page's pixels in any detection, in any true box, in both.
            %   The tops and bottoms of a page's boxes cut it into strips, and each strip is swept from
            %   left to right. The naive twin is area_sums in tests/naive/tablebank.py.
            rows_in_batch = 2^20; % The sweep grows with the square of a page's boxes.
            areas = zeros(page_count, 3);
            boxes = [box; true_box] + [0, 0, 1, 1];
            solid = twinbench.core.groups.where(all(boxes(:, 3:4) > boxes(:, 1:2), 2));
            if isempty(solid)
                return
            end
            is_true = solid > numel(page);
            box_page = [page; true_page];
            box_page = box_page(solid);
            boxes = boxes(solid, :);

            [strips, ~, edge_strip] = unique([box_page, boxes(:, 2); box_page, boxes(:, 4)], 'rows');
            edge_strip = reshape(edge_strip, [], 2);
            % The height below a page's last edge is meaningless, but no box lies in that strip.
            height = diff([strips(:, 2); 0]);
            arrivals = twinbench.core.groups.sum_by(edge_strip(:, 1), 1, numel(height)) - ...
                twinbench.core.groups.sum_by(edge_strip(:, 2), 1, numel(height));

            for part = twinbench.core.groups.batches(cumsum(arrivals), rows_in_batch)
                clipped = min(max(edge_strip, part{1}(1)), part{1}(end) + 1);
                [row, strip] = twinbench.core.groups.expand(clipped(:, 1), clipped(:, 2) - clipped(:, 1));
                % A left side adds 1 to the boxes that cover the sweep, and a right side takes 1 away.
                steps = double([~is_true(row, 1), is_true(row, 1)]);
                sides = sortrows([strip, boxes(row, 1), steps; strip, boxes(row, 3), -steps], [1, 2]);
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

    end
end

function partner = partners(page, box, true_page, true_box, run)
    % Each detection's table, or 0. Both rules are applied, to note where they differ.
    [left, right] = twinbench.kit.matching.pairs_within(page, true_page);
    [nearest, best] = deal(zeros(size(page)));
    chosen = by_nearest_corner(left, box(left, :), true_box(right, :));
    nearest(left(chosen)) = right(chosen);
    chosen = one_to_one(left, right, fix(box(left, :)), fix(true_box(right, :)));
    best(left(chosen)) = right(chosen);
    run.note('nearest-corner', nearest ~= best);
    partner = best;
    if run.has('nearest-corner')
        partner = nearest;
    end
end

function chosen = by_nearest_corner(left, detected, true_box)
    % Choose for each detection the table whose top-left corner is nearest, the first on a tie.
    gap = detected(:, 1:2) - true_box(:, 1:2);
    chosen = twinbench.core.groups.first_largest(left, -sqrt(sum(gap .* gap, 2)));
end

function chosen = one_to_one(left, right, detected, true_box)
    % Choose pairs that overlap by falling IoU, each if neither of its boxes is taken.
    iou = twinbench.kit.boxes.iou(detected, true_box, true);
    chosen = twinbench.core.groups.where(iou > 0);
    % Ties go by coordinates, so that the order of the files cannot change a score.
    [~, order] = sortrows([-iou(chosen, 1), true_box(chosen, :), detected(chosen, :)]);
    chosen = chosen(order, 1);
    chosen = chosen(twinbench.kit.matching.greedy_match(left(chosen, 1), right(chosen, 1)), 1);
end

function values = share(shared, boxes)
    values = shared ./ twinbench.kit.boxes.area(boxes, true);
    values(shared == 0) = 0;
end
