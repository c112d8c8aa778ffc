#include "../simd.hpp"
#include "binding.hpp"

NB_MODULE(_twinbench_native, module) {
    module.def("simd", [] { return twinbench::name_of(twinbench::chosen_simd()); });
    for (auto add_functions : twinbench::Binding::all()) add_functions(module);
}
