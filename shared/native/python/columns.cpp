#include "../columns.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

// The array takes the buffer over, so each column is freed when it is no longer used.
template <class T>
nb::object as_array(columns::Buffer<T>&& buffer) {
    using Buffer = columns::Buffer<T>;
    auto kept = std::make_unique<Buffer>(std::move(buffer));
    nb::capsule owner(kept.get(), [](void* p) noexcept { delete static_cast<Buffer*>(p); });
    const Buffer& owned = *kept.release();
    return nb::cast(nb::ndarray<nb::numpy, const T>(owned.data(), {owned.size()}, owner));
}

nb::object bound_columns(nb::bytes text, bool numbered) {
    const char* const letters = text.c_str();
    const std::size_t size = text.size();
    std::unique_ptr<columns::Scan> found;
    {
        nb::gil_scoped_release unlocked;
        found = std::make_unique<columns::Scan>(letters, size, numbered);
    }
    if (!found->is_plain) return nb::none();
    nb::list listed;
    for (columns::Column& column : found->columns) {
        listed.append(nb::make_tuple(column.parent, static_cast<long long>(column.key),
                                     as_array(std::move(column.kinds)),
                                     as_array(std::move(column.values))));
    }
    return nb::make_tuple(listed, nb::bytes(found->texts.data(), found->texts.size()));
}

const Binding binding([](nb::module_& module) {
    module.def("scan_columns", bound_columns, nb::arg("text"), nb::arg("numbered") = false);
});

}  // namespace
}  // namespace twinbench
