classdef Notes < handle
    %NOTES Collects findings while a benchmark reads and scores; the catalog has their wording.

    properties (Access = private)
        codes = {}
        details = {}
    end

    methods

        function add(self, code, count, varargin)
            %ADD Record a finding, with name-value details for its text, unless COUNT is 0.
            %   Repeats add up and keep the first details.
            if count == 0
                return
            end
            k = find(strcmp(code, self.codes));
            if isempty(k)
                self.codes{end + 1} = code;
                names = [{'count'}, varargin(1:2:end)];
                self.details{end + 1} = cell2struct([{double(count)}, varargin(2:2:end)], names, 2);
            else
                self.details{k}.count = self.details{k}.count + double(count);
            end
        end

        function other = copy(self)
            %COPY Notes that start from these, so that one reading can serve both protocols.
            other = twinbench.internal.Notes();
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
                notes(k) = struct('code', known{place(k)}, 'count', found.count, ...
                                  'message', filled(templates{place(k)}, found));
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

function text = filled(template, details)
    % One pass, so that braces in a user's file name are not taken for a placeholder.
    [names, between] = regexp(template, '\{\w+\}', 'match', 'split');
    values = cellfun(@(name) twinbench.internal.value_text(details.(name(2:end - 1))), names, ...
                     'UniformOutput', false);
    pieces = [between; values, {''}];
    text = [pieces{:}];
end
