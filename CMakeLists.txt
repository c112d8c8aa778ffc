# The Python extension. pip runs this through scikit-build-core, and installs without the extension
# if it fails. The MEX files are built by twinbench.build_mex.
cmake_minimum_required(VERSION 3.18...3.30)
project(twinbench LANGUAGES CXX)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS shared/native/python/*.cpp)
nanobind_add_module(_twinbench_native NOMINSIZE NB_STATIC ${bindings})

find_package(Threads REQUIRED)
target_link_libraries(_twinbench_native PRIVATE Threads::Threads)
if(NOT MSVC)
    # Fused multiply-adds would make float64 results depend on the processor.
    target_compile_options(_twinbench_native PRIVATE -ffp-contract=off -fno-math-errno)
endif()

# Outside the package, so that an editable install can take the whole package from the checkout.
install(TARGETS _twinbench_native LIBRARY DESTINATION .)
if(SKBUILD_STATE STREQUAL "editable")
    file(WRITE "${SKBUILD_PLATLIB_DIR}/twinbench.pth" "${PROJECT_SOURCE_DIR}/python\n")
endif()
