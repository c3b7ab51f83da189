// The command-line arguments that segment_image and segment_video share.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "examples/common/files.hpp"
#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/vision/drawing.hpp"
#include "fastgmm/vision/regions.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace examples {

struct SegmentArguments {
  Path save;
  Path load;
  fastgmm::SegmentOptions options;
  bool regions = false;
  fastgmm::RegionOptions region_options;
  bool borders = false;

  /// Adds the arguments to the parser, and returns the --regions flag.
  CLI::Option* add_to(CLI::App& app) {
    using fastgmm::ColorSpace;
    static const std::map<std::string, ColorSpace> spaces{
        {"rgb", ColorSpace::rgb},
        {"lab", ColorSpace::lab},
        {"chromaticity", ColorSpace::chromaticity}};
    fastgmm::Options& learner = options.learner;
    auto* space = app.add_option_function<std::string>(
        "--space", [this](const std::string& name) { options.color_space = spaces.at(name); },
        "The color space");
    space->check(CLI::IsMember(spaces))->default_str("rgb");
    app.add_option("--min-gain", learner.min_gain,
                   "Nats per pixel that a class must add; less gives more classes")
        ->capture_default_str();
    app.add_option("--max-classes", learner.max_components, "The most classes")
        ->capture_default_str();
    app.add_option_function<int>(
           "--threads",
           [this](int threads) { options.learner.threads = region_options.threads = threads; },
           "Threads to use")
        ->default_str("1");
    app.add_option("--save", save, "Write the color model as JSON");
    app.add_option("--load", load, "Use a saved color model, in its own color space")
        ->excludes(space);

    auto* flag = app.add_flag("--regions", regions, "Find connected regions, not color classes")
                     ->excludes("--space", "--min-gain", "--max-classes", "--save", "--load");
    app.add_option("--fineness", region_options.fineness,
                   "Above 1 gives more regions, and below 1 fewer")
        ->capture_default_str()
        ->needs(flag);
    app.add_flag("--borders", borders, "Draw the borders between labels");
    return flag;
  }

  /// Paints each label in its mean color.
  template <class Value>
  cv::Mat draw(const fastgmm::Image<Value>& labels, const fastgmm::ImageView& image) const {
    fastgmm::Picture picture = fastgmm::paint(labels, image);
    if (borders) fastgmm::draw_borders(picture, labels);
    return fastgmm::to_mat(picture);
  }
};

}  // namespace examples
