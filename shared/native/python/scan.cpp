#include "../scan.hpp"

#include <memory>

#include "binding.hpp"

namespace twinbench {
namespace {

using Numbers = std::vector<double>;

nb::object as_array(Numbers&& numbers) {
    auto kept = std::make_unique<Numbers>(std::move(numbers));
    kept->reserve(1);  // NumPy wants an address for an empty array too.
    nb::capsule owner(kept.get(), [](void* p) noexcept { delete static_cast<Numbers*>(p); });
    Numbers& owned = *kept.release();
    return nb::cast(nb::ndarray<nb::numpy, double>(owned.data(), {owned.size()}, owner));
}

nb::tuple bound_scan(nb::bytes text, int width, int threads) {
    const char* const letters = text.c_str();
    const std::size_t size = text.size();
    Numbers lines, last_numbers;
    {
        nb::gil_scoped_release unlocked;
        const scan::Scan found(letters, size, width, threads);
        lines.resize(found.line_count * scan::line_fields);
        last_numbers.resize(found.row_count);
        found.copy_to(lines.data(), last_numbers.data());
    }
    return nb::make_tuple(as_array(std::move(lines)), as_array(std::move(last_numbers)));
}

nb::object bound_rows(nb::bytes text, int width, Input<double, -1> starts) {
    const char* const letters = text.c_str();
    const std::size_t size = text.size();
    Numbers rows;
    {
        nb::gil_scoped_release unlocked;
        rows = scan::rows_at(letters, size, width, starts.data(), starts.size());
    }
    return as_array(std::move(rows));
}

const Binding binding([](nb::module_& module) {
    module.def("scan_lines", bound_scan);
    module.def("scan_rows", bound_rows);
});

}  // namespace
}  // namespace twinbench
