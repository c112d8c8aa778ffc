classdef pose_causes
    %POSE_CAUSES Why a pose is wrong, and what mending each cause would regain.
    %   Attempts are a struct of models, truth, pred and annotated. The models have a row for each
    %   object in name, points, used (how many of those the errors are measured on), diameter and symmetric
    %   (scored by ADD-S), and the millimetres of a unit of length. The truth has a row for each attempt in
    %   image, object (a row of the models) and pose; pred has its estimate, or NaN; and annotated, with the
    %   fields of the truth, is all that the images show. A pose has its twelve numbers in a row.

    methods (Static)

        function offsets = pose_offsets(pred, truth)
            %POSE_OFFSETS The rotation error in degrees, and the shift along and across the optical axis.
            %   Poses are 3-by-4-by-n, and each field is a column.

            change = reshape(pred - truth, 12, [])';
            % From the distance between the matrices: an arc cosine of the trace is noisy near 0.
            chord = round(1e12 * sqrt(sum(change(:, 1:9).^2, 2) / 8)) / 1e12;
            chord(chord > 1) = 1;
            offsets.rotation = 2 * asin(chord) * 180 / pi;
            offsets.depth = abs(change(:, 12));
            offsets.lateral = hypot(change(:, 10), change(:, 11));
        end

        function middles = centres(models)
            %CENTRES The middle of each model's box, as objects by 3.

            middles = cellfun(@(points) (min(points, [], 1) + max(points, [], 1)) / 2, models.points, ...
                              'UniformOutput', false);
            middles = vertcat(middles{:});
        end

        function diagnosis = diagnose(attempts, weights, run)
            %DIAGNOSE Set the gross misses apart, find the bias of the rest, and judge what is left.
            %   DIAGNOSIS has a row for each attempt, right or wrong, and the bias that they share, as an
            %   offset. Its cause is an index into CAUSE_NAMES. Its size orders the drawings: it is the
            %   largest part of the error without the bias, in diameters, or for a large turn its lead over
            %   the shift. Its other is the annotated pose that the estimate lies on, or 0, and is_near marks
            %   those of the n-by-6 offsets that no gross miss or symmetry distorts.
            %   WEIGHTS, n-by-3 or 1-by-3, say how much the score minds a turn, depth and a lateral shift.

            large_degrees = 45;
            % How many radii an estimate may be off in the image before it is elsewhere, if it is turned too.
            turned_reach = 0.75;
            [models, object_of] = deal(attempts.models, attempts.truth.object);
            centre = twinbench.kit.pose_causes.centres(models);
            [centre, diameter] = deal(centre(object_of, :), models.diameter(object_of, 1));
            is_given = all(abs(attempts.pred) <= 1e70, 2);
            truth = twinbench.kit.pose_bias.centred(attempts.truth.pose, centre);
            pred = twinbench.kit.pose_bias.centred(attempts.pred, centre);
            pred(~is_given, :) = truth(~is_given, :);
            offsets = twinbench.kit.pose_bias.signed_offsets(pred, truth);
            [seen, place] = deal(pred(:, 4:4:12), truth(:, 4:4:12));
            is_symmetric = models.symmetric(object_of, 1);
            unsigned = twinbench.kit.pose_causes.pose_offsets(twinbench.kit.poses.as_pages(pred), ...
                                                              twinbench.kit.poses.as_pages(truth));
            is_turned = unsigned.rotation > large_degrees & ~is_symmetric;
            other = other_object(attempts, seen, place, is_turned);
            is_near = repmat(is_given & ~is_turned & other == 0, 1, 6);
            is_near(is_symmetric, 4:6) = false;

            % A bias may exceed the objects' size, so a first guess of it decides what is a gross miss.
            guess = twinbench.kit.pose_bias.bias_of(offsets, is_near);
            rough = seen - guess(1:3);
            apart = min(radii_apart(seen, place, diameter), radii_apart(rough, place, diameter));
            % An estimate that is too far away looks smaller, and then has a smaller radius.
            reach = turned_reach ./ max(rough(:, 3) ./ place(:, 3), 1);
            reach(~is_turned) = 1;
            is_elsewhere = apart > reach & place(:, 3) > 0;
            is_near = is_near & ~is_elsewhere & abs(rough(:, 3) - place(:, 3)) < diameter;
            bias = twinbench.kit.pose_bias.bias_of(offsets, is_near);

            is_judged = is_given & other == 0 & ~is_elsewhere;
            unbiased = twinbench.kit.pose_bias.moved(pred, 0 * centre, -bias);
            [parts, is_flip] = parts_of(attempts, unbiased, truth, bias, is_judged, is_turned, run);
            parts = parts .* [weights, weights];
            is_turned = is_turned & weights(:, 1) > 0;
            [~, largest] = max(round(1e9 * (parts * models.millimetres)), [], 2);
            of_parts = index_of({'rotation'; 'depth'; 'lateral'
                                 'rotation bias'; 'depth bias'; 'lateral bias'});
            cause = of_parts(largest, 1);
            % Seen from a wrong side, an object seems nearer or further too, so a large turn comes first.
            cause(is_turned) = index_of('rotation');
            cause(is_flip & is_turned) = index_of('flip');
            cause(is_elsewhere) = index_of('elsewhere');
            cause(other > 0) = index_of('another object');
            cause(~is_given) = index_of('missing');
            [shift, leads] = deal(max(parts(:, 2:3), [], 2), is_turned & is_judged);
            extent = max(parts(:, 1), shift);
            extent(leads) = parts(leads, 1) - shift(leads, 1);
            extent = twinbench.kit.rates.ratio(extent .* is_given, diameter);
            diagnosis = struct('cause', cause, 'size', extent, 'other', other, 'centre', centre, ...
                               'offsets', offsets, 'is_near', is_near, 'bias', bias);
        end

        function poses = mended_poses(diagnosis, truth)
            %MENDED_POSES Each attempt with its cause put right. Only a gross miss sheds the bias as well.

            is_gross = ismember(diagnosis.cause, index_of({'missing', 'another object', 'elsewhere'}));
            poses = twinbench.kit.pose_bias.moved(truth, diagnosis.centre, diagnosis.bias);
            poses(is_gross, :) = truth(is_gross, :);
        end

        function found = causes_of(diagnosis, is_lost, score, with_mended, with_offset)
            %CAUSES_OF The causes of the attempts that lose points of the SCORE.
            %   WITH_MENDED(MARKS) is the score with the marked attempts as in MENDED_POSES, and
            %   WITH_OFFSET(OFFSET) the score with that added to every estimate.

            % The drawing of a pose this many diameters off shows little but two dots.
            far = 4;
            names = twinbench.kit.pose_causes.cause_names();
            bias_of_axis = {'lateral bias', 'lateral bias', 'depth bias', 'rotation bias'};
            found = cell(size(names));
            for k = 1:numel(names)
                [has_it, mended, priority] = deal(is_lost & diagnosis.cause == k, score, -diagnosis.size);
                is_its_axis = strcmp(names{k}, bias_of_axis([1:4, 4, 4]));
                bias = diagnosis.bias .* is_its_axis;
                if any(bias)
                    % A bias shows best where little else is wrong, so the priority stays.
                    mended = with_offset(-bias);
                    along = (diagnosis.offsets .* diagnosis.is_near) * bias';
                    is_costly = mended > score + twinbench.kit.items.noise();
                    has_it = has_it | (is_costly & is_lost & round(1e15 * along) > 0);
                elseif any(has_it)
                    mended = with_mended(has_it);
                    priority(diagnosis.size < far) = diagnosis.size(diagnosis.size < far);
                end
                worst = twinbench.core.groups.where(has_it);
                worst = worst(twinbench.kit.items.largest_first(priority(worst, 1)), 1);
                found{k} = twinbench.kit.causes.cause(names{k}, numel(worst), numel(has_it), mended, worst);
            end
            found = [found{:}];
        end

        function counts = cause_counts(cause, group, group_count)
            %CAUSE_COUNTS A column for each of CAUSE_NAMES, with its count in each group.

            names = strrep(twinbench.kit.pose_causes.cause_names(), ' ', '_');
            for k = 1:numel(names)
                counts.(names{k}) = twinbench.core.groups.sum_by(group, cause == k, group_count);
            end
        end

        function content = cause_table(cause)
            %CAUSE_TABLE Each cause's count, and its share of all poses.

            content.error = twinbench.kit.pose_causes.cause_names();
            content.count = twinbench.core.groups.sum_by(cause(cause > 0), 1, numel(content.error));
            content.share = content.count / max(numel(cause), 1);
        end

        function names = cause_names()
            %CAUSE_NAMES The reasons why a pose is wrong, which DIAGNOSE numbers.

            names = {'missing'; 'flip'; 'rotation'; 'depth'; 'lateral'; 'another object'; 'elsewhere'
                     'rotation bias'; 'depth bias'; 'lateral bias'};
        end

    end
