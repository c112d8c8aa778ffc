// [overall, in_group] = f(values, start, count, group, marks, threads), with a column for each mark
//
// All but the values and the threads are int64, and count from 0.
#include "../places.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto integers = [&](int k) { return call.records<std::int64_t>(k, mxINT64_CLASS); };
    const auto values = call.doubles(0);
    const auto start = integers(1), count = integers(2), group = integers(3), marks = integers(4);
    require(count.count == start.count && group.count == start.count, "The lengths differ.");
    const auto output = [&](int k) {
        return call.matrix<std::int64_t>(k, mxINT64_CLASS, places::place_fields, marks.count);
    };
    places::find_places({values.data, values.count, start.data, count.data, group.data, start.count,
                         marks.data, marks.count},
                        output(0), output(1), int(call.number(5)));
}

}  // namespace twinbench
