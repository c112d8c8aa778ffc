// Points in compact blocks of 16, under a tree of boxes with 16 children to a node.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace twinbench {

constexpr int kBlock = 16;

template <class T>
struct alignas(64) BlockOf {
    T axis[3][kBlock];
};
using Block = BlockOf<double>;
using RoughBlock = BlockOf<float>;

// [R | t] by rows.
using Pose = std::array<double, 12>;

// The last block is filled up with copies of the last point.
struct Cloud {
    std::vector<Block> blocks;
    std::vector<std::size_t> rows;  // Where each point stood in the input.

    // Takes count >= 1 rows of x, y, z. With `compact`, neighbours share a block.
    Cloud(const double* points, std::size_t count, bool compact)
        : blocks((count + kBlock - 1) / kBlock), rows(count) {
        std::vector<Entry> entries(count);
        for (std::size_t k = 0; k < count; ++k) {
            entries[k] = {{points[3 * k], points[3 * k + 1], points[3 * k + 2]}, k};
        }
        if (compact) arrange(entries.data(), count);
        for (std::size_t k = 0; k < count; ++k) rows[k] = entries[k].row;
        for (std::size_t k = 0; k < blocks.size() * kBlock; ++k) {
            for (int a = 0; a < 3; ++a) {
                blocks[k / kBlock].axis[a][k % kBlock] = entries[std::min(k, count - 1)].place[a];
            }
        }
    }

private:
    struct Entry {
        std::array<double, 3> place;
        std::size_t row;
    };

    // A k-d order whose cuts fall on multiples of 4, 16, 256 and so on, so that each register of
    // queries, each block and each node of the tree is one cell.
    static void arrange(Entry* entries, std::size_t count) {
        if (count <= 4) return;
        std::array<double, 3> low = entries[0].place, high = low;
        for (std::size_t k = 1; k < count; ++k) {
            for (int a = 0; a < 3; ++a) {
                low[a] = std::min(low[a], entries[k].place[a]);
                high[a] = std::max(high[a], entries[k].place[a]);
            }
        }
        int longest = 0;
        for (int a = 1; a < 3; ++a) {
            if (high[a] - low[a] > high[longest] - low[longest]) longest = a;
        }
        std::size_t unit = count > kBlock ? kBlock : 4;
        while (unit * kBlock < count) unit *= kBlock;
        const std::size_t cut = (count + unit - 1) / unit / 2 * unit;
        std::nth_element(entries, entries + cut, entries + count,
                         [longest](const Entry& a, const Entry& b) {
                             return a.place[longest] < b.place[longest];
                         });
        arrange(entries, cut);
        arrange(entries + cut, count - cut);
    }
};

struct Node {
    RoughBlock low, high;  // A box for each child.
    std::size_t first;     // The first child, among the leaves or among the nodes.
    int count;
};

// The tree is in float32, centred and scaled so that neither the model's origin nor its unit
// costs precision.
struct Tree {
    Cloud cloud;
    Pose to_rough;
    std::vector<RoughBlock> leaves;
    std::vector<Node> nodes;  // The root is last.
    int depth = 0;            // The levels of nodes above every leaf.

    Tree(const double* points, std::size_t count)
        : cloud(points, count, true), to_rough(), leaves(cloud.blocks.size()) {
        place_leaves();
        add_level(0, leaves.size(), true);
        for (std::size_t first = 0, end; (end = nodes.size()) - first > 1; first = end) {
            add_level(first, end, false);
        }
    }

private:
    void place_leaves() {
        double centre[3], reach = 0;
        std::vector<double> samples(leaves.size());
        for (int a = 0; a < 3; ++a) {
            // A median, so that one stray point does not drag the centre away from the rest.
            for (std::size_t b = 0; b < leaves.size(); ++b) samples[b] = cloud.blocks[b].axis[a][0];
            std::nth_element(samples.begin(), samples.begin() + samples.size() / 2, samples.end());
            centre[a] = samples[samples.size() / 2];
            for (const Block& block : cloud.blocks) {
                for (double value : block.axis[a])
                    reach = std::max(reach, std::abs(value - centre[a]));
            }
        }
        // A power of two scales without rounding.
        const double scale = std::ldexp(1.0, -std::ilogb(std::max(reach, 1e-100)));
        for (int a = 0; a < 3; ++a) {
            to_rough[5 * a] = scale;
            to_rough[4 * a + 3] = -scale * centre[a];
            for (std::size_t b = 0; b < leaves.size(); ++b) {
                for (int k = 0; k < kBlock; ++k) {
                    leaves[b].axis[a][k] = float((cloud.blocks[b].axis[a][k] - centre[a]) * scale);
                }
            }
        }
    }

    void add_level(std::size_t first, std::size_t end, bool has_leaves) {
        ++depth;
        for (; first < end; first += kBlock) {
            Node node{{}, {}, first, int(std::min<std::size_t>(kBlock, end - first))};
            for (int k = 0; k < kBlock; ++k) {
                const std::size_t child = std::min(first + k, end - 1);
                for (int a = 0; a < 3; ++a) {
                    const float* lows = (has_leaves ? leaves[child] : nodes[child].low).axis[a];
                    const float* highs = (has_leaves ? leaves[child] : nodes[child].high).axis[a];
                    node.low.axis[a][k] = *std::min_element(lows, lows + kBlock);
                    node.high.axis[a][k] = *std::max_element(highs, highs + kBlock);
                }
            }
            nodes.push_back(node);
        }
    }
};

// What a search is asked. Distances are measured between `points` and `queries`; the tree, which
// may lie in another frame, only says which leaves can hold the nearest point.
struct Question {
    const Tree* tree;
    const Block* points;  // In the order of the tree's cloud.
    const Block* queries;
    std::size_t query_blocks;
    Pose to_rough;  // From the queries' frame to the tree's.
    float stretch;  // The most that this changes the ratio of two lengths.
};

struct alignas(64) Distances {
    double values[kBlock];
};

}  // namespace twinbench
