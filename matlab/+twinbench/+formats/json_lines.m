classdef json_lines
    %JSON_LINES JSON Lines, read as the list of its values.

    methods (Static)

        function list = as_list(data)
            %AS_LIST The text of the list. Each line stays in its place, so an error names the right one.
            is_text = data ~= 32 & data ~= 9 & data ~= 10;
            data = data(1:find([true, is_text], 1, 'last') - 1);
            % A comma follows each line with text but the last.
            line_ends = find(data == 10);
            text_so_far = cumsum(is_text);
            line_ends = line_ends(diff([0, text_so_far(line_ends)]) > 0);
            is_comma = false(1, numel(data) + numel(line_ends));
            is_comma(line_ends + (0:numel(line_ends) - 1)) = true;
            list = repmat(uint8(','), size(is_comma));
            list(~is_comma) = data;
            list = [uint8('['), list, uint8(']')];
        end

        function data = without_damage(data)
            %WITHOUT_DAMAGE Put null in place of each line that is not JSON.
            %   If most lines are not, or more than the limit, the file is of another kind and stays as
            %   it is.
            ended = [data, uint8(10)];
            line_ends = find(ended == 10);
            text_so_far = cumsum(ended ~= 32 & ended ~= 9 & ended ~= 10);
            lines = mat2cell(ended, 1, diff([0, line_ends]));
            lines_with_text = find(diff([0, text_so_far(line_ends)]) > 0);
            room = min(floor(numel(lines_with_text) / 2), twinbench.core.catalog.limit('malformed_lines'));
            damaged = damaged_among(lines, lines_with_text, room);
            if numel(damaged) <= room
                lines(damaged) = {uint8(['null', newline])};
                data = [lines{:}];
                data = data(1:end - 1);
            end
        end

    end
end

function damaged = damaged_among(lines, places, room)
    % Found by halving, since a parse for each line is slow. It stops once it has more than ROOM.
    damaged = [];
    if room < 0 || isempty(places)
        return
    end
    try
        twinbench.formats.json.parse_json(twinbench.formats.json_lines.as_list([lines{places}]), '');
        return
    catch failure
        if ~twinbench.core.Run.is_about_input(failure)
            rethrow(failure);
        end
    end
    damaged = places;
    if ~isscalar(places)
        half = floor(numel(places) / 2);
        damaged = damaged_among(lines, places(1:half), room);
        damaged = [damaged, damaged_among(lines, places(half + 1:end), room - numel(damaged))];
    end
end
