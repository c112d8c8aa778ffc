classdef ply
    %PLY Read the vertices and faces of a PLY file, ASCII or binary.

    methods (Static)

        function [points, faces] = read_ply(path)
            %READ_PLY The N-by-3 points and M-by-3, 1-based triangles of a PLY file, ASCII or binary.
            %   A polygon becomes a fan. ASCII numbers are read as doubles whatever their declared type, so
            %   that no written digit is lost.

            bytes = twinbench.formats.text.read_bytes(path);
            [lines, data] = split_header(bytes, path);
            [form, elements] = read_header(lines, path);
            if strcmp(form, 'ascii')
                data(data > 127) = '?';
                data = twinbench.formats.words.numbers_of(char(data), path, 'line', numel(lines) + 2);
            else
                [~, data] = split_header(unpacked(path), path);
            end
            body = struct('data', data(:), 'form', form, 'path', path);

            points = NaN(0, 1);
            lengths = zeros(0, 1);
            corners = zeros(0, 1);
            start = 1;
            for element = elements
                [starts, counts, start] = lay_out(body, element, start);
                parts = element.parts;
                is_list = ~cellfun('isempty', {parts.length_type});
                [found, xyz] = ismember({'x', 'y', 'z'}, {parts.name});
                k = find(is_list & ismember({parts.name}, {'vertex_indices', 'vertex_index'}), 1);
                if strcmp(element.name, 'vertex') && all(found) && ~any(is_list(xyz))
                    axis_of = @(j) decoded(body, starts(:, j), parts(j).type);
                    points = [axis_of(xyz(1)), axis_of(xyz(2)), axis_of(xyz(3))];
                elseif strcmp(element.name, 'face') && ~isempty(k)
                    lengths = counts(:, k);
                    [face, offset] = twinbench.core.groups.expand(zeros(size(lengths)), lengths);
                    corners = decoded(body, starts(face, k) + offset * width(body, parts(k).type), ...
                                      parts(k).type);
                end
            end
            % A wrong count or type in the header leaves data over, and the points would be wrong.
            rest = body.data(start:end);
            if ~isempty(rest) && (strcmp(form, 'ascii') || ~all(ismember(double(rest), [0, 10, 13, 32])))
                refuse(path, 'it is longer than its header says');
            elseif size(points, 2) ~= 3
                refuse(path, 'it has no vertices with x, y and z');
            elseif ~all(corners >= 0 & corners < size(points, 1) & corners == round(corners))
                refuse(path, 'a face names a vertex that it does not have');
            end
            faces = twinbench.formats.ply.fans(lengths, corners + 1);
        end

        function faces = fans(lengths, corners)
            %FANS Cut polygons, whose CORNERS follow one another in a column, into M-by-3 triangles.

            starts = twinbench.core.groups.starts_of(lengths);
            [face, second] = twinbench.core.groups.expand(starts + 1, max(lengths - 2, 0));
            faces = [corners(starts(face, 1), 1), corners(second, 1), corners(second + 1, 1)];
        end

    end
end

function [lines, data] = split_header(bytes, path)
    text = char(bytes);
    mark = strfind(text, [newline, 'end_header']);
    after = [];
    if ~isempty(mark)
        after = mark(1) + find(text(mark(1) + 1:min(end, mark(1) + 256)) == newline, 1);
    end
    if ~strncmp(text, 'ply', 3) || isempty(after) || ~all(isspace(text(mark(1) + 11:after)))
        refuse(path, 'it has no PLY header');
    end
    header = bytes(1:mark(1) - 1);
    header(header > 127) = '?';
    lines = strtrim(regexprep(regexp(char(header), '\n', 'split'), '\s+', ' '));
    data = bytes(after + 1:end);
end

