// Models a point cloud or a depth image, and writes the model, a colored cloud and a picture.
#include <algorithm>
#include <cstdio>

#include "examples/common/cloud_files.hpp"
#include "examples/common/depth_arguments.hpp"
#include "examples/common/labeled_cloud.hpp"
#include "examples/common/program.hpp"
#include "examples/common/stopwatch.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/ros.hpp"

namespace {

using fastgmm::Index;

struct Arguments {
  examples::Path input;
  examples::Path picture;
  examples::Path cloud;
  examples::Path save;
  examples::Path load;
  examples::DepthArguments depth;
  fastgmm::Options options;
};

/// Copies the points for the picture and the colored cloud. The fit reads the source in place.
template <class Scalar>
examples::CloudPoints<Scalar> copy_points(const fastgmm::PointSource<Scalar>& source) {
  using Source = fastgmm::PointSource<Scalar>;
  examples::CloudPoints<Scalar> points(3, source.size());
  Eigen::Matrix<Scalar, 3, Source::row_stride, Eigen::RowMajor> batch;
  for (Index first = 0; first < source.size(); first += Source::max_batch_size) {
    const auto count =
        static_cast<int>(std::min<Index>(Source::max_batch_size, source.size() - first));
    source.decode(first, count, batch.data());
    points.middleCols(first, count) = batch.leftCols(count);
  }
  return points;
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
  if (usable == 0) examples::fail("label", arguments.input, "it has no finite point");
  const Eigen::ArrayXd densities = mixture.log_density(source).template cast<double>();
  std::printf("%td points and %td missing: %d components, %.4f nats per point\n", usable,
              source.size() - usable, mixture.size(),
              (labels.array() >= 0).select(densities, 0).sum() / static_cast<double>(usable));

  if (!arguments.save.empty()) fastgmm::save(arguments.save, mixture);
  const examples::CloudPoints<Scalar> points = copy_points(source);
  examples::write_cloud(arguments.cloud, examples::colored_cloud(points, labels));
  examples::write_image(arguments.picture,
                        examples::plot_cloud(points, labels, mixture, from_camera));
  for (const auto& path : {arguments.save, arguments.cloud, arguments.picture}) {
    if (!path.empty()) std::printf("Wrote %s\n", path.c_str());
  }
}

void model_cloud(const Arguments& arguments) {
  if (!arguments.depth.intrinsics.empty()) {
    throw std::runtime_error("--intrinsics is for depth images");
  }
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
  if (arguments.depth.intrinsics.empty()) {
    throw std::runtime_error("'" + arguments.input.string() + "' is not a .pcd or .ply file; " +
                             "a depth image needs --intrinsics FX,FY,CX,CY");
  }
  const cv::Mat image = examples::read_depth(arguments.input);
  model<float>(arguments, arguments.depth.view(image), true);
}

void model_file(Arguments arguments) {
  const std::string name = arguments.input.stem().string();
  if (arguments.picture.empty()) arguments.picture = name + "_model.png";
  if (arguments.cloud.empty()) arguments.cloud = name + "_colored.ply";
  if (arguments.save.empty() && arguments.load.empty()) arguments.save = name + "_model.json";
  examples::require_safe_outputs({arguments.input, arguments.load},
                                 {arguments.picture, arguments.cloud, arguments.save});
  examples::require_image_name(arguments.picture);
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
  arguments.depth.add_to(app);
  app.option_defaults()->always_capture_default();
  app.add_option("--max-components", arguments.options.max_components, "The most components")
      ->excludes(load);
  app.add_option("--threads", arguments.options.threads, "Threads to use");
  return examples::run_program(app, argc, argv, [&] { model_file(arguments); });
}
