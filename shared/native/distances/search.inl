// The vector loops, compiled once for each instruction set (see simd.hpp).
//
// A register of neighbouring queries goes down the tree together in float32, and keeps each leaf
// that may hold a query's nearest point within a bound on all rounding. Those leaves, about one
// for each query, are then measured in float64. So float32 never decides between two points.

constexpr int kHalf = kWidth / 2;

inline Doubles posed_axis(const Pose& pose, int a, const Block& block, int k) {
    return splat(pose[4 * a]) * load(block.axis[0] + k) +
           splat(pose[4 * a + 1]) * load(block.axis[1] + k) +
           splat(pose[4 * a + 2]) * load(block.axis[2] + k) + splat(pose[4 * a + 3]);
}

inline void pose_blocks(const Pose& given, const Block* blocks, std::size_t count, Block* posed) {
    const Pose pose = given;  // A copy cannot be changed by the stores, so it stays in registers.
    for (std::size_t b = 0; b < count; ++b) {
        for (int k = 0; k < kBlock; k += kHalf) {
            for (int a = 0; a < 3; ++a) store(posed[b].axis[a] + k, posed_axis(pose, a, blocks[b], k));
        }
    }
}

inline void posed_lengths(const Pose& given, const Block* blocks, std::size_t count, Distances* lengths) {
    const Pose pose = given;
    for (std::size_t b = 0; b < count; ++b) {
        for (int k = 0; k < kBlock; k += kHalf) {
            const Doubles x = posed_axis(pose, 0, blocks[b], k), y = posed_axis(pose, 1, blocks[b], k),
                          z = posed_axis(pose, 2, blocks[b], k);
            store(lengths[b].values + k, root(x * x + y * y + z * z));
        }
    }
}

// Measured from the first, equal values have exactly their own mean in any order of summing.
inline double mean_of(const Distances* distances, std::size_t count) {
    const double first = distances[0].values[0];
    Distances sums{};
    for (std::size_t b = 0; b < count / kBlock; ++b) {
        for (int k = 0; k < kBlock; k += kHalf) {
            store(sums.values + k, load(sums.values + k) + (load(distances[b].values + k) - splat(first)));
        }
    }
    double total = 0;
    for (double sum : sums.values) total += sum;
    for (std::size_t k = 0; k < count % kBlock; ++k) total += distances[count / kBlock].values[k] - first;
    return first + total / double(count);
}

struct alignas(sizeof(Floats)) Candidate {
    float squares[kWidth];  // From each query to the leaf's nearest point.
    std::size_t leaf;
};

class Group {
public:
    // `candidates` has room for every leaf and one more.
    Group(const Question& question, const RoughBlock& rough, int offset, Candidate* candidates)
        : tree_(*question.tree), candidates_(candidates), end_(candidates) {
        const Floats zero = splat(0.0f);
        Floats size = zero;
        for (int a = 0; a < 3; ++a) {
            place_[a] = load(rough.axis[a] + offset);
            low_[a] = least(place_[a]);
            high_[a] = -least(zero - place_[a]);
            size = size + greater(place_[a], zero - place_[a]);
        }
        // A float32 distance d from the query q is off by less than 2^-23 |q| + 2^-22 d, and two
        // are compared. The constant covers squares that underflow.
        slack_ = multiply_add(size, splat(0x1p-21f), splat(1e-18f));
        stretch_ = splat(question.stretch * (1 + 0x1p-19f));
        limit_ = splat(std::numeric_limits<float>::infinity());
        visit(tree_.nodes.back());
    }

    // Lowers squares[offset...] to the true least squared distances, and notes whose they are.
    template <bool kWantsSlots>
    void measure(const Block* points, const Block& queries, int offset, double* squares,
                 std::size_t* slots) const {
        for (const Candidate* candidate = candidates_; candidate < end_; ++candidate) {
            const Block& leaf = points[candidate->leaf];
            for (unsigned lanes = at_most(load(candidate->squares), limit_); lanes; lanes &= lanes - 1) {
                const int query = offset + lowest_bit(lanes);
                Distances each;
                Doubles best = splat(squares[query]);
                for (int k = 0; k < kBlock; k += kHalf) {
                    const Doubles x = load(leaf.axis[0] + k) - splat(queries.axis[0][query]),
                                  y = load(leaf.axis[1] + k) - splat(queries.axis[1][query]),
                                  z = load(leaf.axis[2] + k) - splat(queries.axis[2][query]);
                    const Doubles square = x * x + y * y + z * z;
                    best = lesser(best, square);
                    if (kWantsSlots) store(each.values + k, square);
                }
                squares[query] = least(best);
                for (int k = 0; kWantsSlots && k < kBlock; ++k) {
                    if (each.values[k] == squares[query]) slots[query] = candidate->leaf * kBlock + k;
                }
            }
        }
    }

private:
    static Floats gap(Floats low, Floats high, Floats from, Floats to) {
        return greater(greater(low - to, from - high), splat(0.0f));
    }

