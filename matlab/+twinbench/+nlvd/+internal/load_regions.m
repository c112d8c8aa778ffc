function content = load_regions(folder, subset, run)
    %LOAD_REGIONS A subset's im2rid, rid2r and tid2p, each a struct with fields x<id>.
    %   They come from the subset's JSON, else the unsplit JSON, else the subset's .mat file.
    %   Regions are 0-based records with x, y, width, height and phrase_id.

    if nargin < 3
        run = [];
    end
    name = [subset, '_region_description'];
    files = twinbench.nlvd.internal.source_files(folder, subset);
    if ~isfield(files, 'regions')
        message = '%s has no %s.json, region_description.json or %s.mat.';
        twinbench.nlvd.internal.missing_data(message, folder, name, name);
    end
    path = files.regions;
    file_name = lower(twinbench.formats.files.file_name(path));
    if startsWith(file_name, 'region_description.json')
        content = split_off(folder, path, subset, run);
        return
    elseif endsWith(file_name, {'.mat', '.mat.gz'})
        content = checked(twinbench.nlvd.internal.read_mat_regions(path, subset), path);
    else
        content = read_regions(path, run);
    end
    content.rid2r = with_phrase_ids(content.rid2r, path);
end

function content = read_regions(path, run)
    content = twinbench.formats.json.read_json(path, run);
    content = checked(content, path);
end

function content = checked(content, path)
    is_record = @(value) isstruct(value) && isscalar(value);
    has_map = @(name) isfield(content, name) && is_record(content.(name));
    if ~is_record(content) || ~all(cellfun(has_map, {'im2rid', 'rid2r', 'tid2p'}))
        error('twinbench:nlvd:annotationLayout', ...
              '%s must be an object that holds the objects im2rid, rid2r and tid2p.', path);
    end
    expected = 'each image id in im2rid to a list of region ids';
    content.im2rid = twinbench.nlvd.internal.id_lists(content.im2rid, path, expected);
    twinbench.nlvd.internal.check_image_keys(content.im2rid, path);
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
        numbers = num2cell(twinbench.nlvd.internal.ids_from_text(ids(as_text)));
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
    splits = twinbench.nlvd.internal.load_splits(folder);
    if ~isfield(splits, subset) && ~strcmp(subset, 'unused')
        twinbench.nlvd.internal.missing_data('%s has no subset "%s" in subset_splits.json.', ...
                                             folder, subset);
    end
    whole = read_regions(path, run);
    if isfield(splits, subset)
        images = splits.(subset);
    else
        images = setdiff(twinbench.nlvd.internal.ids_of(whole.im2rid), all_ids(splits));
    end
    content.im2rid = only(whole.im2rid, images);
    content.rid2r = with_phrase_ids(only(whole.rid2r, all_ids(content.im2rid)), path);
    text_ids = cellfun(@(region) region.phrase_id, struct2cell(content.rid2r));
    for level = 1:2
        has = @(form) ~isempty(twinbench.formats.files.find_file(folder, sprintf(form, level)));
        if strcmp(subset, 'test') && (has('level%d_im2p.json') || has('level%d_im2p.mat'))
            text_ids = union(text_ids, ...
                             all_ids(twinbench.nlvd.internal.load_queries(folder, level)));
        end
    end
    content.tid2p = only(whole.tid2p, text_ids);
end

function ids = all_ids(lists)
    lists = struct2cell(lists);
    ids = vertcat(lists{:});
end

function map = only(map, ids)
    keep = ismember(twinbench.nlvd.internal.ids_of(map), ids);
    names = fieldnames(map);
    values = struct2cell(map);
    map = cell2struct(reshape(values(keep), [], 1), reshape(names(keep), [], 1), 1);
end
