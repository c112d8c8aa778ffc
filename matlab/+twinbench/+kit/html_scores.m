classdef html_scores
    %HTML_SCORES From the scores of pairs of HTML tables to the metrics, and to the tables that explain them.
    %   The detail of SCORED has data, roots (the table element of each side that was scored, or 0),
    %   is_whole (whether the cells outside that element were scored too) and joins_rows (whether a cell
    %   in no row joined the latest).

    methods (Static)

        function metrics = means(sums, keys)
            %MEANS The means of these parts over the true tables, and the number of those.
            values = num2cell(side_by_side(sums, keys) ./ sums.count, 1);
            metrics = [keys(:), values(:); {'n_gt', sums.count}];
        end

        function metrics = by_name(scored, keys)
            %BY_NAME Each table's own value of these parts, as NAME/key.
            names = scored.detail.data.names;
            names = reshape(names(:, ones(size(keys)))', [], 1);
            values = side_by_side(scored.parts, keys)';
            keys = repmat(keys(:), size(values, 2), 1);
            metrics = [cellfun(@(name, key) [name, '/', key], names, keys, 'UniformOutput', false), ...
                       num2cell(values(:))];
        end

        function builders = tables(scored, keys, reads_text, judge_of)
            %TABLES The builders of the tables that explain the parts KEYS, of which the first ranks.
            %   READS_TEXT says whether the cells' texts bear on the scores. JUDGE_OF(ROOTS) scores and mends
            %   the tables below any two roots for each pair.
            [detail, scores] = deal(scored.detail, side_by_side(scored.parts, keys));
            found = twinbench.core.Lazy(@() with_outcomes(detail, scores, reads_text));
            builders.items = @() item_table(scored, found.value());
            builders.curves = @() twinbench.kit.rates.share_curves([keys; num2cell(scores, 1)]');
            builders.errors = @() error_table(keys, scores, found.value());
            builders.kinds = @() kind_table(keys, scores, found.value());
            caused = twinbench.kit.html_causes.tables(detail.data, detail.roots, ...
                                                      [keys; num2cell(scores, 1)]', judge_of);
            builders = twinbench.core.values.with_fields(builders, caused);
        end

    end
end

function values = side_by_side(parts, keys)
    values = cellfun(@(key) parts.(key), keys, 'UniformOutput', false);
    values = [values{:}];
end

function content = by_column(values, names)
    content = cell2struct(num2cell(values, 1), names, 2);
end

function names = outcome_names()
    names = {'correct'; 'missing'; 'no table'; 'wrong rows and columns'; 'wrong rows'
             'wrong columns'; 'wrong spans'; 'text only'; 'markup only'};
end

function detail = with_outcomes(detail, scores, reads_text)
    % Add the cells, each pair's four sizes, and the first of OUTCOME_NAMES that describes it.
    cells = twinbench.kit.html_cells.lay_out(detail.data.markup, detail.data.listed, detail.roots, ...
                                             detail.is_whole, detail.joins_rows);
    sizes = reshape(cells.shape', 4, [])';
    [rows_differ, columns_differ] = deal(sizes(:, 1) ~= sizes(:, 3), sizes(:, 2) ~= sizes(:, 4));
    % Each true cell a is compared with the predicted cell b that has its place in reading order.
    count = reshape(cells.count, 2, [])';
    first = twinbench.core.groups.starts_of(cells.count);
    [pair, a] = twinbench.core.groups.expand(first(1:2:end), count(:, 1) .* (count(:, 1) == count(:, 2)));
    [~, order] = sortrows([cells.table, cells.place]);
    [~, in_order] = sort(order(:));
    b = reshape(order(in_order(a, 1) + count(pair, 1)), [], 1);
    is_moved = any(cells.place(a, :) ~= cells.place(b, :) | cells.spans(a, :) ~= cells.spans(b, :), 2);
    in_pair = @(marked) twinbench.core.groups.sum_by(pair, marked, size(count, 1)) > 0;
    fits = [all(scores > 1 - twinbench.kit.items.noise(), 2), ...
            ~detail.data.answered, ...
            any(detail.roots == 0, 2), ...
            rows_differ & columns_differ, ...
            rows_differ, ...
            columns_differ, ...
            count(:, 1) ~= count(:, 2) | in_pair(is_moved), ...
            in_pair(texts_differ(cells, pair, a, b)) & reads_text, ...
            true(size(count, 1), 1)];
    [~, detail.outcome] = max(fits, [], 2);
    detail.cells = cells;
    detail.sizes = sizes;
end

function differs = texts_differ(cells, pair, a, b)
    [start, characters] = deal(cells.text_start(a, 1), cells.text_count(a, 1));
    differs = characters ~= cells.text_count(b, 1);
    % Cells that nest share their text, which is compared only once, for the outermost.
    begin = start + pair * numel(cells.text);
    reach = cummax([0; begin + characters]);
    is_outer = begin >= reach(1:end - 1, 1);
    [owner, index] = twinbench.core.groups.expand(start, characters .* (is_outer & ~differs));
    shift = cells.text_start(b, 1) - start;
    differs(owner(cells.text(index) ~= cells.text(index + shift(owner, 1)))) = true;
end

function content = item_table(scored, detail)
    names = outcome_names();
    first = struct('item', {scored.item}, 'score', scored.score, 'outcome', {names(detail.outcome)});
    sizes = by_column(detail.sizes, {'gt_rows', 'gt_columns', 'pred_rows', 'pred_columns'});
    content = twinbench.core.values.with_fields(first, scored.parts, sizes);
end

function content = error_table(keys, scores, detail)
    names = outcome_names();
    has = double((2:numel(names))' == detail.outcome');
    lost = by_column(has * (1 - scores) / size(has, 2), strcat(keys, '_lost'));
    content = twinbench.core.values.with_fields(struct('error', {names(2:end)}, 'count', sum(has, 2)), lost);
end

function content = kind_table(keys, scores, detail)
    % A pair is complex if its true table has a spanning cell.
    spanning = detail.cells.table(any(detail.cells.spans > 1, 2));
    is_complex = ismember(1:2:numel(detail.roots), spanning);
    has = double([~is_complex; is_complex]);
    counts = struct('kind', {{'simple'; 'complex'}}, 'n_gt', sum(has, 2));
    content = twinbench.core.values.with_fields(counts, by_column(has * scores ./ counts.n_gt, keys));
    content = twinbench.core.groups.take(content, content.n_gt > 0);
end