    static Floats square_of(Floats x, Floats y, Floats z) {
        return multiply_add(x, x, multiply_add(y, y, z * z));
    }

    void visit(const Node& node) {
        // The child nearest to the group's middle goes first, since it rules out most others.
        alignas(64) float from_box[kBlock], from_middle[kBlock];
        Floats nearest = splat(std::numeric_limits<float>::infinity());
        for (int k = 0; k < kBlock; k += kWidth) {
            Floats box[3], middle[3];
            for (int a = 0; a < 3; ++a) {
                const Floats low = load(node.low.axis[a] + k), high = load(node.high.axis[a] + k);
                const Floats centre = splat(0.5f * (low_[a] + high_[a]));
                box[a] = gap(low, high, splat(low_[a]), splat(high_[a]));
                middle[a] = gap(low, high, centre, centre);
            }
            store(from_box + k, square_of(box[0], box[1], box[2]));
            store(from_middle + k, square_of(middle[0], middle[1], middle[2]));
            nearest = lesser(nearest, load(from_middle + k));
        }
        const unsigned children = (1u << node.count) - 1;
        const int first = lowest_bit(within(from_middle, least(nearest)) | 1u << (node.count - 1));
        if (reaches(node, first)) enter(node, first);

        // All boxes are tested before any is entered, because a branch here is hard to predict.
        const float widest = -least(splat(0.0f) - limit_);
        unsigned open = 0;
        for (unsigned rest = within(from_box, widest) & children & ~(1u << first); rest; rest &= rest - 1) {
            open |= unsigned(reaches(node, lowest_bit(rest))) << lowest_bit(rest);
        }
        for (; open; open &= open - 1) enter(node, lowest_bit(open));
    }

    static unsigned within(const float* squares, float limit) {
        unsigned bits = 0;
        for (int k = 0; k < kBlock; k += kWidth) bits |= at_most(load(squares + k), splat(limit)) << k;
        return bits;
    }

    bool reaches(const Node& node, int child) const {
        Floats gaps[3];
        for (int a = 0; a < 3; ++a) {
            gaps[a] = gap(splat(node.low.axis[a][child]), splat(node.high.axis[a][child]), place_[a], place_[a]);
        }
        return at_most(square_of(gaps[0], gaps[1], gaps[2]), limit_) != 0;
    }

    void enter(const Node& node, int child) {
        if (node.has_leaves) {
            scan(node.first + child);
        } else {
            visit(tree_.nodes[node.first + child]);
        }
    }

    Floats squares_to(const RoughBlock& leaf, int k) const {
        return square_of(place_[0] - splat(leaf.axis[0][k]), place_[1] - splat(leaf.axis[1][k]),
                         place_[2] - splat(leaf.axis[2][k]));
    }

    void scan(std::size_t index) {
        const RoughBlock& leaf = tree_.leaves[index];
        Floats even = squares_to(leaf, 0), odd = squares_to(leaf, 1);
        for (int k = 2; k < kBlock; k += 2) {
            even = lesser(even, squares_to(leaf, k));
            odd = lesser(odd, squares_to(leaf, k + 1));
        }
        const Floats squares = lesser(even, odd);
        store(end_->squares, squares);
        end_->leaf = index;
        end_ += at_most(squares, limit_) != 0;
        const Floats reach = multiply_add(root(squares), stretch_, slack_);
        limit_ = lesser(limit_, reach * reach);
    }

    Floats place_[3], slack_, stretch_;
    Floats limit_;  // No point at a larger squared distance can be a query's nearest.
    float low_[3], high_[3];
    const Tree& tree_;
    Candidate *candidates_, *end_;
};

// `slots`, which may be null, receives each query's nearest point as a position in the cloud.
inline void search(const Question& question, Distances* distances, std::size_t* slots) {
    const std::unique_ptr<Candidate[]> candidates(new Candidate[question.tree->leaves.size() + 1]);
    for (std::size_t b = 0; b < question.query_blocks; ++b) {
        const Block& queries = question.queries[b];
        Block local;
        RoughBlock rough;
        pose_blocks(question.to_rough, &queries, 1, &local);
        for (int a = 0; a < 3; ++a) {
            for (int k = 0; k < kBlock; ++k) rough.axis[a][k] = float(local.axis[a][k]);
        }
        double* squares = distances[b].values;
        std::fill_n(squares, kBlock, std::numeric_limits<double>::infinity());
        for (int offset = 0; offset < kBlock; offset += kWidth) {
            const Group group(question, rough, offset, candidates.get());
            if (slots) {
                group.measure<true>(question.points, queries, offset, squares, slots + b * kBlock);
            } else {
                group.measure<false>(question.points, queries, offset, squares, nullptr);
            }
        }
    }
    for (std::size_t b = 0; b < question.query_blocks; ++b) {
        double* values = distances[b].values;
        for (int k = 0; k < kBlock; k += kHalf) store(values + k, root(load(values + k)));
    }
}

constexpr Loops kLoops{pose_blocks, posed_lengths, mean_of, search};
