// Exact distances between point sets. Points are rows of x, y, z, at least one of them, and a pose
// is [R | t] by rows. Every number is finite and at most 1e70 in size.
#pragma once

#include <cstdint>
#include <cstring>

#include "../simd.hpp"
#include "../threads.hpp"
#include "tree.hpp"

namespace twinbench {

struct Loops {
    void (*pose_blocks)(const Pose&, const Block*, std::size_t, Block*);
    void (*posed_lengths)(const Pose&, const Block*, std::size_t, Distances*);
    double (*mean_of)(const Distances*, std::size_t);
    void (*search)(const Question&, Distances*, std::size_t*);
};

// Memory that only grows, and keeps what it holds.
template <class T>
class Scratch {
public:
    T* room_for(std::size_t count) {
        if (items_.size() < count) items_.resize(count + count / 2);
        return items_.data();
    }

private:
    std::vector<T> items_;
};

// The positions of the set bits of each byte, and how many there are.
struct SetBits {
    std::uint32_t positions[256][8] = {};
    std::uint8_t counts[256] = {};

    constexpr SetBits() {
        for (int byte = 0; byte < 256; ++byte) {
            for (int bit = 0; bit < 8; ++bit) {
                if (byte >> bit & 1) positions[byte][counts[byte]++] = bit;
            }
        }
    }
};
constexpr SetBits kSetBits;

namespace generic {
#include "search.inl"
}
#ifdef TWINBENCH_X86
TWINBENCH_BEGIN_AVX2
namespace avx2 {
#include "search.inl"
}
TWINBENCH_END_TARGET
TWINBENCH_BEGIN_AVX512
namespace avx512 {
#include "search.inl"
}
TWINBENCH_END_TARGET
#endif

inline const Loops& loops_of([[maybe_unused]] Simd simd) {
#ifdef TWINBENCH_X86
    if (simd == Simd::avx512) return avx512::kLoops;
    if (simd == Simd::avx2) return avx2::kLoops;
#endif
    return generic::kLoops;
}

inline Pose pose_at(const double* poses, std::size_t frame) {
    Pose pose;
    std::copy_n(poses + pose.size() * frame, pose.size(), pose.begin());
    return pose;
}

// The norm of R'R - I, which bounds how far R changes a squared length.
inline double strain_of(const Pose& pose) {
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            const double product =
                pose[i] * pose[j] + pose[4 + i] * pose[4 + j] + pose[8 + i] * pose[8 + j];
            sum += (product - (i == j)) * (product - (i == j));
        }
    }
    return std::sqrt(sum);
}

// The map that undoes `pose` and then applies the tree's own centring and scaling.
inline Pose camera_to_rough(const Pose& pose, const Tree& tree) {
    auto cofactor = [&](int i, int j) {
        const int r = (i + 1) % 3 * 4, s = (i + 2) % 3 * 4, c = (j + 1) % 3, d = (j + 2) % 3;
        return pose[r + c] * pose[s + d] - pose[r + d] * pose[s + c];
    };
    const double determinant =
        pose[0] * cofactor(0, 0) + pose[1] * cofactor(0, 1) + pose[2] * cofactor(0, 2);
    Pose map = tree.to_rough;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            map[4 * i + j] = cofactor(j, i) / determinant * tree.to_rough[0];
            map[4 * i + 3] -= map[4 * i + j] * pose[4 * j + 3];
        }
    }
    return map;
}

inline Tree tree_of_blocks(const std::vector<Block>& blocks, std::size_t count) {
    std::vector<double> points(3 * count);
    for (std::size_t k = 0; k < count; ++k) {
        for (int a = 0; a < 3; ++a) points[3 * k + a] = blocks[k / kBlock].axis[a][k % kBlock];
    }
    return Tree(points.data(), count);
}

// The points that a thread takes at a time.
constexpr std::size_t kGrain = 1 << 17;

// Each frame's mean distance between a point's places under the two poses.
inline void mean_paired(const double* points, std::size_t count, const double* first,
                        const double* second, std::size_t frames, double* means, Simd simd,
                        int threads) {
    const Loops& loops = loops_of(simd);
    const Cloud cloud(points, count, false);
    parallel_for(frames, 2 * kGrain / count, threads, [&](std::size_t begin, std::size_t end) {
        std::vector<Distances> lengths(cloud.blocks.size());
        for (std::size_t frame = begin; frame < end; ++frame) {
            Pose difference = pose_at(first, frame);
            for (int k = 0; k < 12; ++k) difference[k] -= second[12 * frame + k];
            loops.posed_lengths(difference, cloud.blocks.data(), lengths.size(), lengths.data());
            means[frame] = loops.mean_of(lengths.data(), count);
        }
    });
}

// Each frame's mean distance from the points posed by `asking` to the nearest posed by `searched`.
inline void mean_nearest(const double* points, std::size_t count, const double* searched,
                         const double* asking, std::size_t frames, double* means, Simd simd,
                         int threads) {
    // Past this strain, so many leaves are in doubt that a tree for the frame costs less.
    constexpr double kNearlyRigid = 0.01;
    const Loops& loops = loops_of(simd);
    const Tree tree(points, count);
    const std::size_t blocks = tree.leaves.size();
    parallel_for(frames, kGrain / count, threads, [&](std::size_t begin, std::size_t end) {
        std::vector<Block> posed(blocks), queries(blocks);
        std::vector<Distances> distances(blocks);
        for (std::size_t frame = begin; frame < end; ++frame) {
            const Pose pose = pose_at(searched, frame);
            loops.pose_blocks(pose, tree.cloud.blocks.data(), blocks, posed.data());
            loops.pose_blocks(pose_at(asking, frame), tree.cloud.blocks.data(), blocks,
                              queries.data());
            if (const double strain = strain_of(pose); strain <= kNearlyRigid) {
                const float stretch = float(std::sqrt((1 + strain) / (1 - strain)));
                loops.search({&tree, posed.data(), queries.data(), blocks,
                              camera_to_rough(pose, tree), stretch},
                             distances.data(), nullptr);
            } else {
                const Tree own = tree_of_blocks(posed, count);
                loops.search(
                    {&own, own.cloud.blocks.data(), queries.data(), blocks, own.to_rough, 1},
                    distances.data(), nullptr);
            }
            means[frame] = loops.mean_of(distances.data(), count);
        }
    });
}

// Each query's nearest point, as a 0-based row, and its distance.
inline void nearest(const double* points, std::size_t count, const double* queries,
                    std::size_t asked, std::int64_t* rows, double* distances, Simd simd,
                    int threads) {
    const Loops& loops = loops_of(simd);
    const Tree tree(points, count);
    parallel_for(asked, kGrain / 2, threads, [&](std::size_t begin, std::size_t end) {
        const Cloud part(queries + 3 * begin, end - begin, true);
        std::vector<Distances> found(part.blocks.size());
        std::vector<std::size_t> slots(found.size() * kBlock);
        loops.search(
            {&tree, tree.cloud.blocks.data(), part.blocks.data(), found.size(), tree.to_rough, 1},
            found.data(), slots.data());
        for (std::size_t k = 0; k < part.rows.size(); ++k) {
            rows[begin + part.rows[k]] = tree.cloud.rows[std::min(slots[k], count - 1)];
            distances[begin + part.rows[k]] = found[k / kBlock].values[k % kBlock];
        }
    });
}

}  // namespace twinbench
