function found = nine_functions(entry)
    %NINE_FUNCTIONS Runs the benchmarks that still have nine functions.

    old = @(name) [entry.matlab, '.', name];
    found = struct('reduce', [], 'check', [], 'export', []);
    found.read_truth = @(gt, run) feval(old('read_truth'), gt, run.options, run);
    found.read = @(pred, run) old_read(old, pred, run);
    found.fingerprint = @(data) feval(old('fingerprint'), data.content);
    found.score = @(data, run) struct('parts', struct(), ...
                                      'detail', {call(old('score'), data.content, run, run)});
    found.more_metrics = @(scored, run) old_reduce(old, scored, run);
    found.report = @(scored, run) call(old('report'), scored.detail, run);
    found.resampler = @(table, keys, run) old_resampler(old, table, keys, run);
end

function varargout = call(name, first, run, varargin)
    [~, quirks] = run.for_nine_functions();
    [varargout{1:max(nargout, 1)}] = feval(name, first, run.options, quirks, varargin{:});
end

function data = old_read(old, pred, run)
    if run.is_check
        [answered, total] = feval(old('check'), pred, run.for_nine_functions(), run.options, run);
    else
        [data.content, options] = feval(old('read'), pred, run.for_nine_functions(), run.options, run);
        pairs = [fieldnames(options), struct2cell(options)]';
        run.settle(pairs{:});
        [answered, total] = feval(old('coverage'), data.content);
    end
    data.answered = (1:max([total, answered]))' <= answered;
end

function metrics = old_reduce(old, scored, run)
    [keys, values] = call(old('reduce'), scored.detail, run);
    metrics = [keys(:), num2cell(values(:))];
end

function score = old_resampler(old, table, keys, run)
    [~, quirks] = run.for_nine_functions();
    turned = feval(old('resampler'), struct('table', table), keys, run.options, quirks);
    score = @(weights) turned(weights')';
end
