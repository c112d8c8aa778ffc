// Depth images of a triangle mesh, drawn on the CPU in float64.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "threads.hpp"

namespace twinbench {
namespace raster {

struct Vertex {
    double u, v, nearness;  // nearness is 1 / Z
    bool is_drawn;
};

inline Vertex projected(const double* pose, const double* camera, const double* point) {
    const auto along = [&](const double* row) {
        return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    };
    const double z = along(pose + 8);
    const double u = camera[0] * along(pose) / z + camera[2];
    const double v = camera[1] * along(pose + 4) / z + camera[3];
    return {u, v, 1 / z, z > 0 && std::isfinite(u) && std::isfinite(v)};
}

inline void draw(const Vertex& a, const Vertex& b, const Vertex& c, const double* window,
                 double* depth) {
    const double left = std::max(std::ceil(std::min({a.u, b.u, c.u}) - 0.5), window[0]);
    const double top = std::max(std::ceil(std::min({a.v, b.v, c.v}) - 0.5), window[1]);
    const double right =
        std::min(std::floor(std::max({a.u, b.u, c.u}) - 0.5), window[0] + window[2] - 1);
    const double bottom =
        std::min(std::floor(std::max({a.v, b.v, c.v}) - 0.5), window[1] + window[3] - 1);
    for (double row = top; row <= bottom; ++row) {
        const double av = a.v - (row + 0.5), bv = b.v - (row + 0.5), cv = c.v - (row + 0.5);
        for (double column = left; column <= right; ++column) {
            const double u = column + 0.5, au = a.u - u, bu = b.u - u, cu = c.u - u;
            // Two triangles get exactly opposite values on their common edge, so no gap opens.
            const double wa = bu * cv - cu * bv, wb = cu * av - au * cv, wc = au * bv - bu * av;
            if (!((wa >= 0 && wb >= 0 && wc >= 0) || (wa <= 0 && wb <= 0 && wc <= 0))) continue;
            const double z = (wa + wb + wc) / (wa * a.nearness + wb * b.nearness + wc * c.nearness);
            double& kept = depth[std::size_t((row - window[1]) * window[2] + column - window[0])];
            if (z > 0 && std::isfinite(z) && (kept == 0 || z < kept)) kept = z;
        }
    }
}

// Where each window's pixels begin when all lie end to end; the last entry is their total.
inline std::vector<std::size_t> offsets(const double* windows, std::size_t frames) {
    std::vector<std::size_t> starts{0};
    for (const double* window = windows; window < windows + 4 * frames; window += 4) {
        for (int k = 0; k < 4; ++k) {
            if (!(window[k] >= 0 && window[k] < 1 << 27 && window[k] == std::floor(window[k]))) {
                throw std::invalid_argument("A window must be four whole numbers from 0.");
            }
        }
        starts.push_back(starts.back() + std::size_t(window[2]) * std::size_t(window[3]));
    }
    return starts;
}

}  // namespace raster

// Draws the mesh in each pose (3 x 4, by rows) with its camera (fx, fy, cx, cy), within its window
// (left, top, width, height). `depth` starts as zeros and gets the windows end to end, by rows: the
// Z of the nearest face at each pixel's centre. A face with a corner at Z <= 0 is left out.
inline void render_depth(const double* points, std::size_t count, const std::int64_t* faces,
                         std::size_t face_count, const double* poses, const double* cameras,
                         const double* windows, std::size_t frames, double* depth, int threads) {
    const std::int64_t* const last = faces + 3 * face_count;
    if (std::any_of(faces, last, [&](std::int64_t k) { return std::uint64_t(k) >= count; })) {
        throw std::invalid_argument("A face names a point that does not exist.");
    }
    const std::vector<std::size_t> starts = raster::offsets(windows, frames);
    parallel_for(frames, 1, threads, [&](std::size_t frame, std::size_t) {
        std::vector<raster::Vertex> vertices(count);
        for (std::size_t k = 0; k < count; ++k) {
            vertices[k] = raster::projected(poses + 12 * frame, cameras + 4 * frame, points + 3 * k);
        }
        for (const std::int64_t* face = faces; face < last; face += 3) {
            const raster::Vertex &a = vertices[face[0]], &b = vertices[face[1]],
                                 &c = vertices[face[2]];
            if (a.is_drawn && b.is_drawn && c.is_drawn) {
                raster::draw(a, b, c, windows + 4 * frame, depth + starts[frame]);
            }
        }
    });
}

}  // namespace twinbench
