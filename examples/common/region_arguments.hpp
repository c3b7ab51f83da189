// The arguments for regions and borders, which both segmenters take.
#pragma once

#include <CLI/CLI.hpp>
#include <initializer_list>

#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/vision/borders.hpp"
#include "fastgmm/vision/regions.hpp"

namespace examples {

struct RegionArguments {
  bool wanted = false;
  bool borders = false;
  fastgmm::RegionOptions options;

  /// Call it after SegmentArguments::add_to. Returns the --regions flag.
  CLI::Option* add_to(CLI::App& app) {
    auto* regions = app.add_flag("--regions", wanted, "Find connected regions, not color classes");
    for (const char* name :
         {"--space", "--min-gain", "--max-classes", "--threads", "--save", "--load"}) {
      regions->excludes(name);
    }
    app.add_option("--fineness", options.fineness, "Above 1 gives more regions, and below 1 fewer")
        ->capture_default_str()
        ->needs(regions);
    app.add_flag("--borders", borders, "Draw the borders between labels");
    return regions;
  }

  /// Each label in its mean color.
  template <class Value>
  cv::Mat draw(const fastgmm::Image<Value>& labels, const fastgmm::ImageView& image) const {
    fastgmm::Picture picture = fastgmm::paint(labels, image);
    if (borders) fastgmm::draw_borders(picture, labels);
    return fastgmm::to_mat(picture);
  }
};

}  // namespace examples
