// Align the rows of two grids, and their columns, and sum the rewards where the pairs cross.
#pragma once

#include <functional>
#include <utility>

#include "sequences.hpp"

namespace twinbench::edits {

constexpr int grid_fields = 3;

// Slot k of line i holds slots[i * line_step + k * slot_step], which is an item of the block.
struct Grid {
    const Index* slots;
    Index lines, length, line_step, slot_step;

    Index at(Index i, Index k) const { return slots[i * line_step + k * slot_step]; }
    Grid transposed() const { return {slots, length, lines, slot_step, line_step}; }
};

// Returns the score of the best alignment of m items with n, where no reward is above `most`.
//
// An alignment that leaves a Band has few pairs, and so a known highest score. If the best within
// the band beats that, every best alignment lies inside it, and no other reward is asked for.
// `best` gets the score of each two prefixes, n + 1 runs of m + 1. It is exact along the best
// alignments and never too high elsewhere, so tracing back breaks ties as the whole matrix would.
template <class Reward>
double align(Index m, Index n, double most, Reward reward, std::vector<double>& best) {
    best.assign((m + 1) * (n + 1), 0.0);
    const auto within = [&](const Band& band) {
        for (Index j = 0; j < n; ++j) {
            const double* before = &best[j * (m + 1)];
            double* here = &best[(j + 1) * (m + 1)];
            const Index last = std::min(m - 1, j - band.low);
            for (Index i = std::max<Index>(j - band.high, 0); i <= last; ++i) {
                here[i + 1] = std::max(std::max(before[i] + reward(i, j), before[i + 1]), here[i]);
            }
        }
        return best.back();
    };
    constexpr double margin = 1e-3;  // far above the rounding of any sum
    const double pairs = double(std::min(m, n));
    const double lost = pairs - within(Band(m, n, 0)) / most + margin;
    return lost < 1 ? best.back() : within(Band(m, n, Index(std::min(pairs, lost))));
}

// A matrix whose values, none of them negative, are found when they are first asked for.
template <class Find>
class OnDemand {
public:
    OnDemand(Index m, Index n, Find find) : m_(m), values_(m * n, -1.0), find_(find) {}

    double operator()(Index i, Index j) {
        double& value = values_[j * m_ + i];
        if (value < 0) value = find_(i, j);
        return value;
    }

private:
    Index m_;
    std::vector<double> values_;
    Find find_;
};

template <class Reward>
std::vector<std::pair<Index, Index>> paired_lines(const Grid& a, const Grid& b, double most,
                                                  Reward& reward) {
    std::vector<double> best, best_of_slots;
    OnDemand of_lines(a.lines, b.lines, [&](Index i, Index j) {
        const auto of_slots = [&](Index k, Index l) { return reward(a.at(i, k), b.at(j, l)); };
        return align(a.length, b.length, most, of_slots, best_of_slots);
    });
    align(a.lines, b.lines, most * double(std::min(a.length, b.length)), std::ref(of_lines), best);
    const auto score = [&](Index x, Index y) { return best[y * (a.lines + 1) + x]; };
    std::vector<std::pair<Index, Index>> pairs;
    for (Index i = a.lines - 1, j = b.lines - 1; i >= 0 && j >= 0;) {
        const double here = score(i + 1, j + 1);
        if (here == score(i, j) + of_lines(i, j)) {
            pairs.emplace_back(i--, j--);
        } else if (here == score(i, j + 1)) {
            --i;
        } else {
            --j;
        }
    }
    std::reverse(pairs.begin(), pairs.end());
    return pairs;
}

// Each block has two grids, given as first slot, rows and columns, with their slots by rows.
struct Grids {
    const Index* slots;
    std::size_t slot_count;
    const Index* fields;

    template <class Reward>
    double sum(std::size_t k, const Block& block, double most, Reward reward) const {
        const Grid a = checked(2 * k, block.a_count), b = checked(2 * k + 1, block.b_count);
        if (a.lines * a.length == 0 || b.lines * b.length == 0) return 0;
        const auto columns = paired_lines(a.transposed(), b.transposed(), most, reward);
        double total = 0;
        for (const auto& [i, j] : paired_lines(a, b, most, reward)) {
            for (const auto& [c, d] : columns) total += reward(a.at(i, c), b.at(j, d));
        }
        return total;
    }

    Grid checked(std::size_t k, Index items) const {
        const Index* f = fields + k * grid_fields;
        expect(f[1] >= 0 && f[2] >= 0);
        if (f[1] == 0 || f[2] == 0) return {slots, 0, 0, 0, 0};
        expect(is_within(0, f[1], slot_count) && is_within(0, f[2], slot_count) &&
               is_within(f[0], f[1] * f[2], slot_count));
        for (Index s = f[0]; s < f[0] + f[1] * f[2]; ++s) expect(is_within(slots[s], 1, items));
        return {slots + f[0], f[1], f[2], f[2], 1};
    }
};

inline void align_grids(const Grids& grids, const Blocks& blocks, const double* rewards,
                        double* sums, int threads) {
    blocks.each(threads, [&](std::size_t k, const Block& block) {
        const double* matrix = rewards + block.offset;
        double most = 1;
        for (Index s = 0; s < block.a_count * block.b_count; ++s) most = std::max(most, matrix[s]);
        const auto reward = [&](Index i, Index j) { return matrix[i * block.b_count + j]; };
        sums[k] = grids.sum(k, block, most, reward);
    });
}

// The same with a measure of two items as their reward.
inline void align_texts(const Grids& grids, const Items& items, const Blocks& blocks,
                        Measure measure, double* sums, int threads) {
    blocks.each(threads, [&](std::size_t k, const Block& block) {
        Comparer compare(items, block, measure);
        sums[k] = grids.sum(k, block, 1, OnDemand(block.a_count, block.b_count, std::ref(compare)));
    });
}

}  // namespace twinbench::edits
