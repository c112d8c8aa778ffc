#include "../places.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

using Integers = Input<std::int64_t, -1>;
using Places = Output<std::int64_t, -1, places::place_fields>;

void bound_places(Input<double, -1> values, Integers start, Integers count, Integers group,
                  Integers marks, Places overall, Places in_group, int threads) {
    require(count.size() == start.size() && group.size() == start.size() &&
                overall.shape(0) == marks.size() && in_group.shape(0) == marks.size(),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    places::find_places({values.data(), values.size(), start.data(), count.data(), group.data(),
                         start.size(), marks.data(), marks.size()},
                        overall.data(), in_group.data(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    const auto out = nb::arg().noconvert();
    module.def("find_places", bound_places, in, in, in, in, in, out, out, in);
});

}  // namespace
}  // namespace twinbench
