// The largest deviation of a model's points between two maps, at the best of several symmetries.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "threads.hpp"

namespace twinbench {
namespace deviation {

using Map = std::array<double, 12>;  // 3 x 4, by rows
using Place = std::array<double, 3>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline Map composed(const double* outer, const double* inner) {
    Map map;
    for (int row = 0; row < 12; row += 4) {
        for (int k = 0; k < 4; ++k) {
            map[row + k] = outer[row] * inner[k] + outer[row + 1] * inner[4 + k] +
                           outer[row + 2] * inner[8 + k];
        }
        map[row + 3] += outer[row + 3];
    }
    return map;
}

inline Place placed(const double* map, const double* point, bool projects) {
    const auto along = [&](const double* row) {
        return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    };
    const double x = along(map), y = along(map + 4), z = along(map + 8);
    return projects ? Place{x / z, y / z, 0} : Place{x, y, z};
}

inline double squared_gap(const Place& a, const Place& b) {
    const double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    const double square = x * x + y * y + z * z;
    return std::isnan(square) ? kInfinity : square;
}

}  // namespace deviation

// For each frame, the least over the symmetries S of the largest distance between first(x) and
// second(S x). With `projects`, a place is divided by its third coordinate.
//
// The point that deviates most under one symmetry bounds all the others from below. Only the
// symmetry with the lowest bound is measured next, so few are, and the result is still exact.
inline void least_deviation(const double* points, std::size_t count, const double* first,
                            const double* second, std::size_t frames, const double* symmetries,
                            std::size_t choices, bool projects, double* deviations, int threads) {
    using namespace deviation;
    parallel_for(frames, 1 + (1 << 15) / count, threads, [&](std::size_t begin, std::size_t end) {
        std::vector<Place> fixed(count);
        std::vector<Map> maps(choices);
        std::vector<double> bounds(choices);
        for (std::size_t frame = begin; frame < end; ++frame) {
            for (std::size_t k = 0; k < count; ++k) {
                fixed[k] = placed(first + 12 * frame, points + 3 * k, projects);
            }
            for (std::size_t s = 0; s < choices; ++s) {
                maps[s] = composed(second + 12 * frame, symmetries + 12 * s);
                bounds[s] = 0;
            }
            const auto gap = [&](std::size_t s, std::size_t k) {
                return squared_gap(fixed[k], placed(maps[s].data(), points + 3 * k, projects));
            };
            double least = kInfinity;
            for (std::size_t next = 0; bounds[next] < least;) {
                double largest = -1;
                std::size_t witness = 0;
                for (std::size_t k = 0; k < count; ++k) {
                    const double square = gap(next, k);
                    if (square > largest) largest = square, witness = k;
                }
                least = std::min(least, largest);
                bounds[next] = kInfinity;
                for (std::size_t s = 0; s < choices; ++s) {
                    if (bounds[s] < least) bounds[s] = std::max(bounds[s], gap(s, witness));
                }
                next = std::min_element(bounds.begin(), bounds.end()) - bounds.begin();
            }
            deviations[frame] = std::sqrt(least);
        }
    });
}

}  // namespace twinbench
