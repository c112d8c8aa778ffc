function truth = read_coco(gt, with_names, run, wants_names)
    %READ_COCO COCO ground truth: pages in file order, and each true box with the row of its page.
    %   File names are required WITH_NAMES. If it only WANTS_NAMES, it has all of them or none.

    tree = [];
    source = 'The ground truth';
    lists = {};
    if ischar(gt)
        source = gt;
        tree = twinbench.formats.JsonTree(gt, run);
        nodes = [tree.member(1, 'images'), tree.member(1, 'annotations')];
        lists = num2cell(nodes(nodes > 0));
    elseif isscalar(gt) && all(isfield(gt, {'images', 'annotations'}))
        lists = {gt.images, gt.annotations};
    end
    if numel(lists) < 2
        error('twinbench:tablebank:truth', ...
              '%s is not COCO ground truth: an object with images and annotations.', source);
    end

    images = twinbench.tables.tablebank.Records(tree, lists{1}, source, 'image', 'truth', run);
    if images.count == 0
        error('twinbench:tablebank:truth', '%s lists no images.', source);
    end
    truth.image_id = images.distinct_ids('id');
    truth.file_name = {};
    if with_names
        truth.file_name = images.names('file_name');
    elseif nargin > 3 && wants_names
        truth.file_name = names_if_any(tree, lists{1});
    end

    annotations = twinbench.tables.tablebank.Records(tree, lists{2}, source, 'annotation', ...
                                                     'truth', run);
    [~, page] = ismember(annotations.ids('image_id'), truth.image_id);
    page = page(:);
    [owner, box] = true_boxes(annotations);
    known = page(owner, 1) > 0;
    run.note('unknown-annotations', nnz(~known));
    truth.page = page(owner(known, 1), 1);
    truth.box = box(known, :);
    run.note('inverted-tables', nnz(any(truth.box(:, 3:4) < truth.box(:, 1:2), 2)));
end

function names = names_if_any(tree, list)
    try
        images = twinbench.tables.tablebank.Records(tree, list, '', 'image', 'truth', ...
                                                    twinbench.core.Run.of('tablebank'));
        names = images.names('file_name');
    catch
        names = {};
    end
end

function [owner, box] = true_boxes(annotations)
    wanted = 'a segmentation that is a list of outlines, each six or more finite numbers';
    [outlines, outlined] = annotations.nested('segmentation', wanted);
    heads = annotations.matrix(outlines, 6, wanted, outlined, true);
    plain = twinbench.core.groups.where(~ismember(1:annotations.count, outlined));
    box = [heads(:, [1, 2, 5, 6]); annotations.bboxes(plain)];
    [owner, order] = sort([outlined; plain]);
    box = box(order, :);
end
