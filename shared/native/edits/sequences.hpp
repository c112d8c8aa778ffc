// Edit distance, longest common subsequence and matching blocks, for the pairs of a block.
#pragma once

#include <bitset>
#include <unordered_map>

#include "blocks.hpp"

namespace twinbench::edits {

enum class Measure { levenshtein, subsequence, blocks, unpopular_blocks };

struct Sequence {
    const int* tokens = nullptr;
    int count = 0;

    const int* begin() const { return tokens; }
    const int* end() const { return tokens + count; }
    int size() const { return count; }
    int operator[](int k) const { return tokens[k]; }
};

// One sequence b, indexed so that many sequences a can be compared with it.
class Pattern {
public:
    Pattern(std::size_t alphabet, bool skips_popular)
        : skips_popular_(skips_popular), mask_(alphabet) {}

    void assign(const Sequence& b) {
        if (b.tokens == b_.tokens && b.count == n_) return;
        if (n_ <= word_bits) unmask(0);
        if (is_indexed_) {
            for (int token : b_) last_[token] = -1, uses_[token] = 0;
        }
        b_ = b, n_ = b.size(), is_indexed_ = false;
        if (n_ <= word_bits) mask(0);
    }

    // The bit-parallel method of Myers. A column of the usual matrix is kept as the places where it
    // rises and those where it falls. `change` is how a row differs from one column to the next.
    int levenshtein(const Sequence& a) {
        if (n_ == 0) return a.size();
        int distance = n_;
        Word plus = ~Word{0}, minus = 0;
        const auto step = [&](int token, int change, int last_bit) {
            const Word equal = mask_[token] | minus | Word(change < 0);
            const Word level = (((equal & plus) + plus) ^ plus) | equal;
            const Word rises = minus | ~(level | plus), falls = level & plus;
            const Word risen = rises << 1 | Word(change > 0);
            minus = risen & level;
            plus = falls << 1 | Word(change < 0) | ~(risen | level);
            return int(rises >> last_bit & 1) - int(falls >> last_bit & 1);
        };
        if (n_ <= word_bits) {
            for (int token : a) distance += step(token, 1, n_ - 1);
            return distance;
        }
        carried_.assign(a.size(), 1);
        for (int first = 0; first < n_; first += word_bits) {
            const int last_bit = std::min(n_ - first, word_bits) - 1;
            plus = ~Word{0}, minus = 0;
            mask(first);
            for (int i = 0; i < a.size(); ++i) carried_[i] = step(a[i], carried_[i], last_bit);
            unmask(first);
        }
        for (int change : carried_) distance += change;
        return distance;
    }

    int subsequence(const Sequence& a) {
        Word unused = ~Word{0};
        const auto step = [&](int token, int carry) {
            const Word taken = unused & mask_[token], sum = unused + taken + carry;
            carry = carry ? sum <= unused : sum < unused;
            unused = sum | (unused - taken);
            return carry;
        };
        if (n_ <= word_bits) {
            for (int token : a) step(token, 0);
            return int(std::bitset<word_bits>(~unused).count());
        }
        int common = 0;
        carried_.assign(a.size(), 0);
        for (int first = 0; first < n_; first += word_bits) {
            unused = ~Word{0};
            mask(first);
            for (int i = 0; i < a.size(); ++i) carried_[i] = step(a[i], carried_[i]);
            unmask(first);
            common += int(std::bitset<word_bits>(~unused).count());
        }
        return common;
    }

