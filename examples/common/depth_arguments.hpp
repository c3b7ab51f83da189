// The command-line arguments that turn a depth image into points.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <vector>

#include "fastgmm/interop/opencv.hpp"

namespace examples {

struct DepthArguments {
  std::vector<double> intrinsics;
  std::optional<double> unit;

  /// Adds the arguments to the parser, and returns the --intrinsics option.
  CLI::Option* add_to(CLI::App& app) {
    auto* option = app.add_option("--intrinsics", intrinsics, "FX,FY,CX,CY of the depth, in pixels")
                       ->expected(4)
                       ->delimiter(',')
                       ->allow_extra_args(false);
    app.add_option("--depth-unit", unit,
                   "Meters in one unit of depth; by default 0.001 for 16 bits and 1 for floats")
        ->needs(option);
    return option;
  }

  fastgmm::DepthView view(const cv::Mat& values) const {
    const fastgmm::DepthView depth =
        fastgmm::depth_view(values, {intrinsics[0], intrinsics[1], intrinsics[2], intrinsics[3]});
    return unit ? depth.with_unit(*unit) : depth;
  }
};

}  // namespace examples
