// The float64 loops over whole clouds. Part of search.inl.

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
            for (int a = 0; a < 3; ++a)
                store(posed[b].axis[a] + k, posed_axis(pose, a, blocks[b], k));
        }
    }
}

inline void posed_lengths(const Pose& given, const Block* blocks, std::size_t count,
                          Distances* lengths) {
    const Pose pose = given;
    for (std::size_t b = 0; b < count; ++b) {
        for (int k = 0; k < kBlock; k += kHalf) {
            const Doubles x = posed_axis(pose, 0, blocks[b], k),
                          y = posed_axis(pose, 1, blocks[b], k),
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
            store(sums.values + k,
                  load(sums.values + k) + (load(distances[b].values + k) - splat(first)));
        }
    }
    double total = 0;
    for (double sum : sums.values) total += sum;
    for (std::size_t k = 0; k < count % kBlock; ++k)
        total += distances[count / kBlock].values[k] - first;
    return first + total / double(count);
}
