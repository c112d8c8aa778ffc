classdef json_lines
    %JSON_LINES JSON Lines, read as the list of its values.

    methods (Static)

        function list = as_list(data)
            %AS_LIST The text of the list. Each line stays in its place, so an error names the right one.
            is_text = data ~= 32 & data ~= 9 & data ~= 10;
            data = data(1:find([true, is_text], 1, 'last') - 1);
            % A comma follows each line with text but the last.
            line_ends = find(data == 10);
            if all(is_text(max(line_ends - 1, 1)))  % Without blank lines, it is far quicker.
                list = [uint8('['), uint8(strrep(char(data), newline, [',', newline])), uint8(']')];
                return
            end
            text_so_far = cumsum(is_text);
            line_ends = line_ends(diff([0, text_so_far(line_ends)]) > 0);
            is_comma = false(1, numel(data) + numel(line_ends));
            is_comma(line_ends + (0:numel(line_ends) - 1)) = true;
            list = repmat(uint8(','), size(is_comma));
            list(~is_comma) = data;
            list = [uint8('['), list, uint8(']')];
        end

        function [tree, numbers, broken] = parse_lines(data, path, run)
            %PARSE_LINES The sound lines as a JsonTree of one list, with a 0 at its end, and their numbers.
            %   BROKEN has the number and the cause of each other line. It stops once more lines are broken
            %   than the limit malformed_lines. RUN may be [].
            lines = twinbench.formats.json_lines.filled_lines(data);
            data = [data, uint8(10)];
            data(lines.stop) = uint8(',');
            broken = struct('number', zeros(0, 1), 'cause', {cell(0, 1)});
            % Notes are taken only once it is known which lines count.
            quiet = [];
            if ~isempty(run)
                quiet = run.aside();
            end
            [tree, cause] = as_tree(data, lines, path, quiet);
            if ~isempty(cause)
                broken = broken_lines(data, lines, path, broken);
                lines = twinbench.core.groups.take(lines, ~ismember(lines.number, broken.number));
            end
            if ~isempty(cause) || (~isempty(run) && ~isempty(quiet.notes.worded(run.entry, {})))
                tree = as_tree(data, lines, path, run);
            end
            numbers = lines.number;
        end

        function data = without_damage(data)
            %WITHOUT_DAMAGE Put null in place of each line that is not JSON.
            %   If most lines are not, or more than the limit, the file is of another kind and stays as
            %   it is.
            [~, sound, broken] = twinbench.formats.json_lines.parse_lines(data, '', []);
            if numel(broken.number) <= min(numel(sound), twinbench.core.catalog.limit('malformed_lines'))
                ended = [data, uint8(10)];
                lines = mat2cell(ended, 1, diff([0, find(ended == 10)]));
                lines(broken.number) = {uint8(['null', newline])};
                data = [lines{:}];
                data = data(1:end - 1);
            end
        end

        function lines = filled_lines(data)
            %FILLED_LINES The lines that are not blank. Each has its number, start and stop: its line end.
            stops = [twinbench.core.groups.where(data == uint8(10)); numel(data) + 1];
            lines = struct('number', (1:numel(stops))', 'start', [1; stops(1:end - 1, 1) + 1], 'stop', stops);
            before = [0; cumsum(data(:) ~= uint8(32) & data(:) ~= uint8(9))];
            lines = twinbench.core.groups.take(lines, before(lines.stop) > before(lines.start));
        end

    end
end

function broken = broken_lines(data, lines, path, broken)
    % A parse for each line is slow, so each run of lines that does not parse is halved.
    most = twinbench.core.catalog.limit('malformed_lines');
    waiting = {(1:numel(lines.number))'};
    while ~isempty(waiting) && numel(broken.number) <= most
        [own, waiting] = deal(waiting{1}, waiting(2:end));
        [~, cause] = as_tree(data, twinbench.core.groups.take(lines, own), path, []);
        if ~isempty(cause) && isscalar(own)
            broken.number(end + 1, 1) = lines.number(own);
            broken.cause{end + 1, 1} = cause;
        elseif ~isempty(cause)
            waiting = [{own(1:floor(end / 2)), own(floor(end / 2) + 1:end)}, waiting]; %#ok<AGROW>
        end
    end
end

function [tree, cause] = as_tree(data, lines, path, run)
    % Parse LINES, which end in commas, as one list. CAUSE is '' if each is one JSON value.
    [tree, cause] = deal([], 'file:json');
    [~, index] = twinbench.core.groups.expand(lines.start, lines.stop - lines.start + 1);
    try
        tree = twinbench.formats.JsonTree(path, run, [uint8('['), reshape(data(index), 1, []), uint8('0]')]);
        if tree.counts(1) == numel(lines.start) + 1
            cause = '';
        end
    catch failure
        if ~twinbench.core.Run.is_about_input(failure)
            rethrow(failure);
        end
        cause = failure.identifier(numel('twinbench:') + 1:end);
    end
end
