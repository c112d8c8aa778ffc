classdef Evaluator < handle
    %EVALUATOR Collects predictions batch by batch and scores them against ground truth read once.
    %   EVALUATOR = twinbench.Evaluator(BENCHMARK, GT, NAME, VALUE) takes the arguments of
    %   twinbench.evaluate, less the prediction.
    %
    %       evaluator = twinbench.Evaluator('nlvd', 'annotations/vg_v1', 'level', 1);
    %       evaluator.update(struct('image_id', 7, 'text_ids', ids, 'boxes_and_scores', {rows}));
    %       report = evaluator.compute();
    %
    %   Evaluator Methods:
    %       update  - evaluator.update(BATCH) checks a batch and stores a copy.
    %       compute - REPORT = evaluator.compute(), or compute(PROTOCOL), scores all that is stored.
    %       merge   - evaluator.merge(OTHER) takes over another evaluator's predictions.
    %       reset   - evaluator.reset() forgets the predictions, and keeps the ground truth.
    %
    %   twinbench.describe(BENCHMARK) gives the form of a batch, which is a prediction in memory.
    %   For more, ask for a method's own help, as in help twinbench.Evaluator.update.
    %
    %   See also twinbench.evaluate, twinbench.describe, twinbench.Report.

    properties (Access = private)
        run
        batches = {}
    end

    methods

        function self = Evaluator(benchmark, gt, varargin)
            %EVALUATOR Check the options and read the ground truth.
            if nargin < 2
                error('twinbench:evaluate:usage', 'Call twinbench.Evaluator(benchmark, gt, ...).');
            end
            entry = twinbench.core.catalog.entry(benchmark);
            started = twinbench.engine.steps.start_run(entry, twinbench.core.values.plain_text(gt), varargin);
            started.origin.shortening_errors(@() started.truth());
            self.run = started;
        end

        function update(self, batch)
            %UPDATE Check a batch and store a copy of it.
            %   BATCH is the benchmark's in-memory prediction, a struct array with an element for
            %   each image, frame or document. An item given again replaces the earlier one, even
            %   within a batch; COMPUTE notes it if the two differ. A refused batch stores nothing; an
            %   item that is set aside is stored, and COMPUTE notes it.
            batch = twinbench.core.values.plain_text(batch);
            batch = snapshot(with_plain_keys(batch, self.run.entry.batch_keys));
            self.require_same_fields(batch);
            try
                unlabelled = twinbench.core.Run(self.run.entry, self.run.options, [], true);
                twinbench.engine.checking.find_faults(latest(batch, self.run.entry.batch_keys), unlabelled);
            catch failure
                % A whole prediction may not be empty, but a batch may.
                if ~endsWith(failure.identifier, ':noMatch')
                    rethrow(failure);
                end
            end
            self.batches{end + 1} = batch;
        end

        function merge(self, other)
            %MERGE Take over the predictions of an evaluator with the same benchmark, options and truth.
            if ~isa(other, 'twinbench.Evaluator') || ~isequal(self.setting(), other.setting())
                error('twinbench:evaluator:merge', ...
                      'Only an Evaluator with the same benchmark and options can be merged.');
            end
            if ~isempty(other.batches)
                self.require_same_fields(other.batches{1});
            end
            merged = [self.batches, other.batches];
            % Another file or order may hold the same truth. A fingerprint knows, but takes longer.
            if ~all(cellfun('isempty', merged)) && ~isequaln(self.run.truth(), other.run.truth()) && ...
                    ~strcmp(self.fingerprint(merged), other.fingerprint(merged))
                error('twinbench:evaluator:merge', ...
                      ['These Evaluators have different ground truths, so they cannot be merged. ', ...
                       'Give each the same, whole ground truth, or compute them one by one.']);
            end
            self.batches = merged;
        end

        function report = compute(self, protocol)
            %COMPUTE Score all that is stored, under PROTOCOL or else the one given at the start.
            %   The order of the batches plays no part. The stored predictions are kept.
            if nargin < 2 || isempty(twinbench.core.values.plain_text(protocol))
                protocol = self.run.options.protocol;
            end
            chosen = twinbench.core.options.resolve_options(self.run.entry.options, {'protocol', protocol});
            if all(cellfun('isempty', self.batches))
                error('twinbench:evaluator:empty', 'There is nothing to score; call update first.');
            end
            report = twinbench.engine.evaluation.make_report(self.reading_of(self.batches), chosen.protocol);
        end

        function reset(self)
            %RESET Forget the predictions, and keep the ground truth for the next epoch.
            self.batches = {};
        end

    end

    methods (Access = private)

        function reading = reading_of(self, stored)
            [pred, replaced] = latest(vertcat(stored{:}), self.run.entry.batch_keys);
            % Where order can change a built-in benchmark's score, its ground truth gives its own.
            truth = self.run.truth();
            if isempty(self.run.entry.file) && isfield(truth, 'order')
                [known, place] = ismember([pred.(self.run.entry.batch_keys(1).name)], truth.order);
                place(~known) = Inf;
                [~, order] = sort(place);
                pred = pred(order);
            end
            reading = twinbench.engine.evaluation.read_by(self.run.under([]), pred);
            reading.run.note('replaced-items', numel(replaced), ...
                             @(k) key_text(replaced(k), self.run.entry.batch_keys), ...
                             'unit', self.run.entry.answers);
        end

        function digits = fingerprint(self, stored)
            % The truth's part of the signature, or '' if these predictions do not fit it.
            try
                digits = twinbench.engine.evaluation.fingerprint(self.reading_of(stored));
            catch failure
                if ~twinbench.core.Run.is_about_input(failure)
                    rethrow(failure);
                end
                digits = '';
            end
        end

        function require_same_fields(self, batch)
            if ~isempty(self.batches) && ~isequal(fieldnames(batch), fieldnames(self.batches{1}))
                error('twinbench:evaluator:batch', 'Every batch must have the same fields.');
            end
        end

        function values = setting(self)
            values = struct2cell(twinbench.engine.steps.given_options(self.run));
            options = self.run.entry.options;
            counts = ~strcmp({options.signature}, 'never') | ~cellfun('isempty', {options.in_merge});
            values = [{self.run.entry.name}; values(counts)];
        end

    end
