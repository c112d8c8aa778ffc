// Edit distance, longest common subsequence and matching blocks, for all pairs of a block.
#pragma once

#include <bitset>
#include <numeric>
#include <unordered_map>

#include "blocks.hpp"

namespace twinbench::edits {

enum class Measure { levenshtein, subsequence, blocks, unpopular_blocks };

using Sequence = std::vector<int>;

// One sequence b, indexed so that many sequences a can be compared with it.
class Pattern {
public:
    explicit Pattern(std::size_t alphabet)
        : mask_(alphabet), last_(alphabet, -1), uses_(alphabet) {}

    void assign(const Sequence& b, bool skips_popular) {
        for (int token : b_) mask_[token] = 0, last_[token] = -1, uses_[token] = 0;
        b_ = b;
        n_ = int(b.size());
        earlier_.resize(n_);
        runs_.assign(n_ + 1, {});
        for (int token : b) ++uses_[token];
        const int most = skips_popular && n_ >= 200 ? n_ / 100 + 1 : n_;
        for (int j = 0; j < n_; ++j) {
            if (j < word_bits) mask_[b[j]] |= Word{1} << j;
            earlier_[j] = last_[b[j]];
            if (uses_[b[j]] <= most) last_[b[j]] = j;
        }
    }

    // A pattern that fits a word takes the bit-parallel method of Myers.
    int levenshtein(const Sequence& a) {
        if (n_ == 0) return int(a.size());
        if (n_ > word_bits) return cheapest_edit(a, 1);
        Word plus = ~Word{0}, minus = 0;
        int distance = n_;
        for (int token : a) {
            const Word equal = mask_[token] | minus;
            const Word level = (((equal & plus) + plus) ^ plus) | equal;
            const Word rises = minus | ~(level | plus), falls = level & plus;
            distance += int(rises >> (n_ - 1) & 1) - int(falls >> (n_ - 1) & 1);
            minus = (rises << 1 | 1) & level;
            plus = falls << 1 | ~(rises << 1 | 1 | level);
        }
        return distance;
    }

    int subsequence(const Sequence& a) {
        if (n_ > word_bits) return (int(a.size()) + n_ - cheapest_edit(a, 2)) / 2;
        Word unused = ~Word{0};
        for (int token : a) {
            const Word taken = unused & mask_[token];
            unused = (unused + taken) | (unused - taken);
        }
        return int(std::bitset<word_bits>(~unused).count());
    }

    // The longest common substring, and then the same on either side of it.
    int blocks(const Sequence& a) {
        if (n_ <= word_bits) {
            const int most = subsequence(a);
            if (most <= 1) return most;
            if (a.size() <= word_bits) {
                Word equal[word_bits];
                for (std::size_t i = 0; i < a.size(); ++i) equal[i] = mask_[a[i]];
                return short_blocks(equal, int(a.size()), ~Word{0});
            }
        }
        int total = 0;
        waiting_.assign(1, {0, int(a.size()), 0, n_, n_});
        while (!waiting_.empty()) {
            const Range r = waiting_.back();
            waiting_.pop_back();
            if (r.a == r.a_end || r.b == r.b_end) continue;
            auto [i, j, size] = longest(a, r);
            const int bound = size;
            while (i > r.a && j > r.b && a[i - 1] == b_[j - 1]) --i, --j, ++size;
            while (i + size < r.a_end && j + size < r.b_end && a[i + size] == b_[j + size]) ++size;
            if (size == 0) continue;
            total += size;
            waiting_.push_back({r.a, i, r.b, j, bound});
            waiting_.push_back({i + size, r.a_end, j + size, r.b_end, bound});
        }
        return total;
    }

private:
    using Word = std::uint64_t;
    static constexpr int word_bits = 64;

    struct Range {
        int a, a_end, b, b_end;
        int bound;  // no match here is longer, so the search stops at one of this size
    };
    struct Match {
        int a, b, size;
    };
    struct Run {
        Index step = -1;
        int size = 0;
    };

