// [content, next] = f(bytes, first, limit), for the deflate stream that starts at bytes(first)
//
// Both places count from 1. For a damaged stream, next is 0.
#include "../inflate.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto bytes = call.records<std::uint8_t>(0, mxUINT8_CLASS);
    const double first = call.number(1), limit = call.number(2);
    require(first >= 1, "Places count from 1.");
    inflate::Bytes content;
    double next = 0;
    try {
        inflate::expect(first <= double(bytes.count));
        const std::size_t start = std::size_t(first) - 1;
        inflate::Bits bits(bytes.data + start, bytes.count - start);
        content = inflate::decode(bits, limit);
        next = first + double(bits.bytes_used());
    } catch (const inflate::Damaged&) {
    }
    std::copy(content.begin(), content.end(),
              call.matrix<std::uint8_t>(0, mxUINT8_CLASS, 1, content.size()));
    *call.column(1, 1) = next;
}

}  // namespace twinbench
