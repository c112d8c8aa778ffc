// labels = f(values, start, count, group, order, label, marks, splits_ties, threads)
//
// The labels are uint32. The other columns but the values are int64, and count from 0. `marks` has
// a column for each mark: its run, its offset in the run, and the end of its gap.
#include "../gaps.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto integers = [&](int k) { return call.records<std::int64_t>(k, mxINT64_CLASS); };
    const auto values = call.doubles(0);
    const auto start = integers(1), count = integers(2), group = integers(3), order = integers(4);
    const auto label = call.records<std::uint32_t>(5, mxUINT32_CLASS);
    const auto marks = call.records<gaps::Mark>(6, mxINT64_CLASS, gaps::mark_fields);
    require(count.count == start.count && group.count == start.count &&
                order.count == start.count && label.count == start.count,
            "The lengths differ.");
    const std::int64_t total = marks.count ? marks.data[marks.count - 1].end : 0;
    require(total >= 0 && total < UINT32_MAX, "The list is too long.");
    gaps::labels_by_gap<std::uint32_t>(
        {values.data, values.count, start.data, count.data, group.data, order.data, label.data,
         start.count, marks.data, marks.count, call.number(7) != 0},
        call.matrix<std::uint32_t>(0, mxUINT32_CLASS, total), total, int(call.number(8)));
}

}  // namespace twinbench
