classdef Findings
    %FINDINGS What twinbench.check found in a submission. It displays as a list and a verdict.
    %   A problem for a fault has the error's identifier as its code, and a line for each of the
    %   first places. The other problems are notes that rule a submission out.
    %
    %   Findings Properties:
    %       benchmark - The benchmark's name.
    %       fit       - True if there is no problem.
    %       coverage  - A struct: how many of the unit are answered, and their total; [] if unknown.
    %       problems  - A struct column (code, count, message): why it is not fit.
    %       notes     - The same, for remarks that do not rule it out.
    %
    %   See also twinbench.check, twinbench.to_json.

    properties (SetAccess = private)
        benchmark  % The benchmark's name.
        fit        % True if there is no problem.
        coverage   % How many of the unit are answered, and their total; [] where unknown.
        problems   % A struct column (code, count, message): why it is not fit.
        notes      % The same, for remarks that do not rule it out.
    end

    methods

        function self = Findings(benchmark, coverage, problems, notes)
            %FINDINGS Made by twinbench.check; the arguments are private.
            self.benchmark = benchmark;
            self.fit = isempty(problems);
            self.coverage = coverage;
            self.problems = problems;
            self.notes = notes;
        end

        function disp(self)
            %DISP Show the problems, the notes, the coverage and the verdict.
            show_notes('problem', self.problems);
            show_notes('note', self.notes);
            if ~isempty(self.coverage.answered)
                whole = '; give the ground truth to learn of how many';
                if ~isempty(self.coverage.total)
                    whole = sprintf(' of %d', self.coverage.total);
                end
                fprintf('%ss answered: %d%s\n', self.coverage.unit, self.coverage.answered, whole);
            end
            verdicts = {'Not fit to submit.', 'Fit to submit.'};
            fprintf('%s\n', verdicts{self.fit + 1});
        end

    end

    methods (Hidden)

        function content = json_content(self)
            common = twinbench.core.catalog.common();
            content = struct('format', common.report_format, 'benchmark', self.benchmark, ...
                             'fit', self.fit, 'coverage', self.coverage, ...
                             'problems', {num2cell(self.problems)}, ...
                             'notes', {num2cell(self.notes)});
        end

    end
end

function show_notes(label, notes)
    for k = 1:numel(notes)
        fprintf('%s %s (%d):\n  %s\n', label, notes(k).code, notes(k).count, ...
                strrep(notes(k).message, newline, [newline, '  ']));
    end
end
