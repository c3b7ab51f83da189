// Saves and loads a Mixture or a ColorModel. It needs nlohmann/json; docs/saving.md has the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "fastgmm/detail/io/model_json.hpp"
#include "fastgmm/interop/saved_format.hpp"
#include "fastgmm/model/mixture.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm {

/// Writes a mixture as JSON text, for a message or a parameter. Parsing it gives the same bits.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The mixture to write.
/// @return The text that `save` would put in a file.
/// @throws std::invalid_argument If the mixture is empty, or too large to be loaded again.
template <class Scalar, int Dim>
std::string serialize(const Mixture<Scalar, Dim>& mixture) {
  return detail::json_document(detail::mixture_members(mixture));
}

/// Writes a color model as JSON text, with its color space and its labels.
/// @param model The model to write.
/// @return The text that `save` would put in a file.
/// @throws std::invalid_argument If the model is empty, lacks one label for each component, or has
/// a field out of range.
inline std::string serialize(const ColorModel& model) {
  return detail::json_document(detail::color_model_members(model));
}

/// Reads a mixture from JSON text. The text of a color model gives that model's mixture.
/// @tparam Scalar `float` or `double`. A model that was saved in the other type is converted.
/// @tparam Dim The number of axes, or `Eigen::Dynamic` to accept any.
/// @param json The text, as `serialize` writes it.
/// @return The mixture.
/// @throws std::invalid_argument If the text is not a valid model of that dimension, has a newer
/// version, or exceeds a limit.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> parse_mixture(std::string_view json) {
  return detail::read_mixture<Scalar, Dim>({detail::parse_json(json), "the model"});
}

/// Reads a color model from JSON text.
/// @param json The text, as `serialize` writes it for a `ColorModel`.
/// @return The model, with its labels.
/// @throws std::invalid_argument If the text is not a valid color model, has a newer version, or
/// exceeds a limit.
inline ColorModel parse_color_model(std::string_view json) {
  return detail::read_color_model({detail::parse_json(json), "the model"});
}

/// Saves a model as a JSON file. An existing file is replaced only once the new one is complete.
/// @tparam Model A `Mixture` or `ColorModel`.
/// @param path The file to write, in a folder that exists. A symbolic link to a file is followed.
/// @param model The model to save.
/// @throws std::invalid_argument Where `serialize` does.
/// @throws std::runtime_error If the file cannot be written.
template <class Model>
void save(const std::filesystem::path& path, const Model& model) {
  detail::replace_file(path, serialize(model));
}

/// Loads a mixture from a file. The file of a color model gives that model's mixture.
/// @tparam Scalar `float` or `double`. A model that was saved in the other type is converted.
/// @tparam Dim The number of axes, or `Eigen::Dynamic` to accept any.
/// @param path A file that `save` wrote.
/// @return The mixture.
/// @throws std::runtime_error If the file cannot be read, or `parse_mixture` rejects its content.
/// The message names the file.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> load_mixture(const std::filesystem::path& path) {
  return detail::load(path, parse_mixture<Scalar, Dim>);
}

/// Loads a color model from a file.
/// @param path A file to which `save` wrote a `ColorModel`.
/// @return The model, with its labels.
/// @throws std::runtime_error If the file cannot be read, or `parse_color_model` rejects its
/// content. The message names the file.
inline ColorModel load_color_model(const std::filesystem::path& path) {
  return detail::load(path, parse_color_model);
}

}  // namespace fastgmm
