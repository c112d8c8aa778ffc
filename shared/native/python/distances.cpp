#include "../distances/distances.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

using Points = Input<double, -1, 3>;
using Poses = Input<double, -1, 3, 4>;

template <auto kernel>
void bound_means(Points points, Poses first, Poses second, Output<double, -1> means, int threads) {
    require(points.shape(0) > 0, "There are no points.");
    require(first.shape(0) == means.size() && second.shape(0) == means.size(),
            "The lengths differ.");
    const Simd simd = chosen_simd();  // Under the GIL, which guards the environment.
    nb::gil_scoped_release unlocked;
    kernel(points.data(), points.shape(0), first.data(), second.data(), means.size(), means.data(),
           simd, threads);
}

void bound_nearest(Points points, Points queries, Output<std::int64_t, -1> rows,
                   Output<double, -1> distances, int threads) {
    require(points.shape(0) > 0, "There are no points.");
    require(queries.shape(0) == rows.size() && distances.size() == rows.size(),
            "The lengths differ.");
    const Simd simd = chosen_simd();
    nb::gil_scoped_release unlocked;
    nearest(points.data(), points.shape(0), queries.data(), rows.size(), rows.data(),
            distances.data(), simd, threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    const auto out = nb::arg().noconvert();
    module.def("mean_paired", bound_means<mean_paired>, in, in, in, out, in);
    module.def("mean_nearest", bound_means<mean_nearest>, in, in, in, out, in);
    module.def("nearest", bound_nearest, in, in, out, out, in);
});

}  // namespace
}  // namespace twinbench
