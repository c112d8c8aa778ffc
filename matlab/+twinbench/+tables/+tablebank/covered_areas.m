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

    for part = twinbench.tables.tablebank.batches(cumsum(arrivals))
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
