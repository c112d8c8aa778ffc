classdef coco
    %COCO What readers of COCO JSON share: finding a record's image, and choosing categories.
    %   LISTED has the columns ids and names, for the categories that a ground truth lists. Ids are
    %   text, as the spellings of a RecordList give them.

    methods (Static)

        function places = rows_of(ids, distinct_ids)
            %ROWS_OF The row of each id among the distinct ones, in any order, or 0, as a column.
            [~, places] = ismember(ids, distinct_ids);
            places = places(:);
        end

        function [tree, source, lists] = parts_of(gt, run)
            %PARTS_OF A ground truth's TREE, its name for messages, and a struct of the LISTS that it has.
            %   Those are nodes of the tree, or for content in memory, which has none, the lists themselves.
            [tree, source, lists] = deal([], 'The ground truth', gt);
            if ischar(gt)
                tree = twinbench.formats.json_columns.read_columns(gt, run);
                [source, lists] = deal(gt, struct());
                for key = {'images', 'annotations', 'categories'}
                    if tree.member(1, key{1}) > 0
                        lists.(key{1}) = tree.member(1, key{1});
                    end
                end
            end
        end

        function text = bbox_rule()
            %BBOX_RULE What a record needs as its bbox, for messages.
            text = 'a bbox of four finite numbers, none beyond 1e9';
        end

        function places = places_among(texts, distinct)
            %PLACES_AMONG The place of each text among the distinct ones, or 0, as a column.
            places = zeros(numel(texts), 1);
            if ~isempty(texts) && ~isempty(distinct)
                [~, places(:)] = ismember(texts, distinct);
            end
        end

        function places = find_images(records, image_id, file_name, run)
            %FIND_IMAGES The row of the image that each record's image_id names, or 0.
            %   Text is a file name, with or without its folders and extension. Some tools write the
            %   name 0042.png as the number 42, so numbers are names too if all of them fit and none is
            %   an id.
            numbers = records.unchecked_ids('image_id');
            is_number = ~isnan(numbers);
            places = twinbench.formats.coco.rows_of(numbers, image_id);
            if all(places)
                return
            end

            by_name = rows_by_name(records.spellings('image_id'), file_name, true);
            all_fit = all(by_name(is_number));
            if any(places) || ~all_fit
                run.note('numbered-files', all_fit & is_number & places == 0);
                by_name(is_number) = 0;
            end
            records.require(by_name >= 0, 'its image''s id, since several files have that name');
            run.note('named-images', by_name > 0);
            places = max(places, by_name);
        end

        function places = find_named_images(names, counts, image_id, file_name, run)
            %FIND_NAMED_IMAGES The row of the image that each name stands for, or 0.
            %   COUNTS boxes use the name. It is an id, or else a file name, with or without its folders and
            %   extension. Only if none is either are leading zeros and a picture's extension passed over.
            places = twinbench.formats.coco.places_among(names, image_id);
            if all(places) || isempty(image_id)
                return
            end
            by_name = rows_by_name(names, file_name, false);
            if ~any(places) && ~any(by_name)
                bare = regexprep(base_of(names), '\.(png|jpe?g|tiff?|bmp|webp)$', '', 'ignorecase');
                by_name = rows_by_name(unpadded(bare), file_name, true);
            end
            run.note('mixed-names', sum(counts(all(by_name) & places > 0 & places ~= by_name)));
            run.note('named-images', sum(counts(places == 0 & by_name > 0)));
            shared = twinbench.core.groups.expand(counts, counts .* (places == 0 & by_name < 0));
            form = 'Several images have the name %s. Give the image''s id.';
            run.set_aside([run.entry.name, ':results'], numel(shared), @(k) sprintf(form, names{shared(k)}));
            places(places == 0) = max(by_name(places == 0), 0);
        end

        function chosen = chosen_ids(words, listed, used, source)
            %CHOSEN_IDS How records may spell the categories that WORDS name, by name or else by id.
            %   USED has the category of each annotation. If all have one, the prediction may number its
            %   categories in its own way, so any whole number will do.
            words = words(:);
            in_use = unique(used(~cellfun('isempty', used)));
            is_number = cellfun(@(word) all(word >= '0' & word <= '9'), words);
            is_known = (numel(in_use) <= 1 & is_number) | ...
                ismember(words, [listed.names; listed.ids; in_use(:)]);
            if ~all(is_known)
                known = twinbench.formats.coco.shortened(labelled(unique([listed.ids; in_use(:)]), listed));
                if isempty(known)
                    known = 'none';
                end
                error('twinbench:options:value', ...
                      '%s has no category %s. Its categories are: %s. Give names or ids in categories.', ...
                      source, words{find(~is_known, 1)}, known);
            end
            chosen = cell(size(words));
            for k = 1:numel(words)
                chosen{k} = listed.ids(strcmp(words{k}, listed.names), 1);
                if isempty(chosen{k})
                    chosen{k} = words(k);
                end
            end
            chosen = [vertcat(chosen{:}); words(~is_number, 1)];
        end

        function marked = are_chosen(category, chosen)
            %ARE_CHOSEN Mark the records that are of one of the CHOSEN categories, or of none.
            marked = cellfun('isempty', category);
            for k = 1:numel(chosen)
                marked = marked | strcmp(category, chosen{k});
            end
        end

        function [count, text] = census(category, listed)
            %CENSUS How many categories the records are of, and a text that counts each, largest first.
            [distinct, ~, place] = unique(category(~cellfun('isempty', category)));
            count = numel(distinct);
            [sizes, order] = sort(twinbench.core.groups.sum_by(place, 1, count), 'descend');
            texts = cellfun(@(label, number) sprintf('%s has %d', label, number), ...
                            labelled(distinct(order), listed), num2cell(sizes), 'UniformOutput', false);
            text = twinbench.formats.coco.shortened(texts);
        end

        function text = shortened(texts)
            %SHORTENED Join the first few texts with commas.
            most_listed = 12;
            texts = reshape(texts, 1, []);
            if numel(texts) > most_listed
                texts = [texts(1:most_listed), {'and others'}];
            end
            text = strjoin(texts, ', ');
        end

    end
end

function places = rows_by_name(names, file_name, drops_zeros)
    % 0 for a name that no image has, and -1 for one that several have.
    base = base_of(file_name(:));
    stem = regexprep(base, '\.[^.]*$', '');
    if drops_zeros
        stem = unpadded(stem);
    end
    [distinct, ~, place] = unique([file_name(:); base; stem]);
    owner = repmat((1:numel(file_name))', 3, 1);
    row = accumarray(place(:), owner, [], @max);
    row(row ~= accumarray(place(:), owner, [], @min)) = -1;
    [~, found] = ismember(names, distinct);
    row = [0; row];
    places = row(found(:) + 1) .* ~cellfun('isempty', names);
end

function labels = labelled(categories, listed)
    labels = reshape(categories, [], 1);
    for k = 1:numel(labels)
        place = find(strcmp(labels{k}, listed.ids), 1);
        if ~isempty(place) && ~isempty(listed.names{place})
            labels{k} = [labels{k}, ' (', listed.names{place}, ')'];
        end
    end
end

function names = base_of(paths)
    names = regexprep(paths, '.*[/\\]', '');
end

function names = unpadded(names)
    names = regexprep(names, '^0+(?=[0-9]+$)', '');
end
