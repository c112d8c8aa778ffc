classdef pose_search
    %POSE_SEARCH Search for a convention under which predicted poses hit the truth, and weigh the evidence.

    methods (Static)

        function [explained, is_lost] = note_conventions(pairs, models, has_unit_note, run)
            %NOTE_CONVENTIONS Note the conventions that fit, for all objects or for some.
            %   PAIRS has a row for each estimate and each true pose that it may mean, in pred, truth,
            %   estimate and object. The rows of one estimate lie together. MODELS has each object's name in
            %   messages, and its 3-by-4-by-S symmetries: [] if any turn may be one.
            %
            %   It marks the objects that a convention explains, and the others whose places are mostly
            %   missed. A unit alone is not noted again for an object that HAS_UNIT_NOTE.
            count = numel(models.name);
            sample = sampled(pairs, count);
            hits = @(by_place) twinbench.kit.pose_conventions.hits(sample.pred, sample.truth, by_place);
            tried = estimates(sample, true(size(sample.object)), count);
            given = [estimates(sample, hits(false), count), estimates(sample, hits(true), count)];
            % Nothing can triple the hits of an object with over a third, so a good run stops early.
            [is_poor, is_lost] = deal(3 * given(:, 1) <= tried, 3 * given(:, 2) <= tried);
            explained = false(count, 1);
            put_in_place = @(convention) in_place(sample, convention, models, tried);
            with_own_note = {'transposed-rotation', 'transposed'; 'inverted-pose', 'inverted'};
            for k = 1:2 * any(is_poor)
                convention = twinbench.kit.pose_conventions.convention('form', with_own_note{k, 2});
                counts = tally(sample, convention, false, given(:, 1), tried);
                chosen = twinbench.kit.pose_search.convincing(counts);
                if any(chosen)
                    total = sum(counts(chosen, :), 1);
                    run.note(with_own_note{k, 1}, total(1), 'given', total(2), 'total', total(4));
                    explained = explained | chosen | put_in_place(convention);
                end
            end

            % A symmetric object that is in its place may be turned in any way.
            is_poor = is_poor & (is_lost | ~cellfun('isempty', models.symmetries));
            is_doubtful = [is_poor, is_lost];
            found = struct('convention', {}, 'counts', {});
            for kind = 1:2
                for group = groups_of(is_doubtful(:, kind) & ~explained, tried)
                    is_open = group{1} & ~explained;
                    part = twinbench.core.groups.take(sample, is_open(sample.object, 1));
                    [convention, counts] = search(part, models, kind == 2, given(:, kind), run);
                    if ~any(counts(:))
                        continue
                    end
                    explained = explained | counts(:, 4) > 0 | put_in_place(convention);
                    if changes_only(convention, 'factor')
                        counts(has_unit_note, :) = 0;
                    end
                    found = with_finding(found, convention, counts);
                end
            end
            note_found(found, models, is_lost | is_poor, run);
            is_lost = is_lost & ~explained;
        end

        function answer = are_enough(counts)
            %ARE_ENOUGH Mark the counts of poses that could convince: with under ten, nothing reads better.
            answer = counts >= 10;
        end

        function answer = are_varied(views)
            %ARE_VARIED Judge how many VIEWS the hits come from. A still scene is one piece of evidence.
            answer = views >= 6;
        end

        function answer = is_convincing(other, given, chance, tried)
            %IS_CONVINCING Judge the hits under another reading, as given and by chance, of TRIED estimates.
            % One still scene can fit another reading by luck, so a good part of an object's poses must.
            least_share = 0.2;
            answer = other >= least_share * tried && twinbench.kit.mixups.reads_better(other, given, chance);
        end

        function chosen = convincing(counts)
            %CONVINCING Mark the objects whose row IS_CONVINCING. If none is, mark all if their sum is.
            judge = @(row) twinbench.kit.pose_search.is_convincing(row(1), row(2), row(3), row(4));
            chosen = twinbench.kit.pose_search.are_enough(counts(:, 1));
            chosen(chosen) = arrayfun(@(k) judge(counts(k, :)), find(chosen));
            if ~any(chosen)
                chosen(:) = judge(sum(counts, 1));
            end
        end

    end
