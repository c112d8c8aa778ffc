classdef gaps
    %GAPS The labels of a long list's values, gap by gap between a few marked ones.
    %   Imagine each group of the list sorted stably by falling value, and cut after each mark. The native
    %   back end writes every label straight into its gap, and the portable one does sort.

    methods (Static)

        function labels = labels_by_gap(runs, marks, pairs)
            %LABELS_BY_GAP The label of each value down to its group's last cut, rising within each gap.
            %   The list is RUNS.values(start + (0:count - 1)) end to end, and values are finite. Each run
            %   has a group, which never falls, and a label below 2^32. MARKS has for each marked value its
            %   run, its offset from 1 in that, and how many of its group's values are taken before the cut
            %   after it, as FIND_PLACES tells. Unless it splits_ties, that cut comes after all the values
            %   that equal the mark. PAIRS choose the back end. LABELS is a uint32 column.

            choice = twinbench.kernels.backends.choose('gaps', pairs);
            if isempty(marks.run)
                labels = zeros(0, 1, 'uint32');
                return
            end
            mark_group = runs.group(marks.run, 1);
            lengths = accumarray(mark_group, marks.taken, [runs.group(end), 1], @max);
            before = cumsum(lengths) - lengths;
            [ends, by_end] = sort(before(mark_group, 1) + marks.taken);
            if isempty(choice.mex)
                labels = uint32(portable_labels(runs, marks, lengths, ends));
                return
            end
            [~, order] = sort(runs.label);
            [~, by_group] = sort(runs.group(order, 1));
            cuts = [marks.run(by_end, 1) - 1, marks.offset(by_end, 1) - 1, ends]';
            labels = choice.mex(runs.values, int64(runs.start - 1), int64(runs.count), int64(runs.group), ...
                                int64(order(by_group, 1) - 1), uint32(runs.label), int64(cuts), ...
                                double(marks.splits_ties), choice.threads);
        end

    end
end

function labels = portable_labels(runs, marks, lengths, ends)
    [values, group] = deal(runs.values, runs.group);
    marked = values(runs.start(marks.run, 1) + marks.offset - 1, 1);
    lowest = accumarray(group(marks.run, 1), marked, size(lengths), @min);
    lowest(lengths == 0) = Inf;
    [owner, index] = twinbench.core.groups.expand(runs.start, runs.count);
    matters = values(index, 1) >= lowest(group(owner, 1), 1);
    owner = owner(matters, 1);
    [~, order] = sort(-values(index(matters), 1));
    owner = owner(order, 1);
    [~, order] = sort(group(owner, 1));
    owner = owner(order, 1);
    first = twinbench.core.groups.starts_of(accumarray(group(owner, 1), 1, size(lengths)));
    [~, kept] = twinbench.core.groups.expand(first, lengths);
    offset = twinbench.core.groups.expand([], diff([0; ends], 1, 1)) * (max(runs.label) + 1);
    labels = sort(offset + runs.label(owner(kept, 1), 1)) - offset;
end
