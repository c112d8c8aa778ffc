classdef Run < handle
    %RUN One evaluation or check, as a benchmark's functions see it. twinbench makes it.
    %   It gives them the options, the ground truth and the quirks, and takes their notes.
    %
    %   Run Properties:
    %       options  - A struct of every option, checked or at its default. Paths are absolute.
    %       is_check - True where what is read will not be scored.
    %
    %   Run Methods:
    %       truth     - TRUTH = run.truth() is the ground truth, or [] in a check without labels.
    %       has       - run.has(QUIRK) tells whether a quirk is switched on.
    %       settle    - run.settle(NAME, VALUE) sets an option that the input decides.
    %       note      - run.note(CODE, MARKED, NAMES) counts items under a note or a quirk.
    %       refuse    - run.refuse(CAUSE, MARKED, MESSAGE_OF) raises an error for the first item.
    %       set_aside - run.set_aside(CAUSE, MARKED, MESSAGE_OF) reports items that cannot be used.
    %
    %   For more, ask for a method's own help, as in help twinbench.core.Run.note.
    %
    %   See also twinbench.register.

    properties (SetAccess = private)
        options   % A struct of every option, checked or at its default. Paths are absolute.
        is_check  % True where twinbench.check or Evaluator.update looks for faults.
    end

    % These and the hidden methods are for twinbench's own code, and may change.
    properties (SetAccess = private, Hidden)
        entry
        notes
        origin
    end

    properties (Access = private)
        % Each is {} where there is nothing, and else a cell with the one value.
        quirks = {}
        source = {}
        kept_truth = {}

        is_exacting = false  % Whether a bad item is an error, as in ground truth or a writer.
    end

    methods

        function self = Run(entry, options, source, is_check, notes, origin)
            %RUN Made by twinbench; the arguments are private.
            self.entry = entry;
            self.options = options;
            self.is_check = nargin > 3 && is_check;
            if nargin > 2 && ~isempty(source)
                self.source = {source};
            end
            if nargin < 5
                notes = twinbench.core.Notes();
            end
            self.notes = notes;
            if nargin < 6
                origin = twinbench.core.Origin();
            end
            self.origin = origin;
        end

        function settle(self, varargin)
            %SETTLE Set options that the input decides, as name-value pairs. The signature cites them.
            varargin = twinbench.core.values.plain_text(varargin);
            for k = 1:2:numel(varargin)
                self.options.(varargin{k}) = varargin{k + 1};
            end
        end

        function found = truth(self, read_part)
            %TRUTH The ground truth, or [] in a check without labels.
            %   It is read on first use, by read_truth. A benchmark that needs only a part of it for
            %   this prediction may give READ_PART(GT, RUN) to be called instead. An Evaluator has
            %   read it whole.
            if isempty(self.kept_truth) && ~isempty(self.source)
                if nargin < 2
                    read_part = self.source{1}.read_truth;
                end
                reader = self.for_truth();
                self.kept_truth = {read_part(self.source{1}.gt, reader)};
                self.options = reader.options;
            end
            found = [];
            if ~isempty(self.kept_truth)
                found = self.kept_truth{1};
            end
        end

        function is_on = has(self, quirk)
            %HAS Tell whether a quirk is switched on. Ask in score or later: one reading serves all.
            quirk = twinbench.core.values.plain_text(quirk);
            require(self.entry.name, quirk, {self.entry.quirks.name}, 'quirk');
            if isempty(self.quirks)
                error('twinbench:contract:quirk', ...
                      'Ask for %s in score: one reading serves both protocols.', quirk);
            end
            is_on = any(strcmp(quirk, self.quirks{1}));
        end

        function note(self, code, marked, varargin)
            %NOTE Count the MARKED items under a note or a quirk of the catalog entry.
            %   run.note(CODE, MARKED) takes a logical array or a count, and notes nothing for 0. The
            %   text's {count} is their number. Repeats add up, and keep the first details.
            %
            %   run.note(CODE, MARKED, NAMES) fills {first} with the first one's entry in NAMES, a
            %   cell or a vector, or with NAMES(ROW) if that is a function.
            %
            %   run.note(..., NAME, VALUE) fills the text's other gaps.
            code = twinbench.core.values.plain_text(code);
            require(self.entry.name, code, self.entry.codes, 'note or quirk');
            marked_rows = rows_of(marked);
            if isempty(marked_rows)
                return
            elseif mod(numel(varargin), 2) == 1
                varargin = [{'first', name_at(varargin{1}, marked_rows(1))}, varargin(2:end)];
            end
            self.notes.add(code, numel(marked_rows), twinbench.core.values.plain_text(varargin));
        end

        function refuse(self, cause, marked, message_of)
            %REFUSE Raise the error twinbench:CAUSE for the first of the MARKED items.
            %   CAUSE is 'area:cause', and MESSAGE_OF(ROW) says where the fault is and what to do.
            %   twinbench.check lists the faults instead, so the reader must go on without these items.
            marked_rows = rows_of(marked);
            cause = twinbench.core.values.plain_text(cause);
            self.notes.refuse(numel(marked_rows), ['twinbench:', cause], ...
                              @(k) twinbench.core.values.plain_text(message_of(marked_rows(k))));
        end

        function set_aside(self, cause, marked, message_of)
            %SET_ASIDE Report MARKED predicted items that cannot be used; the caller goes on without them.
            %   The note set-aside counts them and quotes the first one's message, and twinbench.check
            %   lists them as faults. In ground truth they are refused. The arguments are those of REFUSE.
            marked_rows = rows_of(marked);
            if self.is_exacting || self.notes.collects_faults
                self.refuse(cause, marked, message_of);
            elseif ~isempty(marked_rows)
                [cause, message] = twinbench.core.values.plain_text(cause, message_of(marked_rows(1)));
                self.notes.set_aside(cause, numel(marked_rows), message);
            end
        end

    end

    methods (Hidden, Static)

        function run = of(benchmark, varargin)
            %OF A run without ground truth, for a writer or a test that calls a reader.
            entry = twinbench.core.catalog.entry(benchmark);
            run = twinbench.core.Run(entry, twinbench.core.options.resolve_options(entry.options, varargin));
            run.is_exacting = true;
        end

        function answer = is_about_input(failure)
            %IS_ABOUT_INPUT Whether a caught error blames the input, and not some code.
            answer = startsWith(failure.identifier, 'twinbench:') && ...
                ~startsWith(failure.identifier, 'twinbench:contract:');
        end

    end

    methods (Hidden)

        function answer = has_labels(self)
            %HAS_LABELS Whether TRUTH will give the ground truth; asking reads nothing.
            answer = ~isempty(self.source) || ~isempty(self.kept_truth);
        end

        function refuse_error(self, failure)
            %REFUSE_ERROR REFUSE one item, with an error that was caught.
            %   An error that is not about the input is always raised.
            if ~self.notes.collects_faults || ~twinbench.core.Run.is_about_input(failure)
                rethrow(failure);
            end
            self.notes.refuse(1, failure.identifier, @(~) failure.message);
        end

        function set_aside_error(self, failure)
            %SET_ASIDE_ERROR SET_ASIDE one item, with an error that was caught.
            %   An error that is not about the input is always raised.
            if ~twinbench.core.Run.is_about_input(failure)
                rethrow(failure);
            end
            self.set_aside(failure.identifier(numel('twinbench:') + 1:end), 1, @(~) failure.message);
        end

        function run = for_truth(self)
            %FOR_TRUTH The run to read ground truth with: a check judges the submission alone.
            run = self.with_notes(self.notes);
            if self.notes.collects_faults
                run = self.aside();
            end
            run.is_exacting = true;
        end

        function run = aside(self)
            %ASIDE This run with notes that nobody sees, for work that is done a second time.
            run = self.with_notes(twinbench.core.Notes());
        end

        function run = under(self, quirks, notes)
            %UNDER A copy with a cell of QUIRKS on, so that one reading can serve both protocols.
            %   With [] it is a copy for reading. It takes a copy of the notes, unless NOTES are given.
            if nargin < 3
                notes = self.notes.copy();
            end
            run = self.with_notes(notes);
            run.quirks = repmat({quirks}, 1, iscell(quirks));
        end

        function run = without_quirks(self, quirks)
            %WITHOUT_QUIRKS This run with a cell of QUIRKS off too, and with notes that nobody sees.
            kept = self.quirks{1};
            run = self.under(kept(~ismember(kept, quirks)), twinbench.core.Notes());
        end

        function run = without_source(self)
            %WITHOUT_SOURCE A run with the truth that has been read, if any, but not its source.
            run = self.with_notes(self.notes);
            run.source = {};
        end

        function drop_labels(self)
            %DROP_LABELS Go on as a check without labels, where the prediction does not say which it answers.
            self.source = {};
        end

    end

    methods (Access = private)

        function run = with_notes(self, notes)
            run = twinbench.core.Run(self.entry, self.options, [self.source{:}], self.is_check, notes, ...
                                     self.origin);
            run.quirks = self.quirks;
            run.kept_truth = self.kept_truth;
            run.is_exacting = self.is_exacting;
        end

    end
end

function require(benchmark, name, known, kind)
    if ~any(strcmp(name, known))
        error('twinbench:contract:name', '%s has no %s ''%s''. It has: %s.', ...
              benchmark, kind, name, strjoin(sort(known), ', '));
    end
end

function marked_rows = rows_of(marked)
    if islogical(marked) || isempty(marked)
        marked_rows = find(marked);
    elseif isscalar(marked)
        marked_rows = 1:marked;
    else
        error('twinbench:contract:marks', 'Mark items with a logical array, or give their count.');
    end
end

function name = name_at(names, row)
    if iscell(names)
        name = names{row};
    else
        name = names(row);
    end
end
