classdef evaluation
    %EVALUATION Run a benchmark's steps: read, score, reduce, report.
    %   See also twinbench.core.contract.

    methods (Static)

        function reading = read_inputs(benchmark, pred, gt, pairs)
            %READ_INPUTS Check the options and read both inputs, once for any set of quirks.
            %   READING has the benchmark's data, the run, and as source the prediction's path, if any.
            entry = twinbench.core.catalog.entry(benchmark);
            run = twinbench.engine.steps.start_run(entry, gt, pairs);
            reading = twinbench.engine.evaluation.read_by(run, run.origin.settled_input(entry, pred));
        end

        function reading = read_by(run, pred)
            %READ_BY Read a prediction with a run that has been started.
            steps = twinbench.engine.steps.steps_of(run.entry);
            reading.run = run;
            reading.source = path_of(pred, run);
            reading.data = run.origin.shortening_errors(@() steps.read(pred, run));
        end

        function [scored, metrics] = score(reading, run)
            %SCORE Each item's result and the metrics, under the quirks of RUN.
            steps = twinbench.engine.steps.steps_of(run.entry);
            scored = steps.score(reading.data, run);
            metrics = metrics_of(steps, scored, run);
            twinbench.engine.backstop.note_low_score(reading.data.answered, scored, metrics, run);
        end

        function digits = fingerprint(reading)
            %FINGERPRINT The checksum of the ground truth, as the signature cites it.
            steps = twinbench.engine.steps.steps_of(reading.run.entry);
            digits = twinbench.core.signature.checksum(steps.fingerprint(reading.data));
        end

        function report = make_report(reading, protocol, switched_off)
            %MAKE_REPORT Score what READ_INPUTS read, under one protocol.
            %   An audit gives a cell of the quirks to switch off.
            entry = reading.run.entry;
            steps = twinbench.engine.steps.steps_of(entry);
            quirks = twinbench.core.catalog.quirks_of(entry, protocol);
            if nargin > 2
                quirks = quirks(~ismember(quirks, switched_off));
            end
            run = reading.run.under(quirks);
            exports = ~isempty(steps.export) && strcmp(protocol, run.options.protocol) && nargin < 3;
            results = run.origin.shortening_errors(@() score_and_export(reading, run, steps, exports));
            [scored, metrics] = results{:};

            fields.benchmark = entry.name;
            fields.protocol = protocol;
            fields.source = reading.source;
            given = twinbench.engine.steps.given_options(run);
            fields.options = twinbench.core.signature.cited_options(entry, given);
            truth = twinbench.engine.evaluation.fingerprint(reading);
            fields.signature = twinbench.core.signature.signature_line(entry, protocol, fields.options, ...
                                                                       truth);
            fields.keys = metrics(:, 1);
            % Joined as they are, one integer would round all the others.
            fields.values = cellfun(@double, metrics(:, 2));
            fields.notes = run.origin.shortened_notes(run.notes.worded(entry, quirks));
            fields.tables = tables_of(steps, scored, run.without_source());
            report = twinbench.Report(fields);
            if run.options.bootstrap > 0
                report = twinbench.Report(with_intervals(fields, report, run.options));
            end
        end

    end
end

function path = path_of(pred, run)
    if iscell(pred) && ~isempty(pred)
        pred = pred{1};
    end
    path = '';
    if ischar(pred) && any(strcmp(pred, run.origin.paths(:, 1)))
        path = pred;
    end
end

function results = score_and_export(reading, run, steps, exports)
    [scored, metrics] = twinbench.engine.evaluation.score(reading, run);
    if exports
        steps.export(scored, metrics, run);
    end
    results = {scored, metrics};
end

function metrics = metrics_of(steps, scored, run)
    metrics = cell(0, 2);
    if ~isempty(steps.reduce)
        % The score is the one resample in which every unit has the weight 1.
        sums = structfun(@(part) sum(double(part(:))), scored.parts, 'UniformOutput', false);
        sums.count = max(structfun(@numel, scored.parts));
        metrics = steps.reduce(sums, run);
    end
    if ~isempty(steps.more_metrics)
        metrics = [metrics; steps.more_metrics(scored, run)];
    end
    if ~isempty(run.entry.file) && isempty(twinbench.core.metric_keys.headline(run.entry, metrics(:, 1)))
        error('twinbench:contract:headline', 'The headline %s is not among the metrics.', ...
              run.entry.headline{1});
    end
end

function tables = tables_of(steps, scored, run)
    tables = twinbench.engine.default_tables.tables(scored);
    if ~isempty(steps.report)
        own = steps.report(scored, run);
        for name = fieldnames(own)'
            tables.(name{1}) = own.(name{1});
        end
    end
end

function fields = with_intervals(fields, report, options)
    keys = report.headline();
    [values, how, warnings] = twinbench.engine.bootstrap.resampled({report}, keys, options.bootstrap, ...
                                                                   options.seed);
    ends = cellfun(@(column) twinbench.engine.bootstrap.interval(column), num2cell(values, 1), ...
                   'UniformOutput', false);
    fields.intervals = struct('keys', {keys}, 'values', {ends});
    fields.resampling = how;
    fields.notes = [fields.notes; warnings];
end