end

function index = index_of(names)
    [~, index] = ismember(names, twinbench.kit.pose_causes.cause_names());
end

function radii = radii_apart(seen, place, diameter)
    % How far in the image each point is from an object, in that object's radii.
    across = seen(:, 1:2) ./ seen(:, 3) .* place(:, 3) - place(:, 1:2);
    radii = round(1e9 * (hypot(across(:, 1), across(:, 2)) ./ (diameter / 2))) / 1e9;
    radii(isnan(radii)) = 0;
    radii(seen(:, 3) <= 0 | place(:, 3) <= 0) = Inf;
end

function other = other_object(attempts, seen, place, is_turned)
    % The annotated pose on whose box each centre SEEN lies in the image, or 0. It must be half a
    % radius off its own object, or a quarter if it is turned too, and twice as near to the other. Depth
    % plays no part, since a method that takes a small object for a large one puts it further away.
    [models, truth, annotated] = deal(attempts.models, attempts.truth, attempts.annotated);
    diameter = models.diameter(truth.object, 1);
    own = radii_apart(seen, place, diameter);
    astray = twinbench.core.groups.where(own > 0.5 - 0.25 * is_turned & place(:, 3) > 0);
    counts = twinbench.core.groups.sum_by(annotated.image, 1, max([annotated.image; 1]));
    [starts, image] = deal(twinbench.core.groups.starts_of(counts), truth.image(astray, 1));
    [owner, listed] = twinbench.core.groups.expand(starts(image, 1), counts(image, 1));
    [~, by_image] = sort(annotated.image);
    [tried, candidate] = deal(astray(owner, 1), by_image(listed, 1));
    [object_of, middles] = deal(annotated.object(candidate, 1), twinbench.kit.pose_causes.centres(models));
    there = twinbench.kit.pose_bias.centred(annotated.pose(candidate, :), middles(object_of, :));
    radii = radii_apart(seen(tried, :), there(:, 4:4:12), models.diameter(object_of, 1));
    angles = radii .* models.diameter(object_of, 1) ./ there(:, 12);
    own_angles = own .* diameter ./ place(:, 3);
    halves = half_sides(models);
    is_on = radii < 1 & meets_box(seen(tried, :), there, halves(object_of, :));
    fits = twinbench.core.groups.where(is_on & 2 * angles < own_angles(tried, 1));
    [~, order] = sort(radii(fits, 1));
    fits = fits(order, 1);
    nearest = fits(twinbench.core.groups.is_first(tried(fits, 1)), 1);
    other = zeros(size(own));
    other(tried(nearest)) = candidate(nearest);
