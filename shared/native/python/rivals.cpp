#include "../rivals.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

using Corners = Input<double, -1, 4>;
using Labels = Input<double, -1>;
using Integers = Input<std::int64_t, -1>;

void bound_largest_iou(Corners boxes, Labels label, Integers group, Corners others,
                       Labels other_label, Integers edges, Output<double, -1> largest,
                       int threads) {
    const std::size_t count = boxes.shape(0);
    require(label.size() == count && group.size() == count && largest.size() == count &&
                other_label.size() == others.shape(0),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    rivals::largest_iou({boxes.data(), label.data(), count}, group.data(),
                        {others.data(), other_label.data(), others.shape(0)}, edges.data(),
                        edges.size(), largest.data(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    const auto out = nb::arg().noconvert();
    module.def("largest_iou", bound_largest_iou, in, in, in, in, in, in, out, in);
});

}  // namespace
}  // namespace twinbench
