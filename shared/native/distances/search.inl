// The vector loops, compiled once for each instruction set (see simd.hpp).
//
// A register of neighbouring queries goes down the tree together in float32, and keeps each leaf
// that may hold a query's nearest point within a bound on all rounding. Those leaves, about one
// for each query, are then measured in float64. So float32 never decides between two points.

#include "group.inl"
#include "posing.inl"

// Several groups go through each stage together, by way of flat lists. Unlike a recursion, that
// has few branches to mispredict, and lets the processor overlap the groups' work.
class Batch {
public:
    static constexpr int kBlocks = 16;

    explicit Batch(const Question& question) : question_(question), tree_(*question.tree) {}

    // Finds the least squared distances for `count` <= kBlocks blocks of queries.
    template <bool kWantsSlots>
    void search(const Block* queries, int count, Distances* squares, std::size_t* slots) {
        start(queries, count);
        scan_first_leaves();
        const std::size_t others = list_other_leaves();
        scan_other_leaves(others);
        measure<kWantsSlots>(queries, others + count_, squares, slots);
    }

private:
    static constexpr int kGroups = kBlocks * kBlock / kWidth;

    struct Visit {
        std::uint32_t group, target;  // A node or a leaf.
    };
    struct alignas(sizeof(Floats)) Squares {
        float values[kWidth];
    };

    void start(const Block* queries, int count) {
        Block local[kBlocks];
        pose_blocks(question_.to_rough, queries, count, local);
        count_ = 0;
        for (int b = 0; b < count; ++b) {
            RoughBlock rough;
            for (int a = 0; a < 3; ++a) {
                for (int k = 0; k < kBlock; ++k) rough.axis[a][k] = float(local[b].axis[a][k]);
            }
            for (int offset = 0; offset < kBlock; offset += kWidth)
                groups_[count_++].start(rough, offset);
        }
    }

    // The leaf nearest to a group's middle rules out most others.
    void scan_first_leaves() {
        for (int g = 0; g < count_; ++g) groups_[g].first = tree_.nodes.size() - 1;
        for (int level = 0; level < tree_.depth; ++level) {
            for (int g = 0; g < count_; ++g) {
                const Node& node = tree_.nodes[groups_[g].first];
                groups_[g].first = node.first + groups_[g].child_nearest_the_middle(node);
            }
        }
        Squares* squares = squares_.room_for(count_);
        for (int g = 0; g < count_; ++g) {
            store(squares[g].values,
                  groups_[g].scan(tree_.leaves[groups_[g].first], question_.stretch));
        }
        for (int g = 0; g < count_; ++g) groups_[g].widest = -least(splat(0.0f) - groups_[g].limit);
    }

    std::size_t list_other_leaves() {
        std::size_t count = count_;
        Visit* visits = visits_.room_for(count);
        for (int g = 0; g < count_; ++g)
            visits[g] = {std::uint32_t(g), std::uint32_t(tree_.nodes.size() - 1)};
        for (int level = 1; level <= tree_.depth; ++level) {
            std::uint32_t *const picks = picks_.room_for(kBlock * count), *end = picks;
            for (std::size_t v = 0; v < count; ++v) {
                end = append_bits(
                    end, v,
                    groups_[visits[v].group].children_in_reach(tree_.nodes[visits[v].target]));
            }
            Visit* const deeper = deeper_.room_for(end - picks);
            count = 0;
            for (const std::uint32_t* pick = picks; pick < end; ++pick) {
                const Visit visit = visits[*pick / kBlock];
                const Group& group = groups_[visit.group];
                const Node& node = tree_.nodes[visit.target];
                const std::uint32_t child = *pick % kBlock,
                                    target = std::uint32_t(node.first) + child;
                const bool is_scanned = (level == tree_.depth) & (target == group.first);
                deeper[count] = {visit.group, target};
                count += group.any_query_reaches(node, child) & !is_scanned;
            }
            std::swap(visits_, deeper_);
            visits = deeper;
        }
        return count;
    }

