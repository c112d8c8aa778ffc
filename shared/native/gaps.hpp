// The labels of a long list's values, gap by gap between a few marked ones, without sorting it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "places.hpp"
#include "threads.hpp"

namespace twinbench::gaps {

// A marked value, and how many labels there are up to the end of the gap that it closes.
struct Mark {
    std::int64_t run, offset, end;
};
constexpr std::size_t mark_fields = 3;

// The list is the runs values[start, start + count) end to end, and each run has a label and a
// group, which never falls. `order` has the runs by group and then by label. The marks go by
// group, then by falling value, then by place in the list. Everything counts from 0, and values are
// finite.
template <class Label>
struct List {
    const double* values;
    std::size_t value_count;
    const std::int64_t *start, *count, *group, *order;
    const Label* label;
    std::size_t run_count;
    const Mark* marks;
    std::size_t mark_count;
    bool splits_ties;  // If not, a mark's gap also takes the equal values that come after it.
};

// Where the next label of a gap goes, and how much room is left.
struct Cursor {
    std::uint32_t next, room;
};

inline void check(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

// A value's place in the list, as one number.
inline std::uint64_t place_of(std::int64_t run, std::int64_t offset) {
    return static_cast<std::uint64_t>(run) << 32 | static_cast<std::uint64_t>(offset);
}

// A value on its way to its gap.
template <class Label>
struct Item {
    double value;
    std::uint64_t place;
    Label label;
};

// Some marks of one group: their values, and the last place that each one's gap takes of its value.
class Cuts {
public:
    Cuts(const double* values, const std::uint64_t* last, std::size_t count)
        : count(count), levels_(values, count), last_(last, last + count) {
        for (std::size_t k = 0; k < count; ++k) {
            if (!k || values[k] != values[k - 1]) level_start_.push_back(k);
        }
        check(2 * level_start_.size() + 1 == levels_.slot_count, "The marks' values must fall.");
        level_start_.push_back(count);
    }

    // Calls take(item, gap) for each item in turn that is not past the last cut.
    template <class Label, class Take>
    void deal(const std::vector<Item<Label>>& items, Take take) const {
        for (std::size_t from = 0; from < items.size(); from += places::batch) {
            const Item<Label>* batch = items.data() + from;
            const std::size_t size = std::min(places::batch, items.size() - from);
            double values[places::batch];
            std::size_t slot[places::batch], gap[places::batch], tied[places::batch], ties = 0;
            for (std::size_t k = 0; k < size; ++k) values[k] = batch[k].value;
            levels_.find_slots(values, size, slot);
            for (std::size_t k = 0; k < size; ++k) {
                gap[k] = level_start_[slot[k] / 2];
                tied[ties] = k;
                ties += slot[k] % 2;
            }
            for (std::size_t j = 0; j < ties; ++j) {
                // A binary search without branches, since a tie falls either way.
                const std::size_t k = tied[j];
                std::size_t span = level_start_[slot[k] / 2 + 1] - gap[k];
                for (; span > 1; span -= span / 2) {
                    gap[k] += span / 2 * (last_[gap[k] + span / 2 - 1] < batch[k].place);
                }
                gap[k] += last_[gap[k]] < batch[k].place;
            }
            for (std::size_t k = 0; k < size; ++k) {
                if (gap[k] < count) take(batch[k], gap[k]);
            }
        }
    }

    std::size_t count;

private:
    places::Levels levels_;
    std::vector<std::uint64_t> last_;
    std::vector<std::uint32_t> level_start_;  // each level's first mark, and then the count
};

// Fills the gaps from the front with some of the runs or, with a `step` of -1, from the back with
// the others. Either way the labels rise, and two threads need not know each other's counts.
template <class Label>
class Filler {
public:
    Filler(const List<Label>& list, const double* marked, int step, Label* labels)
        : list_(list), marked_(marked), step_(step), labels_(labels) {
        for (std::size_t mark = 0; mark < list.mark_count; ++mark) {
            const Mark& own = list.marks[mark];
            const std::int64_t begin = mark ? list.marks[mark - 1].end : 0;
            cursors.push_back({static_cast<std::uint32_t>(step > 0 ? begin : own.end - 1),
                               static_cast<std::uint32_t>(own.end - begin)});
            last_.push_back(list.splits_ties ? place_of(own.run, own.offset) : UINT64_MAX);
            group_.push_back(list.group[own.run]);
        }
    }

    // Takes the runs order[from], order[from + step] ... up to but without order[to].
    void add(std::int64_t from, std::int64_t to) {
        for (std::int64_t end = from; from != to; from = end) {
            // The groups fall neither in the list nor in the order, so both change together.
            const std::int64_t group = list_.group[from];
            while (end != to && list_.group[end] == group) end += step_;
            const auto [first, last] = std::equal_range(group_.begin(), group_.end(), group);
            if (first != last) add_group(first - group_.begin(), last - group_.begin(), from, end);
        }
    }

    std::vector<Cursor> cursors;

private:
    using Items = std::vector<Item<Label>>;

    // Many marks do not fit the cache. So the values are first dealt among parts of them, and a
    // part's values go on to their gaps only when there are enough to repay fetching it.
    static constexpr std::size_t part_marks = 1024, part_items = 2 * part_marks;

    void add_group(std::size_t first, std::size_t end, std::int64_t from, std::int64_t to) {
        const double lowest = marked_[end - 1];
        if (end - first <= part_marks) {
            const Cuts cuts(marked_ + first, &last_[first], end - first);
            return read(from, to, lowest, [&] { write(cuts, first, read_); });
        }
        std::vector<Cuts> parts;
        std::vector<double> closing;
        std::vector<std::uint64_t> closing_last;
        for (std::size_t mark = first; mark < end; mark += part_marks) {
            const std::size_t count = std::min(part_marks, end - mark);
            parts.emplace_back(marked_ + mark, &last_[mark], count);
            closing.push_back(marked_[mark + count - 1]);
            closing_last.push_back(last_[mark + count - 1]);
        }
        const Cuts between_parts(closing.data(), closing_last.data(), parts.size());
        std::vector<Items> waiting(parts.size());
        for (Items& items : waiting) items.reserve(part_items + 8);
        const auto pass_on = [&](std::size_t part) {
            write(parts[part], first + part * part_marks, waiting[part]);
            waiting[part].clear();
        };
        read(from, to, lowest, [&] {
            between_parts.deal(read_, [&](const Item<Label>& item, std::size_t part) {
                waiting[part].push_back(item);
#ifdef __GNUC__
                __builtin_prefetch(waiting[part].data() + waiting[part].size() + 8, 1);
#endif
                if (waiting[part].size() == part_items) pass_on(part);
            });
        });
        for (std::size_t part = 0; part < parts.size(); ++part) pass_on(part);
    }

    // Gathers into `read_` the runs' values that reach `lowest`, and calls `use` now and then.
    template <class Use>
    void read(std::int64_t from, std::int64_t to, double lowest, Use use) {
        for (; from != to; from += step_) {
#ifdef __GNUC__
            // The runs are short and scattered.
            const std::int64_t later = run_at(from + 16 * step_), soon = run_at(from + 8 * step_);
            __builtin_prefetch(list_.start + later);
            __builtin_prefetch(list_.count + later);
            __builtin_prefetch(list_.label + later);
            __builtin_prefetch(list_.values + list_.start[soon]);
            __builtin_prefetch(list_.values + list_.start[soon] + list_.count[soon]);
#endif
            const std::int64_t run = list_.order[from];
            const double* values = list_.values + list_.start[run];
            for (std::int64_t offset = 0, count = list_.count[run]; offset < count; ++offset) {
                if (values[offset] < lowest) continue;
                Item<Label>& item = read_.emplace_back();
                item.value = values[offset];
                item.place = place_of(run, offset);
                item.label = list_.label[run];
            }
            if (read_.size() >= 4 * places::batch || from + step_ == to) {
                use();
                read_.clear();
            }
        }
    }

    std::int64_t run_at(std::int64_t turn) const {
        return list_.order[std::clamp<std::int64_t>(turn, 0, list_.run_count - 1)];
    }

    void write(const Cuts& cuts, std::size_t first_mark, const Items& items) {
        Cursor* own = cursors.data() + first_mark;
        cuts.deal(items, [own, labels = labels_, step = step_](const auto& item, std::size_t gap) {
            check(own[gap].room-- > 0, "A gap has more values than its end allows.");
            labels[own[gap].next] = item.label;
            own[gap].next += step;
        });
    }

    const List<Label>& list_;
    const double* marked_;
    int step_;
    Label* labels_;
    std::vector<std::uint64_t> last_;
    std::vector<std::int64_t> group_;
    Items read_;
};

// Checks the list, and returns the marked values.
template <class Label>
std::vector<double> marked_values(const List<Label>& list, std::size_t label_count) {
    const auto size = static_cast<std::int64_t>(list.value_count);
    const auto is_run = [&](std::int64_t run) { return std::uint64_t(run) < list.run_count; };
    check(std::max({list.value_count, list.run_count, list.mark_count, label_count}) < UINT32_MAX,
          "The list is too long.");
    for (std::size_t run = 0; run < list.run_count; ++run) {
        const std::int64_t start = list.start[run], count = list.count[run];
        check(start >= 0 && count >= 0 && count <= size - start, "A run lies outside the values.");
        check(is_run(list.order[run]), "The order names no run.");
    }
    std::vector<double> marked;
    std::int64_t end = 0;
    for (const Mark* mark = list.marks; mark != list.marks + list.mark_count; ++mark) {
        check(is_run(mark->run) && mark->offset >= 0 && mark->offset < list.count[mark->run],
              "A mark lies outside the list.");
        check(mark->end >= end, "The gaps' ends may not fall.");
        end = mark->end;
        marked.push_back(list.values[list.start[mark->run] + mark->offset]);
    }
    check(std::uint64_t(end) == label_count, "The last gap must end with the labels.");
    return marked;
}

// Fills `labels` with those of the values down to each group's last mark, rising within each gap.
template <class Label>
void labels_by_gap(const List<Label>& list, Label* labels, std::size_t label_count, int threads) {
    const std::vector<double> marked = marked_values(list, label_count);
    const auto count = static_cast<std::int64_t>(list.run_count), half = count / 2;
    std::vector<Cursor> cursors[2];
    parallel_for(2, 1, threads, [&](std::size_t is_back, std::size_t) {
        Filler<Label> filler(list, marked.data(), is_back ? -1 : 1, labels);
        is_back ? filler.add(count - 1, half - 1) : filler.add(0, half);
        cursors[is_back] = std::move(filler.cursors);
    });
    for (std::size_t mark = 0; mark < list.mark_count; ++mark) {
        check(cursors[0][mark].next == cursors[1][mark].next + 1, "A gap's end is not its own.");
    }
}

}  // namespace twinbench::gaps
