classdef annotations
    %ANNOTATIONS Read an annotation folder in any of its forms: JSON by subset, unsplit JSON, or .mat.

    methods (Static)

        function content = load_regions(folder, subset, run)
            %LOAD_REGIONS A subset's im2rid, rid2r and tid2p, each a struct with fields x<id>.
            %   They come from the subset's JSON, else the unsplit JSON, else the subset's .mat file.
            %   Regions are 0-based records with x, y, width, height and phrase_id.
            if nargin < 3
                run = [];
            end
            name = [subset, '_region_description'];
            files = twinbench.scorers.nlvd.annotations.source_files(folder, subset);
            if ~isfield(files, 'regions')
                message = sprintf('%s has no %s.json, region_description.json or %s.mat.', ...
                                  folder, name, name);
                twinbench.scorers.nlvd.annotations.missing_data(message);
            end
            path = files.regions;
            file_name = lower(twinbench.formats.files.file_name(path));
            if startsWith(file_name, 'region_description.json')
                content = split_off(folder, path, subset, run);
                return
            elseif endsWith(file_name, {'.mat', '.mat.gz'})
                content = checked(twinbench.scorers.nlvd.mat_files.read_regions(path, subset), path);
            else
                content = json_regions(path, run);
            end
            content.rid2r = with_phrase_ids(content.rid2r, path);
        end

        function queries = load_queries(folder, level, run)
            %LOAD_QUERIES The text ids asked of each test image at level 1 or 2, in fields x<image id>.
            if nargin < 3
                run = [];
            end
            name = sprintf('level%d_im2p', level);
            path = twinbench.formats.files.find_file(folder, [name, '.json']);
            if ~isempty(path)
                queries = twinbench.formats.json.read_json(path, run);
            else
                path = twinbench.formats.files.find_file(folder, [name, '.mat']);
                if isempty(path)
                    message = sprintf('%s has no %s.json or %s.mat.', folder, name, name);
                    twinbench.scorers.nlvd.annotations.missing_data(message);
                end
                queries = twinbench.scorers.nlvd.mat_files.read_queries(path);
            end
            queries = id_lists(queries, path, ...
                               'each image id to a list of text ids');
            check_image_keys(queries, path);
        end

        function splits = load_splits(folder)
            %LOAD_SPLITS A struct with the image ids of each subset, as columns in file order.
            path = twinbench.formats.files.find_file(folder, 'subset_splits.json');
            if isempty(path)
                twinbench.scorers.nlvd.annotations.missing_data([folder, ' has no subset_splits.json.']);
            end
            splits = twinbench.formats.json.read_json(path);
            splits = id_lists(splits, path, 'each subset to a list of image ids');
            if ~twinbench.scorers.nlvd.ids.are_ids(all_ids(splits))
                error('twinbench:nlvd:annotationLayout', ...
                      '%s: image ids must be whole numbers from 0 to %d.', ...
                      path, twinbench.scorers.nlvd.ids.id_limit() - 1);
            end
        end

        function files = source_files(folder, subset)
            %SOURCE_FILES The paths that the loaders would read for a subset, in a field for each role.
            %   The roles are regions, splits, level1 and level2. A role with no file has no field.
            found = @(name) twinbench.formats.files.find_file(folder, name);
            name = [subset, '_region_description'];
            splits = found('subset_splits.json');
            regions = {found([name, '.json']), found('region_description.json'), found([name, '.mat'])};
            if isempty(splits)
                regions = regions([1, 3, 2]);
            end
            files = with_first(struct(), 'regions', regions);
            files = with_first(files, 'splits', {splits});
            if strcmp(subset, 'test')
                for level = {'level1', 'level2'}
                    forms = {found([level{1}, '_im2p.json']), found([level{1}, '_im2p.mat'])};
                    files = with_first(files, level{1}, forms);
                end
            end
        end

        function missing_data(message)
            %MISSING_DATA Raise the error for absent annotations, which goes on to say how to get them.
            entry = twinbench.core.catalog.entry('nlvd');
            error('twinbench:nlvd:missingData', ...
                  ['%s Run `twinbench download %s --root <root>`, or unpack %s so that its files lie ', ...
                   'in <root>/annotations/%s. Then pass that root or set TWINBENCH_ROOT to it.'], ...
                  message, entry.data.dataset, entry.data.download, entry.data.dataset);
        end

        function path = absolute_path(path)
            %ABSOLUTE_PATH A folder's path, made independent of the current folder.
            if ~ischar(path) || ~isrow(path)
                error('twinbench:nlvd:folderName', 'A folder must be given as text.');
            end
            path = twinbench.core.paths.absolute(path);
        end

    end
end

function content = json_regions(path, run)
    content = twinbench.formats.json.read_json(path, run);
    content = checked(content, path);
end

function content = checked(content, path)
    is_record = @(value) isstruct(value) && isscalar(value);
    has_map = @(name) isfield(content, name) && is_record(content.(name));
    if ~is_record(content) || ~all(cellfun(has_map, {'im2rid', 'rid2r', 'tid2p'}))
        error('twinbench:nlvd:annotationLayout', ...
              ['%s must be an object that holds the objects im2rid, rid2r and tid2p. For Visual ', ...
               'Genome''s own region file, run `twinbench nlvd import`.'], path);
    end
    expected = 'each image id in im2rid to a list of region ids';
    content.im2rid = id_lists(content.im2rid, path, expected);
    check_image_keys(content.im2rid, path);
