classdef evaluation
    %EVALUATION Run a benchmark's steps: read, score, reduce, report.

    methods (Static)

        function reading = read_inputs(benchmark, pred, gt, pairs)
            %READ_INPUTS Check the options and read both inputs, once for any set of switches.
            %   A benchmark is a package, named in its catalog entry, with these functions. QUIRKS is a
            %   cell of the switches that are on.
            %
            %       [data, options] = read(pred, gt, options, notes)   validated columns
            %       truth = read_truth(gt, options, notes)             what READ accepts as GT
            %       [answered, total] = check(pred, gt, options, notes)   coverage; GT may be []
            %       [answered, total] = coverage(data)                 the same, from what was read
            %       parts = fingerprint(data)                          the ground truth, for CHECKSUM
            %       items = score(data, options, quirks, notes)        per-item results
            %       [keys, values] = reduce(items, options, quirks)    metrics; NaN if undefined
            %       tables = report(items, options, quirks)            a struct of table builders
            %       score = resampler(report, keys, options, quirks)   a function from weights, as units by
            %                                                          resamples, to keys by resamples
            %
            %   If the entry says that it exports, export(items, metrics, options) writes the published
            %   tool's own files where the options ask for them, for the chosen protocol.
            %
            %   See also MAKE_REPORT.

            entry = twinbench.core.catalog.entry(twinbench.core.values.plain_text(benchmark));
            options = twinbench.core.options.resolve_options(entry.options, pairs);
            notes = twinbench.core.Notes();
            [data, options] = feval([entry.matlab, '.read'], twinbench.core.values.plain_text(pred), ...
                                    twinbench.core.values.plain_text(gt), options, notes);
            reading.entry = entry;
            reading.data = data;
            reading.options = options;
            reading.notes = notes;
        end

        function report = make_report(reading, protocol, switched_off)
            %MAKE_REPORT Score what READ_INPUTS read, under one protocol.
            %   An audit gives a cell of the quirks to switch off.

            entry = reading.entry;
            options = reading.options;
            quirks = twinbench.core.catalog.quirks_of(entry, protocol);
            if nargin > 2
                quirks = quirks(~ismember(quirks, switched_off));
            end
            notes = reading.notes.copy();
            items = feval([entry.matlab, '.score'], reading.data, options, quirks, notes);
            [fields.keys, fields.values] = feval([entry.matlab, '.reduce'], items, options, quirks);
            if isfield(entry, 'exports') && strcmp(protocol, options.protocol) && nargin < 3
                metrics = containers.Map(fields.keys, fields.values);
                feval([entry.matlab, '.export'], items, metrics, options);
            end

            fields.benchmark = entry.name;
            fields.protocol = protocol;
            fields.options = cited_options(entry, options);
            truth = twinbench.core.signature.checksum(feval([entry.matlab, '.fingerprint'], reading.data));
            fields.signature = signature(entry, protocol, fields.options, truth);
            fields.notes = notes.worded(entry, quirks);
            fields.tables = feval([entry.matlab, '.report'], items, options, quirks);
            report = twinbench.Report(fields);
            if options.bootstrap > 0
                keys = twinbench.engine.evaluation.headline(report);
                [values, how, warnings] = twinbench.engine.bootstrap.resampled({report}, keys, ...
                                                                               options.bootstrap, options.seed);
                ends = cellfun(@(row) twinbench.engine.bootstrap.interval(row, how.confidence), ...
                               num2cell(values, 2)', 'UniformOutput', false);
                fields.intervals = struct('keys', {keys}, 'values', {ends});
                fields.resampling = how;
                fields.notes = [fields.notes; warnings];
                report = twinbench.Report(fields);
            end
        end

        function keys = headline(report)
            %HEADLINE The keys of a report's headline metrics; its first key if its options leave none.

            entry = twinbench.core.catalog.entry(report.benchmark);
            keys = reshape(entry.headline(isKey(report.metrics, entry.headline)), 1, []);
            if isempty(keys)
                keys = report.ordered_keys(1);
            end
        end

        function metrics = metrics_at(report, keys)
            %METRICS_AT Some of a report's metrics, as a struct of the rows keys and values (NaN if none).

            [~, place] = ismember(keys, report.ordered_keys);
            metrics = struct('keys', {keys}, 'values', report.ordered_values(place));
        end

    end
end

function cited = cited_options(entry, options)
    % The options that can change a score, in the catalog's order.
    cited = struct();
    for option = entry.options
        value = options.(option.name);
        if isempty(value) || strcmp(option.signature, 'never')
            continue
        end
        if strcmp(option.signature, 'always') || ~isequal(value(:), option.default(:))
            cited.(option.name) = value;
        end
    end
end

function line = signature(entry, protocol, cited, truth)
    names = [{'protocol'}; fieldnames(cited); {'gt'; 'version'}];
    values = [{protocol}; struct2cell(cited); {truth; entry.version}];
    fields = [names, cellfun(@twinbench.core.options.value_text, values, 'UniformOutput', false)]';
    line = [entry.name, sprintf('|%s:%s', fields{:})];
end
