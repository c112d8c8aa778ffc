classdef explaining
    %EXPLAINING The tables behind GriTS's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables, in which content ranks the pairs and topology follows.
            reads_text = true;
            tables = twinbench.kit.html_scores.tables(scored, {'grits_con', 'grits_top'}, reads_text, ...
                                                      @(roots) judge_of(scored.detail, roots, run));
        end

    end
end

function judge = judge_of(detail, roots, run)
    choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                         'threads', run.options.threads});
    if ~run.has('blocks-not-lcs')
        measure = 'subsequence';
    elseif run.has('popular-characters')
        measure = 'unpopular_blocks';
    else
        measure = 'blocks';
    end
    cells = twinbench.kit.html_cells.lay_out(detail.data.markup, detail.data.listed, roots, ...
                                             detail.is_whole, detail.joins_rows);
    score = @(own, pairs) grits_of(own, pairs, measure, choice);
    judge = twinbench.kit.table_causes.of_grids(cells, score, choice);
end

function grits = grits_of(cells, pairs, measure, choice)
    is_within = ~twinbench.kit.table_pairs.is_past(twinbench.kit.grits_pairs.limits(cells, pairs));
    [grits, pairs] = deal(NaN(size(is_within)), pairs(is_within, :));
    found = twinbench.kit.grits_pairs.sums(cells, pairs, {measure}, choice);
    slots = sum(twinbench.kit.table_pairs.by_pair(prod(cells.shape, 2), pairs), 2);
    grits(is_within) = 2 * found.(measure) ./ max(slots, 1) + (slots == 0);
end
