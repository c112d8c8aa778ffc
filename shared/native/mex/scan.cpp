// [lines, last_numbers] = f('lines', bytes, width, threads), with a column for each line
// rows = f('rows', bytes, width, starts), with a column for each row
//
// Starts are offsets from 0.
#include "../scan.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const std::string operation = call.word(0);
    const auto text = call.records<char>(1, mxUINT8_CLASS);
    const int width = int(call.number(2));
    require(width > 0, "A row needs a number.");
    if (operation == "rows") {
        const auto starts = call.doubles(3);
        const auto numbers = scan::rows_at(text.data, text.count, width, starts.data, starts.count);
        std::copy(numbers.begin(), numbers.end(),
                  call.matrix<double>(0, mxDOUBLE_CLASS, width, numbers.size() / width));
        return;
    }
    require(operation == "lines", "There is no such operation.");
    const scan::Scan found(text.data, text.count, width, int(call.number(3)));
    found.copy_to(call.matrix<double>(0, mxDOUBLE_CLASS, scan::line_fields, found.line_count),
                  call.column(1, found.row_count));
}

}  // namespace twinbench
