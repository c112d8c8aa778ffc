// Where a few marked values would stand if a long list were sorted stably by falling value.
// Nothing but the marked values is sorted: each other one is only counted between two of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "threads.hpp"

namespace twinbench::places {

// The list is the runs values[start, start + count) end to end. A group's runs are adjacent.
// Marks are rising positions in the list. Everything counts from 0, and values are finite.
struct List {
    const double* values;
    std::size_t value_count;
    const std::int64_t *start, *count, *group;
    std::size_t run_count;
    const std::int64_t* marks;
    std::size_t mark_count;
};

// For each mark: how many values are larger, equal (itself too), and equal and earlier.
constexpr std::size_t place_fields = 3;

constexpr std::size_t batch = 256;  // how many values are looked up at once
constexpr int most_parts = 8;       // Each part of the list keeps a count for every level.

// Narrow, so that they stay in the cache.
using Counts = std::vector<std::uint32_t>;

// The distinct marked values, falling. They cut all values into slots: 2k + 1 for one that equals
// level k, and 2k for one just above it.
class Levels {
public:
    Levels(const double* marked, std::size_t count) : levels_(marked, marked + count) {
        std::sort(levels_.begin(), levels_.end(), std::greater<>());
        levels_.erase(std::unique(levels_.begin(), levels_.end()), levels_.end());
        slot_count = 2 * levels_.size() + 1;

        bucket_count_ = levels_.size() < 8 ? 0 : levels_.size();
        scale_ = static_cast<double>(bucket_count_) / (levels_.front() - levels_.back());
        bucket_start_.resize(bucket_count_ + 2);
        for (const double level : levels_) ++bucket_start_[bucket_of(level) + 1];
        const std::size_t widest = *std::max_element(bucket_start_.begin(), bucket_start_.end());
        std::partial_sum(bucket_start_.begin(), bucket_start_.end(), bucket_start_.begin());
        // A search may then run past its bucket, even the last.
        levels_.resize(levels_.size() + widest + 1, -std::numeric_limits<double>::infinity());
    }

    // The binary searches go in step and without branches, so their waits for memory overlap.
    void find_slots(const double* values, std::size_t count, std::size_t* found) const {
        const double* levels = levels_.data();
        std::size_t widest = bucket_count_ ? 0 : bucket_start_[1];
        std::fill_n(found, count, 0);
        for (std::size_t k = 0; bucket_count_ && k < count; ++k) {
            const std::size_t bucket = bucket_of(values[k]);
            found[k] = bucket_start_[bucket];
            widest = std::max(widest, bucket_start_[bucket + 1] - found[k]);
        }
        for (std::size_t span = widest + 1; span > 1; span -= span / 2) {
            const std::size_t half = span / 2;
            for (std::size_t k = 0; k < count; ++k) {
                found[k] += half * (levels[found[k] + half - 1] > values[k]);
            }
        }
        for (std::size_t k = 0; k < count; ++k) {
            found[k] = 2 * found[k] + (levels[found[k]] == values[k]);
        }
    }

    std::size_t slot_count;

private:
    // Equal steps from the highest level down. It never falls as values do, overflow included.
    std::size_t bucket_of(double value) const {
        const double steps = std::max(0.0, (levels_.front() - value) * scale_);  // 0 for NaN
        return static_cast<std::int64_t>(std::min(steps, static_cast<double>(bucket_count_)));
    }

    std::vector<double> levels_;
    Counts bucket_start_;
    std::size_t bucket_count_;
    double scale_;
};

// A point between two runs: how many runs, values and marks come before it.
struct Cut {
    std::size_t run = 0;
    std::int64_t position = 0;
    std::size_t mark = 0;
};

// Counts by slot the values from a cut on. A mark's place gets its slot, in place of how many are
// larger, and how many of the values counted so far are equal.
class Tally {
public:
    Tally(const Levels& levels, const List& list, Cut from, std::int64_t* places)
        : levels_(levels), list_(list), next_(from), places_(places), counts_(levels.slot_count) {}

    void add(const double* values, std::size_t count) {
        while (count) {
            const std::size_t taken = std::min(count, batch - waiting_count_);
            std::copy_n(values, taken, waiting_ + waiting_count_);
            values += taken;
            count -= taken;
            if ((waiting_count_ += taken) == batch) count_waiting();
        }
    }

    Counts finish() {
        count_waiting();
        return std::move(counts_);
    }

private:
    void count_waiting() {
        std::size_t found[batch];
        levels_.find_slots(waiting_, waiting_count_, found);
        const auto count = static_cast<std::int64_t>(waiting_count_);
        std::uint32_t* counts = counts_.data();
        std::int64_t done = 0;
        for (; next_.mark < list_.mark_count; ++next_.mark) {
            const std::int64_t marked = list_.marks[next_.mark] - next_.position;
            if (marked >= count) break;
            while (done < marked) ++counts[found[done++]];
            places_[place_fields * next_.mark] = static_cast<std::int64_t>(found[done]);
            places_[place_fields * next_.mark + 2] = counts[found[done]];
        }
        while (done < count) ++counts[found[done++]];
        next_.position += count;
        waiting_count_ = 0;
    }

