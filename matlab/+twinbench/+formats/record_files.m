classdef record_files
    %RECORD_FILES Files of records that may be one JSON value or JSON Lines, whatever their names.

    methods (Static)

        function tree = read_list(path, run, set_aside)
            %READ_LIST A file as a tree whose root is a list: its own, or that of its lines or its one object.
            %   With SET_ASIDE, a damaged line becomes null.
            data = twinbench.formats.text.read_bytes(path, run);
            parsed = @(bytes) twinbench.formats.json_columns.parse_columns(bytes, path, run);
            if isequal(data(find(data > uint8(32), 1)), uint8('['))
                tree = parsed(data);
            elseif ~has_several_records(char(data))
                tree = parsed([uint8('['), data, uint8(']')]);
            else
                try
                    tree = parsed(twinbench.formats.json_lines.as_list(data));
                catch failure
                    if ~set_aside
                        rethrow(failure);
                    end
                    data = twinbench.formats.json_lines.without_damage(data);
                    tree = parsed(twinbench.formats.json_lines.as_list(data));
                end
            end
        end

    end
end

function answer = has_several_records(text)
    % In one JSON value, a comma would have to stand between the two objects.
    next_record = ['}', newline, '{'];
    answer = ~isempty(strfind(text, next_record));
    if ~answer
        text = text(text ~= ' ' & text ~= char(9));
        is_break = text == newline;
        answer = ~isempty(strfind(text(~(is_break & [true, is_break(1:end - 1)])), next_record));
    end
end
