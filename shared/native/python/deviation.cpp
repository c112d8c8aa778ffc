#include "../deviation.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

using Maps = Input<double, -1, 3, 4>;

void bound_deviation(Input<double, -1, 3> points, Maps first, Maps second, Maps symmetries,
                     bool projects, Output<double, -1> deviations, int threads) {
    require(points.shape(0) > 0 && symmetries.shape(0) > 0,
            "There are no points or no symmetries.");
    require(first.shape(0) == deviations.size() && second.shape(0) == deviations.size(),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    least_deviation(points.data(), points.shape(0), first.data(), second.data(), deviations.size(),
                    symmetries.data(), symmetries.shape(0), projects, deviations.data(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    module.def("least_deviation", bound_deviation, in, in, in, in, in, nb::arg().noconvert(), in);
});

}  // namespace
}  // namespace twinbench
