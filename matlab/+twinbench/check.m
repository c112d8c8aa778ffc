function findings = check(benchmark, pred, gt, varargin)
    %CHECK Look for everything that would spoil a submission, without scoring it.
    %   FINDINGS = twinbench.check(BENCHMARK, PRED) needs no labels. FINDINGS.fit is the verdict,
    %   and FINDINGS displays as a list of what was found.
    %
    %   FINDINGS = twinbench.check(BENCHMARK, PRED, GT) also judges coverage and likely mix-ups.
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
    entry = twinbench.core.catalog.entry(twinbench.core.values.plain_text(benchmark));
    options = twinbench.core.options.resolve_options(entry.options, varargin);
    notes = twinbench.core.Notes(true);
    coverage = struct('unit', entry.answers, 'answered', [], 'total', []);
    try
        [coverage.answered, coverage.total] = ...
            feval([entry.matlab, '.check'], twinbench.core.values.plain_text(pred), ...
                  twinbench.core.values.plain_text(gt), options, notes);
    catch failure
        notes.refuse(failure);
    end
    worded = notes.worded(entry, twinbench.core.catalog.quirks_of(entry, 'published'));
    rules_out = ismember({worded.code}, entry.unfit);
    findings = twinbench.Findings(entry.name, coverage, [notes.faults(); worded(rules_out, 1)], ...
                                  worded(~rules_out, 1));
end
