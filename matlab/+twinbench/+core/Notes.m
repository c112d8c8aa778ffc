classdef Notes < handle
    %NOTES Collects findings while a benchmark reads and scores; the catalog has their wording.

    properties (SetAccess = private)
        collects_faults = false
    end

    properties (Access = private)
        codes = {}
        details = {}
        set_aside_causes = cell(0, 2)
        fault_list = struct('code', {}, 'count', {}, 'places', {})
    end

    methods

        function self = Notes(collects_faults)
            self.collects_faults = nargin > 0 && collects_faults;
        end

        function add(self, code, count, pairs)
            %ADD Record a finding, with a cell of name-value PAIRS for its text.
            %   Repeats add up and keep the first details.
            k = find(strcmp(code, self.codes));
            if isempty(k)
                self.codes{end + 1} = code;
                names = [{'count'}, pairs(1:2:end)];
                self.details{end + 1} = cell2struct([{double(count)}, pairs(2:2:end)], names, 2);
            else
                self.details{k}.count = self.details{k}.count + double(count);
            end
        end

        function refuse(self, count, identifier, message_of)
            %REFUSE Raise the first of COUNT errors of one cause, or in a check list the first few.
            %   MESSAGE_OF(K) words the K-th.
            if count == 0
                return
            elseif ~self.collects_faults
                error(identifier, '%s', message_of(1));
            end
            k = find(strcmp(identifier, {self.fault_list.code}));
            if isempty(k)
                k = numel(self.fault_list) + 1;
                self.fault_list(k) = struct('code', identifier, 'count', 0, 'places', {{}});
            end
            fault = self.fault_list(k);
            room = twinbench.core.catalog.limit('listed_places') - numel(fault.places);
            fault.places = [fault.places, ...
                            arrayfun(message_of, 1:min(count, room), 'UniformOutput', false)];
            fault.count = fault.count + count;
            self.fault_list(k) = fault;
        end

        function set_aside(self, cause, count, message)
            %SET_ASIDE Count items under the note set-aside, which quotes the first of each cause.
            if ~any(strcmp(cause, self.set_aside_causes(:, 1)))
                self.set_aside_causes(end + 1, :) = {cause, message};
            end
            self.add('set-aside', count, {});
            [~, order] = sort(self.set_aside_causes(:, 1));
            k = find(strcmp('set-aside', self.codes));
            self.details{k}.causes = strjoin(self.set_aside_causes(order, 2)', ' ');
        end

        function notes = faults(self)
            %FAULTS A note for each cause that a check listed, in the order of their identifiers.
            [~, order] = sort({self.fault_list.code});
            notes = struct('code', cell(numel(order), 1), 'count', [], 'message', []);
            for k = 1:numel(order)
                fault = self.fault_list(order(k));
                if fault.count > numel(fault.places)
                    fault.places{end + 1} = sprintf('and %d more', ...
                                                    fault.count - numel(fault.places));
                end
                notes(k) = struct('code', fault.code, 'count', fault.count, ...
                                  'message', strjoin(fault.places, newline));
            end
        end

        function other = copy(self)
            %COPY Notes that start from these.
            other = twinbench.core.Notes(self.collects_faults);
            other.fault_list = self.fault_list;
            other.set_aside_causes = self.set_aside_causes;
            other.codes = self.codes;
            other.details = self.details;
        end

        function notes = worded(self, entry, quirks)
            %WORDED The notes in the catalog's order, saying what the switches in force did.
            known = [{entry.quirks.name}, {entry.notes.code}];
            templates = [arrayfun(@(quirk) quirk_template(quirk, quirks), entry.quirks, ...
                                  'UniformOutput', false), {entry.notes.message}];
            [~, place] = ismember(self.codes, known);
            [place, order] = sort(place);
            notes = struct('code', cell(numel(order), 1), 'count', [], 'message', []);
            for k = 1:numel(order)
                found = self.details{order(k)};
                message = twinbench.core.grammar.filled(known{place(k)}, templates{place(k)}, found);
                notes(k) = struct('code', known{place(k)}, 'count', found.count, 'message', message);
            end
        end

    end
end

function template = quirk_template(quirk, quirks)
    if ismember(quirk.name, quirks)
        template = [quirk.found, '. Under published, ', quirk.published, ...
                    ', which ', quirk.effect, '.'];
    else
        template = [quirk.found, '. Under strict, ', quirk.strict, '.'];
    end
end
