classdef selection
    %SELECTION Decide which images, targets and instances count.

    methods (Static)

        function listed = read_listed(root, dataset, run)
            %READ_LISTED What is known without the true poses: the targets, or else only their images.
            %   The targets are sorted by ids: scene, image and object. LISTED also has their inst_count
            %   and image, which is a row of image_ids. In detection, an image may have no target, and
            %   image_rank is its place in the list's order.
            path = twinbench.scorers.bop.layout.targets_file(root, dataset, run);
            if isempty(path)
                listed = without_targets(twinbench.scorers.bop.derived.every_image(root, dataset, run));
            elseif twinbench.scorers.bop.tasks.is_detection(run)
                listed = without_targets(twinbench.scorers.bop.truth.read_image_list(path, run));
            else
                entries = twinbench.scorers.bop.truth.read_targets(path, run);
                entries = entries(are_chosen(entries(:, 3), run), :);
                if isempty(entries)
                    error('twinbench:options:value', ...
                          '%s has no target of an id in the option objects.', path);
                end
                listed = as_targets(entries(:, 1:3), entries(:, 4));
            end
        end

        function [targets, scenes] = select(root, dataset, listed, run)
            %SELECT Read the LISTED images, and return all targets with the instances that take part.
            %   SCENES has the target, pose and visibility of each valid instance, by target and in file
            %   order; and the camera and depth_scale of each image. In detection the hidden instances are
            %   there too, and are those for which is_counted is false. Its annotated has the image, object
            %   id and pose of every true pose of the images.
            least = 0.1;
            found = twinbench.scorers.bop.truth.read_instances(root, dataset, listed.image_ids, run);
            is_wanted = are_wanted(root, dataset, listed, found.ids, run);
            visibility = twinbench.scorers.bop.derived.visibility(root, dataset, found, is_wanted, run);
            if twinbench.scorers.bop.tasks.is_detection(run)
                if run.options.visib_gt_min >= 0
                    least = run.options.visib_gt_min;
                end
                is_counted = is_wanted & visibility >= least;
                targets = detection_targets(found.ids, is_counted, listed, least);
                target = twinbench.core.groups.find_rows(found.ids, targets.ids);
                kept = twinbench.core.groups.where(target > 0);
            else
                [is_counted, targets] = deal(is_wanted, listed);
                if isempty(listed.ids)
                    targets = derived_targets(found.ids, is_wanted & visibility >= least, least);
                end
                target = twinbench.core.groups.find_rows(found.ids, targets.ids);
                kept = valid_instances(target, visibility, targets, run);
            end
            [~, order] = sortrows([target(kept, 1), kept]);
            kept = kept(order, 1);
            image = twinbench.core.groups.find_rows(targets.image_ids, listed.image_ids);
            scenes = struct('target', target(kept, 1), 'pose', found.pose(kept, :), ...
                            'visibility', visibility(kept, 1), 'is_counted', is_counted(kept, 1), ...
                            'camera', found.camera(image, :), 'depth_scale', found.depth_scale(image, 1));
            seen_in = twinbench.core.groups.find_rows(found.ids(:, 1:2), targets.image_ids);
            annotated = struct('image', seen_in, 'object', found.ids(:, 3), 'pose', found.pose);
            scenes.annotated = twinbench.core.groups.take(annotated, seen_in > 0);
        end

    end
end

function targets = as_targets(ids, inst_count)
    opens = twinbench.core.groups.opens_run(ids(:, 1), ids(:, 2));
    targets = struct('ids', ids, 'inst_count', inst_count, 'image', cumsum(opens), ...
                     'image_ids', ids(opens, 1:2), 'image_rank', (1:nnz(opens))');
end

function targets = without_targets(mentions)
    % Rank the scenes by their first mention, and the images within a scene likewise.
    targets = as_targets(zeros(0, 3), zeros(0, 1));
    [targets.image_ids, first] = unique(mentions, 'rows', 'first');
    [~, scene_rank] = twinbench.core.groups.unique_stable(mentions(:, 1));
    [~, order] = sortrows([scene_rank(first(:), 1), first(:)]);
    [~, targets.image_rank] = sort(order);
end

function marks = are_chosen(object_ids, run)
    marks = isempty(run.options.objects) | ismember(object_ids, run.options.objects);
end

function marks = are_wanted(root, dataset, listed, ids, run)
    % Mark the instances that could count if they are visible. No other needs a model.
    if ~isempty(listed.ids)
        marks = twinbench.core.groups.find_rows(ids, listed.ids) > 0;
    elseif ~twinbench.scorers.bop.tasks.is_detection(run)
        marks = are_chosen(ids(:, 3), run);
    else
        marks = ismember(ids(:, 3), twinbench.scorers.bop.truth.known_ids(root, dataset, run));
        run.note('unknown-instances', ~marks, twinbench.scorers.bop.estimates.row_names(ids));
    end
end

function targets = detection_targets(ids, is_counted, targets, least)
    % Make a target of each object in each image, unless it has no counted instance anywhere.
    require_instances(is_counted, least);
    targets.ids = unique(ids(ismember(ids(:, 3), ids(is_counted, 3)), :), 'rows');
    counted = twinbench.core.groups.find_rows(ids(is_counted, :), targets.ids);
    targets.inst_count = twinbench.core.groups.sum_by(counted, 1, size(targets.ids, 1));
    targets.image = twinbench.core.groups.find_rows(targets.ids(:, 1:2), targets.image_ids);
end

function targets = derived_targets(ids, is_visible, least)
    require_instances(is_visible, least);
    [distinct, ~, target] = unique(ids(is_visible, :), 'rows');
    targets = as_targets(distinct, accumarray(target(:), 1));
end

function require_instances(is_counted, least)
    if ~any(is_counted)
        error('twinbench:bop:truth', ...
              ['There is nothing to find: no instance of the objects has a visib_fract of %g or more. ', ...
               'Check the object ids, the visibilities and the list of images.'], least);
    end
end

function kept = valid_instances(target, visibility, targets, run)
    % Each target's inst_count most visible instances, or all from visib_gt_min.
    [~, kept] = sortrows([target, -visibility]);
    kept = kept(target(kept, 1) > 0, 1);
    if run.options.visib_gt_min >= 0
        kept = kept(visibility(kept, 1) >= run.options.visib_gt_min, 1);
    else
        owner = target(kept, 1);
        kept = kept(twinbench.core.groups.place_in_run(owner) <= targets.inst_count(owner, 1), 1);
        short = twinbench.core.groups.sum_by(owner, 1, numel(targets.image)) < targets.inst_count;
        run.note('few-instances', short, twinbench.scorers.bop.estimates.row_names(targets.ids));
    end
end
