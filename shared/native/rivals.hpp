// How much each box overlaps the boxes of its group that have another label.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "threads.hpp"

namespace twinbench::rivals {

// Rows (low, low, high, high) of inclusive pixels, and a label for each.
struct Boxes {
    const double *corners, *label;
    std::size_t count;
};

constexpr std::size_t batch = 128;

// Compares up to a batch of boxes with the same rivals. The inner loop becomes vector code.
inline void compare(Boxes boxes, Boxes rivals, double* largest) {
    double top[batch], left[batch], foot[batch], right[batch], area[batch], best[batch] = {};
    for (std::size_t k = 0; k < boxes.count; ++k) {
        const double* box = boxes.corners + 4 * k;
        top[k] = box[0], left[k] = box[1], foot[k] = box[2], right[k] = box[3];
        area[k] = (foot[k] - top[k] + 1) * (right[k] - left[k] + 1);
    }
    for (std::size_t rival = 0; rival < rivals.count; ++rival) {
        const double *box = rivals.corners + 4 * rival, label = rivals.label[rival];
        const double y1 = box[0], x1 = box[1], y2 = box[2], x2 = box[3];
        const double own_area = (y2 - y1 + 1) * (x2 - x1 + 1);
        double height[batch], width[batch];
        for (std::size_t k = 0; k < boxes.count; ++k) {
            const double rows = std::min(foot[k], y2) - std::max(top[k], y1) + 1;
            height[k] = boxes.label[k] == label ? 0.0 : rows;
            width[k] = std::min(right[k], x2) - std::max(left[k], x1) + 1;
        }
        for (std::size_t k = 0; k < boxes.count; ++k) {
            height[k] = std::max(0.0, height[k]), width[k] = std::max(0.0, width[k]);
        }
        for (std::size_t k = 0; k < boxes.count; ++k) {
            const double shared = height[k] * width[k];
            best[k] = std::max(best[k], shared / (own_area + area[k] - shared));  // never NaN
        }
    }
    std::copy_n(best, boxes.count, largest);
}

// Fills each box's largest IoU with a rival, or 0. Group g's rivals are [edges[g], edges[g + 1]).
inline void largest_iou(Boxes boxes, const std::int64_t* group, Boxes rivals,
                        const std::int64_t* edges, std::size_t edge_count, double* largest,
                        int threads) {
    const auto part = [](Boxes all, std::size_t first, std::size_t end) {
        return Boxes{all.corners + 4 * first, all.label + first, end - first};
    };
    parallel_for(boxes.count, 256 * batch, threads, [&](std::size_t first, std::size_t stop) {
        for (std::size_t end = first; first < stop; first = end) {
            const std::int64_t own = group[first];
            if (own < 0 || std::size_t(own) + 1 >= edge_count || edges[own] < 0 ||
                edges[own] > edges[own + 1] || std::size_t(edges[own + 1]) > rivals.count) {
                throw std::invalid_argument("A group lies outside the rivals.");
            }
            while (end < std::min(stop, first + batch) && group[end] == own) ++end;
            compare(part(boxes, first, end), part(rivals, edges[own], edges[own + 1]),
                    largest + first);
        }
    });
}

}  // namespace twinbench::rivals
