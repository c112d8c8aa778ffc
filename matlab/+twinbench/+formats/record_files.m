classdef record_files
    %RECORD_FILES Files of records that may be one JSON value or JSON Lines, whatever their names.

    methods (Static)

        function tree = read_list(path, run, set_aside)
            %READ_LIST A file as a tree whose root is a list: its own, or that of its lines or its one object.
            %   With SET_ASIDE, a damaged line becomes null.
            data = twinbench.formats.text.read_bytes(path, run);
            if opens_a_list(data)
                tree = twinbench.formats.json_columns.parse_columns(data, path, run);
            elseif has_several_records(char(data))
                tree = parse_lines(data, path, run, set_aside);
            else
                data = [uint8('['), data, uint8(']')];
                tree = twinbench.formats.json_columns.parse_columns(data, path, run);
            end
        end

        function tree = read_content(path, run, set_aside)
            %READ_CONTENT READ_LIST, except that one object is a list only in a file named .jsonl.
            data = twinbench.formats.text.read_bytes(path, run);
            is_named = endsWith(lower(path), '.jsonl') || endsWith(lower(path), '.jsonl.gz');
            if is_named || (~opens_a_list(data) && has_several_records(char(data)))
                tree = parse_lines(data, path, run, set_aside);
            else
                tree = twinbench.formats.json_columns.parse_columns(data, path, run);
            end
        end

    end
end

function answer = opens_a_list(data)
    % The first test spares a large file a pass.
    answer = ~isempty(data) && (data(1) == '[' || isequal(data(find(data > uint8(32), 1)), uint8('[')));
end

function tree = parse_lines(data, path, run, set_aside)
    as_list = @twinbench.formats.json_lines.as_list;
    try
        tree = twinbench.formats.json_columns.parse_columns(as_list(data), path, run);
    catch failure
        if ~set_aside
            rethrow(failure);
        end
        data = twinbench.formats.json_lines.without_damage(data);
        tree = twinbench.formats.json_columns.parse_columns(as_list(data), path, run);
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
