// [layout, kinds, values, texts] = f(bytes, numbered), with the columns end to end
//
// Layout has the parent, key and length of each column, with places from 0. It is empty unless the
// document is plain.
#include "../columns.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto text = call.records<char>(0, mxUINT8_CLASS);
    columns::Scan found(text.data, text.count, call.number(1) != 0);
    if (!found.is_plain) found.columns.clear();
    std::size_t total = 0;
    for (const columns::Column& column : found.columns) total += column.kinds.size();
    double* layout = call.matrix<double>(0, mxDOUBLE_CLASS, 3, found.columns.size());
    unsigned char* kinds = call.matrix<unsigned char>(1, mxUINT8_CLASS, total);
    double* values = call.column(2, total);
    for (; !found.columns.empty(); found.columns.pop_front()) {
        const columns::Column& column = found.columns.front();
        *layout++ = column.parent;
        *layout++ = column.key;
        *layout++ = static_cast<double>(column.kinds.size());
        kinds = std::copy_n(column.kinds.data(), column.kinds.size(), kinds);
        values = std::copy_n(column.values.data(), column.values.size(), values);
    }
    std::copy(found.texts.begin(), found.texts.end(),
              call.matrix<char>(3, mxUINT8_CLASS, 1, found.texts.size()));
}

}  // namespace twinbench
