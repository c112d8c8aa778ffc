function report = evaluate(benchmark, pred, gt, varargin)
    %EVALUATE Score a prediction against its ground truth.
    %   REPORT = twinbench.evaluate(BENCHMARK, PRED, GT) gives the number of the benchmark's
    %   published script. BENCHMARK is one of twinbench.benchmarks(), such as 'nlvd'. PRED and GT
    %   are paths, or the same content as structs, cells and matrices.
    %
    %   REPORT = twinbench.evaluate(..., 'protocol', 'strict') gives what that script meant.
    %
    %   REPORT = twinbench.evaluate(..., NAME, VALUE) sets the benchmark's own options, or these.
    %   [] means the default.
    %       'protocol'   'published' or 'strict'
    %       'bootstrap'  the number of resamples for 95% intervals, such as 1000
    %       'seed'       the seed of those resamples
    %       'backend'    'auto', 'portable', 'native' or 'cuda'
    %       'threads'    the most to use; by default one for each core
    %
    %   twinbench.describe(BENCHMARK) prints the forms of PRED and GT, every option and the metric
    %   keys. REPORT displays as a table; help twinbench.Report lists what it holds.
    %
    %   Bad input raises an error whose identifier is twinbench:<area>:<cause>.
    %
    %   Example:
    %       truth = struct('name', 'page', 'tables', [0, 0, 100, 100]);
    %       found = struct('name', 'page', 'tables', [0, 0, 100, 75]);
    %       report = twinbench.evaluate('ctdar', found, truth, 'track', 'A');
    %       report.metrics('f1@0.7')
    %
    %   See also twinbench.describe, twinbench.Report, twinbench.check, twinbench.Evaluator,
    %   twinbench.audit, twinbench.compare, twinbench.sweep, twinbench.plot, twinbench.tabulate,
    %   twinbench.Contents.

    if nargin < 3
        error('twinbench:evaluate:usage', 'Call twinbench.evaluate(benchmark, pred, gt, ...).');
    end
    [pred, gt] = twinbench.core.values.plain_text(pred, gt);
    reading = twinbench.engine.evaluation.read_inputs(benchmark, pred, gt, varargin);
    report = twinbench.engine.evaluation.make_report(reading, reading.run.options.protocol);
end
