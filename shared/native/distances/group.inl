// The float32 tests of one register of queries. Part of search.inl.

inline Floats gap(Floats low, Floats high, Floats from, Floats to) {
    return greater(greater(low - to, from - high), splat(0.0f));
}

inline Floats square_of(Floats x, Floats y, Floats z) {
    return multiply_add(x, x, multiply_add(y, y, z * z));
}

// Neighbouring queries, one to a lane, in the tree's frame.
struct alignas(sizeof(Floats)) Group {
    Floats place[3], slack;
    Floats limit;  // No point at a larger squared distance can be a query's nearest.
    float low[3], high[3], widest;
    std::size_t first;  // The node, and in the end the leaf, that is searched before all others.

    void start(const RoughBlock& rough, int offset) {
        const Floats zero = splat(0.0f);
        Floats size = zero;
        for (int a = 0; a < 3; ++a) {
            place[a] = load(rough.axis[a] + offset);
            low[a] = least(place[a]);
            high[a] = -least(zero - place[a]);
            size = size + greater(place[a], zero - place[a]);
        }
        // A float32 distance d from the query q is off by less than 2^-23 |q| + 2^-22 d, and two
        // are compared. The constant covers squares that underflow.
        slack = multiply_add(size, splat(0x1p-21f), splat(1e-18f));
        limit = splat(std::numeric_limits<float>::infinity());
    }

    int child_nearest_the_middle(const Node& node) const {
        Floats squares[kBlock / kWidth], nearest = splat(std::numeric_limits<float>::infinity());
        for (int k = 0; k < kBlock; k += kWidth) {
            Floats gaps[3];
            for (int a = 0; a < 3; ++a) {
                const Floats middle = splat(0.5f * (low[a] + high[a]));
                gaps[a] =
                    gap(load(node.low.axis[a] + k), load(node.high.axis[a] + k), middle, middle);
            }
            squares[k / kWidth] = square_of(gaps[0], gaps[1], gaps[2]);
            nearest = lesser(nearest, squares[k / kWidth]);
        }
        nearest = splat(least(nearest));
        unsigned bits = 1u << (node.count - 1);
        for (int k = 0; k < kBlock; k += kWidth) bits |= at_most(squares[k / kWidth], nearest) << k;
        return lowest_bit(bits);
    }

    // A bit for each child that the box round all the queries can reach.
    unsigned children_in_reach(const Node& node) const {
        unsigned bits = 0;
        for (int k = 0; k < kBlock; k += kWidth) {
            Floats gaps[3];
            for (int a = 0; a < 3; ++a) {
                gaps[a] = gap(load(node.low.axis[a] + k), load(node.high.axis[a] + k),
                              splat(low[a]), splat(high[a]));
            }
            bits |= at_most(square_of(gaps[0], gaps[1], gaps[2]), splat(widest)) << k;
        }
        return bits & ((1u << node.count) - 1);
    }

    bool any_query_reaches(const Node& node, int child) const {
        Floats gaps[3];
        for (int a = 0; a < 3; ++a) {
            gaps[a] = gap(splat(node.low.axis[a][child]), splat(node.high.axis[a][child]), place[a],
                          place[a]);
        }
        return at_most(square_of(gaps[0], gaps[1], gaps[2]), limit) != 0;
    }

    // Returns each query's squared distance to the leaf's nearest point, and lowers the limit.
    Floats scan(const RoughBlock& leaf, float stretch) {
        Floats even = squares_to(leaf, 0), odd = squares_to(leaf, 1);
        for (int k = 2; k < kBlock; k += 2) {
            even = lesser(even, squares_to(leaf, k));
            odd = lesser(odd, squares_to(leaf, k + 1));
        }
        const Floats squares = lesser(even, odd);
        const Floats reach = multiply_add(root(squares), splat(stretch * (1 + 0x1p-19f)), slack);
        limit = lesser(limit, reach * reach);
        return squares;
    }

    Floats squares_to(const RoughBlock& leaf, int k) const {
        return square_of(place[0] - splat(leaf.axis[0][k]), place[1] - splat(leaf.axis[1][k]),
                         place[2] - splat(leaf.axis[2][k]));
    }
};
