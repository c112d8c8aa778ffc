function metrics = score_pair(benchmark, pred, gt, options)
    %SCORE_PAIR The metrics of two texts as a struct, with a warning for each note that matters.

    named = @(html) struct('name', '1', 'html', {html});
    report = twinbench.evaluate(benchmark, named(pred), named(gt), options{:});
    % Without a report, these would be a 0 or a guess that nothing explains.
    warned = {'no-true-table', 'odd-spans'};
    if strcmp(report.protocol, 'published')
        warned = [warned, {'bare-table-zero', 'markdown-not-read'}];
    end
    for note = reshape(report.notes(ismember({report.notes.code}, warned)), 1, [])
        warning('twinbench:html:note', '%s', note.message);
    end
    metrics = rmfield(report.table('units'), 'unit');
end
