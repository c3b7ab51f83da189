// Converts a Mixture or a ColorModel to and from the JSON format that docs/saving.md specifies.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "fastgmm/detail/io/json_reader.hpp"
#include "fastgmm/detail/io/whole_file.hpp"
#include "fastgmm/detail/pixels/color_model.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm::detail {

inline constexpr std::array format_names{"fastgmm"};
inline constexpr std::array scalar_names{"float32", "float64"};
/// These follow the order of ColorSpace.
inline constexpr std::array color_space_names{"rgb", "lab", "chromaticity"};

template <class Values>
Json json_list(const Values& values) {
  Json list = Json::array();
  for (const auto value : values) list.push_back(value);
  return list;
}

/// The lists that hold some components. A float is written as the double that it equals.
struct ComponentLists {
  Json weights = Json::array();
  Json means = Json::array();
  Json covariances = Json::array();

  template <class Scalar, int Dim>
  void add(const Component<Scalar, Dim>& component) {
    weights.push_back(component.weight);
    means.push_back(json_list(component.mean));
    Json& rows = covariances.emplace_back();
    for (Index i = 0; i < component.mean.size(); ++i) {
      rows.push_back(json_list(component.covariance.row(i)));
    }
  }
};

/// Returns the document's members, one a line.
template <class Scalar, int Dim>
std::string mixture_members(const Mixture<Scalar, Dim>& mixture, int version = 1) {
  const double dim = packed(mixture).dim;
  // This leaves room for the header, and for a ColorModel's two lists of labels.
  constexpr double other_values = 2 * component_limit + 16;
  require_between("the number of values to save", mixture.size() * (dim * dim + 2 * dim + 3), 0,
                  saved_value_limit - other_values);
  ComponentLists lists;
  for (const auto& component : mixture) lists.add(component);
  const bool is_count_evident = mixture.parameter_count() == parameter_count(mixture);
  const auto line = [](const char* key, const Json& value) {
    return std::string("\n  \"") + key + "\": " + value.dump();
  };
  return line("format", format_names[0]) + "," + line("version", version) + "," +
         line("scalar", scalar_names[std::is_same_v<Scalar, double>]) + "," +
         line("dimension", mixture.dim()) + "," + line("weights", lists.weights) + "," +
         line("means", lists.means) + "," + line("covariances", lists.covariances) +
         (is_count_evident ? "" : "," + line("parameters", mixture.parameter_count()));
}

inline std::string json_document(const std::string& members) {
  std::string document = "{" + members + "\n}\n";
  require_saved_size(document.size());
  return document;
}

inline std::string color_model_members(const ColorModel& model) {
  // A reader of version 1 would ignore the rivals, and then mark other pixels.
  const int version = model.rivals.empty() && model.light.empty() ? 1 : 2;
  const std::string members = mixture_members(model.mixture, version);
  const auto space = static_cast<std::size_t>(model.space);
  require_between("the color space", space, 0, color_space_names.size() - 1);
  require_consistent(model);
  require_between("the number of taught labels", model.taught.size(), 0, component_limit);
  for (const Label label : model.taught) {
    require_between("a taught label", label, 0, no_label - 1);
  }
  Json color = {{"space", color_space_names[space]},
                {"labels", json_list(model.labels)},
                {"taught", json_list(model.taught)},
                {"white", model.white}};
  if (version > 1) {
    ComponentLists lists;
    Json labels = Json::array();
    for (const Rival& rival : model.rivals) {
      labels.push_back(rival.label);
      lists.add(rival.color);
    }
    color["rivals"] = {{"labels", labels},
                       {"weights", lists.weights},
                       {"means", lists.means},
                       {"covariances", lists.covariances}};
    color["light"] = json_list(model.light);
  }
  return members + ",\n  \"color\": " + color.dump();
}

template <class Scalar>
Scalar read_number(const JsonValue& value) {
  constexpr double largest = std::numeric_limits<Scalar>::max();
  const double found = value.number();
  if (std::abs(found) > largest) {
    throw_out_of_range_argument(value.key().c_str(), found, -largest, largest);
  }
  return static_cast<Scalar>(found);
}

