classdef Origin < handle
    %ORIGIN The folder in which a run's paths were given, and those paths.
    %   Benchmarks get absolute paths, as some files are opened much later: by Evaluator.compute, or
    %   by a report's tables. Messages and signatures keep the caller's spelling.

    properties (SetAccess = private)
        folder
        paths = cell(0, 2)  % A row for each: the absolute path, and the given one.
    end

    methods

        function self = Origin(folder)
            %ORIGIN FOLDER is by default the current one.
            if nargin < 1
                folder = pwd();
            end
            self.folder = folder;
        end

        function path = settled(self, given)
            %SETTLED A path that stays right when the current folder changes.
            path = twinbench.core.paths.absolute(given, with_separator(self.folder));
            self.paths(end + 1, :) = {path, given};
        end

        function given = settled_input(self, entry, given)
            %SETTLED_INPUT A prediction or ground truth with its paths absolute; content stays as it is.
            if entry.several && iscell(given)
                for k = reshape(find(cellfun('isclass', given, 'char')), 1, [])
                    given{k} = self.settled_input(entry, given{k});
                end
            elseif is_path(given) && (isempty(entry.file) || self.holds(given))
                % To a benchmark from outside, text that names no file may mean something else.
                given = self.settled(given);
            end
        end

        function options = settled_options(self, entry, options)
            %SETTLED_OPTIONS Checked options with their paths absolute.
            for option = entry.options(strncmp({entry.options.type}, 'path', 4))
                value = options.(option.name);
                if is_path(value)
                    options.(option.name) = self.settled(value);
                elseif ~isempty(value)
                    % The comma at which the list was split may have been part of one name.
                    joined = {strjoin(value, ','), strjoin(value, ', ')};
                    whole = find(cellfun(@(name) self.holds(name), joined), 1);
                    if ~isempty(whole)
                        value = joined(whole);
                    end
                    options.(option.name) = cellfun(@(one) self.settled(one), value, 'UniformOutput', false);
                end
            end
        end

        function value = as_given(self, value)
            %AS_GIVEN A settled path, or a cell of them, as it was given; any other value as it is.
            if iscell(value)
                value = cellfun(@(one) self.as_given(one), value, 'UniformOutput', false);
            elseif is_path(value) && any(strcmp(value, self.paths(:, 1)))
                value = self.paths{find(strcmp(value, self.paths(:, 1)), 1, 'last'), 2};
            end
        end

        function text = shortened(self, text)
            %SHORTENED Take the folder off the front of the paths in a message, if any was given without it.
            if isequal(self.paths(:, 1), self.paths(:, 2))
                return
            end
            % Not REGEXPREP, which in Octave refuses a name that is not UTF-8.
            prefix = with_separator(self.folder);
            padded = [' ', text, ' '];
            starts = strfind(text, prefix);
            starts = starts(ismember(padded(starts), [' ''"(', newline]) & ...
                            padded(starts + numel(prefix) + 1) ~= ' ');
            text(starts(:) + (0:numel(prefix) - 1)) = [];
        end

        function notes = shortened_notes(self, notes)
            %SHORTENED_NOTES The notes with their messages SHORTENED.
            for k = 1:numel(notes)
                notes(k).message = self.shortened(notes(k).message);
            end
        end

        function result = shortening_errors(self, work)
            %SHORTENING_ERRORS Return WORK(), and let an error leave it with its message SHORTENED.
            try
                result = work();
            catch failure
                message = self.shortened(failure.message);
                if strcmp(message, failure.message) || ~twinbench.core.Run.is_about_input(failure)
                    rethrow(failure);
                end
                error(failure.identifier, '%s', message);
            end
        end

    end

    methods (Hidden)

        function answer = holds(self, name)
            %HOLDS Whether there is a file or folder of this name.
            path = twinbench.core.paths.absolute(name, with_separator(self.folder));
            answer = isfile(path) || isfolder(path);
        end

    end
end

function answer = is_path(value)
    answer = ischar(value) && isrow(value) && ~isempty(value);
end

function folder = with_separator(folder)
    if folder(end) ~= filesep
        folder(end + 1) = filesep;
    end
end
