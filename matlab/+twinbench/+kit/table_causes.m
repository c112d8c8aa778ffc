classdef table_causes
    %TABLE_CAUSES Weigh each kind of fault in pairs of tables, by scoring them anew with that kind mended.
    %   A JUDGE is what a benchmark makes of n-by-2 pairs of its tables. It has each table's sizes, in cells
    %   or elements, and three functions. score(pairs) is NaN for a pair that is past a limit. mended(pairs)
    %   has a column for each kind: the score without it, or NaN for a pair that does not have it.
    %   draw(pair, cause) gives a drawing and its faults, and only there may a table be 0.

    methods (Static)

        function name = other()
            %OTHER The cause of a pair that loses points, but has no fault of any kind.
            name = 'other differences';
        end

        function judge = of_grids(cells, score, choice)
            %OF_GRIDS The judge of a benchmark that scores grids, by SCORE(CELLS, PAIRS).
            judge.sizes = cells.count;
            judge.score = @(pairs) score(cells, pairs);
            judge.mended = @(pairs) mended_grids(grid_faults_of(cells, pairs, choice), score);
            judge.draw = @(pair, cause) drawn_grids(grid_faults_of(cells, pair, choice), cause);
        end

        function judge = of_markup(markup, roots, score, reads_text, tells_th, choice)
            %OF_MARKUP The judge of one that scores the trees below ROOTS, by SCORE(MARKUP, ROOTS).
            roots_of = @(pairs) twinbench.kit.table_pairs.by_pair([0; roots], pairs + 1);
            rules = {reads_text, tells_th, choice};
            judge.sizes = markup.sizes(roots);
            judge.score = @(pairs) score(markup, roots_of(pairs));
            judge.mended = @(pairs) mended_markup(markup, roots_of(pairs), rules, score);
            judge.draw = @(pair, cause) drawn_markup(markup, roots_of(pair), rules, cause);
        end

        function found = mended_scores(judge, pairs, is_wanted)
            %MENDED_SCORES JUDGE.mended of the wanted PAIRS, and NaN for the rest, in little memory.
            batch_size = 2^16;
            found = NaN(size(pairs, 1), numel(twinbench.kit.grid_faults.kinds()));
            wanted = twinbench.core.groups.where(is_wanted);
            sizes = sum(twinbench.kit.table_pairs.by_pair(judge.sizes, pairs(wanted, :)), 2);
            for batch = twinbench.core.groups.batches(sizes, batch_size)
                found(wanted(batch{1}), :) = judge.mended(pairs(wanted(batch{1}), :));
            end
        end

        function teds = teds_within(trees, pairs, reads_text, counts_inline, counts_root, choice)
            %TEDS_WITHIN The TEDS of each pair that is within the limits, and NaN for any other.
            limits = twinbench.kit.teds_pairs.limits(trees, pairs, reads_text);
            is_within = ~twinbench.kit.table_pairs.is_past(limits);
            [teds, pairs] = deal(NaN(size(is_within)), pairs(is_within, :));
            distance = twinbench.kit.teds_pairs.distances(trees, pairs, reads_text, choice);
            teds(is_within) = twinbench.kit.teds_pairs.scores(trees, pairs, distance, counts_inline, ...
                                                              counts_root);
        end

        function drawing = draw_pair(judge, pair, cause, score, mended)
            %DRAW_PAIR Draw two tables, and say what mending a CAUSE does to their SCORE.
            [drawing, faults] = judge.draw(pair, cause);
            sizes = sprintf('True %d by %d, predicted %d by %d.', faults.cells.shape');
            % With the noise added, both languages round a half alike.
            change = sprintf('from %.3f to %.3f', [score, mended] + twinbench.kit.items.noise());
            drawing.caption = [sizes, ' Mending ', amount(faults, kind_of(cause)), ' takes this table ', ...
                               change, '.', drawing.caption];
        end

        function text = quoted(text)
            %QUOTED The start of an answer, to show beside a drawing.
            most_quoted = 1000;
            codes = twinbench.formats.characters.code_points({text});
            codes = codes(1:min(end, most_quoted));
            text = char(twinbench.formats.characters.texts_of(codes, numel(codes)));
        end

    end
end

function kind = kind_of(cause)
    [~, kind] = ismember(cause, twinbench.kit.grid_faults.kinds());
end

function faults = grid_faults_of(cells, pairs, choice)
    total = numel(pairs);
    chosen = twinbench.kit.grid_faults.gathered(cells, reshape(pairs', [], 1), (1:total)', total);
    faults = twinbench.kit.grid_faults.find_faults(chosen, true, choice);
end

function found = mended_grids(faults, score)
    found = NaN(size(faults.has));
    for kind = twinbench.core.groups.where(any(faults.has, 1))'
        has = faults.has(:, kind);
        found(has, kind) = score(twinbench.kit.grid_faults.mend(faults, kind, has), 2 * find(has) - [1, 0]);
    end
end

function found = mended_markup(markup, roots, rules, score)
    [faults, layout] = twinbench.kit.markup_faults.find_faults(markup, roots, rules{:});
    found = NaN(size(faults.has));
    for kind = twinbench.core.groups.where(any(faults.has, 1))'
        [made, made_roots] = twinbench.kit.markup_faults.mend(faults, layout, kind, faults.has(:, kind));
        found(faults.has(:, kind), kind) = score(made, made_roots);
    end
end

function [drawing, faults] = drawn_grids(faults, cause)
    drawing = twinbench.kit.grid_drawings.grids_of(faults, kind_of(cause), {});
end

function [drawing, faults] = drawn_markup(markup, roots, rules, cause)
    [faults, layout, differs] = twinbench.kit.markup_faults.find_faults(markup, roots, rules{:});
    [kind, marked, code] = deal(kind_of(cause), faults, twinbench.kit.grid_faults.codes());
    is_header = kind == code.header;
    marked.kind(differs & is_header) = kind;
    drawing = twinbench.kit.grid_drawings.grids_of(marked, kind, markup.names);
    if is_header
        drawing.facts = {'true markup', twinbench.kit.markup_faults.outline(faults, layout, 1)
                         'predicted markup', twinbench.kit.markup_faults.outline(faults, layout, 2)};
    end
end

function text = amount(faults, kind)
    code = twinbench.kit.grid_faults.codes();
    if kind == 0
        text = 'that';
    elseif kind == code.header
        text = 'the markup';
    else
        cells = max(twinbench.core.groups.sum_by(faults.cells.table, faults.kind == kind, 2));
        [counts, nouns] = deal(cells, {'cell'});
        if kind <= code.extra || cells == 0
            counts = [nnz(faults.line_kind{1} == kind), nnz(faults.line_kind{2} == kind)];
            nouns = {'row', 'column'};
        end
        counted = @(k) [sprintf('%d %s', counts(k), nouns{k}), repmat('s', 1, double(counts(k) > 1))];
        text = strjoin(arrayfun(counted, find(counts), 'UniformOutput', false), ' and ');
    end
end
