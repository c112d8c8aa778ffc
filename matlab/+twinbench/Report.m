classdef Report
    %REPORT The scores of one prediction under one protocol. It displays as a table.
    %   twinbench.evaluate makes reports. Read a value as report.metrics('gAP@0.5').
    %
    %   Report Properties:
    %       benchmark  - The benchmark's name.
    %       protocol   - 'published' or 'strict'.
    %       options    - A struct of the options that can change a score.
    %       signature  - The line to cite beside a number.
    %       metrics    - A containers.Map; [] where undefined. twinbench.describe explains the keys.
    %       notes      - A struct column (code, count, message): what bears on the score.
    %       intervals  - With the option 'bootstrap', a Map of [low, high] for each headline metric.
    %       resampling - How those were made: unit, units, resamples, seed and confidence.
    %
    %   Report Methods:
    %       table      - COLUMNS = report.table(NAME), such as 'items', 'errors' or 'curves'.
    %       save       - report.save(PATH) keeps it in a MAT file, for twinbench.load_report.
    %       save_items - report.save_items(PATH) writes the table 'items' as CSV.
    %
    %   For more, ask for a method's own help, as in help twinbench.Report.table.
    %
    %   See also twinbench.evaluate, twinbench.plot, twinbench.tabulate, twinbench.compare,
    %   twinbench.to_json.

    properties (SetAccess = private)
        benchmark  % The benchmark's name.
        protocol   % 'published' or 'strict'.
        options    % A struct of the options that can change a score.
        signature  % The line to cite beside a number; it is the same in Python and MATLAB.
        metrics    % A containers.Map of values by key; [] where a value is undefined.
        notes      % A struct column (code, count, message): what bears on the score.
        intervals  % With the option 'bootstrap', a Map of [low, high] for each headline metric.
        resampling % How those were made: unit, units, resamples, seed and confidence.
    end

    properties (SetAccess = private, Hidden)
        % A Map sorts its keys, but they are shown in the benchmark's own order.
        ordered_keys
        ordered_values
        ordered_intervals
        table_builders
        % The absolute path of the prediction or saved report, after which tables and plots name it.
        source
    end

    methods

        function self = Report(fields)
            %REPORT Made by twinbench.evaluate; the argument is private.
            self.benchmark = fields.benchmark;
            self.protocol = fields.protocol;
            self.options = fields.options;
            self.signature = fields.signature;
            self.notes = fields.notes;
            self.source = fields.source;
            self.ordered_keys = reshape(fields.keys, 1, []);
            self.ordered_values = reshape(double(fields.values), 1, []);
            self.table_builders = fields.tables;
            self.metrics = twinbench.core.values.as_map(self.ordered_keys, self.ordered_values);
            self.intervals = twinbench.core.values.as_map({}, {});
            if isfield(fields, 'intervals')
                self.ordered_intervals = fields.intervals;
                self.intervals = twinbench.core.values.as_map(fields.intervals.keys, ...
                                                              fields.intervals.values);
                self.resampling = fields.resampling;
            end
        end

        function content = table(self, name)
            %TABLE One of the tables behind the metrics, as a struct of equally long columns.
            %   A column of numbers is a double or logical column, and one of text a cell. The
            %   manual lists each benchmark's tables, such as NLVD's 'precision_recall'.
            name = twinbench.core.values.plain_text(name);
            if ~ischar(name) || ~isfield(self.table_builders, name)
                error('twinbench:report:table', 'This report has no table %s. Choose from: %s.', ...
                      twinbench.core.values.describe(name), ...
                      strjoin(fieldnames(self.table_builders)', ', '));
            end
            build = self.table_builders.(name);
            content = build();
        end

        function save(self, path)
            %SAVE Keep the report and its tables in a MAT file, for load_report in either language.
            twinbench.analysis.saved.save_report(self, twinbench.core.values.plain_text(path));
        end

        function save_items(self, path)
            %SAVE_ITEMS Write the table 'items' as CSV, with a row for each item.
            items = self.table('items');
            text = twinbench.formats.output.csv_text(fieldnames(items), struct2cell(items));
            twinbench.formats.output.write_whole(twinbench.core.values.plain_text(path), text);
        end

        function disp(self)
            %DISP Show the metrics, any intervals, the signature and the notes.
            fprintf('%s\n\n', twinbench.core.layout.metrics_text(self.protocol, self.ordered_keys, ...
                                                                 self.ordered_values));
            if ~isempty(self.resampling)
                ends = cellfun(@twinbench.core.layout.interval_text, self.ordered_intervals.values, ...
                               'UniformOutput', false);
                cells = [{'interval', self.protocol}; self.ordered_intervals.keys', ends'];
                fprintf('%s\n%s\n\n', twinbench.core.layout.aligned(cells), ...
                        twinbench.core.layout.resampling_text(self.resampling));
            end
            fprintf('%s\n', self.signature);
            twinbench.core.layout.print_notes(self.notes, 1);
        end

    end

    methods (Hidden)

        function keys = column_keys(self)
            %COLUMN_KEYS The keys of a table's default columns: the headline, and what options add.
            entry = twinbench.core.catalog.entry(self.benchmark);
            keys = twinbench.core.metric_keys.headline(entry, self.ordered_keys);
            if isempty(keys)
                keys = self.ordered_keys(1);
            end
            added = twinbench.core.metric_keys.added(entry, self.options, self.ordered_keys);
            keys = twinbench.core.groups.unique_stable([keys, added])';
        end

        function keys = headline(self)
            %HEADLINE Those of the default columns that can have intervals, and always the first.
            keys = self.column_keys();
            entry = twinbench.core.catalog.entry(self.benchmark);
            possible = twinbench.core.metric_keys.resamplable(entry, self.ordered_keys);
            keys = keys(ismember(keys, [keys(1), possible]));
        end

        function metrics = metrics_at(self, keys)
            %METRICS_AT Some metrics, as a struct of the rows keys and values (NaN if undefined).
            [~, place] = ismember(keys, self.ordered_keys);
            metrics = struct('keys', {keys}, 'values', self.ordered_values(place));
        end

        function content = json_content(self)
            common = twinbench.core.catalog.common();
            entry = twinbench.core.catalog.entry(self.benchmark);
            cited = self.options;
            % A list of one looks like a scalar here, so the catalog says which options are lists.
            for option = entry.options(isfield(cited, {entry.options.name}))
                if option.type(end) == 's'
                    cited.(option.name) = twinbench.core.values.as_cells(cited.(option.name));
                end
            end
            content = struct('format', common.report_format, 'benchmark', self.benchmark, ...
                             'protocol', self.protocol, 'options', cited, ...
                             'signature', self.signature);
            content.metrics = struct('keys', {self.ordered_keys}, 'values', self.ordered_values);
            content.notes = num2cell(self.notes);
            if ~isempty(self.resampling)
                content.intervals = self.ordered_intervals;
                content.resampling = self.resampling;
            end
        end

    end
end
