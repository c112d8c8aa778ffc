// A block pairs each item of one range with each item of another, and has a matrix of values.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "../threads.hpp"

namespace twinbench::edits {

using Index = std::int64_t;
constexpr int block_fields = 4;

inline void expect(bool condition) {
    if (!condition) throw std::invalid_argument("An index is out of range.");
}

inline bool is_within(Index first, Index count, std::size_t total) {
    return first >= 0 && count >= 0 && first <= Index(total) && count <= Index(total) - first;
}

struct Block {
    Index a, a_count, b, b_count;
    Index offset;  // of its matrix, which is stored by rows, among those of all blocks
};

// The prefixes, of x items out of m and of y out of n, that an alignment may pass through. It has
// to skip |n - m| items. To leave the band, it must skip more than `slack` others on each side.
struct Band {
    Index low, high;  // of y - x

    Band(Index m, Index n, Index slack)
        : low(std::min<Index>(n - m, 0) - slack), high(std::max<Index>(n - m, 0) + slack) {}

    bool has(Index x, Index y) const {
        return std::uint64_t(y - x - low) <= std::uint64_t(high - low);
    }
};

struct Blocks {
    std::vector<Block> list;
    std::size_t values = 0;

    Blocks(const Index* fields, std::size_t count, std::size_t items) {
        for (const Index* f = fields; f != fields + block_fields * count; f += block_fields) {
            expect(is_within(f[0], f[1], items) && is_within(f[2], f[3], items));
            list.push_back({f[0], f[1], f[2], f[3], Index(values)});
            values += f[1] * f[3];
        }
    }

    template <class Body>
    void each(int threads, Body body) const {
        parallel_for(list.size(), 1, threads,
                     [&](std::size_t k, std::size_t) { body(k, list[k]); });
    }
};

}  // namespace twinbench::edits
