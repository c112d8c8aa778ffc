classdef plain_json
    %PLAIN_JSON Scan the usual JSON annotations straight into columns, with no struct for a region.
    %   Whatever is unusual in the least is left to annotations, which mends it or says what is wrong.

    methods (Static)

        function content = scan_annotations(folder, run)
            %SCAN_ANNOTATIONS The subset's regions and the level's queries, or [] for the general loaders.
            %   CONTENT is a cell of one struct, which tells it from a user's annotations. That has im2rid
            %   and queries as flat lists, the region_ids with their records, and the phrases.
            content = [];
            files = twinbench.scorers.nlvd.annotations.source_files(folder, run.options.subset);
            name = sprintf('level%d', run.options.level);
            if ~isfield(files, 'regions') || (run.options.level > 0 && ~isfield(files, name)) || ...
                    startsWith(lower(twinbench.formats.files.file_name(files.regions)), ...
                               'region_description.json')
                return
            end
            maps = region_columns(twinbench.formats.json_columns.scan_numbered(files.regions, run));
            if ~isempty(maps) && run.options.level > 0
                maps.queries = flat_lists(twinbench.formats.json_columns.scan_numbered(files.(name), run), 1);
            end
            if ~isempty(maps) && (run.options.level == 0 || ~isempty(maps.queries))
                content = {maps};
            end
        end

    end
end

function maps = region_columns(tree)
    maps = [];
    if isempty(tree)
        return
    end
    im2rid = flat_lists(tree, tree.member(1, 'im2rid'));
    [region_ids, regions] = tree.numbered(tree.member(1, 'rid2r'));
    fields = twinbench.scorers.nlvd.truth.region_fields();
    records = zeros(numel(regions), numel(fields));
    for k = 1:numel(fields)
        records(:, k) = tree.numbers(tree.member(regions, fields{k}));
    end
    [text_ids, phrases] = tree.numbered(tree.member(1, 'tid2p'));
    are_sound = are_keys(region_ids) && all(isfinite(records(:))) && ...
        twinbench.scorers.nlvd.ids.are_ids(records(:, 1));
    if ~isempty(im2rid) && are_sound && are_keys(text_ids)
        [text_ids, by_id] = sort(text_ids);
        maps = struct('im2rid', im2rid, 'region_ids', region_ids, 'records', records, 'queries', [], ...
                      'phrases', struct('ids', text_ids, 'nodes', phrases(by_id), 'tree', tree));
    end
end

function flat = flat_lists(tree, node)
    flat = [];
    if isempty(tree)
        return
    end
    [keys, lists] = tree.numbered(node);
    if are_keys(keys) && all(tree.kinds(lists) == '[')
        ids = tree.numbers(tree.children(lists));
        if twinbench.scorers.nlvd.ids.are_ids(ids)
            flat = struct('keys', keys, 'counts', tree.counts(lists), 'ids', ids);
        end
    end
end

function answer = are_keys(ids)
    % True if there are any ids, and none of them twice.
    answer = ~isempty(ids) && twinbench.scorers.nlvd.ids.are_ids(ids) && all(diff(sort(ids)));
end
