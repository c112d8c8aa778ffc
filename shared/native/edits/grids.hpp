// Align the rows of two grids, and their columns, and sum the rewards where the pairs cross.
#pragma once

#include <utility>

#include "blocks.hpp"

namespace twinbench::edits {

constexpr int grid_fields = 3;

// Slot k of line i holds slots[i * line_step + k * slot_step], which is an item of the block.
struct Grid {
    const Index* slots;
    Index lines, length, line_step, slot_step;

    Index at(Index i, Index k) const { return slots[i * line_step + k * slot_step]; }
    Grid transposed() const { return {slots, length, lines, slot_step, line_step}; }
};

// Fills `best` with the score of each two prefixes, and returns that of the whole sequences.
template <class Reward>
double align(Index m, Index n, Reward reward, std::vector<double>& best) {
    best.assign((m + 1) * (n + 1), 0.0);
    for (Index i = 0; i < m; ++i) {
        const double* above = &best[i * (n + 1)];
        double* row = &best[(i + 1) * (n + 1)];
        for (Index j = 0; j < n; ++j) {
            row[j + 1] = std::max({above[j] + reward(i, j), above[j + 1], row[j]});
        }
    }
    return best.back();
}

template <class Reward>
std::vector<std::pair<Index, Index>> paired_lines(const Grid& a, const Grid& b, Reward reward) {
    const Index n = b.lines;
    std::vector<double> best, rewards(a.lines * n);
    for (Index i = 0; i < a.lines; ++i) {
        for (Index j = 0; j < n; ++j) {
            const auto of_slots = [&](Index k, Index l) { return reward(a.at(i, k), b.at(j, l)); };
            rewards[i * n + j] = align(a.length, b.length, of_slots, best);
        }
    }
    align(a.lines, n, [&](Index i, Index j) { return rewards[i * n + j]; }, best);
    std::vector<std::pair<Index, Index>> pairs;
    for (Index i = a.lines - 1, j = n - 1; i >= 0 && j >= 0;) {
        const double* above = &best[i * (n + 1) + j];
        const double here = above[n + 2];
        if (here == above[0] + rewards[i * n + j]) {
            pairs.emplace_back(i--, j--);
        } else if (here == above[1]) {
            --i;
        } else {
            --j;
        }
    }
    std::reverse(pairs.begin(), pairs.end());
    return pairs;
}

// Each block has two `grids`, given as first slot, rows and columns, with their slots by rows.
inline void align_grids(const Index* slots, std::size_t slot_count, const Index* grids,
                        const Blocks& blocks, const double* rewards, double* sums, int threads) {
    blocks.each(threads, [&](std::size_t k, const Block& block) {
        const auto grid = [&](const Index* f, Index items) {
            expect(is_within(0, f[1], slot_count) && is_within(0, f[2], slot_count) &&
                   is_within(f[0], f[1] * f[2], slot_count));
            for (Index s = f[0]; s < f[0] + f[1] * f[2]; ++s) expect(is_within(slots[s], 1, items));
            return Grid{slots + f[0], f[1], f[2], f[2], 1};
        };
        const Grid a = grid(grids + 2 * k * grid_fields, block.a_count);
        const Grid b = grid(grids + (2 * k + 1) * grid_fields, block.b_count);
        const double* matrix = rewards + block.offset;
        const auto reward = [&](Index i, Index j) { return matrix[i * block.b_count + j]; };
        const auto columns = paired_lines(a.transposed(), b.transposed(), reward);
        double sum = 0;
        for (const auto& [i, j] : paired_lines(a, b, reward)) {
            for (const auto& [c, d] : columns) sum += reward(a.at(i, c), b.at(j, d));
        }
        sums[k] = sum;
    });
}

}  // namespace twinbench::edits
