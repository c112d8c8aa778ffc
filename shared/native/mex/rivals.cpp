// largest = f(boxes, label, group, rivals, rival_label, edges, threads), with a column for each box
//
// The groups and the edges are int64, and count from 0.
#include "../rivals.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto boxes_at = [&](int k) {
        const auto corners = call.doubles(k, 4), label = call.doubles(k + 1);
        require(label.count == corners.count, "The lengths differ.");
        return rivals::Boxes{corners.data, label.data, corners.count};
    };
    const auto boxes = boxes_at(0), others = boxes_at(3);
    const auto group = call.records<std::int64_t>(2, mxINT64_CLASS);
    const auto edges = call.records<std::int64_t>(5, mxINT64_CLASS);
    require(group.count == boxes.count, "The lengths differ.");
    rivals::largest_iou(boxes, group.data, others, edges.data, edges.count,
                        call.column(0, boxes.count), int(call.number(6)));
}

}  // namespace twinbench