end

function batch = with_plain_keys(batch, keys)
    % A column with its fields in order, whose keys are doubles or char rows.
    sound = isstruct(batch) && all(isfield(batch, {keys.name}));
    for k = 1:numel(keys) * (sound && ~isempty(batch))
        values = {batch.(keys(k).name)};
        if strcmp(keys(k).type, 'text or integer')
            values = twinbench.core.ids.id_texts(values);
        end
        if startsWith(keys(k).type, 'text')
            sound = sound && iscellstr(values);
        else
            values = cellfun(@as_number, values, 'UniformOutput', false);
            sound = sound && all(mod([values{:}], 1) == 0);
        end
        [batch.(keys(k).name)] = values{:};
    end
    if ~sound
        names = cellfun(@(name, type) sprintf('%s (%s)', name, type), {keys.name}, {keys.type}, ...
                        'UniformOutput', false);
        error('twinbench:evaluator:batch', 'A batch must be a struct array with %s.', ...
              strjoin(names, ', '));
    end
    batch = orderfields(batch(:));
end

function value = snapshot(value)
    % MATLAB copies every container but a containers.Map, which the caller may fill again.
    if isa(value, 'containers.Map') && value.Count == 0
        value = containers.Map('KeyType', value.KeyType, 'ValueType', 'any');
    elseif isa(value, 'containers.Map')
        value = containers.Map(keys(value), snapshot(values(value)), 'UniformValues', false);
    elseif isstruct(value) && ~isempty(value)
        for name = fieldnames(value)'
            contents = snapshot({value.(name{1})});
            [value.(name{1})] = contents{:};
        end
    elseif iscell(value)
        nested = cellfun('isclass', value, 'cell') | cellfun('isclass', value, 'struct') | ...
            cellfun('isclass', value, 'containers.Map');
        value(nested) = cellfun(@(one) snapshot(one), value(nested), 'UniformOutput', false);
    end
end

function number = as_number(value)
    number = NaN;
    if ischar(value)
        number = str2double(value);
    elseif isnumeric(value) && isscalar(value)
        number = double(value);
    end
end

function text = key_text(item, keys)
    parts = cellfun(@(name) num2str(item.(name)), {keys.name}, 'UniformOutput', false);
    text = strjoin(parts, '/');
end

function [items, replaced] = latest(items, keys)
    % The last item with each key, sorted by key, and those of them that differ from an earlier one.
    replaced = [];
    if isempty(items)
        return
    end
    codes = zeros(numel(items), numel(keys));
    for k = 1:numel(keys)
        values = {items.(keys(k).name)};
        if ~iscellstr(values)
            values = [values{:}];
        end
        [~, ~, codes(:, k)] = unique(values(:));
    end
    [~, last, group] = unique(codes, 'rows', 'last');
    earlier = setdiff((1:numel(items))', last);
    differs = arrayfun(@(k) ~isequaln(items(k), items(last(group(k)))), earlier);
    replaced = items(last(unique(group(earlier(logical(differs))))));
    items = items(last);
end
