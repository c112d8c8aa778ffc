classdef QuirkEffects
    %QUIRKEFFECTS The headline metrics under both protocols, and with each quirk alone switched off.
    %   It displays as a table, largest effect first. The changes need not add up to the whole gap.
    %   Quirks that cannot be separated share one name, joined by '+'.
    %
    %   QuirkEffects Properties:
    %       benchmark - The benchmark's name.
    %       signature - That of the published score.
    %       published - A containers.Map of the headline metrics.
    %       strict    - The same under strict.
    %       quirks    - A Map from each quirk to a Map of the changes from published.
    %       sentences - A Map from each quirk to what it does to this input.
    %       touched   - A Map from each quirk to a cell of the items whose own results change.
    %
    %   See also twinbench.audit, twinbench.to_json.

    properties (SetAccess = private)
        benchmark  % The benchmark's name.
        signature  % That of the published score.
        published  % A containers.Map of the headline metrics.
        strict     % The same under strict.
        quirks     % A Map from each quirk to a Map of the changes from published.
        sentences  % A Map from each quirk to what it does to this input.
        touched    % A Map from each quirk to a cell of the items whose own results change.
    end

    properties (Access = private)
        % A Map sorts its keys, so these keep the order.
        scores
        effects
    end

    methods

        function self = QuirkEffects(report, published, strict, effects)
            %QUIRKEFFECTS Made by twinbench.audit; the arguments are private.
            self.benchmark = report.benchmark;
            self.signature = report.signature;
            self.scores = [published, strict];
            self.effects = effects;
            by_key = @(values) twinbench.core.values.as_map(published.keys, values);
            by_quirk = @(values) twinbench.core.values.as_map({effects.name}, values);
            self.published = by_key(published.values);
            self.strict = by_key(strict.values);
            self.quirks = by_quirk(cellfun(by_key, {effects.change}, 'UniformOutput', false));
            self.sentences = by_quirk({effects.sentence});
            self.touched = by_quirk({effects.touched});
        end

        function disp(self)
            %DISP Show the table, then each quirk that the input touches.
            shown_items = 5;
            cells = [{''}, self.scores(1).keys
                     {'published'; 'strict'}, ...
                     arrayfun(@twinbench.core.layout.number_text, vertcat(self.scores.values), ...
                              'UniformOutput', false)
                     strcat({'without '}, {self.effects.name}'), ...
                     arrayfun(@twinbench.core.layout.signed_text, vertcat(self.effects.change), ...
                              'UniformOutput', false)];
            fprintf('%s\n\n', twinbench.core.layout.aligned(cells));
            for k = reshape(find(~cellfun('isempty', {self.effects.sentence})), 1, [])
                items = self.effects(k).touched';
                fprintf('%s: %s\n', self.effects(k).name, self.effects(k).sentence);
                if numel(items) > shown_items
                    fprintf('  It changes %s and %d more.\n', ...
                            strjoin(items(1:shown_items), ', '), numel(items) - shown_items);
                elseif ~isempty(items)
                    fprintf('  It changes %s.\n', strjoin(items, ', '));
                end
                fprintf('\n');
            end
            fprintf('%s\n', self.signature);
        end

    end

    methods (Hidden)

        function content = json_content(self)
            common = twinbench.core.catalog.common();
            by_quirk = @(values) struct('keys', {{self.effects.name}}, 'values', {values});
            changes = struct('keys', {self.scores(1).keys}, 'values', {self.effects.change});
            content = struct('format', common.report_format, 'benchmark', self.benchmark, ...
                             'signature', self.signature, 'published', self.scores(1), ...
                             'strict', self.scores(2), 'quirks', by_quirk(num2cell(changes)), ...
                             'sentences', by_quirk({self.effects.sentence}), ...
                             'touched', by_quirk({self.effects.touched}));
        end

    end
end
