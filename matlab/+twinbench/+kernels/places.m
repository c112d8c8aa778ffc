classdef places
    %PLACES Where a few marked values would stand if a long list were sorted.

    methods (Static)

        function [overall, in_group] = find_places(values, start, count, group, marks, pairs)
            %FIND_PLACES Where marked values would stand if a list were sorted stably by falling value.
            %   The list is the runs VALUES(START + (0:COUNT - 1)) end to end, and the runs' GROUP numbers
            %   never fall. MARKS are rising positions in the list. Values are finite, and PAIRS choose
            %   the back end. OVERALL is for the whole list, and IN_GROUP for each mark's group. Both say
            %   for each mark how many values are larger, equal (itself too), and equal_before it.
            %
            %   Nothing but the marked values is sorted: each other one is only counted between two of them.

            choice = twinbench.kernels.backends.choose('places', pairs);
            if isempty(marks)
                [overall, in_group] = deal(zeros(3, 0));
            elseif isempty(choice.mex)
                [overall, in_group] = portable_places(values, start, count, group, marks);
            else
                [overall, in_group] = choice.mex(values, int64(start - 1), int64(count), int64(group), ...
                                                 int64(marks - 1), choice.threads);
            end
            overall = named(double(overall'));
            in_group = named(double(in_group'));
        end

    end
end

function places = named(fields)
    places = struct('larger', fields(:, 1), 'equal', fields(:, 2), 'equal_before', fields(:, 3));
end

function [overall, in_group] = portable_places(values, start, count, group, marks)
    runs = twinbench.core.groups.take(struct('start', start, 'count', count, 'group', group), ...
                                      count > 0);
    position = twinbench.core.groups.starts_of(runs.count);
    owner = twinbench.core.groups.count_up_to(position, marks);
    whole = new_tally(-values(runs.start(owner) + marks - position(owner)));
    % A slot keeps a value's order against every mark, and fits into one key with the group.
    slot_count = numel(whole.counts);
    grouped = new_tally(runs.group(owner) * slot_count + whole.mark_slot);

    slice_values = 2^20;
    opens_slice = twinbench.core.groups.opens_run(floor(position / slice_values));
    cuts = find([opens_slice; true]);
    advance = twinbench.core.progress.start('Ranking', numel(cuts) - 1);
    for k = 1:numel(cuts) - 1
        part = twinbench.core.groups.take(runs, cuts(k):cuts(k + 1) - 1);
        [member, index] = twinbench.core.groups.expand(part.start, part.count);
        here = owner >= cuts(k) & owner < cuts(k + 1);
        marked = marks(here, 1) - position(cuts(k)) + 1;
        [whole, slot] = add_keys(whole, -values(index), here, marked);
        grouped = add_keys(grouped, part.group(member) * slot_count + slot, here, marked);
        advance(1);
    end
    opens = twinbench.core.groups.opens_run(runs.group);
    group_start = position(opens);
    group_index = cumsum(opens);
    overall = places_in(whole, 1);
    in_group = places_in(grouped, group_start(group_index(owner)));
end

function tally = new_tally(marked_keys)
    % Keys are counted by slot: 2k for one that equals level k, and 2k + 1 for one just above it.
    [tally.levels, ~, level] = unique(marked_keys);
    tally.mark_slot = 2 * level(:);
    tally.counts = zeros(2 * numel(tally.levels) + 1, 1);
    tally.equal_before = zeros(numel(level), 1);
end

function [tally, slot] = add_keys(tally, keys, marks, marked)
    % Count the next keys, of which those at MARKED are the MARKS.
    level = twinbench.core.groups.count_up_to(tally.levels, keys);
    slot = 2 * level + (tally.levels(max(level, 1)) ~= keys);
    is_wanted = false(size(tally.counts));
    is_wanted(slot(marked)) = true;
    tied = twinbench.core.groups.where(is_wanted(slot));
    [sorted, order] = sort(slot(tied));
    place = (1:numel(tied))';
    earlier = zeros(size(tied));
    earlier(order) = place - cummax(place .* twinbench.core.groups.opens_run(sorted));
    tally.equal_before(marks) = tally.counts(slot(marked)) + ...
        earlier(twinbench.core.groups.count_up_to(tied, marked));
    tally.counts = tally.counts + accumarray(slot, 1, size(tally.counts));
end

function fields = places_in(tally, first_position)
    starts = twinbench.core.groups.starts_of(tally.counts);
    fields = [starts(tally.mark_slot) - first_position, tally.counts(tally.mark_slot), ...
              tally.equal_before]';
end
