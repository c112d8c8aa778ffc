// depth = f(points, faces, poses, cameras, windows, threads)
//
// Points are 3 x N, faces 3 x M (int64, from 0), poses 4 x 3 x F, cameras and windows 4 x F.
#include "../raster.hpp"

#include "binding.hpp"

namespace twinbench {

static std::string describe() { return "generic"; }

static void run(Call& call) {
    const auto points = call.doubles(0, 3), poses = call.doubles(2, 12);
    const auto faces = call.records<std::int64_t>(1, mxINT64_CLASS, 3);
    const auto cameras = call.doubles(3, 4), windows = call.doubles(4, 4);
    require(cameras.count == poses.count && windows.count == poses.count, "The lengths differ.");
    double* depth = call.column(0, raster::offsets(windows.data, windows.count).back());
    render_depth(points.data, points.count, faces.data, faces.count, poses.data, cameras.data,
                 windows.data, poses.count, depth, int(call.number(5)));
}

}  // namespace twinbench