function [form, elements] = read_header(lines, path)
    type = '(u?(char|short|int|int8|int16|int32)|float|double|float32|float64)';
    form = '';
    elements = reshape(struct('name', {}, 'count', {}, 'parts', {}), 1, 0);
    for number = 2:numel(lines)
        words = strsplit(lines{number}, ' ');
        is = @(pattern) ~isempty(regexp(lines{number}, ['^', pattern, '$'], 'once'));
        if any(strcmp(words{1}, {'', 'comment', 'obj_info'}))
            continue
        elseif is('format (ascii|binary_little_endian|binary_big_endian) \S+')
            form = words{2};
        elseif is('element \S+ \d{1,15}')
            require_new(words{2}, {elements.name}, number, path);
            parts = struct('name', {}, 'type', {}, 'length_type', {});
            elements(end + 1) = struct('name', words{2}, 'count', str2double(words{3}), ...
                                       'parts', parts); %#ok<AGROW>
        elseif ~isempty(elements) && is(['property (list ', type, ' )?', type, ' \S+'])
            require_new(words{end}, {elements(end).parts.name}, number, path);
            elements(end).parts(end + 1) = struct('name', words{end}, 'type', words{end - 1}, ...
                                                  'length_type', [words{3:end - 2}]);
        else
            refuse(path, sprintf('line %d of its header is not understood', number));
        end
    end
    if isempty(form)
        refuse(path, 'its header names no format');
    elseif any([elements.count] > 0 & cellfun('isempty', {elements.parts}))
        refuse(path, 'its header has an element without properties');
    end
end

function require_new(name, names, number, path)
    if any(strcmp(name, names))
        refuse(path, sprintf('line %d of its header repeats a name', number));
    end
end

function [starts, counts, start] = lay_out(body, element, start)
    % Where the values of each row and property begin, how many they are, and where the next
    % element begins.
    parts = element.parts;
    need(body, start + element.count * numel(parts));
    starts = zeros(element.count, numel(parts));
    counts = ones(element.count, numel(parts));
    widths = cellfun(@(type) width(body, type), {parts.type});
    leads = cellfun(@(type) width(body, type), {parts.length_type});
    for row = 1:element.count
        row_start = start;
        for k = 1:numel(parts)
            if leads(k) > 0
                need(body, start + leads(k));
                counts(row, k) = decoded(body, start, parts(k).length_type);
                if ~(counts(row, k) >= 0 && counts(row, k) == round(counts(row, k)))
                    refuse(body.path, 'the length of a list is not a whole number');
                end
            end
            starts(row, k) = start + leads(k);
            start = starts(row, k) + counts(row, k) * widths(k);
        end
        % Rows are nearly always alike, which spares the walk through the others.
        after_all = row_start + (start - row_start) * element.count;
        if row == 1 && after_all <= numel(body.data) + 1
            guess = starts(1, :) + (start - row_start) * (0:element.count - 1)';
            stated = @(j) decoded(body, guess(:, j) - leads(j), parts(j).length_type);
            if all(arrayfun(@(j) all(stated(j) == counts(1, j)), find(leads > 0)))
                starts = guess;
                counts = repmat(counts(1, :), element.count, 1);
                start = after_all;
                return
            end
        end
    end
    need(body, start);
end

function need(body, after)
    if after > numel(body.data) + 1
        refuse(body.path, 'it is shorter than its header says');
    end
end

function values = decoded(body, starts, type)
    if strcmp(body.form, 'ascii')
        values = body.data(starts, 1);
        return
    end
    [name, bytes] = binary_type(type);
    values = typecast(body.data(reshape(starts(:)' + (0:bytes - 1)', [], 1), 1), name);
    if strcmp(body.form, 'binary_big_endian')
        values = swapbytes(values);
    end
    values = double(values(:));
end

function count = width(body, type)
    count = double(~isempty(type));
    if count > 0 && ~strcmp(body.form, 'ascii')
        [~, count] = binary_type(type);
    end
end

function [name, bytes] = binary_type(type)
    types = {'char', 'int8', 'int8', 1; 'uchar', 'uint8', 'uint8', 1
             'short', 'int16', 'int16', 2; 'ushort', 'uint16', 'uint16', 2
             'int', 'int32', 'int32', 4; 'uint', 'uint32', 'uint32', 4
             'float', 'float32', 'single', 4; 'double', 'float64', 'double', 8};
    [name, bytes] = types{any(strcmp(type, types(:, 1:2)), 2), 3:4};
end

function refuse(path, reason)
    error('twinbench:pose:model', 'Cannot use %s: %s. Export the model again.', path, reason);
end

function bytes = unpacked(path)
    % READ_BYTES, which would change the line ends in a binary body, has checked the expansion.
    bytes = twinbench.formats.files.read_raw(path);
    if isequal(bytes(1:2), uint8([31 139]))
        bytes = twinbench.formats.compression.inflate_gzip(bytes, path, Inf);
    end
end
