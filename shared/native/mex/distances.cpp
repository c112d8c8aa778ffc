// [rows, distances] = f('nearest', points, queries, threads), with 1-based rows
// means = f('mean_paired' or 'mean_nearest', points, first, second, threads)
//
// Points are 3 x N, and poses are transposed: 4 x 3 x F.
#include "../distances/distances.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return name_of(chosen_simd()); }

static void run(Call& call) {
    const std::string operation = call.word(0);
    const auto points = call.doubles(1, 3);
    require(points.count > 0, "There are no points.");
    if (operation == "nearest") {
        const auto queries = call.doubles(2, 3);
        double *rows = call.column(0, queries.count), *distances = call.column(1, queries.count);
        std::vector<std::int64_t> found(queries.count);
        nearest(points.data, points.count, queries.data, queries.count, found.data(), distances,
                chosen_simd(), int(call.number(3)));
        for (std::size_t k = 0; k < queries.count; ++k) rows[k] = double(found[k] + 1);
        return;
    }
    require(operation == "mean_paired" || operation == "mean_nearest",
            "There is no such operation.");
    const auto first = call.doubles(2, 12), second = call.doubles(3, 12);
    require(first.count == second.count, "The lengths differ.");
    const auto kernel = operation == "mean_paired" ? mean_paired : mean_nearest;
    kernel(points.data, points.count, first.data, second.data, first.count,
           call.column(0, first.count), chosen_simd(), int(call.number(4)));
}

}  // namespace twinbench
