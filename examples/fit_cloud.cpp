// Models a point cloud or a depth image, and writes the model, a colored cloud and a picture.
#include <cstdio>
#include <cstring>
#include <tuple>

#include "examples/common/cloud_files.hpp"
#include "examples/common/plot.hpp"
#include "examples/common/program.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/interop/ros.hpp"

namespace {

using examples::Axis;
using examples::Plot;
using fastgmm::Index;

struct Arguments {
  examples::Path input;
  examples::Path picture;
  examples::Path cloud;
  examples::Path save;
  examples::Path load;
  std::vector<double> intrinsics;
  double depth_unit = 0;
  fastgmm::Options options;
};

template <class Scalar>
using Points = fastgmm::Matrix<Scalar, 3, Eigen::Dynamic>;

/// Only the outputs need a copy: the library reads the source in place.
template <class Scalar>
Points<Scalar> copy_points(const fastgmm::PointSource<Scalar>& source) {
  using fastgmm::kernel::row_stride;
  using fastgmm::kernel::tile_points;
  Points<Scalar> points(3, source.size());
  Eigen::Matrix<Scalar, 3, row_stride, Eigen::RowMajor> tile;
  for (Index first = 0; first < source.size(); first += tile_points) {
    const auto count = static_cast<int>(std::min<Index>(tile_points, source.size() - first));
    source.decode(first, count, tile.data());
    points.middleCols(first, count) = tile.leftCols(count);
  }
  return points;
}

/// The points that have a label, each with that label and its color.
template <class Scalar>
pcl::PCLPointCloud2 colored_cloud(const Points<Scalar>& points,
                                  const fastgmm::Vector<int>& labels) {
  using Field = pcl::PCLPointField;
  constexpr std::uint8_t type = std::is_same_v<Scalar, float> ? Field::FLOAT32 : Field::FLOAT64;
  constexpr std::uint32_t size = sizeof(Scalar);
  pcl::PCLPointCloud2 cloud;
  cloud.fields = {{"x", 0, type, 1},
                  {"y", size, type, 1},
                  {"z", 2 * size, type, 1},
                  {"rgb", 3 * size, Field::FLOAT32, 1},
                  {"label", 3 * size + 4, Field::UINT32, 1}};
  cloud.point_step = 3 * size + 8;
  cloud.height = 1;
  cloud.width = static_cast<std::uint32_t>((labels.array() >= 0).count());
  cloud.row_step = cloud.width * cloud.point_step;
  cloud.is_dense = 1;
  cloud.data.resize(std::size_t{cloud.width} * cloud.point_step);
  std::uint8_t* out = cloud.data.data();
  for (Index i = 0; i < labels.size(); ++i) {
    if (labels(i) < 0) continue;
    std::memcpy(out, &points(0, i), 3 * size);
    std::memcpy(out + 3 * size, examples::color_of(labels(i)).val, 3);
    std::memcpy(out + 3 * size + 4, &labels(i), 4);
    out += cloud.point_step;
  }
  return cloud;
}

/// The order of drawing in which near points hide far ones.
template <class Scalar>
std::vector<Index> far_to_near(const Points<Scalar>& points, const fastgmm::Vector<int>& labels,
                               int axis, bool higher_is_nearer) {
  std::vector<Index> order;
  for (Index point = 0; point < labels.size(); ++point) {
    if (labels(point) >= 0) order.push_back(point);
  }
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return points(axis, a) < points(axis, b); });
  if (!higher_is_nearer) std::reverse(order.begin(), order.end());
  return order;
}

/// Along each axis: the points above, and the components below. A camera's y points down.
template <class Scalar>
cv::Mat draw(const Points<Scalar>& points, const fastgmm::Vector<int>& labels,
             const fastgmm::Mixture<Scalar, 3>& mixture, bool from_camera) {
  const double radius = points.cols() < 100000 ? 1.2 : 0;
  std::vector<cv::Mat> views;
  for (const auto& [i, j, higher_is_nearer] :
       {std::tuple{0, 1, !from_camera}, std::tuple{0, 2, false}, std::tuple{1, 2, true}}) {
    Axis across = Axis::around({"xyz"[i]}, points.row(i));
    Axis up = Axis::around({"xyz"[j]}, points.row(j));
    const double half = std::max(across.span(), up.span()) / 2;
    for (Axis* axis : {&across, &up}) {
      *axis = {axis->name, axis->at(0.5) - half, axis->at(0.5) + half};
    }
    up.reversed = from_camera && j == 1;
    Plot above("Points, by component", across, up);
    for (const Index point : far_to_near(points, labels, 3 - i - j, higher_is_nearer)) {
      above.dot(points(i, point), points(j, point), examples::color_of(labels(point)), radius);
    }
    Plot below(std::to_string(mixture.size()) + " components, at two deviations", across, up);
    for (int k = 0; k < mixture.size(); ++k) below.ellipse(mixture[k], i, j, examples::color_of(k));
    cv::vconcat(above.image(), below.image(), views.emplace_back());
  }
  cv::Mat sheet;
  cv::hconcat(views, sheet);
  return sheet;
}

