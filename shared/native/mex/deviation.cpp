// deviations = f(points, first, second, symmetries, projects, threads)
//
// Points are 3 x N, and maps are transposed: 4 x 3 x F.
#include "../deviation.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto points = call.doubles(0, 3), symmetries = call.doubles(3, 12);
    const auto first = call.doubles(1, 12), second = call.doubles(2, 12);
    require(points.count > 0 && symmetries.count > 0, "There are no points or no symmetries.");
    require(first.count == second.count, "The lengths differ.");
    least_deviation(points.data, points.count, first.data, second.data, first.count,
                    symmetries.data, symmetries.count, call.number(4) != 0,
                    call.column(0, first.count), int(call.number(5)));
}

}  // namespace twinbench
