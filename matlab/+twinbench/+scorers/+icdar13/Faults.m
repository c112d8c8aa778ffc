classdef Faults < handle
    %FAULTS The first fault of each of some files. A check lists all the others too.
    %   A fault costs its whole document. The competition's rules leave out a table that lacks a box or
    %   relations, so to drop only the faulty part could raise that document's score.

    properties (SetAccess = private)
        marked  % True for each file that has a fault.
    end

    properties (Access = private)
        first
        of_results
        run
    end

    methods

        function self = Faults(file_count, of_results, run)
            self.marked = false(file_count, 1);
            self.first = cell(file_count, 2);
            self.of_results = of_results;
            self.run = run;
        end

        function add(self, cause, marked, file, message_of)
            %ADD Record the MARKED items, given the FILE of each; see twinbench.core.Run.refuse.
            if ~any(marked)
                return
            end
            items = twinbench.core.groups.where(marked);
            files = file(items, 1);
            if self.run.notes.collects_faults
                self.run.refuse(cause, marked, message_of);
            else
                for k = reshape(find(twinbench.core.groups.is_first(files) & ~self.marked(files)), 1, [])
                    self.first(files(k), :) = {cause, message_of(items(k))};
                end
            end
            self.marked(files) = true;
        end

        function add_error(self, failure, file, source)
            %ADD_ERROR Record an error that was caught. One for a file that cannot be opened is refused.
            if ~startsWith(failure.identifier, {'twinbench:xml:', 'twinbench:archive:', 'twinbench:icdar13:'})
                self.run.refuse_error(failure);
                return
            end
            cause = failure.identifier(numel('twinbench:') + 1:end);
            message = failure.message;
            if strcmp(cause, 'xml:malformed') && self.of_results && ~self.run.is_check
                % The reason is left out, since each language's parser words it differently.
                message = [source, ' is not well-formed XML (empty, cut short, mismatched tags, a bare ', ...
                           '& or a wrong encoding); a check gives the line.'];
            end
            self.add(cause, true, file, @(~) message);
        end

        function report(self)
            %REPORT Set the faulty results aside. In ground truth, or for a writer, raise the first.
            outcomes = {'', ' That document scores 0.'};
            for file = reshape(find(~cellfun('isempty', self.first(:, 1))), 1, [])
                message = [self.first{file, 2}, outcomes{1 + self.of_results}];
                self.run.set_aside(self.first{file, 1}, 1, @(~) message);
            end
        end

    end
end
