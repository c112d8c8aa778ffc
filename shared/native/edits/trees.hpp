// The edit distance of ordered trees, by the method of Zhang and Shasha within a band.
//
// An edit script aligns the two lists of nodes in post-order, and pays 1 for each node that it
// skips. So a script that leaves a Band has a known least cost. If the best script within the band
// costs no more, it is the best of all; otherwise the band widens. Similar trees need a narrow one,
// and contents outside it are never compared.
#pragma once

#include <cmath>
#include <limits>
#include <memory>

#include "sequences.hpp"

namespace twinbench::edits {

// Nodes are in post-order, each with the size of its subtree.
struct Tree {
    const Index *size, *label;
    Index count;
    std::vector<Index> leftmost;
    std::vector<Index> keyroots;  // the root, and each inner node with a sibling on its left

    Tree(const Index* sizes, const Index* labels, Index nodes)
        : size(sizes), label(labels), count(nodes), leftmost(nodes) {
        expect(count == 0 || size[count - 1] == count);
        std::vector<char> seen(count);
        for (Index k = count; k-- > 0;) {
            expect(size[k] >= 1 && size[k] <= k + 1);
            leftmost[k] = k + 1 - size[k];
            if (!seen[leftmost[k]] && (size[k] > 1 || count == 1)) keyroots.push_back(k);
            seen[leftmost[k]] = true;
        }
        std::reverse(keyroots.begin(), keyroots.end());
        for (Index root : keyroots) {
            for (Index k = leftmost[root]; k < root; ++k) expect(leftmost[k] >= leftmost[root]);
        }
    }
};

class TreeSearch {
public:
    // `compare` takes a node of b and then one of a.
    TreeSearch(const Tree& a, const Tree& b, Comparer& compare)
        : a_(a),
          b_(b),
          compare_(compare),
          paired_(new double[a.count * b.count]),
          forests_(new double[(a.count + 1) * (b.count + 2)]) {}

    double distance() {
        const Index m = a_.count, n = b_.count;
        if (m == 0 || n == 0) return double(m + n);
        for (Index slack = 0, known = -1;;) {
            const Band band(m, n, slack);
            pair_leaves(band, known);
            double best = never;
            for (Index a_root : a_.keyroots) {
                for (Index b_root : b_.keyroots) {
                    if (!band.has(a_.leftmost[a_root], b_.leftmost[b_root])) continue;
                    best = align_subtrees(a_root, b_root, band);
                }
            }
            // Leaving the band costs at least |n - m| + 2 * (slack + 1).
            const double enough = std::ceil((best - double(std::abs(n - m))) / 2) - 1;
            if (enough <= double(slack)) return best;
            // A narrow band can overrate the distance by far, so it widens only in steps.
            known = slack;
            slack = Index(std::min(enough, double(4 * slack + 8)));
        }
    }

private:
    static constexpr double never = std::numeric_limits<double>::infinity();

    double change(Index i, Index j) { return a_.label[i] == b_.label[j] ? compare_(j, i) : 1; }

    // Where one node is a leaf, all below the other is skipped. The band of slack `known` is done.
    void pair_leaves(const Band& band, Index known) {
        const Band done(a_.count, b_.count, known);
        for (Index i = 0; i < a_.count; ++i) {
            const auto fill = [&](Index first, Index last) {
                for (Index j = std::max<Index>(first, 0); j <= std::min(last, b_.count - 1); ++j) {
                    if (a_.size[i] > 1 && b_.size[j] > 1) continue;
                    paired_[i * b_.count + j] = double(a_.size[i] + b_.size[j] - 2) + change(i, j);
                }
            };
            if (known < 0) {
                fill(i + band.low, i + band.high);
            } else {
                fill(i + band.low, i + done.low - 1);
                fill(i + done.high + 1, i + band.high);
            }
        }
    }

    // Finds the distance of each two prefixes of the subtrees that the band has, and returns that
    // of the whole subtrees. Prefix x ends with node x - 1.
    double align_subtrees(Index a_root, Index b_root, const Band& band) {
        const Index a_first = a_.leftmost[a_root], b_first = b_.leftmost[b_root];
        const Index width = b_root - b_first + 3;
        double* const forests = forests_.get();
        const auto row_of = [&](Index x) { return (x - a_first) * width - b_first; };
        double left = never;
        for (Index x = a_first; x <= a_root + 1; ++x) {
            const Index row = row_of(x), last = std::min(b_root + 1, x + band.high);
            Index y = std::max(b_first, x + band.low);
            if (y > last) return never;
            forests[row + last + 1] = left = never;  // The next row reaches one place further.
            if (x == a_first) {
                for (; y <= last; ++y) forests[row + y] = double(y - b_first);
                continue;
            }
            if (y == b_first) forests[row + y++] = left = double(x - a_first);
            const Index i = x - 1, a_before = a_.leftmost[i];
            const Index above = row - width, before = row_of(a_before);
            const bool starts_forest = a_before == a_first && a_.size[i] > 1;
            double* const paired = &paired_[i * b_.count];
            for (; y <= last; ++y) {
                const Index j = y - 1, b_before = b_.leftmost[j];
                if (starts_forest && b_before == b_first && b_.size[j] > 1) {
                    paired[j] = forests[above + j] + change(i, j);
                }
                double best = forests[above + y] + 1;
                if (band.has(a_before, b_before)) {
                    best = std::min(best, forests[before + b_before] + paired[j]);
                }
                forests[row + y] = left = std::min(best, left + 1);
            }
        }
        return left;
    }

    const Tree &a_, &b_;
    Comparer& compare_;
    // The distance of two subtrees if the root of one becomes that of the other. Here and in the
    // forests only the band is ever written or read, so neither is cleared.
    std::unique_ptr<double[]> paired_, forests_;
};

// A block is two trees. Changing a node into one of the same label costs the Levenshtein measure of
// their contents; all else costs 1.
inline void tree_distances(const Index* size, const Index* label, const Items& contents,
                           const Blocks& blocks, double* distances, int threads) {
    blocks.each(threads, [&](std::size_t k, const Block& block) {
        const Tree a(size + block.a, label + block.a, block.a_count);
        const Tree b(size + block.b, label + block.b, block.b_count);
        const Block mirrored{block.b, block.b_count, block.a, block.a_count, 0};
        Comparer compare(contents, mirrored, Measure::levenshtein);
        distances[k] = TreeSearch(a, b, compare).distance();
    });
}

}  // namespace twinbench::edits