template <class Scalar>
fastgmm::Mixture<Scalar, 3> fit(const Arguments& arguments,
                                const fastgmm::PointSource<Scalar>& source) {
  fastgmm::FastGMM<Scalar, 3> gmm(arguments.options);
  const examples::Stopwatch stopwatch;
  const fastgmm::Report report = gmm.fit(source);
  std::printf("Fitted in %.1f ms%s\n", stopwatch.milliseconds(),
              report.stop == fastgmm::StopReason::max_components ? ", up to --max-components" : "");
  return gmm.mixture();
}

template <class Scalar>
void model(const Arguments& arguments, const fastgmm::PointSource<Scalar>& source,
           bool from_camera) {
  const auto mixture = arguments.load.empty() ? fit(arguments, source)
                                              : fastgmm::load_mixture<Scalar, 3>(arguments.load);
  const auto labels = mixture.predict(source, arguments.options.threads);
  const Index usable = (labels.array() >= 0).count();
  if (usable == 0)
    throw std::runtime_error("'" + arguments.input.string() + "' has no finite point");
  const Eigen::ArrayXd densities = mixture.log_density(source).template cast<double>();
  std::printf("%td points and %td missing: %d components, %.4f nats per point\n", usable,
              source.size() - usable, mixture.size(),
              (labels.array() >= 0).select(densities, 0).sum() / static_cast<double>(usable));

  if (!arguments.save.empty()) fastgmm::save(arguments.save, mixture);
  const Points<Scalar> points = copy_points(source);
  examples::write_cloud(arguments.cloud, colored_cloud(points, labels));
  examples::write_image(arguments.picture, draw(points, labels, mixture, from_camera));
  for (const auto& path : {arguments.save, arguments.cloud, arguments.picture}) {
    if (!path.empty()) std::printf("Wrote %s\n", path.c_str());
  }
}

void model_cloud(const Arguments& arguments) {
  if (!arguments.intrinsics.empty()) throw std::runtime_error("--intrinsics is for depth images");
  const pcl::PCLPointCloud2 cloud = examples::read_cloud(arguments.input);
  // Floats would round map coordinates to decimeters.
  const bool needs_double = std::any_of(
      cloud.fields.begin(), cloud.fields.end(),
      [](const auto& f) { return f.name == "x" && f.datatype == pcl::PCLPointField::FLOAT64; });
  const bool organized = cloud.height > 1;
  if (needs_double) return model<double>(arguments, fastgmm::point_view<double>(cloud), organized);
  model<float>(arguments, fastgmm::point_view(cloud), organized);
}

void model_depth(const Arguments& arguments) {
  if (arguments.intrinsics.size() != 4) {
    throw std::runtime_error("'" + arguments.input.string() + "' is not a .pcd or .ply file; " +
                             "a depth image needs --intrinsics FX,FY,CX,CY");
  }
  const cv::Mat image = examples::read_depth(arguments.input);
  const std::vector<double>& given = arguments.intrinsics;
  const fastgmm::DepthView depth =
      fastgmm::depth_view(image, {given[0], given[1], given[2], given[3]});
  model<float>(arguments, arguments.depth_unit > 0 ? depth.with_unit(arguments.depth_unit) : depth,
               true);
}

void model_file(Arguments arguments) {
  const std::string name = arguments.input.stem().string();
  if (arguments.picture.empty()) arguments.picture = name + "_model.png";
  if (arguments.cloud.empty()) arguments.cloud = name + "_colored.ply";
  if (arguments.save.empty() && arguments.load.empty()) arguments.save = name + "_model.json";
  examples::require_safe_outputs({arguments.input, arguments.load},
                                 {arguments.picture, arguments.cloud, arguments.save});
  if (!examples::is_cloud_file(arguments.cloud)) {
    throw std::runtime_error("--cloud needs a .pcd or .ply file");
  }
  if (examples::is_cloud_file(arguments.input)) return model_cloud(arguments);
  model_depth(arguments);
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Models a point cloud, and writes the model, a colored cloud and a picture.",
               "fit_cloud");
  app.add_option("input", arguments.input, "A .pcd or .ply file, or a depth image")->required();
  app.add_option("-o,--output", arguments.picture, "The picture; by default NAME_model.png, here");
  app.add_option("--cloud", arguments.cloud,
                 "The colored cloud; by default NAME_colored.ply, here");
  app.add_option("--save", arguments.save, "The model; by default NAME_model.json, here");
  auto* load = app.add_option("--load", arguments.load, "Use this saved model, and fit nothing");
  auto* intrinsics = app.add_option("--intrinsics", arguments.intrinsics,
                                    "FX,FY,CX,CY of a depth image, in pixels")
                         ->delimiter(',')
                         ->allow_extra_args(false);
  app.add_option("--depth-unit", arguments.depth_unit,
                 "Meters in one unit of depth; by default 0.001 for 16 bits and 1 for floats")
      ->check(CLI::PositiveNumber)
      ->needs(intrinsics);
  app.option_defaults()->always_capture_default();
  app.add_option("--max-components", arguments.options.max_components, "The most components")
      ->excludes(load);
  app.add_option("--threads", arguments.options.threads, "Threads to use");
  return examples::run_program(app, argc, argv, [&] { model_file(arguments); });
}