end

function halves = half_sides(models)
    % Half of each model's box, with a margin. A single point gets a cube.
    margin_diameters = 0.05;
    sides = cellfun(@(points) max(points, [], 1) - min(points, [], 1), models.points, 'UniformOutput', false);
    sides = vertcat(sides{:});
    halves = (sides + ~any(sides, 2) .* models.diameter) / 2 + margin_diameters * models.diameter;
end

function meets = meets_box(seen, posed, halves)
    % Mark the lines of sight through SEEN that pass through the boxes in these centred poses.
    in_model = @(v) posed(:, 1:3) .* v(:, 1) + posed(:, 5:7) .* v(:, 2) + posed(:, 9:11) .* v(:, 3);
    [sight, middle] = deal(in_model(seen), in_model(posed(:, 4:4:12)));
    [first, second] = deal((middle - halves) ./ sight, (middle + halves) ./ sight);
    meets = max(min(first, second), [], 2) < min(max(first, second), [], 2);
end

function [parts, is_flip] = parts_of(attempts, pred, truth, bias, is_judged, is_turned, run)
    % How far the turn, the depth, the lateral shift and the bias of each alone move the model; and the
    % flips. The poses are centred, and PRED is without the bias.
    [alike_diameters, turned_points] = deal(0.1, 256);
    [models, place] = deal(attempts.models, truth(:, 4:4:12));
    kernel = {'backend', run.options.backend, 'threads', run.options.threads};
    [parts, is_flip] = deal(zeros(size(pred, 1), 6), false(size(is_judged)));
    % An error in depth runs along the line of sight, which is slanted away from the image's middle.
    [shift, sight] = deal(pred(:, 4:4:12) - place, place ./ place(:, 3));
    sight(place(:, 3) <= 0, :) = repmat([0, 0, 1], nnz(place(:, 3) <= 0), 1);
    along = shift(:, 3) .* sight;
    parts(:, 2:3) = sqrt([sum(along.^2, 2), sum((shift - along).^2, 2)]);
    parts(:, 5) = abs(bias(3));
    parts(:, 6) = hypot(bias(1), bias(2));
    turned = pred;
    turned(:, 4:4:12) = place;
    as_pages = @(poses) twinbench.kit.poses.as_pages(poses);
    still = reshape(eye(4, 3), 1, 12);
    by_bias = twinbench.kit.pose_bias.moved(still, zeros(1, 3), bias .* [0, 0, 0, 1, 1, 1]);
    middles = twinbench.kit.pose_causes.centres(models);
    for k = reshape(unique(attempts.truth.object(is_judged)), 1, [])
        here = is_judged & attempts.truth.object == k;
        points = models.points{k}(1:models.used(k), :) - middles(k, :);
        ways = {@twinbench.kit.poses.add, points(1:ceil(size(points, 1) / turned_points):end, :)
                @twinbench.kit.poses.adds, points};
        [measure, measured] = ways{1 + models.symmetric(k), :};
        parts(here, 1) = measure(measured, as_pages(turned(here, :)), as_pages(truth(here, :)), kernel{:});
        parts(here, 4) = measure(measured, as_pages(by_bias), as_pages(still), kernel{:});
        large = here & is_turned;
        if any(large)
            apart = twinbench.kit.poses.adds(points, as_pages(pred(large, :)), as_pages(truth(large, :)), ...
                                             kernel{:});
            is_flip(large) = apart < alike_diameters * models.diameter(k);
        end
    end
end