    // The longest common substring, and then the same on either side of it.
    int blocks(const Sequence& a) {
        if (n_ <= word_bits) {
            const int most = subsequence(a);
            if (most <= 1) return most;
            if (a.size() <= word_bits) {
                Word equal[word_bits];
                for (int i = 0; i < a.size(); ++i) equal[i] = mask_[a[i]];
                return short_blocks(equal, a.size(), ~Word{0});
            }
        }
        if (!is_indexed_) index_places();
        int total = 0;
        waiting_.assign(1, {0, a.size(), 0, n_, n_});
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

    // Bit j of a token's mask says that it is b[first + j]. A b that fits a word stays masked.
    void mask(int first) {
        const int count = std::min(n_ - first, word_bits);
        for (int j = 0; j < count; ++j) mask_[b_[first + j]] |= Word{1} << j;
    }

    void unmask(int first) {
        const int count = std::min(n_ - first, word_bits);
        for (int j = 0; j < count; ++j) mask_[b_[first + j]] = 0;
    }

    // Chains the places of each token that may start a block, from the last to the first.
    void index_places() {
        last_.resize(mask_.size(), -1);
        uses_.resize(mask_.size());
        earlier_.resize(n_);
        runs_.assign(n_ + 1, {});
        for (int token : b_) ++uses_[token];
        const int most = skips_popular_ && n_ >= 200 ? n_ / 100 + 1 : n_;
        for (int j = 0; j < n_; ++j) {
            earlier_[j] = last_[b_[j]];
            if (uses_[b_[j]] <= most) last_[b_[j]] = j;
        }
        is_indexed_ = true;
    }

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

    Sequence b_;
    int n_ = 0;
    bool skips_popular_, is_indexed_ = false;
    Index step_ = 0;
    std::vector<Word> mask_;
    std::vector<int> last_, uses_, earlier_, carried_;
    std::vector<Run> runs_;
    std::vector<Range> waiting_;
};

// Item k is tokens[start[k]] and the following, count[k] in all.
struct Items {
    const std::int32_t* tokens;
    std::size_t token_count;
    const Index *start, *count;
};

// Compares any two items of a block. It is quickest while the item of b stays the same.
class Comparer {
public:
    Comparer(const Items& items, const Block& block, Measure measure)
        : measure_(measure), pattern_(recode(items, block), measure == Measure::unpopular_blocks) {}

    double operator()(Index i, Index j) {
        const Sequence &a = a_[i], &b = b_[j];
        const bool is_distance = measure_ == Measure::levenshtein;
        if (a.size() == b.size() && std::mismatch(a.begin(), a.end(), b.begin()).first == a.end()) {
            return is_distance ? 0 : 1;
        }
        pattern_.assign(b);
        if (is_distance) return pattern_.levenshtein(a) / double(std::max(a.size(), b.size()));
        const bool is_subsequence = measure_ == Measure::subsequence;
        const int common = is_subsequence ? pattern_.subsequence(a) : pattern_.blocks(a);
        return 2.0 * common / (double(a.size()) + b.size());
    }

private:
    // The first 256 tokens keep their codes, and others get the next free ones. Returns how many
    // codes there are.
    std::size_t recode(const Items& items, const Block& block) {
        constexpr int kept = 256;
        std::size_t total = 0;
        const auto measure = [&](Index first, Index count) {
            for (Index k = first; k < first + count; ++k) {
                expect(is_within(items.start[k], items.count[k], items.token_count));
                total += items.count[k];
            }
        };
        measure(block.a, block.a_count);
        measure(block.b, block.b_count);
        codes_.resize(total);
        int* next = codes_.data();
        std::unordered_map<std::int32_t, int> others;
        const auto recoded = [&](Index first, Index count) {
            std::vector<Sequence> side(count);
            for (Index k = 0; k < count; ++k) {
                side[k] = {next, int(items.count[first + k])};
                const std::int32_t* token = items.tokens + items.start[first + k];
                for (const std::int32_t* end = token + side[k].count; token != end; ++token) {
                    const bool is_kept = *token >= 0 && *token < kept;
                    *next++ =
                        is_kept
                            ? *token
                            : others.try_emplace(*token, kept + int(others.size())).first->second;
                }
            }
            return side;
        };
        a_ = recoded(block.a, block.a_count);
        b_ = recoded(block.b, block.b_count);
        return kept + others.size();
    }

    Measure measure_;
    std::vector<int> codes_;
    std::vector<Sequence> a_, b_;
    Pattern pattern_;  // last, since making it fills the others
};

inline void compare_sequences(const Items& items, const Blocks& blocks, Measure measure,
                              double* values, int threads) {
    blocks.each(threads, [&](std::size_t, const Block& block) {
        Comparer compare(items, block, measure);
        for (Index j = 0; j < block.b_count; ++j) {
            for (Index i = 0; i < block.a_count; ++i) {
                values[block.offset + i * block.b_count + j] = compare(i, j);
            }
        }
    });
}

}  // namespace twinbench::edits
