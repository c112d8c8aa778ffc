// The calls of distances.cpp on a GPU. The caller keeps each call small enough for one launch.
#include <cuda_runtime.h>

#include <vector>

#include "../distances/kernels.cu"
#include "binding.hpp"

namespace twinbench {

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status) + ".");
    }
}

template <class T>
class OnDevice {
public:
    explicit OnDevice(std::size_t count) : bytes_(count * sizeof(T)) {
        check(cudaMalloc(&data_, bytes_));
    }
    OnDevice(const T* values, std::size_t count) : OnDevice(count) {
        check(cudaMemcpy(data_, values, bytes_, cudaMemcpyHostToDevice));
    }
    OnDevice(const OnDevice&) = delete;
    ~OnDevice() { cudaFree(data_); }

    operator T*() const { return static_cast<T*>(data_); }

    // Waits for the launches so far, and throws if one failed.
    void copy_to(T* values) const {
        check(cudaGetLastError());
        check(cudaMemcpy(values, data_, bytes_, cudaMemcpyDeviceToHost));
    }

private:
    void* data_ = nullptr;
    std::size_t bytes_;
};

static unsigned blocks_for(std::size_t threads) { return unsigned((threads + kTile - 1) / kTile); }

static std::string describe() {
    // Without a driver the count fails in several ways, and all of them mean the same.
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        throw std::runtime_error("There is no NVIDIA GPU with a working driver.");
    }
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
}

static void run_nearest(Call& call, const double* points, std::size_t count) {
    const auto given = call.doubles(2, 3);
    double *rows = call.column(0, given.count), *distances = call.column(1, given.count);
    if (given.count == 0) return;
    const double unmoved[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const OnDevice<double> queries(given.data, 3 * given.count), pose(unmoved, 12),
        lengths(given.count);
    const OnDevice<long long> found(given.count);
    nearest_posed<<<blocks_for(given.count), kTile>>>(points, count, queries, given.count, pose,
                                                      pose, lengths, found);
    lengths.copy_to(distances);
    std::vector<long long> zero_based(given.count);
    found.copy_to(zero_based.data());
    for (std::size_t k = 0; k < given.count; ++k) rows[k] = double(zero_based[k] + 1);
}

static void run_means(Call& call, const double* points, std::size_t count, bool searches) {
    const auto one = call.doubles(2, 12), other = call.doubles(3, 12);
    require(one.count == other.count, "The lengths differ.");
    const std::size_t frames = one.count;
    double* result = call.column(0, frames);
    if (frames == 0) return;
    const OnDevice<double> first(one.data, 12 * frames), second(other.data, 12 * frames),
        means(frames);
    if (searches) {
        const OnDevice<double> lengths(frames * count);
        nearest_posed<<<unsigned(frames) * blocks_for(count), kTile>>>(
            points, count, points, count, first, second, lengths, nullptr);
        frame_means<<<blocks_for(frames), kTile>>>(lengths, count, frames, means);
        means.copy_to(result);
    } else {
        paired_means<<<blocks_for(frames), kTile>>>(points, count, first, second, frames, means);
        means.copy_to(result);
    }
}

static void run(Call& call) {
    const std::string operation = call.word(0);
    const auto given = call.doubles(1, 3);
    require(given.count > 0, "There are no points.");
    const OnDevice<double> points(given.data, 3 * given.count);
    if (operation == "nearest") return run_nearest(call, points, given.count);
    require(operation == "mean_paired" || operation == "mean_nearest",
            "There is no such operation.");
    run_means(call, points, given.count, operation == "mean_nearest");
}

}  // namespace twinbench
