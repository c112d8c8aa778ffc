#include "../markup.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "binding.hpp"

namespace twinbench {
namespace {

using Integers = Input<std::int64_t, -1>;
using Flags = Input<bool, -1>;

// The array takes the vector over.
template <class T>
nb::object as_array(std::vector<T>& values) {
    auto kept = std::make_unique<std::vector<T>>(std::move(values));
    kept->reserve(1);
    nb::capsule owner(kept.get(), [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
    std::vector<T>& owned = *kept.release();
    return nb::cast(nb::ndarray<nb::numpy, T>(owned.data(), {owned.size()}, owner));
}

nb::tuple bound_split(Input<markup::Code, -1> codes, Integers lengths,
                      const std::vector<std::string>& text_only) {
    auto found = [&] {
        nb::gil_scoped_release unlocked;
        return markup::Pieces(codes.data(), codes.size(), lengths.data(), lengths.size(),
                              text_only);
    }();
    return nb::make_tuple(found.kind_start, found.kind_length, as_array(found.characters),
                          as_array(found.document_end), as_array(found.document),
                          as_array(found.start), as_array(found.place), as_array(found.kind));
}

nb::tuple bound_nest(Integers document, Integers place, Integers name, Flags is_end, Flags is_empty,
                     Integers group, Input<bool, -1, -1> ends, Integers document_end) {
    const std::size_t count = document.size();
    require(place.size() == count && name.size() == count && is_end.size() == count &&
                is_empty.size() == count && ends.shape(0) == ends.shape(1),
            "The lengths differ.");
    auto found = [&] {
        nb::gil_scoped_release unlocked;
        return markup::Elements(
            {document.data(), place.data(), name.data(), is_end.data(), is_empty.data(), count},
            {group.data(), group.size(), ends.data(), ends.shape(0)}, document_end.data(),
            document_end.size());
    }();
    return nb::make_tuple(as_array(found.open), as_array(found.close), as_array(found.closer));
}

const Binding binding([](nb::module_& module) {
    module.def("split_markup", bound_split);
    module.def("nest_tags", bound_nest);
});

}  // namespace
}  // namespace twinbench
