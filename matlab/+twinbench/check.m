function findings = check(benchmark, pred, gt, varargin)
    %CHECK Look for everything that would spoil a submission.
    %   FINDINGS = twinbench.check(BENCHMARK, PRED) needs no labels. FINDINGS.fit is the verdict,
    %   and FINDINGS displays as a list of what was found.
    %
    %   FINDINGS = twinbench.check(BENCHMARK, PRED, GT) also judges coverage, likely mix-ups
    %   and a score of next to nothing. It writes nothing and runs no model.
    %
    %   FINDINGS = twinbench.check(BENCHMARK, PRED, GT, NAME, VALUE) takes the options of
    %   twinbench.evaluate; GT may be []. A wrong benchmark or option raises an error, while faults
    %   in the files are listed.
    %
    %   See also twinbench.Findings, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.check(benchmark, pred, gt, ...).');
    elseif nargin < 3
        gt = [];
    end
    [pred, gt] = twinbench.core.values.plain_text(pred, gt);
    entry = twinbench.core.catalog.entry(benchmark);
    run = twinbench.engine.steps.start_run(entry, gt, varargin, true);
    coverage = struct('unit', entry.answers, 'answered', [], 'total', []);
    try
        answered = twinbench.engine.checking.find_faults(run.origin.settled_input(entry, pred), run);
        coverage.answered = nnz(answered);
        if run.has_labels()
            coverage.total = numel(answered);
        end
    catch failure
        run.refuse_error(failure);
    end
    quirks = twinbench.core.catalog.quirks_of(entry, 'published');
    worded = run.origin.shortened_notes(run.notes.worded(entry, quirks));
    faults = run.origin.shortened_notes(run.notes.faults());
    if run.has_labels() && isempty(faults) && ~any(ismember({worded.code}, entry.unfit))
        found = twinbench.engine.checking.notes_of_scoring(pred, gt, varargin, run);
        worded(end + (1:numel(found)), 1) = found;
    end
    rules_out = ismember({worded.code}, entry.unfit);
    problems = [faults; worded(rules_out, 1)];
    findings = twinbench.Findings(entry.name, coverage, problems, worded(~rules_out, 1));
end
