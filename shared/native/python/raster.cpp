#include "../raster.hpp"

#include "binding.hpp"

namespace twinbench {
namespace {

void bound_depth(Input<double, -1, 3> points, Input<std::int64_t, -1, 3> faces,
                 Input<double, -1, 3, 4> poses, Input<double, -1, 4> cameras,
                 Input<double, -1, 4> windows, Output<double, -1> depth, int threads) {
    const std::size_t frames = poses.shape(0);
    require(cameras.shape(0) == frames && windows.shape(0) == frames &&
                raster::offsets(windows.data(), frames).back() == depth.size(),
            "The lengths differ.");
    nb::gil_scoped_release unlocked;
    render_depth(points.data(), points.shape(0), faces.data(), faces.shape(0), poses.data(),
                 cameras.data(), windows.data(), frames, depth.data(), threads);
}

const Binding binding([](nb::module_& module) {
    const auto in = nb::arg();
    module.def("render_depth", bound_depth, in, in, in, in, in, nb::arg().noconvert(), in);
});

}  // namespace
}  // namespace twinbench
