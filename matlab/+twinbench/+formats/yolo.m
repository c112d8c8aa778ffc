classdef yolo
    %YOLO YOLO's text, with a file for each image: class, centre x, centre y, width, height and a score.

    methods (Static)

        function [paths, classes] = split_classes(paths)
            %SPLIT_CLASSES The files of a folder that stand for images, and its classes.txt or ''.
            is_named = strcmp(twinbench.formats.box_lists.image_names(paths, '.txt'), 'classes');
            named = [paths(is_named, 1); {''}];
            [paths, classes] = deal(paths(~is_named, 1), named{1});
        end

        function names = read_names(path, run)
            %READ_NAMES The class names of a file with one a line, as a cell column.
            %   Blank lines and spacing do not count.
            bytes = twinbench.formats.text.read_bytes(path, run);
            if ~twinbench.formats.text.is_utf8(bytes)
                error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', path);
            end
            ends = find([bytes, 10] == 10)';
            starts = [1; ends(1:end - 1, 1) + 1];
            names = twinbench.formats.text.span_texts(bytes, starts, ends - starts);
            names = regexprep(regexprep(names, '[ \t]+', ' '), '^ | $', '');
            names = names(~cellfun('isempty', names), 1);
            if isempty(names) || numel(unique(names)) < numel(names)
                error(['twinbench:', run.entry.name, ':names'], ...
                      '%s must list the class names, one a line, and none twice.', path);
            end
        end

        function found = read_yolo(paths, run)
            %READ_YOLO A box list of centres and sizes, in shares of the image. A label is a class number.
            %   See also twinbench.formats.box_lists.
            files_at_once = 256;
            largest_share = 1.5;
            advance = twinbench.core.progress.start('Reading YOLO files', numel(paths));
            parts = twinbench.core.groups.batches(ones(size(paths)), files_at_once);
            for k = 1:numel(parts)
                files = parts{k};
                texts = cellfun(@(path) [bytes_of(path, run), uint8(10)], paths(files), ...
                                'UniformOutput', false);
                [file, values] = lines_of(texts);
                parts{k} = [files(file, 1), values];
                advance(numel(files));
            end
            values = vertcat(zeros(0, 9), parts{:});
            [image, lengths, number] = deal(values(:, 1), values(:, 3), values(:, 4));
            [numbers, score] = deal(values(:, 5:8), values(:, 9));

            has_class = number >= 0 & number < flintmax & number == floor(number);
            score(lengths > 6 | (lengths == 6 & isnan(score))) = Inf;
            is_faulty = ~has_class | ~twinbench.formats.box_lists.are_usable(numbers) | isinf(score);
            place_of = @(row) sprintf('%s, line %d', paths{image(row)}, values(row, 2));
            wanted = [': a line needs a class, as a whole number from 0, four numbers for centre x, ', ...
                      'centre y, width and height, and perhaps a score, with blanks between them.'];
            run.set_aside([run.entry.name, ':yolo'], is_faulty, @(row) [place_of(row), wanted]);
            numbers(is_faulty, :) = NaN;
            run.note('yolo-pixels', any(numbers > largest_share, 2), place_of);
            label = zeros(size(image));
            [classes, ~, label(has_class)] = unique(number(has_class, 1));
            found = struct('images', {twinbench.formats.box_lists.image_names(paths, '.txt')}, ...
                           'image', image, 'labels', {twinbench.formats.text.spelt_numbers(classes)}, ...
                           'label', label, 'numbers', numbers, 'score', score);
        end

    end
end

function bytes = bytes_of(path, run)
    % A file that is set aside has no lines.
    try
        bytes = twinbench.formats.text.read_bytes(path, run);
    catch failure
        run.set_aside_error(failure);
        bytes = zeros(1, 0, 'uint8');
    end
end

function [file, values] = lines_of(texts)
    % Each filled line's file, and as a row its number, its length and six values.
    letters = [texts{:}]';
    in_word = letters ~= 32 & letters ~= 9 & letters ~= 10;
    edges = twinbench.core.groups.where(in_word ~= [false; in_word(1:end - 1, 1)]);
    starts = edges(1:2:end, 1);
    line = twinbench.core.groups.count_up_to(find(letters == 10), starts);
    [opens, place] = deal(twinbench.core.groups.opens_run(line), twinbench.core.groups.place_in_run(line));
    [row, is_read] = deal(cumsum(opens), place <= 6);
    first_lines = twinbench.core.groups.starts_of(cellfun(@(text) nnz(text == 10), texts)) - 1;
    file = twinbench.core.groups.count_up_to(first_lines, line(opens));

    % Otherwise a control character would pass for a blank.
    letters(letters < 32) = '?';
    numbers = twinbench.formats.xml.to_numbers(letters(in_word), edges(2:2:end, 1) - starts);
    values = NaN(numel(file), 6);
    values(row(is_read) + numel(file) * (place(is_read) - 1)) = numbers(is_read);
    lengths = twinbench.core.groups.sum_by(row, 1, numel(file));
    values = [line(opens, 1) - first_lines(file, 1) + 1, lengths, values];
end
