function report = make_report(reading, protocol, switched_off)
    %MAKE_REPORT Score what READ_INPUTS read, under one protocol.
    %   An audit gives a cell of the quirks to switch off.

    entry = reading.entry;
    options = reading.options;
    quirks = twinbench.internal.quirks_of(entry, protocol);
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
    truth = twinbench.internal.checksum(feval([entry.matlab, '.fingerprint'], reading.data));
    fields.signature = signature(entry, protocol, fields.options, truth);
    fields.notes = notes.worded(entry, quirks);
    fields.tables = feval([entry.matlab, '.report'], items, options, quirks);
    report = twinbench.Report(fields);
    if options.bootstrap > 0
        keys = twinbench.analysis.headline(report);
        [values, how, warnings] = twinbench.analysis.resampled({report}, keys, ...
                                                               options.bootstrap, options.seed);
        ends = cellfun(@(row) twinbench.analysis.interval(row, how.confidence), ...
                       num2cell(values, 2)', 'UniformOutput', false);
        fields.intervals = struct('keys', {keys}, 'values', {ends});
        fields.resampling = how;
        fields.notes = [fields.notes; warnings];
        report = twinbench.Report(fields);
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
    fields = [names, cellfun(@twinbench.internal.value_text, values, 'UniformOutput', false)]';
    line = [entry.name, sprintf('|%s:%s', fields{:})];
end
