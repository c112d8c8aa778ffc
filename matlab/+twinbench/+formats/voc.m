classdef voc
    %VOC Pascal VOC's XML, with a file for each image, as PubTables-1M uses it too.

    methods (Static)

        function [found, sizes, is_difficult] = read_voc(paths, has_scores, run)
            %READ_VOC The objects as a box list of corners, each file's size or NaN, and the difficult ones.
            %   PATHS is a cell column. Scores are read only if the files HAS_SCORES, and difficult only if
            %   not. See also twinbench.formats.box_lists.
            files_at_once = 1000;
            cause = [run.entry.name, ':voc'];
            advance = twinbench.core.progress.start('Reading VOC files', numel(paths));
            batches = twinbench.core.groups.batches(ones(size(paths)), files_at_once);
            parts = cell(numel(batches), 4);
            for k = 1:numel(batches)
                tree = tree_of(paths(batches{k}), has_scores, advance, run);
                [parts{k, :}] = objects_in(tree, has_scores, cause, run);
                parts{k, 1} = batches{k}(parts{k, 1}, 1);
            end
            [image, names] = deal(vertcat(parts{:, 1}), vertcat(parts{:, 2}));
            [values, sizes] = deal(vertcat(parts{:, 3}), vertcat(parts{:, 4}));

            labels = reshape(unique(names(~cellfun('isempty', names))), [], 1);
            label = twinbench.formats.coco.places_among(names, labels);
            score = NaN(size(image));
            if has_scores
                score = values(:, 5);
            end
            is_faulty = ~twinbench.formats.box_lists.are_usable(values(:, 1:4)) | label == 0 | isinf(score);
            form = ['%s: object %d (counting from 1) needs a name, and a bndbox with the numbers xmin, ', ...
                    'ymin, xmax and ymax, none beyond 1e9. Any score must be a number too.'];
            place = twinbench.core.groups.place_in_run(image);
            run.set_aside(cause, is_faulty, @(row) sprintf(form, paths{image(row)}, place(row)));
            values(is_faulty, 1:4) = NaN;
            found = struct('images', {twinbench.formats.box_lists.image_names(paths, '.xml')}, ...
                           'image', image, 'labels', {labels}, 'label', label, 'numbers', values(:, 1:4), ...
                           'score', score);
            is_difficult = values(:, 5) > 0 & ~has_scores;
        end

    end
end

function tree = tree_of(paths, is_prediction, advance, run)
    % A file that is set aside has no elements.
    parsed = cell(size(paths));
    for file = 1:numel(paths)
        try
            data = twinbench.formats.xml.read_xml_bytes(paths{file}, run);
            parsed{file} = twinbench.formats.xml.parse_xml(data, paths{file});
        catch failure
            % Each language's parser has its own words, and a note is the same in both.
            if run.is_check || ~is_prediction || ~twinbench.core.Run.is_about_input(failure)
                run.refuse_error(failure);
            else
                message = [paths{file}, ' cannot be read as XML. A check says why.'];
                run.set_aside(strrep(failure.identifier, 'twinbench:', ''), 1, @(~) message);
            end
        end
        advance(1);
    end
    tree = twinbench.formats.XmlTree(paths, parsed);
end

function [file, names, values, sizes] = objects_in(tree, has_scores, cause, run)
    % VALUES has the corners, and the score or difficult.
    tops = tree.roots();
    is_voc = ismember(tops, tree.named('annotation'));
    form = '%s is not VOC XML, whose root is annotation.';
    run.set_aside(cause, ~is_voc, @(k) sprintf(form, tree.sources{tree.document(tops(k))}));
    tops = tops(is_voc, 1);
    sizes = NaN(numel(tree.sources), 2);
    sizes(tree.document(tops), :) = numbers_in(tree, first_child(tree, tops, 'size'), {'width', 'height'});

    objects = tree.children(tops, 'object');
    file = tree.document(objects, 1);
    names = words_in(tree, objects, 'name');
    last = {'difficult', 'score'};
    last = last{1 + has_scores};
    values = [numbers_in(tree, first_child(tree, objects, 'bndbox'), {'xmin', 'ymin', 'xmax', 'ymax'}), ...
              numbers_in(tree, objects, {last})];
    others = twinbench.core.groups.where(isnan(values(:, 5)));
    words = words_in(tree, objects(others, 1), last);
    is_yes = strcmpi(words, 'true') | strcmpi(words, 'yes');
    values(others((has_scores & ~cellfun('isempty', words)) | is_yes), 5) = Inf;
end

function found = first_child(tree, elements, name)
    % 0 where there is none, and for an element that is 0 itself.
    present = twinbench.core.groups.where(elements > 0);
    [children, owner] = tree.children(elements(present, 1), name);
    is_first = twinbench.core.groups.opens_run(owner);
    found = zeros(size(elements));
    found(present(owner(is_first))) = children(is_first);
end

function values = numbers_in(tree, elements, names)
    values = NaN(numel(elements), numel(names));
    for k = 1:numel(names)
        found = first_child(tree, elements, names{k});
        present = twinbench.core.groups.where(found > 0);
        [bytes, lengths] = tree.text_bytes(found(present, 1));
        values(present(lengths > 0), k) = twinbench.formats.xml.to_numbers(bytes, lengths(lengths > 0));
    end
end

function words = words_in(tree, elements, name)
    found = first_child(tree, elements, name);
    words = repmat({''}, size(found));
    [distinct, ~, place] = unique(tree.texts(found(found > 0, 1)));
    distinct = regexprep(distinct, '^[ \t\r\n]+|[ \t\r\n]+$', '');
    words(found > 0) = distinct(place);
end
