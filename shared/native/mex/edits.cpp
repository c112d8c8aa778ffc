// values = f('sequences', threads, blocks, start, count, tokens, measure)
// distances = f('trees', threads, blocks, size, label, costs)
// sums = f('grids', threads, blocks, slots, grids, rewards)
//
// Blocks and grids have a column for each pair. Tokens are int32; indices are int64, from 0.
#include "../edits/grids.hpp"
#include "../edits/sequences.hpp"
#include "../edits/trees.hpp"
#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto integers = [&](int k, std::size_t width = 1) {
        return call.records<std::int64_t>(k, mxINT64_CLASS, width);
    };
    const std::string operation = call.word(0);
    const int threads = int(call.number(1));
    const auto fields = integers(2, edits::block_fields), first = integers(3);
    if (operation == "grids") {
        const edits::Blocks blocks(fields.data, fields.count, INT32_MAX);
        const auto grids = integers(4, 2 * edits::grid_fields);
        const auto rewards = call.doubles(5);
        require(grids.count == fields.count && rewards.count == blocks.values,
                "The lengths differ.");
        edits::align_grids(first.data, first.count, grids.data, blocks, rewards.data,
                           call.column(0, fields.count), threads);
        return;
    }
    const edits::Blocks blocks(fields.data, fields.count, first.count);
    const auto second = integers(4);
    require(second.count == first.count, "The lengths differ.");
    if (operation == "sequences") {
        const auto tokens = call.records<std::int32_t>(5, mxINT32_CLASS);
        edits::compare_sequences(tokens.data, tokens.count, first.data, second.data, blocks,
                                 edits::Measure(int(call.number(6))), call.column(0, blocks.values),
                                 threads);
    } else {
        require(operation == "trees", "There is no such operation.");
        const auto costs = call.doubles(5);
        require(costs.count == blocks.values, "The lengths differ.");
        edits::tree_distances(first.data, second.data, blocks, costs.data,
                              call.column(0, fields.count), threads);
    }
}

}  // namespace twinbench
