// The edit distance of ordered trees, by the method of Zhang and Shasha.
#pragma once

#include "blocks.hpp"

namespace twinbench::edits {

// Nodes are in post-order, each with the size of its subtree.
struct Tree {
    const Index* label;
    std::vector<Index> leftmost, keyroots;

    Tree(const Index* size, const Index* labels, Index count) : label(labels), leftmost(count) {
        std::vector<char> seen(count);
        for (Index k = count; k-- > 0;) {
            expect(size[k] >= 1 && size[k] <= k + 1);
            leftmost[k] = k + 1 - size[k];
            if (!seen[leftmost[k]]) keyroots.push_back(k);
            seen[leftmost[k]] = true;
        }
        std::reverse(keyroots.begin(), keyroots.end());
        for (Index root : keyroots) {
            for (Index k = leftmost[root]; k < root; ++k) expect(leftmost[k] >= leftmost[root]);
        }
    }
};

inline double tree_distance(const Tree& a, const Tree& b, const double* costs) {
    const Index m = Index(a.leftmost.size()), n = Index(b.leftmost.size());
    if (m == 0 || n == 0) return double(m + n);
    std::vector<double> trees(m * n), forests((m + 1) * (n + 1));
    for (Index a_root : a.keyroots) {
        for (Index b_root : b.keyroots) {
            const Index a_first = a.leftmost[a_root], b_first = b.leftmost[b_root];
            const Index width = b_root - b_first + 2;
            double* row = forests.data();
            for (Index y = 0; y < width; ++y) row[y] = double(y);
            for (Index i = a_first; i <= a_root; ++i) {
                const double* above = row;
                const double* before = forests.data() + (a.leftmost[i] - a_first) * width;
                row += width;
                row[0] = above[0] + 1;
                for (Index j = b_first, y = 1; j <= b_root; ++j, ++y) {
                    const double dropped = std::min(above[y], row[y - 1]) + 1;
                    double& subtrees = trees[i * n + j];
                    if (a.leftmost[i] == a_first && b.leftmost[j] == b_first) {
                        const double change = a.label[i] == b.label[j] ? costs[i * n + j] : 1;
                        subtrees = row[y] = std::min(dropped, above[y - 1] + change);
                    } else {
                        row[y] = std::min(dropped, before[b.leftmost[j] - b_first] + subtrees);
                    }
                }
            }
        }
    }
    return trees.back();
}

// A block is two trees. Changing a node costs its value if the labels are equal; all else costs 1.
inline void tree_distances(const Index* size, const Index* label, const Blocks& blocks,
                           const double* costs, double* distances, int threads) {
    blocks.each(threads, [&](std::size_t k, const Block& block) {
        const Tree a(size + block.a, label + block.a, block.a_count);
        const Tree b(size + block.b, label + block.b, block.b_count);
        distances[k] = tree_distance(a, b, costs + block.offset);
    });
}

}  // namespace twinbench::edits