end

function rid2r = with_phrase_ids(rid2r, path)
    % Give every region a number in the field phrase_id, which unsplit files call categ_id.
    regions = struct2cell(rid2r);
    lacking = find(~cellfun(@isfield, regions, repmat({'phrase_id'}, size(regions))));
    if ~isempty(lacking)
        rid2r = with_renamed(rid2r, regions, lacking, path);
        regions = struct2cell(rid2r);
    end
    ids = cellfun(@(region) region.phrase_id, regions, 'UniformOutput', false);
    as_text = cellfun('isclass', ids, 'char');
    if any(as_text)
        numbers = num2cell(twinbench.scorers.nlvd.ids.ids_from_text(ids(as_text)));
        regions(as_text) = cellfun(@(region, id) setfield(region, 'phrase_id', id), ...
                                   regions(as_text), numbers, 'UniformOutput', false); %#ok<SFLD>
        rid2r = cell2struct(regions, fieldnames(rid2r), 1);
    end
end

function rid2r = with_renamed(rid2r, regions, lacking, path)
    names = fieldnames(rid2r);
    renamable = cellfun(@isfield, regions(lacking), repmat({'categ_id'}, size(lacking)));
    if ~all(renamable)
        error('twinbench:nlvd:annotationLayout', ...
              '%s: region %s must be a record with a phrase_id.', ...
              path, names{lacking(find(~renamable, 1))}(2:end));
    end
    try
        regions(lacking) = num2cell(renamed(vertcat(regions{lacking})));
    catch
        % Records with different fields do not form an array.
        regions(lacking) = cellfun(@renamed, regions(lacking), 'UniformOutput', false);
    end
    rid2r = cell2struct(regions, names, 1);
end

function regions = renamed(regions)
    [regions.phrase_id] = regions.categ_id;
    regions = rmfield(regions, 'categ_id');
end

function content = split_off(folder, path, subset, run)
    splits = twinbench.scorers.nlvd.annotations.load_splits(folder);
    if ~isfield(splits, subset) && ~strcmp(subset, 'unused')
        message = sprintf('%s has no subset "%s" in subset_splits.json.', folder, subset);
        twinbench.scorers.nlvd.annotations.missing_data(message);
    end
    whole = json_regions(path, run);
    if isfield(splits, subset)
        images = splits.(subset);
    else
        images = setdiff(twinbench.scorers.nlvd.ids.ids_of(whole.im2rid), all_ids(splits));
    end
    content.im2rid = only(whole.im2rid, images);
    content.rid2r = with_phrase_ids(only(whole.rid2r, all_ids(content.im2rid)), path);
    text_ids = cellfun(@(region) region.phrase_id, struct2cell(content.rid2r));
    for level = 1:2
        has = @(form) ~isempty(twinbench.formats.files.find_file(folder, sprintf(form, level)));
        if strcmp(subset, 'test') && (has('level%d_im2p.json') || has('level%d_im2p.mat'))
            text_ids = union(text_ids, ...
                             all_ids(twinbench.scorers.nlvd.annotations.load_queries(folder, level)));
        end
    end
    content.tid2p = only(whole.tid2p, text_ids);
end

function ids = all_ids(lists)
    lists = struct2cell(lists);
    ids = vertcat(lists{:});
end

function map = only(map, ids)
    keep = ismember(twinbench.scorers.nlvd.ids.ids_of(map), ids);
    names = fieldnames(map);
    values = struct2cell(map);
    map = cell2struct(reshape(values(keep), [], 1), reshape(names(keep), [], 1), 1);
end

function files = with_first(files, role, paths)
    first = find(~cellfun('isempty', paths), 1);
    if ~isempty(first)
        files.(role) = paths{first};
    end
end

function content = id_lists(content, path, expected)
    % Check that every field of CONTENT is a column of whole numbers; "12" becomes 12.
    valid = isstruct(content) && isscalar(content);
    if valid
        lists = struct2cell(content);
        as_text = ~cellfun(@isnumeric, lists);
        if any(as_text)
            lists(as_text) = cellfun(@twinbench.scorers.nlvd.ids.ids_from_text, lists(as_text), ...
                                     'UniformOutput', false);
            content = cell2struct(lists, fieldnames(content), 1);
        end
        valid = all(cellfun('size', lists, 2) <= 1);
    end
    if valid
        ids = vertcat(lists{:});
        valid = all(ids == fix(ids) & isfinite(ids));
    end
    if ~valid
        error('twinbench:nlvd:annotationLayout', '%s must map %s (whole numbers).', path, expected);
    end
end

function check_image_keys(lists, path)
    % Refuse a key that no image id would find, which would leave that image empty.
    names = fieldnames(lists);
    bad = find(cellfun('isempty', regexp(names, '^x(0|[1-9]\d*)$', 'once')), 1);
    if ~isempty(bad)
        error('twinbench:nlvd:annotationLayout', ...
              '%s: the key read as ''%s'' must be an image id in plain digits, such as ''7''.', ...
              path, names{bad});
    end
end