end

function sample = sampled(pairs, count)
    % Some finite estimates of each object, by object.
    most_tried = 1000; % Of one object's estimates, evenly spread.
    kept = twinbench.core.groups.where(all(isfinite(pairs.pred), 2));
    [object_of, order] = sort(pairs.object(kept, 1));
    kept = kept(order, 1);
    opens = twinbench.core.groups.opens_run(pairs.estimate(kept, 1));
    object_of = object_of(opens, 1);
    step = 1 + floor(twinbench.core.groups.sum_by(object_of, 1, count) / most_tried);
    is_kept = mod(twinbench.core.groups.place_in_run(object_of) - 1, step(object_of, 1)) == 0;
    sample = twinbench.core.groups.take(pairs, kept(is_kept(cumsum(opens), 1), 1));
end

function counts = estimates(pairs, marked, count)
    % Count, for each object, the estimates that have a marked row.
    object_of = pairs.object(marked, 1);
    opens = diff([0; pairs.estimate(marked, 1)], 1, 1) ~= 0;
    counts = full(sparse(object_of(opens, 1), 1, 1, count, 1));
end

function [counts, is_hit] = tally(pairs, convention, by_place, given, tried)
    % The arguments of IS_CONVINCING for each object, and marks for the rows that hit.
    other = twinbench.kit.pose_conventions.converted(pairs.pred, convention);
    sizes = twinbench.core.groups.sum_by(pairs.object, 1, numel(tried));
    starts = twinbench.core.groups.starts_of(sizes);
    [own_size, own_start] = deal(sizes(pairs.object, 1), starts(pairs.object, 1));
    unrelated = own_start + mod((1:numel(own_size))' - own_start - floor(own_size / 2), own_size);
    is_hit = twinbench.kit.pose_conventions.hits(other, pairs.truth, by_place);
    is_luck = twinbench.kit.pose_conventions.hits(other, pairs.truth(unrelated, :), by_place);
    counts = [estimates(pairs, is_hit, numel(tried)), given, estimates(pairs, is_luck, numel(tried)), tried];
    counts(tried == 0, :) = 0;
end

function marks = in_place(pairs, convention, models, tried)
    % Mark the symmetric objects that a convention explains as far as their places can tell.
    counts = tally(pairs, convention, true, 0 * tried, tried);
    marks = twinbench.kit.pose_search.convincing(counts) & are_symmetric(models);
end

function marks = are_symmetric(models)
    marks = cellfun('isempty', models.symmetries) | cellfun('size', models.symmetries, 3) > 1;
end

function groups = groups_of(is_doubtful, tried)
    % Mark the objects to search together: first all of them, then each with enough poses.
    count = nnz(is_doubtful & tried > 0);
    alone = find(is_doubtful & twinbench.kit.pose_search.are_enough(tried) & count > 1);
    groups = [repmat({is_doubtful}, 1, count > 0), ...
              arrayfun(@(k) (1:numel(tried))' == k, reshape(alone, 1, []), 'UniformOutput', false)];
end

function answer = changes_only(convention, step)
    plain = struct('form', strcmp(convention.form, 'plain'), 'factor', convention.factor == 1, ...
                   'camera', convention.camera == 1, 'turn', convention.turn == 1);
    plain.(step) = true;
    answer = plain.form && plain.factor && plain.camera && plain.turn;
end

function [convention, counts] = search(pairs, models, by_place, given, run)
    % Fit a convention. Its tally has zeros for all but the objects on which it is convincing.
    most_fitted = 200;
    convention = twinbench.kit.pose_conventions.convention();
    counts = zeros(numel(given), 4);
    if ~twinbench.kit.pose_search.are_enough(numel(pairs.object))
        return
    end
    number = cumsum(twinbench.core.groups.opens_run(pairs.estimate)) - 1;
    few = mod(number, 1 + floor(numel(number) / most_fitted)) == 0;
    convention = twinbench.kit.pose_conventions.fitted(pairs.pred(few, :), pairs.truth(few, :), ...
                                                       given_unit(run), by_place);
    is_turn_alone = changes_only(convention, 'turn');
    if is_turn_alone && convention.turn == 1
        return
    end

    tried = estimates(pairs, true(size(number)), numel(given));
    [counts, is_hit] = tally(pairs, convention, by_place, given, tried);
    chosen = twinbench.kit.pose_search.convincing(counts);
    if convention.turn > 1 && any(chosen)
        % On these objects, the turn may be no error.
        is_alike = cellfun(@(each) twinbench.kit.pose_conventions.is_symmetry(convention.turn, each), ...
                           models.symmetries);
        if is_turn_alone
            counts(~is_steady(pairs, models, counts(:, 1)), 1) = 0;
            chosen = turned(counts, is_alike, convention.turn, given);
        elseif all(is_alike(chosen))
            convention.turn = 1;
        end
    end
    is_hit = is_hit & chosen(pairs.object, 1);
    views = twinbench.kit.pose_conventions.view_count(pairs.truth(is_hit, :), pairs.object(is_hit, 1), ...
                                                      by_place);
    counts = counts .* chosen * twinbench.kit.pose_search.are_varied(views);
end

function steady = is_steady(pairs, models, found)
    % Mark the objects that are turned this one way, unlike a box that is taken from any side.
    share_of_turns = 0.75;
    is_turned = twinbench.kit.pose_conventions.hits_when_turned(pairs.pred, pairs.truth);
    steady = found >= share_of_turns * estimates(pairs, is_turned, numel(found)) | are_symmetric(models);
end

function chosen = turned(counts, is_alike, turn, given)
    % Mark the objects whose model is turned, where nothing else is amiss.
    % Weak systems often turn an object that looks alike from two sides, but seldom this steadily.
    turn_margin = 10;
    chosen = twinbench.kit.pose_search.convincing(counts .* ~is_alike) & ~is_alike;
    rivals = chosen;
    if twinbench.kit.pose_conventions.is_half_turn(turn)
        % A system may mistake one object's back for its front, so a half turn must hold for all.
        rivals = ~is_alike;
    end
    chosen = chosen & sum(counts(chosen, 1)) >= turn_margin * sum(given(rivals));
end

function found = with_finding(found, convention, counts)
    if ~any(counts(:))
        return
    end
    same = find(arrayfun(@(each) isequal(each.convention, convention), found));
    if isempty(same)
        found(end + 1) = struct('convention', convention, 'counts', counts);
    else
        found(same).counts = found(same).counts + counts;
    end
end

function note_found(found, models, is_poor, run)
    sentences = cell(1, numel(found));
    total = zeros(1, 4);
    for k = 1:numel(found)
        whose = 'them';
        if numel(found) > 1 || ~all(is_poor)
            whose = ['those of ', strjoin(reshape(models.name(found(k).counts(:, 4) > 0), 1, []), ', ')];
        end
        steps = twinbench.kit.pose_conventions.steps_of(found(k).convention, given_unit(run));
        sentences{k} = ['To convert ', whose, ', ', steps, '.'];
        total = total + sum(found(k).counts, 1);
    end
    run.note('pose-convention', total(1), 'given', total(2), 'total', total(4), ...
             'steps', strjoin(sentences, ' '));
end

function unit = given_unit(run)
    % The unit in which the user gave the poses, and so must convert them to.
    names = struct('cm', 'centimetres', 'mm', 'millimetres');
    unit = run.entry.data.unit;
    if isfield(run.options, 'unit') && isfield(names, run.options.unit)
        unit = names.(run.options.unit);
    end
end
