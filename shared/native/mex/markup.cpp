// [document, start, kind, kind_start, kind_length] = f('split', codes, lengths, text_only)
// [open, close, closer] = f('nest', document, place, name, is_end, is_empty, group, ends,
// document_end)
//
// Codes are int32, flags are logical, and indices go in as int64. All indices count from 0.
// The names text_only are one word, with blanks between them. The matrix ends is stored by rows.
#include "../markup.hpp"

#include <sstream>

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto integers = [&](int k) { return call.records<std::int64_t>(k, mxINT64_CLASS); };
    const auto flags = [&](int k) { return call.records<bool>(k, mxLOGICAL_CLASS); };
    int outputs = 0;
    const auto give = [&](const std::vector<markup::Index>& values) {
        std::copy(values.begin(), values.end(), call.column(outputs++, values.size()));
    };
    const std::string operation = call.word(0);
    if (operation == "split") {
        const auto codes = call.records<markup::Code>(1, mxINT32_CLASS);
        const auto lengths = integers(2);
        std::vector<std::string> text_only;
        std::istringstream names(call.word(3));
        for (std::string name; names >> name;) text_only.push_back(name);
        const markup::Pieces found(codes.data, codes.count, lengths.data, lengths.count, text_only);
        give(found.document), give(found.start), give(found.kind);
        give(found.kind_start), give(found.kind_length);
        return;
    }
    require(operation == "nest", "There is no such operation.");
    const auto document = integers(1), place = integers(2), name = integers(3);
    const auto is_end = flags(4), is_empty = flags(5), ends = flags(7);
    const auto group = integers(6), document_end = integers(8);
    std::size_t groups = 0;
    while (groups * groups < ends.count) ++groups;
    const std::size_t count = document.count;
    require(place.count == count && name.count == count && is_end.count == count &&
                is_empty.count == count && groups * groups == ends.count,
            "The lengths differ.");
    const markup::Elements found(
        {document.data, place.data, name.data, is_end.data, is_empty.data, count},
        {group.data, group.count, ends.data, groups}, document_end.data, document_end.count);
    give(found.open), give(found.close), give(found.closer);
}

}  // namespace twinbench
