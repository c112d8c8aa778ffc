function report = evaluate(benchmark, pred, gt, varargin)
    %EVALUATE Score a prediction against its ground truth.
    %   REPORT = twinbench.evaluate(BENCHMARK, PRED, GT) gives the number of the benchmark's
    %   published script. BENCHMARK is one of twinbench.benchmarks(), such as 'nlvd'. PRED and GT
    %   are paths, or the same content as structs, cells and matrices.
    %
    %   REPORT = twinbench.evaluate(..., 'protocol', 'strict') gives what that script meant.
    %
    %   REPORT = twinbench.evaluate(..., NAME, VALUE) sets 'backend', 'threads', 'bootstrap', 'seed'
    %   or one of the benchmark's own options. [] means the default.
    %
    %   Bad input raises an error whose identifier is twinbench:<area>:<cause>.
    %
    %   See also twinbench.Report, twinbench.to_json.

    if nargin < 3
        error('twinbench:evaluate:usage', 'Call twinbench.evaluate(benchmark, pred, gt, ...).');
    end
    reading = twinbench.engine.evaluation.read_inputs(benchmark, pred, gt, varargin);
    report = twinbench.engine.evaluation.make_report(reading, reading.run.options.protocol);
end
