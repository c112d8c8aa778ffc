classdef mixups
    %MIXUPS Notes on poses, names and units that were probably meant otherwise. None changes a score.

    methods (Static)

        function note_poses(poses, run)
            %NOTE_POSES Note the poses that are not plain, finite and rigid.
            finite = twinbench.scorers.stereobj.poses.is_finite(poses);
            names = twinbench.scorers.stereobj.poses.row_names(poses.keys);
            run.note('nan-pose', ~finite & ~poses.is_null, names);
            run.note('pose-shape', (poses.is_null & ~poses.is_faulty) | poses.is_square, names);
            run.note('non-rigid', finite & ~is_rigid(poses.pose), names);
        end

        function note_mixups(poses, pred, truth, object_of, run)
            %NOTE_MIXUPS Note another unit, convention or naming. PRED has the pose for each true frame.
            classes = sort(truth.classes(:));
            models = struct('name', {classes}, 'symmetries', {cell(size(classes))});
            models.symmetries(~twinbench.scorers.stereobj.objects.are_symmetric(classes, run)) = {eye(3, 4)};
            paired = struct('pred', pred, 'truth', truth.pose, 'estimate', (1:numel(object_of))', ...
                            'object', object_of);
            names = twinbench.scorers.stereobj.poses.row_names(truth.keys);
            twinbench.kit.pose_mixups.note_mixups(paired, models, names, @() seen(poses, truth), run);
        end

        function note_truth_units(objects, truth, object_of, run)
            %NOTE_TRUTH_UNITS Note the models and true poses whose sizes cannot be in the unit that was read.
            widest_metres = 5;
            large = objects.diameter > widest_metres;
            distance = twinbench.kit.pose_conventions.distances(truth);
            large(object_of(twinbench.kit.pose_mixups.is_implausible(distance, object_of, run))) = true;
            run.note('truth-millimetres', large, 'classes', listed(objects.name(large)));
            twinbench.kit.pose_mixups.note_sizes(objects.diameter, objects.name, run);
            if ~strcmp(run.options.unit, 'm')
                % Poses that were in metres already shrink a second time, and their errors with them.
                is_inside = distance > 0 & distance < objects.diameter(object_of, 1) / 2;
                near = 2 * accumarray(object_of, double(is_inside)) > accumarray(object_of, 1);
                run.note('truth-too-near', near, 'classes', listed(objects.name(near)), ...
                         'unit', run.options.unit);
            end
        end

        function note_padding(extra, missing, run)
            %NOTE_PADDING Note the MISSING frames that an EXTRA pose names in another way.
            %   Such are 7 and 7.0 for 000007.
            both = twinbench.scorers.stereobj.poses.joined_keys([extra, missing]);
            [place, frames] = twinbench.scorers.stereobj.poses.column_codes(both.frame);
            bare = regexprep(frames(:), '^0+(?=[0-9])|\.0+$', '');
            both.frame = bare(place, 1);
            [~, ~, identity] = twinbench.scorers.stereobj.poses.coded(both);
            extra_ids = identity(1:numel(extra.frame));
            missing_ids = identity(numel(extra.frame) + 1:end);
            missed = ismember(missing_ids, extra_ids);
            if any(missed)
                written = extra.frame{find(extra_ids == missing_ids(find(missed, 1)), 1)};
                run.note('frame-padding', missed, twinbench.scorers.stereobj.poses.row_names(missing), ...
                         'written', written);
            end
        end

        function note_without_truth(poses, run)
            %NOTE_WITHOUT_TRUTH Compare the names and distances with those that StereOBJ-1M has.
            known = run.entry.data.classes;
            names = twinbench.scorers.stereobj.poses.row_names(poses.keys);
            [object_of, classes] = twinbench.scorers.stereobj.poses.column_codes(poses.keys.class);
            unknown = setdiff(poses.classes, known);
            run.note('unknown-classes', numel(unknown), 'classes', listed(unknown));
            filled = ismember(known, classes(unique(object_of(~poses.is_null))));
            if strcmp(run.options.form, 'merged') && any(filled)
                run.note('absent-classes', ~filled, 'classes', listed(sort(known(~filled))));
            end
            [frame_of, frames] = twinbench.scorers.stereobj.poses.column_codes(poses.keys.frame);
            is_short = ~cellfun('isempty', regexp(frames(:), '^[0-9]{1,5}$', 'once'));
            is_known = ismember(classes(:), known);
            run.note('short-frames', is_short(frame_of, 1) & is_known(object_of, 1), names);
            twinbench.kit.pose_mixups.note_places(poses.pose, object_of, names, run);
        end

    end
end

function rigid = is_rigid(pose)
    % Mark the poses whose R has orthonormal rows and does not mirror.
    rigid_tolerance = 1e-3;
    [x, y, z] = deal(pose(:, 1:3), pose(:, 5:7), pose(:, 9:11));
    deviation = [dot(x, x, 2) - 1, dot(y, y, 2) - 1, dot(z, z, 2) - 1, ...
                 dot(x, y, 2), dot(x, z, 2), dot(y, z, 2)];
    rigid = all(abs(deviation) <= rigid_tolerance, 2) & dot(cross(x, y, 2), z, 2) >= 0;
end

function [pred, true_poses, classes] = seen(poses, truth)
    % Both sides with their frames and classes numbered alike, and the classes.
    keys = twinbench.scorers.stereobj.poses.joined_keys([poses.keys, truth.keys]);
    [codes, names] = twinbench.scorers.stereobj.poses.coded(keys);
    [~, ~, frame] = unique(codes(:, 2:3), 'rows');
    both = struct('pose', [poses.pose; truth.pose], 'image', frame(:), 'object', codes(:, 1));
    is_given = (1:numel(frame))' <= size(poses.pose, 1);
    pred = twinbench.core.groups.take(both, is_given);
    true_poses = twinbench.core.groups.take(both, ~is_given);
    classes = names{1};
end

function text = listed(names)
    text = strjoin(reshape(names, 1, []), ', ');
end
