#include "../edits/grids.hpp"
#include "../edits/sequences.hpp"
#include "../edits/trees.hpp"
#include "binding.hpp"

namespace twinbench {
namespace {

using Integers = Input<std::int64_t, -1>;
using Fields = Input<std::int64_t, -1, edits::block_fields>;
using Tokens = Input<std::int32_t, -1>;
using GridFields = Input<std::int64_t, -1, 2 * edits::grid_fields>;

edits::Items items_of(const Tokens& tokens, const Integers& start, const Integers& count) {
    require(count.size() == start.size(), "The lengths differ.");
    return {tokens.data(), tokens.size(), start.data(), count.data()};
}

void bound_sequences(Tokens tokens, Integers start, Integers count, Fields fields, int measure,
                     Output<double, -1> values, int threads) {
    const edits::Items items = items_of(tokens, start, count);
    const edits::Blocks blocks(fields.data(), fields.shape(0), start.size());
    require(values.size() == blocks.values, "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::compare_sequences(items, blocks, edits::Measure(measure), values.data(), threads);
}

void bound_trees(Integers size, Integers label, Tokens tokens, Integers start, Integers count,
                 Fields fields, Output<double, -1> distances, int threads) {
    const edits::Items items = items_of(tokens, start, count);
    const edits::Blocks blocks(fields.data(), fields.shape(0), start.size());
    require(size.size() == start.size() && label.size() == start.size() &&
                distances.size() == fields.shape(0),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::tree_distances(size.data(), label.data(), items, blocks, distances.data(), threads);
}

void bound_grids(Integers slots, GridFields grids, Fields fields, Input<double, -1> rewards,
                 Output<double, -1> sums, int threads) {
    const edits::Blocks blocks(fields.data(), fields.shape(0), INT32_MAX);
    require(grids.shape(0) == fields.shape(0) && rewards.size() == blocks.values &&
                sums.size() == fields.shape(0),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::align_grids({slots.data(), slots.size(), grids.data()}, blocks, rewards.data(),
                       sums.data(), threads);
}

void bound_texts(Integers slots, GridFields grids, Tokens tokens, Integers start, Integers count,
                 Fields fields, int measure, Output<double, -1> sums, int threads) {
    const edits::Items items = items_of(tokens, start, count);
    const edits::Blocks blocks(fields.data(), fields.shape(0), start.size());
    require(grids.shape(0) == fields.shape(0) && sums.size() == fields.shape(0),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    edits::align_texts({slots.data(), slots.size(), grids.data()}, items, blocks,
                       edits::Measure(measure), sums.data(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    const auto out = nb::arg().noconvert();
    module.def("compare_sequences", bound_sequences, in, in, in, in, in, out, in);
    module.def("tree_distances", bound_trees, in, in, in, in, in, in, out, in);
    module.def("align_grids", bound_grids, in, in, in, in, out, in);
    module.def("align_texts", bound_texts, in, in, in, in, in, in, in, out, in);
});

}  // namespace
}  // namespace twinbench
