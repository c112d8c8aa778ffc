// Share independent tasks among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace twinbench {

// Calls body(begin, end) on pieces of [0, count) that are `grain` long, the last one aside.
// Which thread gets a piece never changes a result. An exception in `body` reaches the caller.
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, int threads, Body body) {
    grain = std::max<std::size_t>(grain, 1);
    std::atomic<std::size_t> next{0};
    std::exception_ptr failure;
    std::mutex failure_lock;
    auto work = [&] {
        try {
            for (std::size_t begin; (begin = next.fetch_add(grain)) < count;) {
                body(begin, std::min(begin + grain, count));
            }
        } catch (...) {
            next = count;
            std::lock_guard<std::mutex> guard(failure_lock);
            failure = std::current_exception();
        }
    };

    const std::size_t wanted =
        std::min<std::size_t>(std::max(threads, 1), (count + grain - 1) / grain);
    std::vector<std::thread> others;
    others.reserve(wanted);
    try {
        while (others.size() + 1 < wanted) others.emplace_back(work);
    } catch (const std::system_error&) {
        // The system allows no more threads, so those that started do all the work.
    }
    work();
    for (std::thread& other : others) other.join();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace twinbench
