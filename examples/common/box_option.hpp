// A command-line option whose value is a rectangle.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <vector>

#include "fastgmm/vision/image.hpp"

namespace examples {

/// Adds an option that takes X,Y,WIDTH,HEIGHT. The corner may be negative.
inline CLI::Option* add_box_option(CLI::App& app, const std::string& name,
                                   std::optional<fastgmm::Rect>& box, const std::string& where) {
  const auto take = [name, &box](const std::vector<int>& values) {
    box = {values[0], values[1], values[2], values[3]};
    if (box->width > 0 && box->height > 0) return;
    throw CLI::ValidationError(name, "the width and the height must be positive");
  };
  return app.add_option_function<std::vector<int>>(name, take, "X,Y,WIDTH,HEIGHT " + where)
      ->expected(4)
      ->delimiter(',')
      ->allow_extra_args(false);
}

}  // namespace examples
