classdef mixups
    %MIXUPS Notes on poses that are unsound, or in another convention or unit.

    methods (Static)

        function note_poses(estimates, object_ids, run)
            %NOTE_POSES Note what needs no ground truth. OBJECT_IDS are the data set's, if they are known.
            rigid_tolerance = 0.05;
            names = twinbench.scorers.bop.estimates.row_names(estimates.ids);
            run.note('no-estimates', isempty(estimates.score));
            run.note('nan-pose', ~estimates.is_finite, names);
            % The rows of R must have length 1 and be at right angles.
            [a, b, c] = deal(estimates.pose(:, 1:3), estimates.pose(:, 5:7), estimates.pose(:, 9:11));
            products = sum(cat(3, a, b, c, a, a, b) .* cat(3, a, b, c, b, c, c), 2);
            skewed = any(abs(reshape(products, [], 6) - [1, 1, 1, 0, 0, 0]) > rigid_tolerance, 2);
            mirrors = sum((a(:, [2 3 1]) .* b(:, [3 1 2]) - a(:, [3 1 2]) .* b(:, [2 3 1])) .* c, 2) < 0;
            run.note('non-rigid', estimates.is_finite & (skewed | mirrors), names);
            if ~isempty(object_ids)
                run.note('unknown-objects', ~ismember(estimates.ids(:, 3), object_ids), names);
                note_consecutive(unique(estimates.ids(:, 3))', sort(object_ids(:))', run);
            end
        end

        function note_near_poses(estimates, run)
            %NOTE_NEAR_POSES Without true poses, note the objects that lie too near, or behind the camera.
            [~, ~, objects] = unique(estimates.ids(:, 3));
            names = twinbench.scorers.bop.estimates.row_names(estimates.ids);
            twinbench.kit.pose_mixups.note_places(estimates.pose, objects(:), names, run);
        end

        function note_mixups(estimates, pairs, targets, scenes, objects, run)
            %NOTE_MIXUPS Compare each target's best estimate with its instances. A check may lack the OBJECTS.
            [ids, ~, object_of] = unique(targets.ids(:, 3));
            models = struct('name', {names_of(ids)}, 'symmetries', {cell(size(ids))});
            if ~isempty(objects)
                % ADI forgives any turn that leaves the shape alike, even where none is declared.
                known = ~objects.by_adi(:) | cellfun('size', objects.symmetries(:), 3) > 1;
                models.symmetries(known) = objects.symmetries(known);
                twinbench.kit.pose_mixups.note_sizes(objects.diameter, models.name, run);
            end
            best = twinbench.core.groups.where(pairs.file_rank == 1);
            [target, order] = sort(pairs.target(best, 1));
            paired = struct('pred', pairs.pred(best(order), :), 'truth', pairs.truth(best(order), :), ...
                            'estimate', target, 'object', reshape(object_of(target), [], 1));
            names = twinbench.scorers.bop.estimates.row_names(targets.ids(target, :));
            twinbench.kit.pose_mixups.note_mixups(paired, models, names, ...
                                                  @() seen(estimates, targets, scenes), run);
        end

        function objects = objects_at_hand(root, dataset, targets, run)
            %OBJECTS_AT_HAND Read the models for a check, which can do without them; else [].
            reader = run.for_truth();
            reader.settle('errors', {'mssd'}); % Their faces are not needed.
            try
                objects = twinbench.scorers.bop.truth.read_objects(root, dataset, ...
                                                                   unique(targets.ids(:, 3)), reader);
            catch failure
                if ~twinbench.core.Run.is_about_input(failure)
                    rethrow(failure);
                end
                objects = [];
            end
        end

    end
end

function note_consecutive(used, known, run)
    % Note ids that count the data set's objects from 0 or 1, as a network's classes do.
    if ~isequal(used, known) && (isequal(used, 0:numel(known) - 1) || isequal(used, 1:numel(known)))
        ids = sprintf(', %d', known);
        run.note('consecutive-ids', numel(used), 'lowest', used(1), 'highest', used(end), 'ids', ids(3:end));
    end
end

function names = names_of(ids)
    names = arrayfun(@(id) sprintf('object %d', id), ids, 'UniformOutput', false);
end

function [pred, truth, names] = seen(estimates, targets, scenes)
    % The best estimate of each id in each image, the instances, and the names of the ids.
    image = twinbench.core.groups.find_rows(estimates.ids(:, 1:2), targets.image_ids);
    [sorted, best] = sortrows([image, estimates.ids(:, 3), -estimates.score]);
    best = best(twinbench.core.groups.opens_run(sorted(:, 1), sorted(:, 2)) & sorted(:, 1) > 0);
    best = best(:);
    [ids, ~, number] = unique([estimates.ids(best, 3); targets.ids(scenes.target, 3)]);
    number = number(:);
    pred = struct('pose', estimates.pose(best, :), 'image', image(best, 1), ...
                  'object', number(1:numel(best), 1));
    truth = struct('pose', scenes.pose, 'image', targets.image(scenes.target, 1), ...
                   'object', number(numel(best) + 1:end, 1));
    names = names_of(ids);
end
