// What every Python binding uses. Each .cpp file in this folder becomes part of the extension, and
// adds its functions with `static const Binding binding([](nb::module_& module) { ... });`.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <stdexcept>
#include <vector>

namespace nb = nanobind;

namespace twinbench {

// A C-contiguous array, with -1 for any length. An Output is filled in place, so name its
// argument with nb::arg().noconvert(): otherwise a converted copy would be filled.
template <class T, Py_ssize_t... Shape>
using Input = nb::ndarray<const T, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;
template <class T, Py_ssize_t... Shape>
using Output = nb::ndarray<T, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;

inline void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

struct Binding {
    using Adder = void (*)(nb::module_&);

    explicit Binding(Adder adder) { all().push_back(adder); }

    static std::vector<Adder>& all() {
        static std::vector<Adder> adders;
        return adders;
    }
};

}  // namespace twinbench
