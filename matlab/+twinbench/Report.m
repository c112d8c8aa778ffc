classdef Report
    %REPORT The scores of one prediction under one protocol. It displays as a table.
    %   twinbench.evaluate makes reports. Read a value as report.metrics('gAP@0.5').
    %
    %   See also twinbench.evaluate, twinbench.to_json.

    properties (SetAccess = private)
        benchmark  % The benchmark's name.
        protocol   % 'published' or 'strict'.
        options    % A struct of the options that can change a score.
        signature  % The line to cite beside a number; it is the same in Python and MATLAB.
        metrics    % A containers.Map of values by key; [] where a value is undefined.
        notes      % A struct column (code, count, message): what bears on the score.
    end

    properties (SetAccess = private, Hidden)
        % A Map sorts its keys, but they are shown in the benchmark's own order.
        ordered_keys
        ordered_values
        table_builders
    end

    methods

        function self = Report(fields)
            %REPORT Made by twinbench.evaluate; the argument is private.
            self.benchmark = fields.benchmark;
            self.protocol = fields.protocol;
            self.options = fields.options;
            self.signature = fields.signature;
            self.notes = fields.notes;
            self.ordered_keys = reshape(fields.keys, 1, []);
            self.ordered_values = reshape(double(fields.values), 1, []);
            self.table_builders = fields.tables;
            values = num2cell(self.ordered_values);
            values(~isfinite(self.ordered_values)) = {[]};
            self.metrics = containers.Map(self.ordered_keys, values, 'UniformValues', false);
        end

        function content = table(self, name)
            %TABLE One of the tables behind the metrics, as a struct of equally long columns.
            %   A column of numbers is a double or logical column, and one of text a cell. The
            %   manual lists each benchmark's tables, such as NLVD's 'precision_recall'.
            name = twinbench.internal.plain_text(name);
            if ~ischar(name) || ~isfield(self.table_builders, name)
                error('twinbench:report:table', 'This report has no table %s. Choose from: %s.', ...
                      twinbench.internal.describe(name), ...
                      strjoin(fieldnames(self.table_builders)', ', '));
            end
            build = self.table_builders.(name);
            content = build();
        end

        function disp(self)
            %DISP Show the metrics, the signature and the notes.
            fprintf('%s\n\n%s\n', twinbench.internal.metrics_text(self.protocol, ...
                                                                  self.ordered_keys, ...
                                                                  self.ordered_values), ...
                    self.signature);
            for k = 1:numel(self.notes)
                fprintf('note %s: %s\n', self.notes(k).code, self.notes(k).message);
            end
        end

    end

    methods (Hidden)

        function content = json_content(self)
            common = twinbench.internal.catalog();
            entry = twinbench.internal.catalog(self.benchmark);
            cited = self.options;
            % A list of one looks like a scalar here, so the catalog says which options are lists.
            for option = entry.options(isfield(cited, {entry.options.name}))
                if option.type(end) == 's'
                    cited.(option.name) = twinbench.internal.as_cells(cited.(option.name));
                end
            end
            content = struct('format', common.report_format, 'benchmark', self.benchmark, ...
                             'protocol', self.protocol, 'options', cited, ...
                             'signature', self.signature);
            content.metrics = struct('keys', {self.ordered_keys}, 'values', self.ordered_values);
            content.notes = num2cell(self.notes);
        end

    end
end
