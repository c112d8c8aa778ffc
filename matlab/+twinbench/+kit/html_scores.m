classdef html_scores
    %HTML_SCORES From each table's scores to the metrics, and to the tables that explain them.

    methods (Static)

        function [keys, values] = reduce(items, ~, ~)
            %REDUCE The means over the true tables, and then each table's own scores.
            %   ITEMS has pairs, roots, reads_text, values (a struct of columns) and listed: the names of
            %   the values that are metrics by table, of which the first one ranks.

            names = items.pairs.names;
            keys = fieldnames(items.values);
            columns = struct2cell(items.values);
            columns = [columns{:}];
            is_listed = ismember(keys, items.listed);
            [key, name] = ndgrid(find(is_listed), 1:numel(names));
            each = cellfun(@(name, key) [name, '/', key], names(name(:)), keys(key(:)), ...
                           'UniformOutput', false);
            keys = [keys; {'n_gt'}; each]';
            values = [mean(columns, 1), numel(names), reshape(columns(:, is_listed)', 1, [])];
        end

        function tables = report(items, ~, ~)
            %REPORT Offer the tables of every benchmark, and the scores of simple and of complex tables.

            tables.units = @() joined(struct('unit', {items.pairs.names}), items.values);
            tables.items = @() listing(described(items));
            tables.curves = @() curves(items);
            tables.errors = @() errors(described(items));
            tables.kinds = @() kinds(described(items));
            tables.worst = @() worst(described(items));
            tables.shapes = @() shapes(described(items));
        end

        function score = resampler(report, keys, ~, ~)
            %RESAMPLER The weighted means over the tables.

            units = report.table('units');
            values = cellfun(@(key) units.(key)(:), keys, 'UniformOutput', false);
            values = [values{:}]';
            score = @(weights) values * weights ./ sum(weights, 1);
        end

    end
end

function names = outcomes()
    names = {'correct'; 'missing'; 'no table'; 'wrong rows and columns'; 'wrong rows'
             'wrong columns'; 'wrong spans'; 'text only'; 'markup only'};
end

function items = described(items)
    % Add the cells, each pair's four sizes, and the first outcome that describes it.
    cells = twinbench.kit.html_cells.lay_out(items.pairs.markup, items.roots);
    sizes = reshape(cells.shape', 4, [])';
    differs = sizes(:, 1:2) ~= sizes(:, 3:4);
    count = reshape(cells.count, 2, [])';
    first = twinbench.core.groups.starts_of(cells.count);
    [pair, a] = twinbench.core.groups.expand(first(1:2:end), min(count, [], 2));
    b = a + count(pair, 1);
    moved = any(cells.place(a, :) ~= cells.place(b, :) | cells.spans(a, :) ~= cells.spans(b, :), 2);
    [start, characters] = deal(cells.text_start(a, 1), cells.text_count(a, 1));
    retyped = characters ~= cells.text_count(b, 1);
    % Cells that nest share their text, which is compared only once.
    reach = cummax([0; start + pair * numel(cells.text) + characters]);
    is_outer = start + pair * numel(cells.text) >= reach(1:end - 1, 1);
    [owner, index] = twinbench.core.groups.expand(start, characters .* (is_outer & ~retyped));
    shift = cells.text_start(b, 1) - start;
    retyped(owner(cells.text(index) ~= cells.text(index + shift(owner, 1)))) = true;
    in_pair = @(marked) twinbench.core.groups.sum_by(pair, marked, size(count, 1)) > 0;
    tests = [all(listed(items) > 1 - twinbench.kit.items.noise(), 2), ~items.pairs.answered, ...
             any(items.roots == 0, 1)', all(differs, 2), differs, ...
             count(:, 1) ~= count(:, 2) | in_pair(moved), in_pair(retyped) & items.reads_text, ...
             true(size(count, 1), 1)];
    [~, items.outcome] = max(tests, [], 2);
    items.cells = cells;
    items.sizes = sizes;
end

function values = listed(items)
    values = cellfun(@(key) items.values.(key), items.listed, 'UniformOutput', false);
    values = [values{:}];
end

function content = joined(content, more)
    content = cell2struct([struct2cell(content); struct2cell(more)], ...
                          [fieldnames(content); fieldnames(more)], 1);
end

function content = by_column(values, names)
    content = cell2struct(num2cell(values, 1), names, 2);
end

function content = listing(items)
    names = outcomes();
    content = struct('item', {items.pairs.names}, ...
                     'score', min(max(items.values.(items.listed{1}), 0), 1), ...
                     'outcome', {names(items.outcome)});
    sizes = by_column(items.sizes, {'gt_rows', 'gt_columns', 'pred_rows', 'pred_columns'});
    content = joined(joined(content, items.values), sizes);
end

function content = curves(items)
    [x, curve] = ndgrid((0:100)' / 100, 1:numel(items.listed));
    values = listed(items);
    y = mean(values(:, curve(:)) > x(:)' - twinbench.kit.items.noise(), 1);
    content = struct('curve', {reshape(items.listed(curve), [], 1)}, 'x', x(:), 'y', y(:));
end

function content = errors(items)
    names = outcomes();
    has = double((2:numel(names))' == items.outcome');
    lost = by_column(has * (1 - listed(items)) / size(has, 2), strcat(items.listed, '_lost'));
    content = joined(struct('error', {names(2:end)}, 'count', sum(has, 2)), lost);
end

function content = kinds(items)
    spanning = items.cells.table(any(items.cells.spans > 1, 2));
    is_complex = ismember(1:2:numel(items.roots), spanning);
    has = double([~is_complex; is_complex]);
    content = joined(struct('kind', {{'simple'; 'complex'}}, 'n_gt', sum(has, 2)), ...
                     by_column(has * listed(items) ./ sum(has, 2), items.listed));
    content = twinbench.core.groups.take(content, content.n_gt > 0);
end

function pair = drawn_pairs(items)
    drawn_tables = 12;
    pair = twinbench.kit.items.largest_first(-items.values.(items.listed{1}));
    pair = pair(items.outcome(pair) > 1, 1);
    pair = pair(1:min(end, drawn_tables), 1);
end

function pixels = slot_size()
    pixels = [60, 20];
end

function content = worst(items)
    pair = drawn_pairs(items);
    [names, sizes] = deal(outcomes(), items.sizes);
    caption = @(k) sprintf('%s: %d by %d true, %d by %d predicted', ...
                           names{items.outcome(k)}, sizes(k, :));
    frame = [sizes(:, 2) + 1 + sizes(:, 4), max(max(sizes(:, 1), sizes(:, 3)), 1)] .* slot_size();
    content = struct('item', {items.pairs.names(pair, 1)}, ...
                     'caption', {arrayfun(caption, pair, 'UniformOutput', false)}, ...
                     'picture', {repmat({''}, size(pair))}, ...
                     'width', frame(pair, 1), 'height', frame(pair, 2));
end

function content = shapes(items)
    % The worst pairs' grids side by side, with the truth on the left.
    drawn_cells = 500;
    cells = items.cells;
    table = reshape([2 * drawn_pairs(items) - 1, 2 * drawn_pairs(items)]', [], 1);
    first = twinbench.core.groups.starts_of(cells.count);
    [~, drawn] = twinbench.core.groups.expand(first(table), min(cells.count(table), drawn_cells));
    [shape, corner] = twinbench.core.groups.expand(ones(size(drawn)), 4 * ones(size(drawn)));
    drawn = drawn(shape, 1);
    pair = ceil(cells.table(drawn, 1) / 2);
    is_predicted = mod(cells.table(drawn, 1), 2) == 0;
    corners = [0, 0; 0, 1; 1, 1; 1, 0];
    points = fliplr(cells.place(drawn, :) + cells.spans(drawn, :) .* corners(corner, :));
    points(:, 1) = points(:, 1) + is_predicted .* (items.sizes(pair, 2) + 1);
    points = points .* slot_size();
    roles = {'truth'; 'prediction'};
    content = struct('item', {items.pairs.names(pair, 1)}, 'shape', shape, ...
                     'role', {roles(1 + is_predicted, 1)}, ...
                     'kind', {repmat({'polygon'}, size(shape))}, ...
                     'x', points(:, 1), 'y', points(:, 2));
end
