classdef stl
    %STL Read the vertices and triangles of an STL file, ASCII or binary.

    methods (Static)

        function [points, faces] = read_stl(path)
            %READ_STL The distinct N-by-3 points, as they first occur, and the M-by-3, 1-based triangles.
            %   The file repeats a point for each triangle that meets there, which would weight a mean.

            corners = corners_of(path);
            [~, first, place] = unique(corners, 'rows', 'first');
            [kept, ~, rank_of] = unique(first(:));
            points = corners(kept, :);
            faces = reshape(rank_of(place), 3, [])';
        end

    end
end

function corners = corners_of(path)
    [count_at, body_at, triangle_bytes, corner_bytes] = deal(80, 84, 50, 13:48);
    data = reshape(twinbench.formats.files.read_raw(path), 1, []);
    if twinbench.formats.compression.is_gzip(data)
        most = twinbench.formats.compression.most_unpacked(numel(data));
        data = twinbench.formats.compression.inflate_gzip(data, path, most);
    end
    % A binary file may start with "solid" too, so it is told by its length.
    stated = double(data(count_at + 1:min(end, body_at)));
    last = body_at + sum(stated .* 256.^(0:numel(stated) - 1)) * triangle_bytes;
    if numel(data) >= last && all(ismember(double(data(last + 1:end)), [0, 10, 13, 32]))
        triangles = reshape(data(body_at + 1:last), triangle_bytes, []);
        corners = reshape(double(typecast(reshape(triangles(corner_bytes, :), [], 1), 'single')), 3, [])';
        return
    end
    % UTF-16 has zeros between the letters.
    if ~any(strfind(lower(char(data(data > 0 & data < 128))), 'endsolid'))
        refuse(path, 'it is cut short, longer than its header says, or no STL file');
    end
    corners = ascii_corners(path);
end

function corners = ascii_corners(path)
    bytes = twinbench.formats.text.read_bytes(path);
    % REGEXPREP refuses text that is not UTF-8. A solid's name may hold that, and any word.
    bytes(bytes > 127) = '?';
    text = [regexprep(lower(char(bytes)), 'solid[^\n]*', 'solid'), newline];
    starts = reshape(strfind(text, 'vertex'), [], 1);
    if numel(starts) ~= 3 * numel(strfind(text, 'endfacet')) || any(starts > max([0, strfind(text, 'solid')]))
        refuse(path, 'it is cut short, or a facet does not have three vertices');
    end
    % What follows each keyword, with its line end.
    starts = starts + numel('vertex');
    ends = twinbench.core.groups.where(text == newline);
    ends = ends(twinbench.core.groups.count_below(ends, starts) + 1, 1);
    [vertex, kept] = twinbench.core.groups.expand(starts, ends - starts + 1);
    text = text(kept');
    opens_word = diff([false, text > ' ']) == 1;
    odd = find(twinbench.core.groups.sum_by(vertex(opens_word, 1), 1, numel(starts)) ~= 3, 1);
    if ~isempty(odd)
        refuse(path, sprintf('vertex %d is not x, y and z alone', odd));
    end
    corners = reshape(twinbench.formats.words.numbers_of(text, path, 'vertex', 1), 3, [])';
end

function refuse(path, reason)
    error('twinbench:pose:model', 'Cannot use %s: %s. Export the model again.', path, reason);
end
