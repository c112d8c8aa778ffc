// The distances of distances.hpp on a GPU. nvcc builds this into a MEX file and CuPy compiles it
// with NVRTC, so it includes no header. Both pass --fmad=false, and launch blocks of kTile threads.

constexpr int kTile = 128;

__device__ inline double posed_axis(const double* pose, int a, const double* point) {
    return pose[4 * a] * point[0] + pose[4 * a + 1] * point[1] + pose[4 * a + 2] * point[2] +
           pose[4 * a + 3];
}

// For each frame and query, the nearest of the points, with both sets posed in the camera's frame.
// A frame takes ceil(asked / kTile) blocks. `rows` may be null.
//
// Most GPUs are slow in float64. So a first pass finds the least distance in float32, and a second
// measures in float64 only the points that are within rounding of it.
extern "C" __global__ void nearest_posed(const double* points, long long count,
                                         const double* queries, long long asked,
                                         const double* point_poses, const double* query_poses,
                                         double* distances, long long* rows) {
    __shared__ double exact[3][kTile];
    __shared__ float rough[3][kTile];
    const long long blocks_per_frame = (asked + kTile - 1) / kTile;
    const long long frame = blockIdx.x / blocks_per_frame;
    const long long query = blockIdx.x % blocks_per_frame * kTile + threadIdx.x;
    const double* pose = point_poses + 12 * frame;

    // Threads past the last query still load tiles, and must reach every barrier.
    const double* source = queries + 3 * (query < asked ? query : asked - 1);
    double origin[3], place[3];
    float rough_place[3], size = 0;
    for (int a = 0; a < 3; ++a) {
        origin[a] = posed_axis(pose, a, points);
        place[a] = posed_axis(query_poses + 12 * frame, a, source);
        rough_place[a] = float(place[a] - origin[a]);
        size += fabsf(rough_place[a]);
    }

    float limit = 3e38f;
    double best = 0;
    long long best_row = -1;
    for (int pass = 0; pass < 2; ++pass) {
        for (long long start = 0; start < count; start += kTile) {
            const int filled = count - start < kTile ? int(count - start) : kTile;
            for (int a = 0; a < 3 && int(threadIdx.x) < filled; ++a) {
                exact[a][threadIdx.x] = posed_axis(pose, a, points + 3 * (start + threadIdx.x));
                rough[a][threadIdx.x] = float(exact[a][threadIdx.x] - origin[a]);
            }
            __syncthreads();
            for (int k = 0; k < filled; ++k) {
                const float u = rough[0][k] - rough_place[0], v = rough[1][k] - rough_place[1],
                            w = rough[2][k] - rough_place[2];
                const float square = fmaf(u, u, fmaf(v, v, w * w));
                if (pass == 0) {
                    limit = fminf(limit, square);
                } else if (!(square > limit)) {  // So written to let in the NaN of an overflow.
                    const double x = exact[0][k] - place[0], y = exact[1][k] - place[1],
                                 z = exact[2][k] - place[2];
                    const double true_square = x * x + y * y + z * z;
                    if (best_row < 0 || true_square < best) {
                        best = true_square;
                        best_row = start + k;
                    }
                }
            }
            __syncthreads();
        }
        // The bound on rounding of group.inl. It overflows if no square was finite, and then
        // every point is measured.
        const float reach = sqrtf(limit) * (1 + 2e-6f) + size * 5e-7f + 1e-18f;
        limit = limit < 3e38f ? reach * reach : limit * 2;
    }
    if (query < asked) {
        distances[frame * asked + query] = sqrt(best);
        if (rows) rows[frame * asked + query] = best_row;
    }
}

// The mean of each frame's `count` distances, a thread to a frame.
extern "C" __global__ void frame_means(const double* distances, long long count, long long frames,
                                       double* means) {
    const long long frame = 1LL * blockIdx.x * kTile + threadIdx.x;
    if (frame >= frames) return;
    const double* own = distances + frame * count;
    double total = 0;
    for (long long k = 1; k < count; ++k) total += own[k] - own[0];
    means[frame] = own[0] + total / count;
}

// Each frame's mean distance between a point's places under two poses, a thread to a frame.
extern "C" __global__ void paired_means(const double* points, long long count, const double* first,
                                        const double* second, long long frames, double* means) {
    const long long frame = 1LL * blockIdx.x * kTile + threadIdx.x;
    if (frame >= frames) return;
    double difference[12], origin = 0, total = 0;
    for (int k = 0; k < 12; ++k) difference[k] = first[12 * frame + k] - second[12 * frame + k];
    for (long long k = 0; k < count; ++k) {
        const double x = posed_axis(difference, 0, points + 3 * k),
                     y = posed_axis(difference, 1, points + 3 * k),
                     z = posed_axis(difference, 2, points + 3 * k);
        const double length = sqrt(x * x + y * y + z * z);
        if (k == 0) origin = length;
        total += length - origin;
    }
    means[frame] = origin + total / count;
}
