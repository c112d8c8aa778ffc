classdef truth
    %TRUTH The annotations of one subset and level, as columns.

    methods (Static)

        function truth = truth_of(content, source, run)
            %TRUTH_OF The truth in a Store, or in the annotation files' content. Errors name SOURCE.
            %   TRUTH has the sorted images, the sorted asked and positive queries (see ids.id_limit), and
            %   each positive query's box_start and box_count among the boxes: rows [y1, x1, y2, x2],
            %   1-based and inclusive. Its order has the images as the dataset lists them, since the
            %   published protocol breaks ties by file order. Its repeats has a query for each further
            %   time that it is asked, as for each region at level 0. The phrases stay as they came.
            try
                if isstruct(content)
                    truth = from_columns(as_columns(content, run), run);
                elseif iscell(content)
                    truth = from_columns(content{1}, run);
                else
                    truth = from_store(content, run);
                end
            catch failure
                if strcmp(failure.identifier, 'twinbench:nlvd:storeDamaged')
                    rethrow(failure);
                end
                error('twinbench:nlvd:annotations', ...
                      '%s does not hold annotations in the vg_v1 layout: %s.', source, failure.message);
            end
            if isempty(truth.positive)
                error('twinbench:nlvd:noPositives', '%s has no region in the %s subset.', ...
                      source, run.options.subset);
            end
            truth.picture_folder = '';
            truth.phrases = struct('tid2p', struct());
            if iscell(content)
                truth.phrases = content{1}.phrases;
            elseif ~isstruct(content)
                truth.phrases = content.phrase_columns();
            elseif isfield(content, 'tid2p') && isstruct(content.tid2p) && isscalar(content.tid2p)
                truth.phrases.tid2p = content.tid2p;
            end
        end

        function fields = region_fields()
            %REGION_FIELDS What scoring needs of a region's record.
            fields = {'phrase_id', 'y', 'x', 'height', 'width'};
        end

        function counts = asked_counts(truth)
            %ASKED_COUNTS How many queries each image is asked.
            last_queries = (1:numel(truth.images))' * twinbench.scorers.nlvd.ids.id_limit() - 1;
            counts = diff([0; twinbench.core.groups.count_up_to(truth.asked, last_queries)], 1, 1);
        end

        function texts = listed_texts(truth, image)
            %LISTED_TEXTS The text ids that an image is asked, then each again as often as it is repeated.
            limit = twinbench.scorers.nlvd.ids.id_limit();
            first = (twinbench.core.groups.find_sorted(image, truth.images) - 1) * limit;
            ends = twinbench.core.groups.count_up_to(truth.asked, first + [-1, limit - 1]);
            is_own = truth.repeats >= first & truth.repeats < first + limit;
            texts = [truth.asked(ends(1) + 1:ends(2), 1); truth.repeats(is_own, 1)] - first;
        end

        function texts = phrases_of(truth, text_ids)
            %PHRASES_OF The phrases of a column of text ids. Scoring needs none, so any may be ''.
            kept = truth.phrases;
            texts = repmat({''}, numel(text_ids), 1);
            if isempty(text_ids)
                return
            elseif isfield(kept, 'tid2p') && isscalar(text_ids)
                % Listing the fields for one drawing's name would take longer than the drawing.
                texts = twinbench.scorers.nlvd.ids.look_up(kept.tid2p, text_ids);
            elseif isfield(kept, 'tid2p')
                names = cellstr(reshape(sprintf('x%-10d', text_ids), 11, [])');
                [known, place] = ismember(names, fieldnames(kept.tid2p));
                values = struct2cell(kept.tid2p);
                texts(known) = values(place(known));
            elseif isfield(kept, 'tree')
                place = twinbench.core.groups.find_sorted(text_ids, kept.ids);
                nodes = [0; kept.nodes];
                texts = kept.tree.texts(nodes(place + 1));
            else
                place = twinbench.core.groups.find_sorted(text_ids, double(kept.ids));
                known = place > 0;
                starts = double(kept.bounds(place(known)));
                counts = double(kept.bounds(place(known) + 1)) - starts;
                texts(known) = twinbench.formats.text.span_texts(kept.utf8, starts + 1, counts);
            end
            texts(~cellfun('isclass', texts, 'char')) = {''};
        end

        function names = query_names(truth, image_ids, text_ids)
            %QUERY_NAMES One or more queries as 'image/text phrase'.
            phrases = twinbench.scorers.nlvd.truth.phrases_of(truth, text_ids);
            ids = sprintf('%d/%d ', [image_ids, text_ids]');
            ends = find(ids == ' ');
            lengths = cellfun('length', phrases)';
            ids(ends(lengths == 0)) = [];
            widths = diff([0, ends]) - (lengths == 0);
            parts = [mat2cell(ids, 1, widths); phrases'];
            names = mat2cell([parts{:}], 1, widths + lengths)';
        end

    end
end

function maps = as_columns(content, run)
    % The annotation files' maps as they were written, before regions are looked up.
    maps.im2rid = flat_lists(content.im2rid);
    maps.records = region_records(struct2cell(content.rid2r));
    maps.region_ids = checked_ids(twinbench.scorers.nlvd.ids.ids_of(content.rid2r));
    maps.queries = [];
    if run.options.level > 0
        maps.queries = flat_lists(content.(sprintf('level%d', run.options.level)));
    end
end

function truth = from_columns(maps, run)
    [known, place] = ismember(maps.im2rid.ids, maps.region_ids);
    truth = grouped(maps.im2rid, known, maps.records(place(known), :), maps.queries, run);
end

function truth = from_store(store, run)
    level = run.options.level;
    lists = store.flat_lists('im2rid');
    fields = twinbench.scorers.nlvd.truth.region_fields();
    [records, has_record, odd_rows, odd] = store.region_table(fields);
    records(odd_rows, :) = region_records(odd);
    known = has_record(1:numel(lists.ids), 1);
    queries = [];
    if level > 0
        queries = store.flat_lists(sprintf('level%d', level));
    end
    truth = grouped(lists, known, records(known, :), queries, run);
end

function truth = grouped(lists, known, records, queries, run)
    % Group by query the RECORDS of those region ids in LISTS that are KNOWN.
    limit = twinbench.scorers.nlvd.ids.id_limit();
    run.note('absent-regions', ~known, lists.ids);
    truth.order = lists.keys;
    truth.images = unique(truth.order);
    image_index = image_of_each(lists, truth.images);
    [query, order] = sort((image_index(known, 1) - 1) * limit + checked_ids(records(:, 1)));
    corner = records(order, 2:3);
    truth.boxes = [corner + 1, corner + records(order, 4:5)];
    truth.box_start = twinbench.core.groups.where(twinbench.core.groups.opens_run(query));
    truth.box_count = diff([truth.box_start; numel(query) + 1], 1, 1);
    truth.positive = query(truth.box_start);
    if ~isempty(queries)
        unlisted = setxor(truth.images, queries.keys);
        run.note('unlisted-images', numel(unlisted), unlisted);
        image_index = image_of_each(queries, truth.images);
        query = (image_index - 1) * limit + queries.ids;
        query = sort(query(image_index > 0, 1));
    end
    is_new = twinbench.core.groups.opens_run(query);
    truth.asked = query(is_new, 1);
    truth.repeats = query(~is_new, 1);
end

function records = region_records(regions)
    fields = twinbench.scorers.nlvd.truth.region_fields();
    records = zeros(numel(regions), numel(fields));
    if isempty(regions)
        return
    end
    try
        regions = vertcat(regions{:});
    catch
        % Records with further fields of their own do not form an array.
        regions = cellfun(@(region) rmfield(region, setdiff(fieldnames(region), fields)), ...
                          regions, 'UniformOutput', false);
        regions = vertcat(regions{:});
    end
    for k = 1:numel(fields)
        records(:, k) = numbers({regions.(fields{k})});
    end
    if ~all(isfinite(records(:)))
        error('twinbench:nlvd:annotations', 'a region has a field that is not a number');
    end
end

function values = numbers(cells)
    plain = cellfun('isclass', cells, 'double') & cellfun('prodofsize', cells) == 1;
    cells(~plain) = cellfun(@number, cells(~plain), 'UniformOutput', false);
    values = [cells{:}];
end

function value = number(given)
    value = NaN;
    if isnumeric(given) && isscalar(given)
        value = double(given);
    elseif ischar(given) && ~any(given == ',')
        value = str2double(given);
    end
end

function flat = flat_lists(lists)
    % A map of id lists as its keys, the length of each list, and the lists end to end.
    flat.keys = checked_ids(twinbench.scorers.nlvd.ids.ids_of(lists));
    lists = cellfun(@checked_ids, struct2cell(lists), 'UniformOutput', false);
    flat.counts = cellfun('length', lists);
    flat.ids = vertcat(zeros(0, 1), lists{:});
end

function image_index = image_of_each(lists, images)
    % For each listed id, the index of its image, or 0.
    [~, image_index] = ismember(lists.keys, images);
    image_index = image_index(twinbench.core.groups.expand([], lists.counts), 1);
end

function ids = checked_ids(ids)
    if ~twinbench.scorers.nlvd.ids.are_ids(ids)
        error('twinbench:nlvd:annotations', 'an id is not a whole number from 0 to %d', ...
              twinbench.scorers.nlvd.ids.id_limit() - 1);
    end
    ids = double(ids(:));
end
