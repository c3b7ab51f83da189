// Times the algebra, the distance, saving and loading, and reading points through each view.
// Usage: bench/run.sh algebra
#include <Eigen/Geometry>
#include <filesystem>

#include "bench/support/harness.hpp"
#include "bench/support/plain_algebra.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/interop/ros.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/scratch.hpp"

namespace {

using Mixture = fastgmm::Mixture<float, 3>;
constexpr int width = 640;
constexpr int height = 480;
constexpr int scan_size = width * height;

Mixture any_mixture(int size, std::uint64_t seed) {
  support::Random random(seed);
  return support::to_mixture<Mixture>(support::random_blobs(random, size, 3, 2));
}

Eigen::Matrix3Xf points_of(const Mixture& mixture, int count) {
  support::Random random(1);
  return support::draw(random, support::to_blobs(mixture), count).points.cast<float>();
}

/// Registers a benchmark. With a `count` of points, it also reports the time per point.
template <class Work>
void add(const std::string& name, Work work, int count = 0) {
  const auto body = [work, count](benchmark::State& state) mutable {
    bench::time(state, [&] { return work(); });
    if (count > 0) bench::report_each(state, "per_point", count);
  };
  bench::add(name, body, benchmark::kMicrosecond);
}

void add_algebra(int size) {
  const std::string k = "/K=" + std::to_string(size);
  const Mixture a = any_mixture(size, 1);
  const Mixture b = any_mixture(size, 2);
  constexpr int count = 10000;
  const Eigen::Matrix3Xf points = points_of(a, count);
  const Eigen::Isometry3f pose(Eigen::AngleAxisf(1, Eigen::Vector3f::UnitZ()));
  const Eigen::Vector2f input = a[0].mean.head<2>();

  add("overall_covariance" + k, [=] { return overall_covariance(a); });
  add(
      "squared_mahalanobis" + k, [=] { return squared_mahalanobis(a, points); }, count);
  add(
      "draw_samples" + k,
      [=, generator = std::mt19937_64()]() mutable { return draw_samples(a, count, generator); },
      count);
  add("marginal" + k, [=] { return fastgmm::marginal(a, {0, 1}); });
  add("regression/prepare" + k, [=] { return fastgmm::regression(a, {0, 1}, {2}); });
  add("regression/predict" + k, [=, prepared = fastgmm::regression(a, {0, 1}, {2})]() mutable {
    return prepared.predict(input);
  });
  add("transformed" + k, [=] { return transformed(a, pose); });
  add("blurred" + k, [=] { return blurred(a, 0.1); });
  add("joined" + k, [=] { return joined(a, b); });
  add("reduced_to_half" + k, [=] { return reduced(a, size / 2); });
  add(
      "bic" + k, [=] { return bic(a, points); }, count);
  add("normalized_l2_distance" + k, [=] { return normalized_l2_distance(a, b); });
}

/// The baselines are what a user would write with Eigen alone.
void add_baselines(int size) {
  const std::string k = "/K=" + std::to_string(size);
  const Mixture a = any_mixture(size, 1);
  const Mixture b = any_mixture(size, 2);
  add("baseline/build_a_mixture" + k, [=] { return Mixture(a.components()); });
  add("baseline/distance" + k, [=] {
    return bench::inner_product(a, b) /
           std::sqrt(bench::inner_product(a, a) * bench::inner_product(b, b));
  });
  add("baseline/reduced_to_half" + k, [=] { return bench::reduced_greedily(a, size / 2); });
  constexpr int count = 10000;
  add(
      "baseline/squared_mahalanobis" + k,
      [=, points = points_of(a, count)] { return bench::squared_distances(a, points); }, count);
  add(
      "baseline/three_normal_numbers" + k,
      [generator = std::mt19937_64(), normal = std::normal_distribution<double>()]() mutable {
        return Eigen::Matrix3Xd::NullaryExpr(3, count, [&] { return normal(generator); }).eval();
      },
      count);
  add("baseline/json_parse" + k, [text = serialize(a)] { return nlohmann::json::parse(text); });
  add("baseline/json_dump" + k,
      [json = nlohmann::json::parse(serialize(a))] { return json.dump(); });
}

void add_saving(int size, const std::filesystem::path& path) {
  const std::string k = "/K=" + std::to_string(size);
  const Mixture mixture = any_mixture(size, 1);
  fastgmm::save(path, mixture);
  add("serialize" + k, [=] { return serialize(mixture); });
  add("parse_mixture" + k,
      [text = serialize(mixture)] { return fastgmm::parse_mixture<float, 3>(text); });
  add("save" + k, [=] { fastgmm::save(path, mixture); });
  add("load_mixture" + k, [=] { return fastgmm::load_mixture<float, 3>(path); });
}

support::CloudMessage cloud_message(const Eigen::Matrix3Xf& points, std::uint32_t point_step) {
  constexpr std::uint8_t float32 = 7;
  support::CloudMessage cloud{
      height, width,      {{"x", 0, float32}, {"y", 4, float32}, {"z", 8, float32}},
      false,  point_step, width * point_step,
      {}};
  cloud.data.resize(std::size_t{scan_size} * point_step);
  for (Eigen::Index i = 0; i < scan_size; ++i) {
    std::memcpy(cloud.data.data() + i * point_step, &points(0, i), 3 * sizeof(float));
  }
  return cloud;
}

/// Each benchmark labels a whole scan or frame with few components, so that reading dominates.
void add_views() {
  const Mixture mixture = any_mixture(4, 1);
  const Eigen::Matrix3Xf points = points_of(mixture, scan_size);
  add(
      "predict/matrix", [=] { return mixture.predict(points); }, scan_size);
  // The view that a pcl::PointCloud<pcl::PointXYZ> gives.
  add(
      "predict/PointView",
      [=, padded = Eigen::Matrix4Xf(points.colwise().homogeneous())] {
        return mixture.predict(fastgmm::PointView(padded.data(), scan_size, 3, 4 * sizeof(float)));
      },
      scan_size);
  for (const std::uint32_t step : {16U, 22U}) {
    add(
        "predict/PointCloud2/point_step=" + std::to_string(step),
        [=, cloud = cloud_message(points, step)] {
          return mixture.predict(fastgmm::point_view(cloud));
        },
        scan_size);
  }
  add(
      "predict/depth",
      [=, depth = cv::Mat1w(height, width, 1500)] {
        return mixture.predict(fastgmm::depth_view(depth, {525, 525, 320, 240}));
      },
      scan_size);

  const fastgmm::ColorModel model{fastgmm::ColorSpace::rgb, mixture, {0, 1, 2, 3}, {}};
  const cv::Mat photo = bench::read_photo(bench::bundled_photo, {width, height});
  const support::ImageMessage image{height, width,     "bgr8",
                                    0,      3 * width, {photo.datastart, photo.dataend}};
  add(
      "label/cv::Mat", [=] { return segment(fastgmm::image_view(photo), model); }, scan_size);
  add(
      "label/Image", [=] { return segment(fastgmm::image_view(image), model); }, scan_size);
}

}  // namespace

int main(int argc, char** argv) {
  const support::Scratch scratch;
  return bench::run(argc, argv, [&](const std::vector<examples::Path>& others) {
    if (!others.empty()) throw std::runtime_error("unknown argument " + others[0].string());
    for (const int size : {16, 256}) {
      add_algebra(size);
      add_baselines(size);
      add_saving(size, scratch / std::to_string(size));
    }
    add_views();
  });
}
