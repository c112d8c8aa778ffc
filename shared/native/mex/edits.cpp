// values = f('sequences', threads, blocks, tokens, start, count, measure)
// distances = f('trees', threads, blocks, tokens, start, count, size, label)
// sums = f('texts', threads, blocks, tokens, start, count, measure, slots, grids)
// sums = f('grids', threads, blocks, rewards, slots, grids)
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
    const auto fields = integers(2, edits::block_fields);
    const auto grids_from = [&](int k) {
        const auto slots = integers(k), grids = integers(k + 1, 2 * edits::grid_fields);
        require(grids.count == fields.count, "The lengths differ.");
        return edits::Grids{slots.data, slots.count, grids.data};
    };
    if (operation == "grids") {
        const edits::Blocks blocks(fields.data, fields.count, INT32_MAX);
        const auto rewards = call.doubles(3);
        require(rewards.count == blocks.values, "The lengths differ.");
        edits::align_grids(grids_from(4), blocks, rewards.data, call.column(0, fields.count),
                           threads);
        return;
    }
    const auto tokens = call.records<std::int32_t>(3, mxINT32_CLASS);
    const auto start = integers(4), count = integers(5);
    require(count.count == start.count, "The lengths differ.");
    const edits::Items items{tokens.data, tokens.count, start.data, count.data};
    const edits::Blocks blocks(fields.data, fields.count, start.count);
    if (operation == "trees") {
        const auto size = integers(6), label = integers(7);
        require(size.count == start.count && label.count == start.count, "The lengths differ.");
        edits::tree_distances(size.data, label.data, items, blocks, call.column(0, fields.count),
                              threads);
        return;
    }
    const auto measure = edits::Measure(int(call.number(6)));
    if (operation == "sequences") {
        edits::compare_sequences(items, blocks, measure, call.column(0, blocks.values), threads);
    } else {
        require(operation == "texts", "There is no such operation.");
        edits::align_texts(grids_from(7), items, blocks, measure, call.column(0, fields.count),
                           threads);
    }
}

}  // namespace twinbench
