classdef Comparison
    %COMPARISON B minus A in each headline metric. It displays as a table.
    %
    %   Comparison Properties:
    %       a           - The report of A.
    %       b           - The report of B.
    %       differences - A containers.Map of structs by metric: delta, its 95% interval, and p.
    %       resampling  - A struct: unit, units, resamples, seed and confidence.
    %       gained      - A struct column (item, a, b) of the items whose own score rose most.
    %       lost        - Those whose score fell most.
    %       notes       - Warnings about the comparison; each report has its own notes too.
    %
    %   twinbench.plot(COMPARISON) draws the curves of both, and
    %   twinbench.tabulate(COMPARISON) makes a table for a paper.
    %
    %   See also twinbench.compare, twinbench.Report, twinbench.to_json.

    properties (SetAccess = private)
        a            % The report of A.
        b            % The report of B.
        differences  % A containers.Map of structs: delta, its paired 95% interval, two-sided p.
        resampling   % A struct: the unit, and the units, resamples, seed and confidence.
        gained       % A struct column (item, a, b) of the items whose own score rose most.
        lost         % Those whose score fell most.
        notes        % Warnings about the comparison; each report has its own notes too.
    end

    properties (Access = private)
        % A Map sorts its keys, so these keep the order.
        scores
        ordered_differences
    end

    methods

        function self = Comparison(a, b, fields)
            %COMPARISON Made by twinbench.compare; the arguments are private.
            self.a = a;
            self.b = b;
            self.scores = fields.scores;
            self.ordered_differences = num2cell(fields.differences);
            self.differences = twinbench.core.values.as_map(self.scores(1).keys, ...
                                                            self.ordered_differences);
            self.resampling = fields.resampling;
            self.gained = fields.gained;
            self.lost = fields.lost;
            self.notes = fields.notes;
        end

        function disp(self)
            %DISP Show the differences, the items that moved most, and the method.
            found = [self.ordered_differences{:}];
            cells = [self.scores(1).keys', numbers(num2cell(vertcat(self.scores.values)')), ...
                     cellfun(@twinbench.core.layout.signed_text, {found.delta}', ...
                             'UniformOutput', false), ...
                     cellfun(@twinbench.core.layout.interval_text, {found.interval}', ...
                             'UniformOutput', false), numbers({found.p}')];
            headings = {'metric', 'A', 'B', 'B - A', 'interval', 'p'};
            fprintf('%s\n\n', twinbench.core.layout.aligned([headings; cells]));
            show_items('gained most', self.gained);
            show_items('lost most', self.lost);
            fprintf('%s\n%s\n', twinbench.core.layout.resampling_text(self.resampling), ...
                    self.b.signature);
            twinbench.core.layout.print_notes(self.notes, 1);
        end

    end

    methods (Hidden)

        function content = json_content(self)
            common = twinbench.core.catalog.common();
            by_key = struct('keys', {self.scores(1).keys}, 'values', {self.ordered_differences});
            content = struct('format', common.report_format, 'benchmark', self.b.benchmark, ...
                             'signature', self.b.signature, 'a', self.scores(1), ...
                             'b', self.scores(2), 'differences', by_key, ...
                             'resampling', self.resampling, 'gained', {num2cell(self.gained)}, ...
                             'lost', {num2cell(self.lost)}, 'notes', {num2cell(self.notes)});
        end

    end
end

function show_items(heading, items)
    if ~isempty(items)
        cells = [{heading, 'A', 'B'}; {items.item}', numbers([{items.a}', {items.b}'])];
        fprintf('%s\n\n', twinbench.core.layout.aligned(cells));
    end
end

function texts = numbers(values)
    texts = cellfun(@twinbench.core.layout.number_text, values, 'UniformOutput', false);
end
