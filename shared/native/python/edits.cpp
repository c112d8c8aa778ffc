#include "../edits/grids.hpp"
#include "../edits/sequences.hpp"
#include "../edits/trees.hpp"
#include "binding.hpp"

namespace twinbench {
namespace {

using Integers = Input<std::int64_t, -1>;
using Fields = Input<std::int64_t, -1, edits::block_fields>;

void bound_sequences(Input<std::int32_t, -1> tokens, Integers start, Integers count, Fields fields,
                     int measure, Output<double, -1> values, int threads) {
    const edits::Blocks blocks(fields.data(), fields.shape(0), start.size());
    require(count.size() == start.size() && values.size() == blocks.values, "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::compare_sequences(tokens.data(), tokens.size(), start.data(), count.data(), blocks,
                             edits::Measure(measure), values.data(), threads);
}

void bound_trees(Integers size, Integers label, Fields fields, Input<double, -1> costs,
                 Output<double, -1> distances, int threads) {
    const edits::Blocks blocks(fields.data(), fields.shape(0), size.size());
    require(label.size() == size.size() && costs.size() == blocks.values &&
                distances.size() == fields.shape(0),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::tree_distances(size.data(), label.data(), blocks, costs.data(), distances.data(),
                          threads);
}

void bound_grids(Integers slots, Input<std::int64_t, -1, 2 * edits::grid_fields> grids,
                 Fields fields, Input<double, -1> rewards, Output<double, -1> sums, int threads) {
    const edits::Blocks blocks(fields.data(), fields.shape(0), INT32_MAX);
    require(grids.shape(0) == fields.shape(0) && rewards.size() == blocks.values &&
                sums.size() == fields.shape(0),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::align_grids(slots.data(), slots.size(), grids.data(), blocks, rewards.data(),
                       sums.data(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    const auto out = nb::arg().noconvert();
    module.def("compare_sequences", bound_sequences, in, in, in, in, in, out, in);
    module.def("tree_distances", bound_trees, in, in, in, in, out, in);
    module.def("align_grids", bound_grids, in, in, in, in, out, in);
});

}  // namespace
}  // namespace twinbench
