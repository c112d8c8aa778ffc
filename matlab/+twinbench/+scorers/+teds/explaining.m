classdef explaining
    %EXPLAINING The tables behind TEDS's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables. With structure_only, no error is one of text.
            [markup, reads_text] = deal(scored.detail.data.markup, ~run.options.structure_only);
            tables = twinbench.kit.html_scores.tables(scored, {'teds'}, reads_text, ...
                                                      @(roots) judge_of(markup, roots, run));
        end

    end
end

function judge = judge_of(markup, roots, run)
    choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                         'threads', run.options.threads});
    [reads_text, tells_th] = deal(~run.options.structure_only, run.has('th-not-a-cell'));
    rules = {reads_text, run.has('inline-tags-counted'), ~run.has('root-not-counted'), choice};
    roots = reshape(roots', [], 1);
    if ~isempty(run.options.ignore_nodes)
        is_ignored = markup.named(run.options.ignore_nodes{:});
        is_ignored(roots(roots > 0)) = false;
        before = [0; cumsum(is_ignored)];
        [markup, roots] = deal(markup.without(is_ignored), roots - before(roots + 1, 1));
    end
    score = @(own, below) teds_of(own, below, tells_th, rules);
    judge = twinbench.kit.table_causes.of_markup(markup, roots, score, reads_text, tells_th, choice);
end

function teds = teds_of(markup, roots, tells_th, rules)
    is_cell = markup.named('td') | (markup.named('th') & ~tells_th);
    trees = twinbench.kit.teds_pairs.trees_of_markup(markup, reshape(roots', [], 1), is_cell);
    teds = twinbench.kit.table_causes.teds_within(trees, reshape(1:numel(roots), 2, [])', rules{:});
end
