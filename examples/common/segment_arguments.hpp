// The arguments that both segmenters take.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "examples/common/files.hpp"
#include "fastgmm/vision/segment_options.hpp"

namespace examples {

struct SegmentArguments {
  Path save;
  Path load;
  fastgmm::SegmentOptions options;

  void add_to(CLI::App& app) {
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
    app.add_option("--threads", learner.threads, "Threads to use")->capture_default_str();
    app.add_option("--save", save, "Write the color model as JSON");
    app.add_option("--load", load, "Use a saved color model, in its own color space")
        ->excludes(space);
  }
};

}  // namespace examples