    const Levels& levels_;
    const List& list_;
    Cut next_;
    std::int64_t* places_;
    Counts counts_;
    std::size_t waiting_count_ = 0;
    double waiting_[batch];
};

// Completes the places of the marks [first, end), once all their rivals have been counted.
inline void settle(Counts counts, std::size_t first, std::size_t end, std::int64_t* places) {
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    for (std::size_t mark = first; mark < end; ++mark) {
        std::int64_t* place = places + place_fields * mark;
        const std::int64_t slot = place[0];
        place[0] = slot ? counts[slot - 1] : 0;
        place[1] = counts[slot] - place[0];
    }
}

// Checks the list, and returns the marked values.
inline std::vector<double> marked_values(const List& list) {
    std::vector<double> marked;
    std::int64_t position = 0, last_mark = -1;
    const auto size = static_cast<std::int64_t>(list.value_count);
    for (std::size_t run = 0; run < list.run_count; ++run) {
        const std::int64_t start = list.start[run], count = list.count[run];
        if (start < 0 || count < 0 || count > size - start) {
            throw std::invalid_argument("A run lies outside the values.");
        }
        while (marked.size() < list.mark_count && list.marks[marked.size()] < position + count) {
            const std::int64_t mark = list.marks[marked.size()];
            if (mark <= last_mark) throw std::invalid_argument("The marks must rise.");
            marked.push_back(list.values[start + mark - position]);
            last_mark = mark;
        }
        position += count;
        if (position > UINT32_MAX) throw std::invalid_argument("The list is too long.");
    }
    if (marked.size() < list.mark_count) throw std::invalid_argument("A mark is past the end.");
    return marked;
}

// The cut after the group that starts at `cut`.
inline Cut after_group(const List& list, Cut cut) {
    const std::int64_t group = list.group[cut.run];
    while (cut.run < list.run_count && list.group[cut.run] == group) {
        cut.position += list.count[cut.run++];
    }
    while (cut.mark < list.mark_count && list.marks[cut.mark] < cut.position) ++cut.mark;
    return cut;
}

// The edges of up to `wanted` parts, each of whole groups and of about as many runs.
inline std::vector<Cut> cut_into_parts(const List& list, std::size_t wanted) {
    std::vector<Cut> cuts(1);
    for (Cut cut; cut.run < list.run_count;) {
        cut = after_group(list, cut);
        if (cut.run * wanted >= list.run_count * cuts.size()) cuts.push_back(cut);
    }
    return cuts;
}

// Places the marks of whole groups within those, and adds the groups' values to `overall`. The runs
// are short and scattered, so each is fetched only once for both.
inline void count_groups(const List& list, const double* marked, Cut from, Cut to, Tally& overall,
                         std::int64_t* in_group) {
    for (Cut end; from.run < to.run; from = end) {
        end = after_group(list, from);
        for (std::size_t run = from.run; run < end.run; ++run) {
#ifdef __GNUC__
            const std::size_t soon = std::min(run + 16, list.run_count - 1);
            __builtin_prefetch(list.values + list.start[soon]);
            __builtin_prefetch(list.values + list.start[soon] + list.count[soon]);
#endif
            overall.add(list.values + list.start[run], static_cast<std::size_t>(list.count[run]));
        }
        if (end.mark == from.mark) continue;
        const Levels levels(marked + from.mark, end.mark - from.mark);
        Tally tally(levels, list, from, in_group);
        for (std::size_t run = from.run; run < end.run; ++run) {
            tally.add(list.values + list.start[run], static_cast<std::size_t>(list.count[run]));
        }
        settle(tally.finish(), from.mark, end.mark, in_group);
    }
}

// Fills mark_count x place_fields values for the whole list, and as many for the marks' groups.
inline void find_places(const List& list, std::int64_t* overall, std::int64_t* in_group,
                        int threads) {
    const std::vector<double> marked = marked_values(list);
    if (marked.empty()) return;
    const Levels levels(marked.data(), marked.size());
    const std::vector<Cut> cuts = cut_into_parts(list, std::clamp(threads, 1, most_parts));
    std::vector<Counts> counts(cuts.size() - 1);
    parallel_for(counts.size(), 1, threads, [&](std::size_t part, std::size_t) {
        Tally tally(levels, list, cuts[part], overall);
        count_groups(list, marked.data(), cuts[part], cuts[part + 1], tally, in_group);
        counts[part] = tally.finish();
    });

    Counts so_far(levels.slot_count);
    for (std::size_t part = 0; part < counts.size(); ++part) {
        for (std::size_t mark = cuts[part].mark; mark < cuts[part + 1].mark; ++mark) {
            overall[place_fields * mark + 2] += so_far[overall[place_fields * mark]];
        }
        for (std::size_t slot = 0; slot < so_far.size(); ++slot) so_far[slot] += counts[part][slot];
    }
    settle(std::move(so_far), 0, list.mark_count, overall);
}

}  // namespace twinbench::places
