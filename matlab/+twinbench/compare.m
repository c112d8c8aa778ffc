function comparison = compare(benchmark, pred_a, pred_b, gt, varargin)
    %COMPARE Measure B minus A with a paired bootstrap over the benchmark's independent units.
    %   COMPARISON = twinbench.compare(BENCHMARK, PRED_A, PRED_B, GT) scores both predictions.
    %
    %   Either may instead be a report, or the path of a saved .mat report, which is not scored
    %   again. With two of those, GT may be [] or left out. The signatures must agree in all but
    %   twinbench's version.
    %
    %   Name-value pairs are those of twinbench.evaluate; 'bootstrap' defaults to 1,000 resamples.
    %
    %   See also twinbench.Comparison, twinbench.load_report.

    if nargin < 3
        error('twinbench:evaluate:usage', 'Call twinbench.compare(benchmark, a, b, gt, ...).');
    elseif nargin < 4
        gt = [];
    end
    [pred_a, pred_b, gt, varargin] = twinbench.core.values.plain_text(pred_a, pred_b, gt, varargin);
    entry = twinbench.core.catalog.entry(benchmark);
    options = twinbench.core.options.resolve_options(entry.options, varargin);
    a = report_of(entry, pred_a, gt, varargin);
    b = report_of(entry, pred_b, gt, varargin);
    if ~strcmp(twinbench.analysis.pairing.contest_of(a), twinbench.analysis.pairing.contest_of(b))
        error('twinbench:compare:signature', ...
              'These scores do not compare: one is %s and another %s.', a.signature, b.signature);
    end

    keys = b.headline();
    resamples = options.bootstrap + 1000 * (options.bootstrap == 0);
    [fields.differences, fields.resampling, fields.notes] = ...
        twinbench.analysis.pairing.paired_differences(a, b, keys, resamples, options.seed);
    fields.scores = [a.metrics_at(keys), b.metrics_at(keys)];
    [fields.gained, fields.lost] = moved(a, b);
    comparison = twinbench.Comparison(a, b, fields);
end

function report = report_of(entry, pred, gt, pairs)
    report = pred;
    if ischar(pred) && endsWith(lower(pred), '.mat')
        report = twinbench.load_report(pred);
    end
    if ~isa(report, 'twinbench.Report')
        if isempty(gt)
            error('twinbench:compare:usage', 'Give the ground truth, or two saved reports.');
        end
        report = twinbench.evaluate(entry.name, pred, gt, pairs{:}, 'bootstrap', 0);
    elseif ~strcmp(report.benchmark, entry.name) || ~holds(entry, report, pairs)
        error('twinbench:compare:signature', ...
              'The report %s is not of the benchmark and options asked for.', report.signature);
    end
end

function answer = holds(entry, report, pairs)
    % A report cannot be scored again, so whatever was asked for must already hold for it.
    cited = [{'protocol', report.protocol}
             fieldnames(report.options), struct2cell(report.options)]';
    given = reshape(pairs, 2, []);
    given = given(:, ~cellfun(@isempty, given(2, :)));
    held = struct2cell(twinbench.core.options.resolve_options(entry.options, cited(:)'));
    asked = struct2cell(twinbench.core.options.resolve_options(entry.options, [cited(:); given(:)]'));
    counts = ~strcmp({entry.options.signature}, 'never') | strcmp({entry.options.name}, 'protocol');
    answer = isequal(held(counts), asked(counts));
end

function [gained, lost] = moved(a, b)
    [names, old, new] = twinbench.kit.items.side_by_side(a.table('items'), b.table('items'), ...
                                                         {'score'});
    % An item that a protocol leaves out has earned nothing.
    old = old(:, 2) ./ max(old(:, 1), 1);
    new = new(:, 2) ./ max(new(:, 1), 1);
    gained = most(new - old, names, old, new);
    lost = most(old - new, names, old, new);
end

function items = most(change, names, old, new)
    top = twinbench.kit.items.largest_first(change);
    top = top(1:min(10, end));
    top = top(change(top) > twinbench.kit.items.noise(), 1);
    items = struct('item', names(top, 1), 'a', num2cell(old(top, 1)), 'b', num2cell(new(top, 1)));
end
