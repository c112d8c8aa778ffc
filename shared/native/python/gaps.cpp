#include "../gaps.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

using Integers = Input<std::int64_t, -1>;

template <class Label>
void bound_gaps(Input<double, -1> values, Integers start, Integers count, Integers group,
                Integers order, Input<Label, -1> label,
                Input<std::int64_t, -1, gaps::mark_fields> marks, bool splits_ties,
                Output<Label, -1> labels, int threads) {
    require(count.size() == start.size() && group.size() == start.size() &&
                order.size() == start.size() && label.size() == start.size(),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    gaps::labels_by_gap<Label>(
        {values.data(), values.size(), start.data(), count.data(), group.data(), order.data(),
         label.data(), start.size(), reinterpret_cast<const gaps::Mark*>(marks.data()),
         marks.shape(0), splits_ties},
        labels.data(), labels.size(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    const auto exact = nb::arg().noconvert();
    const auto define = [&](auto function) {
        module.def("labels_by_gap", function, in, in, in, in, in, exact, in, in, exact, in);
    };
    define(bound_gaps<std::uint16_t>);
    define(bound_gaps<std::uint32_t>);
});

}  // namespace
}  // namespace twinbench