    // Bit j of equal[i] says that a[i] is b[j]. Only the bits of `range` count.
    static int short_blocks(const Word* equal, int count, Word range) {
        int total = 0;
        while (count > 0 && range != 0) {
            int size = 0, end = 0;
            Word last = 0;
            for (int i = 0; i < count; ++i) {
                // A match that ends here can beat the best one only by one token.
                Word ends = equal[i] & range;
                for (int k = 1; k <= size && ends; ++k) ends &= (equal[i - k] & range) << k;
                if (ends) ++size, end = i + 1, last = ends & (0 - ends);
            }
            if (size == 0) break;
            total += size + short_blocks(equal, end - size, range & ((last >> (size - 1)) - 1));
            equal += end, count -= end, range &= ~(last | (last - 1));
        }
        return total;
    }

    Match longest(const Sequence& a, const Range& r) {
        Match best{r.a, r.b, 0};
        ++step_;
        for (int i = r.a; i < r.a_end && best.size < r.bound; ++i, ++step_) {
            for (int j = last_[a[i]]; j >= r.b; j = earlier_[j]) {
                if (j >= r.b_end) continue;
                const int size = 1 + (runs_[j].step == step_ - 1 ? runs_[j].size : 0);
                runs_[j + 1] = {step_, size};
                if (size > best.size || (size == best.size && i + 1 - size == best.a)) {
                    best = {i + 1 - size, j + 1 - size, size};
                }
            }
        }
        return best;
    }

    int cheapest_edit(const Sequence& a, int change) {
        row_.resize(n_ + 1);
        std::iota(row_.begin(), row_.end(), 0);
        for (int token : a) {
            int diagonal = row_[0]++;
            for (int j = 0; j < n_; ++j) {
                const int changed = diagonal + (token == b_[j] ? 0 : change);
                diagonal = row_[j + 1];
                row_[j + 1] = std::min(changed, std::min(diagonal, row_[j]) + 1);
            }
        }
        return row_[n_];
    }

    Sequence b_;
    int n_ = 0;
    Index step_ = 0;
    std::vector<Word> mask_;
    std::vector<int> last_, uses_, earlier_, row_;
    std::vector<Run> runs_;
    std::vector<Range> waiting_;
};

inline double ratio(Measure measure, const Sequence& a, Pattern& b, double b_size) {
    const double a_size = double(a.size());
    if (measure == Measure::levenshtein) return b.levenshtein(a) / std::max({a_size, b_size, 1.0});
    if (a_size + b_size == 0) return 1;
    const int common = measure == Measure::subsequence ? b.subsequence(a) : b.blocks(a);
    return 2.0 * common / (a_size + b_size);
}

// Item k is tokens[start[k]] and the following, count[k] in all.
inline void compare_sequences(const std::int32_t* tokens, std::size_t token_count,
                              const Index* start, const Index* count, const Blocks& blocks,
                              Measure measure, double* values, int threads) {
    blocks.each(threads, [&](std::size_t, const Block& block) {
        // ASCII keeps its codes, and other tokens get the next free ones.
        constexpr int ascii = 128;
        std::unordered_map<std::int32_t, int> codes;
        const auto recoded = [&](Index item) {
            expect(is_within(start[item], count[item], token_count));
            Sequence sequence(tokens + start[item], tokens + start[item] + count[item]);
            for (int& token : sequence) {
                if (token >= 0 && token < ascii) continue;
                token = codes.try_emplace(token, ascii + int(codes.size())).first->second;
            }
            return sequence;
        };
        std::vector<Sequence> a, b;
        for (Index i = 0; i < block.a_count; ++i) a.push_back(recoded(block.a + i));
        for (Index j = 0; j < block.b_count; ++j) b.push_back(recoded(block.b + j));
        Pattern pattern(ascii + codes.size());
        for (Index j = 0; j < block.b_count; ++j) {
            pattern.assign(b[j], measure == Measure::unpopular_blocks);
            for (Index i = 0; i < block.a_count; ++i) {
                values[block.offset + i * block.b_count + j] =
                    ratio(measure, a[i], pattern, double(b[j].size()));
            }
        }
    });
}

}  // namespace twinbench::edits
