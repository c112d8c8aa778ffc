classdef pose_mixups
    %POSE_MIXUPS Notes on poses in another convention or unit, or under other objects' ids.
    %   Poses are rows of 12 numbers. The benchmark's catalog entry has the notes' texts, and in its data the
    %   unit of lengths: metres or millimetres. The usual mix-up, between those two, has a note named after
    %   the wrong one.

    methods (Static)

        function note_mixups(pairs, models, names, seen, run)
            %NOTE_MIXUPS Note every mix-up that the truth shows.
            %   PAIRS and MODELS are those of NOTE_CONVENTIONS, and NAMES names a row of PAIRS. SEEN gives the
            %   arguments of NOTE_RENUMBERING, and is called only where many objects are missed.
            thousandfold = [300, 3000];
            [is_first, object_of] = deal(twinbench.core.groups.opens_run(pairs.estimate), pairs.object);
            distance = twinbench.kit.pose_conventions.distances(pairs.pred);
            distance(~is_first) = NaN;
            ratio = distance ./ twinbench.kit.pose_conventions.distances(pairs.truth);
            if ~is_metres(run)
                ratio = 1 ./ ratio;
            end
            is_scaled = mostly(ratio > thousandfold(1) & ratio < thousandfold(2), distance, object_of);
            has_unit_note = false(numel(models.name), 1);
            has_unit_note(object_of(is_scaled)) = true;
            [explained, is_lost] = twinbench.kit.pose_search.note_conventions(pairs, models, ...
                                                                              has_unit_note, run);

            % What shows without the truth counts here too, unless a convention says more.
            is_open = is_first & ~explained(object_of, 1);
            is_odd = is_open & twinbench.kit.pose_mixups.is_implausible(distance, object_of, run);
            run.note(unit_note(run), is_scaled | is_odd, names);
            is_judged = is_open & pairs.truth(:, 12) > 0;
            run.note('behind-camera', behind(pairs.pred(:, 12), is_judged, object_of), names);
            if 3 * nnz(is_lost) >= numel(is_lost)
                [pred, truth, object_names] = seen();
                twinbench.kit.pose_renumbering.note_renumbering(pred, truth, object_names, run);
            end
        end

        function note_places(poses, object_of, names, run)
            %NOTE_PLACES Without the truth, note the objects that lie where no camera could have seen them.
            distance = twinbench.kit.pose_conventions.distances(poses);
            run.note(unit_note(run), twinbench.kit.pose_mixups.is_implausible(distance, object_of, run), ...
                     names);
            run.note('behind-camera', behind(poses(:, 12), all(isfinite(poses), 2), object_of), names);
        end

        function suspect = is_implausible(distance, object_of, run)
            %IS_IMPLAUSIBLE Mark the poses of objects too far to be in metres, or too near for millimetres.
            farthest_metres = 50;
            nearest_millimetres = 10;
            if is_metres(run)
                suspect = mostly(distance > farthest_metres, distance, object_of);
            else
                suspect = mostly(distance > 0 & distance < nearest_millimetres, distance, object_of);
            end
        end

        function note_sizes(diameters, names, run)
            %NOTE_SIZES Note the models that are too small or too large to be in the benchmark's unit.
            model_millimetres = [2, 5000];
            millimetres = diameters * 1000^is_metres(run);
            is_odd = millimetres < model_millimetres(1) | millimetres > model_millimetres(2);
            if any(is_odd)
                width = str2double(sprintf('%.2g', millimetres(find(is_odd, 1))));
                run.note('model-size', is_odd, names, 'width', width);
            end
        end

    end
end

function answer = is_metres(run)
    answer = strcmp(run.entry.data.unit, 'metres');
end

function code = unit_note(run)
    code = 'metres';
    if is_metres(run)
        code = 'millimetres';
    end
end

function suspect = mostly(suspect, measured, object_of)
    % Keep the suspects that are most of their object's finite measures, not a few wild poses.
    finite = isfinite(measured);
    suspect = suspect & finite;
    if any(suspect)
        most = 2 * accumarray(object_of, double(suspect)) > accumarray(object_of, double(finite));
        suspect = suspect & most(object_of, 1);
    end
end

function is_behind = behind(depth, is_judged, object_of)
    % Mark the poses behind the camera, if all are, or too many of an object's to be wild ones.
    is_judged = is_judged & isfinite(depth);
    is_behind = is_judged & depth < 0;
    if any(is_behind) && ~all(depth(isfinite(depth)) < 0)
        [count, judged] = deal(accumarray(object_of, double(is_behind)), ...
                               accumarray(object_of, double(is_judged)));
        chosen = twinbench.kit.pose_search.convincing([count, judged - count, 0 * count, judged]);
        is_behind = is_behind & chosen(object_of, 1);
    end
end