/// Reads the lists of a ComponentLists from the members of `root`.
template <class Scalar, int Dim>
typename Mixture<Scalar, Dim>::Components read_component_lists(const JsonValue& root, int dim) {
  const JsonValue weights = root.member("weights");
  const JsonValue means = root.member("means").list(weights.size());
  const JsonValue covariances = root.member("covariances").list(weights.size());
  typename Mixture<Scalar, Dim>::Components components;
  for (int k = 0; k < weights.size(); ++k) {
    auto& component = components.emplace_back();
    const JsonValue mean = means[k].list(dim);
    const JsonValue rows = covariances[k].list(dim);
    component.weight = read_number<Scalar>(weights[k]);
    component.mean.resize(dim);
    component.covariance.resize(dim, dim);
    for (int i = 0; i < dim; ++i) {
      component.mean(i) = read_number<Scalar>(mean[i]);
      const JsonValue row = rows[i].list(dim);
      for (int j = 0; j < dim; ++j) component.covariance(i, j) = read_number<Scalar>(row[j]);
    }
  }
  return components;
}

template <class Scalar, int Dim>
Mixture<Scalar, Dim> read_components(const JsonValue& root, int dim) {
  Mixture<Scalar, Dim> mixture(read_component_lists<Scalar, Dim>(root, dim));
  if (root.has("parameters")) {
    const double count = root.member("parameters").number();
    require_between("\"parameters\"", count, 1,
                    parameter_count(mixture.size(), dim, Covariance::full));
    MixtureAccess::set_parameter_count(mixture, count);
  }
  return mixture;
}

template <class Scalar, int Dim>
Mixture<Scalar, Dim> read_mixture(const JsonValue& root) {
  root.member("format").choice(format_names);
  const int version = root.member("version").integer(1, std::numeric_limits<int>::max());
  if (version > saved_format_version) {
    throw_invalid_argument("the format's version is " + text(version) +
                           ", which is newer than this library's " + text(saved_format_version));
  }
  const int dim =
      root.member("dimension").integer(std::max(Dim, 1), fixed_or<Dim>(dimension_limit));
  const bool is_double = root.member("scalar").choice(scalar_names) == 1;
  if constexpr (std::is_same_v<Scalar, float>) {
    if (is_double) return read_components<double, Dim>(root, dim).template cast<float>();
  }
  return read_components<Scalar, Dim>(root, dim);
}

inline std::vector<Label> read_labels(const JsonValue& list) {
  std::vector<Label> labels(static_cast<std::size_t>(list.size()));
  int index = 0;
  for (Label& label : labels) label = static_cast<Label>(list[index++].integer(0, no_label - 1));
  return labels;
}

inline ColorModel read_color_model(const JsonValue& root) {
  ColorModel model;
  model.mixture = read_mixture<float, 3>(root);
  const JsonValue color = root.member("color");
  model.space = static_cast<ColorSpace>(color.member("space").choice(color_space_names));
  model.labels = read_labels(color.member("labels").list(model.mixture.size()));
  model.taught = read_labels(color.member("taught"));
  const double white = color.member("white").number();
  require_between("\"white\"", white, 0, std::numeric_limits<float>::max());
  model.white = static_cast<float>(white);
  if (root.member("version").number() < 2) return model;
  const JsonValue rivals = color.member("rivals");
  const auto colors = read_component_lists<float, 3>(rivals, 3);
  const auto labels = read_labels(rivals.member("labels").list(static_cast<int>(colors.size())));
  for (std::size_t i = 0; i < labels.size(); ++i) model.rivals.push_back({labels[i], colors[i]});
  const JsonValue light = color.member("light");
  for (int i = 0; i < light.size(); ++i) model.light.push_back(read_number<float>(light[i]));
  require_consistent(model);
  return model;
}

/// Parses a file, and reports bad content as a std::runtime_error that names the file.
template <class Parse>
auto load(const std::filesystem::path& path, const Parse& parse) {
  try {
    return parse(read_file(path, saved_size_limit));
  } catch (const std::invalid_argument& error) {
    const std::string message = error.what();
    throw_file_error("load", path, message.substr(message.find(' ') + 1));
  }
}

}  // namespace fastgmm::detail
