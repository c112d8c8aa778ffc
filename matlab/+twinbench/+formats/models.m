classdef models
    %MODELS Read an object's model from an .xyz, .ply, .obj or .stl file.

    methods (Static)

        function path = find_model(folder, name)
            %FIND_MODEL The model file of this NAME in the most preferred format, or ''.

            for suffix = {'.xyz', '.ply', '.obj', '.stl'}
                path = twinbench.formats.files.find_file(folder, [name, suffix{1}]);
                if ~isempty(path)
                    return
                end
            end
        end

        function model = read_model(path, run)
            %READ_MODEL An object's model in the format that its suffix names, which .gz may follow.
            %   MODEL.points is N-by-3, in the file's order and unit. MODEL.faces is M-by-3: the 1-based
            %   triangles of a .ply or .stl file, else none. Where RUN is [] and cannot note it, what may be
            %   misread is refused.

            faces = zeros(0, 3);
            switch suffix_of(path)
                case '.ply'
                    [points, faces] = twinbench.formats.ply.read_ply(path);
                case '.stl'
                    [points, faces] = twinbench.formats.stl.read_stl(path);
                case '.obj'
                    points = read_obj(path);
                case '.xyz'
                    points = read_xyz(path, run);
                otherwise
                    error('twinbench:pose:model', ...
                          '%s: a model must be an .xyz, .ply, .obj or .stl file.', path);
            end
            if isempty(points)
                error('twinbench:pose:model', '%s holds no points. Export the model again.', path);
            end
            if ~all(isfinite(points(:)))
                error('twinbench:pose:model', '%s: point %d is not finite. Remove it.', ...
                      path, find(~all(isfinite(points), 2), 1));
            end
            model = struct('points', points, 'faces', faces);
        end

        function model = read_mesh(path)
            %READ_MESH Read a model outside a run, with the faces of any format that has them.

            model = twinbench.formats.models.read_model(path, []);
            if strcmp(suffix_of(path), '.obj')
                model.faces = obj_faces(path);
            end
        end

    end
end

function suffix = suffix_of(path)
    [~, ~, suffix] = fileparts(regexprep(lower(path), '\.gz$', ''));
end

function points = read_xyz(path, run)
    [text, had_comments] = uncommented(path, run);
    heading = regexpi(text, '^\s*[/"]*x[", \t;]+y[", \t;]+z[^0-9\n]*', 'end', 'once');
    if ~isempty(heading)
        text(text(1:heading) ~= newline) = ' ';
    end
    has_commas = any(text == ',');
    if has_commas && ~isempty(regexp(text, ';|[0-9.][ \t]+[-+0-9.]', 'once'))
        error('twinbench:pose:model', ...
              ['%s has commas and another separator, so the commas may be decimal marks. ', ...
               'Write decimal points, with one kind of separator between the numbers.'], path);
    end
    is_separator = text == ',' | text == ';';
    text(is_separator) = ' ';
    values = twinbench.formats.words.numbers_of(text, path, 'line', 1);

    [~, ~, line] = words_of(text);
    counts = twinbench.core.groups.sum_by(line, 1, max([line; 0]));
    odd = find(counts ~= 0 & counts ~= 3, 1);
    name = twinbench.formats.files.file_name(path);
    % Only bare numbers can be read by threes across lines, as the published scripts read them.
    if had_comments || ~isempty(heading) || any(is_separator) || isempty(run)
        if ~isempty(odd)
            causes = {'Leave out normals and colours:', ...
                      'Commas may be decimal marks: write decimal points, and'};
            error('twinbench:pose:model', ...
                  '%s, line %d has %s. %s give x, y and z alone on each line.', ...
                  path, odd, twinbench.core.grammar.counted(counts(odd), 'number'), causes{1 + has_commas});
        end
        if ~isempty(run)
            run.note('model-text', 1, 'name', name);
        end
    end
    if mod(numel(values), 3) ~= 0
        error('twinbench:pose:model', ...
              '%s holds %s, but each point needs three: x, y and z.', ...
              path, twinbench.core.grammar.counted(numel(values), 'number'));
    end
    if ~isempty(odd) && nnz(counts) > 1
        run.note('model-columns', 1, 'name', name, 'line', odd, 'columns', counts(odd));
    end
    points = reshape(values, 3, [])';
end

function points = read_obj(path)
    text = [uncommented(path, []), newline];
    [first, last, line] = words_of(text);
    v = twinbench.core.groups.where(is_keyword('v', text, first, last, line));
    % A weight or a colour may follow the coordinates.
    line = [line; 0; 0; 0];
    short = find(line(v + 3) ~= line(v), 1);
    if ~isempty(short)
        error('twinbench:pose:model', '%s, vertex %d: x, y and z are needed.', path, short);
    end
    text(last(v + 3) + 1) = newline;
    [~, kept] = twinbench.core.groups.expand(first(v + 1), last(v + 3) - first(v + 1) + 2);
    points = reshape(twinbench.formats.words.numbers_of(text(kept'), path, 'vertex', 1), 3, [])';
end

function faces = obj_faces(path)
    % A corner's texture and normal follow it after slashes.
    text = [uncommented(path, []), newline];
    places = 1:numel(text);
    text(cummax(places .* (text == '/')) > cummax(places .* (text <= ' '))) = ' ';
    [first, last, line] = words_of(text);
    vertices = cumsum(is_keyword('v', text, first, last, line));
    f = twinbench.core.groups.where(is_keyword('f', text, first, last, line));
    words_in_line = accumarray(line, 1);
    lengths = words_in_line(line(f), 1) - 1;
    text(last(f + lengths) + 1) = newline;
    [~, kept] = twinbench.core.groups.expand(first(f + 1), last(f + lengths) - first(f + 1) + 2);
    corners = twinbench.formats.words.numbers_of(text(kept'), path, 'face', 1);
    % A negative number counts back from the latest vertex.
    face = twinbench.core.groups.expand(f, lengths);
    corners = corners + (corners < 0) .* (vertices(f(face), 1) + 1);
    if ~all(ismember(corners, 1:vertices(end)))
        error('twinbench:pose:model', ...
              '%s: a face names a vertex that it does not have. Export the model again.', path);
    end
    faces = twinbench.formats.ply.fans(lengths, corners);
end

function mask = is_keyword(letter, text, first, last, line)
    % Mark the words that are this one LETTER, open a line, and have more after them.
    mask = line ~= [0; line(1:end - 1)] & line == [line(2:end); 0] & first == last & ...
        reshape(text(first), [], 1) == letter;
end

function [text, had_comments] = uncommented(path, run)
    bytes = twinbench.formats.text.read_bytes(path, run);
    % REGEXPREP refuses text that is not UTF-8, and only a comment or a name may hold any.
    bytes(bytes > 127) = '?';
    had_comments = any(bytes == '#');
    text = reshape(regexprep(char(bytes), '#[^\n]*', ''), 1, []);
end

function [first, last, line] = words_of(text)
    edges = diff([false, text > ' ', false]);
    first = twinbench.core.groups.where(edges == 1);
    last = twinbench.core.groups.where(edges == -1) - 1;
    line_at = 1 + cumsum(text(:) == newline);
    line = line_at(first, 1);
end