    // Leaves all scanned leaves in `visits_`, beside their `squares_`.
    void scan_other_leaves(std::size_t count) {
        Visit* visits = visits_.room_for(count_ + count);
        Squares* squares = squares_.room_for(count_ + count);
        std::copy_backward(visits, visits + count, visits + count + count_);
        for (int g = 0; g < count_; ++g)
            visits[g] = {std::uint32_t(g), std::uint32_t(groups_[g].first)};
        for (std::size_t v = count_; v < count_ + count; ++v) {
            store(squares[v].values,
                  groups_[visits[v].group].scan(tree_.leaves[visits[v].target], question_.stretch));
        }
    }

    template <bool kWantsSlots>
    void measure(const Block* queries, std::size_t count, Distances* found, std::size_t* slots) {
        const Visit* visits = visits_.room_for(count);
        const Squares* squares = squares_.room_for(count);
        std::uint32_t *const picks = picks_.room_for(kBlock * count), *end = picks;
        for (std::size_t v = 0; v < count; ++v) {
            end = append_bits(end, v,
                              at_most(load(squares[v].values), groups_[visits[v].group].limit));
        }
        const Block* const points = question_.points;
        for (const std::uint32_t* pick = picks; pick < end; ++pick) {
            const Visit visit = visits[*pick / kBlock];
            const std::size_t query = visit.group * kWidth + *pick % kBlock, lane = query % kBlock;
            const Block &leaf = points[visit.target], &own = queries[query / kBlock];
            double& least_square = found[query / kBlock].values[lane];
            Distances each;
            Doubles best = splat(least_square);
            for (int k = 0; k < kBlock; k += kHalf) {
                const Doubles x = load(leaf.axis[0] + k) - splat(own.axis[0][lane]),
                              y = load(leaf.axis[1] + k) - splat(own.axis[1][lane]),
                              z = load(leaf.axis[2] + k) - splat(own.axis[2][lane]);
                const Doubles square = x * x + y * y + z * z;
                best = lesser(best, square);
                if (kWantsSlots) store(each.values + k, square);
            }
            least_square = least(best);
            for (int k = 0; kWantsSlots && k < kBlock; ++k) {
                if (each.values[k] == least_square)
                    slots[query] = std::size_t(visit.target) * kBlock + k;
            }
        }
    }

    // Appends 16 * item + k for each bit k that is set. It may write 16 values in any case.
    static std::uint32_t* append_bits(std::uint32_t* end, std::size_t item, unsigned bits) {
        for (int half = 0; half < 2; ++half, bits >>= 8) {
            const std::uint32_t base = std::uint32_t(kBlock * item + 8 * half);
            std::uint32_t picks[8];
            for (int k = 0; k < 8; ++k) picks[k] = base + kSetBits.positions[bits & 255][k];
            std::memcpy(end, picks, sizeof picks);
            end += kSetBits.counts[bits & 255];
        }
        return end;
    }

    const Question& question_;
    const Tree& tree_;
    Group groups_[kGroups];
    int count_ = 0;
    Scratch<Visit> visits_, deeper_;
    Scratch<std::uint32_t> picks_;
    Scratch<Squares> squares_;
};

// `slots`, which may be null, receives each query's nearest point as a position in the cloud.
inline void search(const Question& question, Distances* distances, std::size_t* slots) {
    // The lists can grow to an entry for every group and leaf, so a huge tree gets fewer groups.
    const std::size_t step =
        std::clamp<std::size_t>((1 << 16) / question.tree->leaves.size(), 1, Batch::kBlocks);
    Batch batch(question);
    for (std::size_t first = 0; first < question.query_blocks; first += step) {
        const int count = int(std::min(step, question.query_blocks - first));
        Distances* const own = distances + first;
        for (int b = 0; b < count; ++b)
            std::fill_n(own[b].values, kBlock, std::numeric_limits<double>::infinity());
        if (slots) {
            batch.search<true>(question.queries + first, count, own, slots + first * kBlock);
        } else {
            batch.search<false>(question.queries + first, count, own, nullptr);
        }
        for (int b = 0; b < count; ++b) {
            for (int k = 0; k < kBlock; k += kHalf)
                store(own[b].values + k, root(load(own[b].values + k)));
        }
    }
}

constexpr Loops kLoops{pose_blocks, posed_lengths, mean_of, search};
