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

// Counts values by slot: 2k + 1 for one that equals level k, and 2k for one just above it.
class Tally {
public:
    // The marks are positions among the values to come, which start at `position`.
    Tally(const double* marked, const std::int64_t* marks, std::size_t mark_count,
          std::int64_t position, std::int64_t* places)
        : levels_(marked, marked + mark_count),
          marks_(marks),
          mark_count_(mark_count),
          position_(position),
          places_(places) {
        std::sort(levels_.begin(), levels_.end(), std::greater<>());
        levels_.erase(std::unique(levels_.begin(), levels_.end()), levels_.end());
        counts_.resize(2 * levels_.size() + 1);

        bucket_count_ = levels_.size() < 8 ? 0 : levels_.size();
        scale_ = static_cast<double>(bucket_count_) / (levels_.front() - levels_.back());
        bucket_start_.resize(bucket_count_ + 2);
        for (const double level : levels_) ++bucket_start_[bucket_of(level) + 1];
        const std::size_t widest = *std::max_element(bucket_start_.begin(), bucket_start_.end());
        std::partial_sum(bucket_start_.begin(), bucket_start_.end(), bucket_start_.begin());
        // A search may then run past its bucket, even the last.
        levels_.resize(levels_.size() + widest + 1, -std::numeric_limits<double>::infinity());
    }

    void add(const double* values, std::size_t count) {
        while (count) {
            const std::size_t taken = std::min(count, batch - waiting_count_);
            std::copy_n(values, taken, waiting_ + waiting_count_);
            values += taken;
            count -= taken;
            if ((waiting_count_ += taken) == batch) count_waiting();
        }
    }

    void finish() {
        count_waiting();
        std::partial_sum(counts_.begin(), counts_.end(), counts_.begin());
        for (std::size_t k = 0; k < mark_count_; ++k) {
            std::int64_t* place = places_ + place_fields * k;
            const std::int64_t slot = place[0];
            place[0] = slot ? counts_[slot - 1] : 0;
            place[1] = counts_[slot] - place[0];
        }
    }

private:
    static constexpr std::size_t batch = 256;

    // Equal steps from the highest level down. It never falls as values do, overflow included.
    std::size_t bucket_of(double value) const {
        const double steps = std::max(0.0, (levels_.front() - value) * scale_);  // 0 for NaN
        return static_cast<std::int64_t>(std::min(steps, static_cast<double>(bucket_count_)));
    }

    // The binary searches go in step and without branches, so their waits for memory overlap.
    void count_waiting() {
        const double* levels = levels_.data();
        const std::size_t count = waiting_count_;
        std::size_t found[batch], widest = 0;
        for (std::size_t k = 0; k < count; ++k) {
            const std::size_t bucket = bucket_of(waiting_[k]);
            found[k] = bucket_start_[bucket];
            widest = std::max(widest, bucket_start_[bucket + 1] - found[k]);
        }
        for (std::size_t span = widest + 1; span > 1; span -= span / 2) {
            const std::size_t half = span / 2;
            for (std::size_t k = 0; k < count; ++k) {
                found[k] += half * (levels[found[k] + half - 1] > waiting_[k]);
            }
        }
        for (std::size_t k = 0; k < count; ++k) {
            found[k] = 2 * found[k] + (levels[found[k]] == waiting_[k]);
        }
        std::uint32_t* counts = counts_.data();
        std::size_t done = 0;
        for (; next_ < mark_count_ && marks_[next_] - position_ < std::int64_t(count); ++next_) {
            while (std::int64_t(done) < marks_[next_] - position_) ++counts[found[done++]];
            places_[place_fields * next_] = static_cast<std::int64_t>(found[done]);
            places_[place_fields * next_ + 2] = counts[found[done]];
        }
        while (done < count) ++counts[found[done++]];
        position_ += static_cast<std::int64_t>(count);
        waiting_count_ = 0;
    }

    std::vector<double> levels_;
    std::vector<std::uint32_t> counts_, bucket_start_;  // Narrow, so that they stay in the cache.
    std::size_t bucket_count_;
    double scale_;
    const std::int64_t* marks_;
    std::size_t mark_count_, next_ = 0, waiting_count_ = 0;
    std::int64_t position_, *places_;
    double waiting_[batch];
};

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

inline void place_marks(const List& list, const double* marked, bool by_group,
                        std::int64_t* places) {
    std::int64_t position = 0;
    for (std::size_t run = 0, mark = 0; run < list.run_count;) {
        const std::size_t first_run = run, first_mark = mark;
        const std::int64_t first_position = position;
        while (run < list.run_count && (!by_group || list.group[run] == list.group[first_run])) {
            position += list.count[run++];
        }
        while (mark < list.mark_count && list.marks[mark] < position) ++mark;
        if (mark == first_mark) continue;

        Tally tally(marked + first_mark, list.marks + first_mark, mark - first_mark, first_position,
                    places + place_fields * first_mark);
        for (std::size_t k = first_run; k < run; ++k) {
#ifdef __GNUC__
            // The runs are short and scattered.
            const std::size_t soon = std::min(k + 16, list.run_count - 1);
            __builtin_prefetch(list.values + list.start[soon]);
            __builtin_prefetch(list.values + list.start[soon] + list.count[soon]);
#endif
            tally.add(list.values + list.start[k], static_cast<std::size_t>(list.count[k]));
        }
        tally.finish();
    }
}

// Fills mark_count x place_fields values for the whole list, and as many for the marks' groups.
inline void find_places(const List& list, std::int64_t* overall, std::int64_t* in_group,
                        int threads) {
    const std::vector<double> marked = marked_values(list);
    parallel_for(2, 1, threads, [&](std::size_t by_group, std::size_t) {
        place_marks(list, marked.data(), by_group, by_group ? in_group : overall);
    });
}

}  // namespace twinbench::places
