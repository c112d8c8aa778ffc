// The CUDA kernels' own source, run on the CPU: one block at a time, with a thread for each lane.
#include <math.h>

#include <barrier>
#include <cstring>
#include <thread>
#include <utility>
#include <vector>

struct Index {
    unsigned x;
};
static thread_local Index threadIdx, blockIdx;
static std::barrier<>* block_barrier;

#define __global__
#define __device__
#define __shared__ static
#define __syncthreads() block_barrier->arrive_and_wait()
#include "distances/kernels.cu"

// As CUDA does, this copies each parameter from the bytes at an address.
template <class... Parameters, std::size_t... K>
static void call(void (*kernel)(Parameters...), void** arguments, std::index_sequence<K...>) {
    kernel(*static_cast<Parameters*>(arguments[K])...);
}

template <class... Parameters>
static void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned lanes,
                   void** arguments) {
    std::barrier<> barrier(lanes);
    block_barrier = &barrier;
    std::vector<std::thread> threads;
    for (unsigned lane = 0; lane < lanes; ++lane) {
        threads.emplace_back([=] {
            threadIdx.x = lane;
            for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
                call(kernel, arguments, std::index_sequence_for<Parameters...>());
                __syncthreads();
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
}

#define EXPORT(kernel)                                                                   \
    extern "C" void launch_##kernel(unsigned blocks, unsigned lanes, void** arguments) { \
        launch(kernel, blocks, lanes, arguments);                                        \
    }
EXPORT(nearest_posed)
EXPORT(frame_means)
EXPORT(paired_means)
