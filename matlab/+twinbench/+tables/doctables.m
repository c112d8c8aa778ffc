function values = doctables(pred, gt, varargin)
    %DOCTABLES The TEDS of all tables of a page, or of each pair in two lists of pages.
    %   VALUE = twinbench.tables.doctables(PRED, GT) scores one page. A page is a text in HTML or
    %   Markdown, a table or a docling document; under strict, also a text in LaTeX or OTSL.
    %
    %   VALUES = twinbench.tables.doctables(PREDS, GTS) takes two cells or string arrays of pages,
    %   and gives a column in their order. A page that is itself a cell goes inside another cell.
    %
    %   No prediction raises an error: one that cannot be read scores 0, with a warning. A page that
    %   the protocol leaves out, as it has no table to score, gets 1; it warns if no true page has one.
    %
    %   VALUES = twinbench.tables.doctables(..., NAME, VALUE) takes the options split_spans, protocol
    %   and backend. As a reward, use the protocol strict: under published, the default, invented
    %   tables cost nothing and a score can be below 0.
    %
    %   Example:
    %       truth = '<table><tr><td>a</td><td>b</td></tr></table>';
    %       answers = {sprintf('| a | b |\n|---|---|'), 'There is no table.'};
    %       twinbench.tables.doctables(answers, {truth, truth}, 'protocol', 'strict')  % [1; 0]
    %
    %   See also twinbench.tables.teds, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.tables.doctables(pred, gt, ...).');
    end
    [pred, gt] = twinbench.kit.table_pairs.named(pred, gt);
    values = zeros(0, 1);
    if isempty(gt)
        return
    end
    pages = @(side) struct('name', {side.name}, 'content', {side.html});
    reading = twinbench.engine.evaluation.read_inputs('doctables', pages(pred), pages(gt), varargin);
    [data, entry] = deal(reading.data, reading.run.entry);
    quirks = twinbench.core.catalog.quirks_of(entry, reading.run.options.protocol);
    run = reading.run.under(quirks);
    found = twinbench.scorers.doctables.candidates.find_candidates(data, run);
    scored = twinbench.scorers.doctables.scoring.score_pages(data, found, run);
    if ~any(found.counts(:, 1))
        warning('twinbench:doctables:noTruth', ...
                ['No true page has a table, so no cell was compared. Give the pages themselves, not ', ...
                 'their paths. Rows go inside a page, and that inside the list of pages.']);
    end
    for note = reshape(run.notes.worded(entry, quirks), 1, [])
        if strcmp(note.code, 'set-aside') || (strcmp(note.code, 'tables-not-found') && ~isempty(quirks))
            warning('twinbench:doctables:note', '%s', note.message);
        end
    end
    values = scored.parts.teds + (~scored.parts.counted & data.answered);
end
