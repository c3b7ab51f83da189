#include <Eigen/Geometry>
#include <Eigen/LU>

#include "fastgmm/model/distance.hpp"
#include "fastgmm/model/draw.hpp"
#include "fastgmm/model/mahalanobis.hpp"
#include "fastgmm/model/moments.hpp"
#include "fastgmm/model/reduction.hpp"
#include "fastgmm/model/regression.hpp"
#include "fastgmm/model/scores.hpp"
#include "fastgmm/model/transform.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/textbook.hpp"

namespace algebra_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using MixtureXd = Mixture<double, Eigen::Dynamic>;
using support::Blobs;
using support::names;
using support::to_blobs;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

MixtureXd any_mixture(int size, int dim, std::uint64_t seed = 1) {
  support::Random random(seed);
  return support::to_mixture<MixtureXd>(support::random_blobs(random, size, dim, 1.5));
}

template <class AnyMixture>
VectorXd density(const AnyMixture& mixture, const MatrixXd& points) {
  return support::log_densities(to_blobs(mixture), points).array().exp();
}

/// `point`, with one axis running over everywhere that the mixtures here have mass.
constexpr double step = 0.1;
MatrixXd line_through(const VectorXd& point, int axis) {
  MatrixXd line = point.replicate(1, 401);
  line.row(axis).setLinSpaced(-20, 20);
  return line;
}

support::Blob moments(const MatrixXd& points, const VectorXd& weights) {
  const VectorXd mean = points.lazyProduct(weights) / weights.sum();
  const MatrixXd centered = points.colwise() - mean;
  const MatrixXd weighted = centered * weights.asDiagonal();
  return {1, mean, weighted.lazyProduct(centered.transpose()) / weights.sum()};
}

MatrixXd plane_through(const VectorXd& point, int first_axis, int second_axis) {
  const MatrixXd line = line_through(point, first_axis);
  MatrixXd plane(point.size(), line.cols() * line.cols());
  for (Index i = 0; i < line.cols(); ++i) {
    plane.middleCols(i * line.cols(), line.cols()) = line_through(line.col(i), second_axis);
  }
  return plane;
}

TEST_CASE("Overall moments equal their integrals", "[algebra]") {
  const MixtureXd mixture = any_mixture(4, 2);
  const MatrixXd grid = plane_through(VectorXd::Zero(2), 0, 1);
  CHECK(support::largest_difference({{1, overall_mean(mixture), overall_covariance(mixture)}},
                                    {moments(grid, density(mixture, grid))}) < 1e-9);
  CHECK_THROWS_WITH(overall_mean(MixtureXd()), names("empty"));
}

TEST_CASE("Mahalanobis distances equal the textbook's", "[algebra]") {
  const MixtureXd mixture = any_mixture(3, 5);
  MatrixXd points = support::Random(2).normal(5, 300);
  points(2, 290) = not_a_number;
  const MatrixXd distances = squared_mahalanobis(mixture, points);
  for (int k = 0; k < 3; ++k) {
    for (Index i = 0; i < 290; ++i) {
      const VectorXd gap = points.col(i) - mixture[k].mean;
      const double expected = gap.dot(MatrixXd(mixture[k].covariance).llt().solve(gap));
      REQUIRE(distances(k, i) == Approx(expected).epsilon(1e-12));
      REQUIRE(squared_mahalanobis_one(mixture, k, points.col(i)) == Approx(expected));
    }
    CHECK(!detail::is_finite(distances(k, 290)));
  }
  CHECK(!detail::is_finite(squared_mahalanobis_one(mixture, 0, points.col(290))));
  CHECK_THROWS_WITH(squared_mahalanobis_one(mixture, 3, points.col(0)), names("index is 3"));
}

TEST_CASE("On every path, a finite point too far to measure is at the largest distance",
          "[algebra]") {
  const Mixture<float, 2> slanted{{1, {0, 0}, Matrix<float, 2>{{1e-4F, 9e-5F}, {9e-5F, 1e-4F}}}};
  constexpr float largest = std::numeric_limits<float>::max();
  CHECK(squared_mahalanobis_one(slanted, 0, Eigen::Vector2f(largest, largest)) == largest);
  float rows[2 * detail::row_stride] = {largest, 0.01F};
  std::copy_n(rows, 2, rows + detail::row_stride);
  for (const detail::SimdLevel path : support::paths()) {
    float distances[2] = {};
    detail::MahalanobisPass<float, 2> pass{fastgmm::detail::packed(slanted), rows, 2, distances};
    detail::dispatch(path, pass);
    CHECK(distances[0] == largest);
    CHECK(distances[1] == Approx(2 / 1.9));
  }
}

TEST_CASE("The moments of thin modes that lie far apart make a valid Gaussian", "[algebra]") {
  const Matrix<float, 3> thin = 1e-4F * Matrix<float, 3>::Identity();
  const Mixture<float, 3> pair{{1, {0, 0, 0}, thin}, {1, {0, 100, 100}, thin}};
  const Mixture<float, 3> overall{{1, overall_mean(pair), overall_covariance(pair)}};
  CHECK(overall[0].covariance(1, 1) == Approx(2500));
  const Mixture<float, 2> predicted{regression(pair, {0}, {1, 2}).predict(Vector<float, 1>(0.0F))};
  CHECK(predicted[0].covariance(0, 0) == Approx(2500));
}

TEST_CASE("Drawn samples have the mixture's components", "[algebra]") {
  support::Random random(3);
  const Blobs truth = support::random_blobs(random, 3, 3, 8);
  const auto mixture = support::to_mixture<Mixture<float, 3>>(truth);
  std::mt19937 generator(1);
  const MatrixXd points = draw_samples(mixture, 60000, generator).cast<double>();
  CHECK(support::largest_difference(support::textbook_em(truth, points, 1), truth) < 0.06);
  CHECK(draw_samples(mixture, 1, generator) != draw_samples(mixture, 1, generator));
  CHECK_THROWS_WITH(draw_samples(mixture, -1, generator), names("samples is -1"));
}

TEST_CASE("A marginal is the integral over the other axes", "[algebra]") {
  const MixtureXd mixture = any_mixture(4, 3);
  const Mixture<double, 2> fixed = marginal(mixture, {2, 0});
  const double integral = density(mixture, line_through(Eigen::Vector3d(1, 0, 2), 1)).sum() * step;
  CHECK(density(fixed, Eigen::Vector2d(2, 1))(0) == Approx(integral).epsilon(1e-9));
  CHECK(support::largest_difference(to_blobs(marginal(mixture, std::vector{2, 0})),
                                    to_blobs(fixed)) == 0);
  CHECK_THROWS_WITH(marginal(mixture, {0, 3}), names("axis is 3, but must be from 0 to 2"));
  CHECK_THROWS_WITH(marginal(mixture, {1, 1}), names("axis 1 is named twice"));
}

TEST_CASE("A conditional is the normalized slice of the density", "[algebra]") {
  const MixtureXd mixture = any_mixture(5, 4);
  const MatrixXd slice = plane_through(Eigen::Vector4d(0, 2, 0, 1), 0, 2);
  MatrixXd outputs(2, slice.cols());
  outputs << slice.row(2), slice.row(0);
  const VectorXd joint = density(mixture, slice);
  const Eigen::Vector2d input(1, 2);
  const VectorXd found = density(conditional(mixture, {3, 1}, {2, 0}, input), outputs);
  CHECK((found - joint / (joint.sum() * step * step)).cwiseAbs().maxCoeff() < 1e-9);

  auto prepared = regression(mixture, std::vector{3, 1}, std::vector{2, 0});
  prepared.predict(Eigen::Vector2d(-7, 9));
  const auto& [weight, mean, covariance] = prepared.predict(input);
  CHECK(support::largest_difference({{weight, mean, covariance}}, {moments(outputs, joint)}) <
        1e-9);
}

TEST_CASE("Regression answers far from every component, and refuses misuse", "[algebra]") {
  const MixtureXd mixture = any_mixture(3, 3);
  auto prepared = regression(mixture, {0, 1}, {2});
  CHECK_THROWS_WITH(prepared.predict(Eigen::Vector2d(1e200, 0)), names("too far"));
  for (const double far : {1e6, 1e100}) {
    double total = 0;
    for (const auto& component : prepared.condition(Eigen::Vector2d(far, 0))) {
      total += component.weight;
    }
    CHECK(total == Approx(1));
    CHECK(detail::is_finite(prepared.predict(Eigen::Vector2d(far, 0)).mean.sum()));
  }
  CHECK_THROWS_WITH(prepared.predict(Eigen::Vector2d(not_a_number, 0)), names("must be finite"));
  CHECK_THROWS_WITH(prepared.predict(VectorXd::Zero(3)), names("dimension is 3, but must be 2"));
  CHECK_THROWS_WITH(regression(mixture, {0, 1}, {1}), names("axis 1 is named twice"));
}

TEST_CASE("Queries for a control loop allocate nothing, even at a dynamic size", "[algebra]") {
  const MixtureXd mixture = any_mixture(5, 4);
  auto prepared = regression(mixture, std::vector{0, 1}, std::vector{2, 3});
  const MatrixXd states = support::Random(7).normal(4, 2);
  const long before = support::allocations();
  // Eigen calls malloc, which only its own assertion sees.
  Eigen::internal::set_is_malloc_allowed(false);
  prepared.predict(states.col(0).head(2));
  prepared.condition(states.row(1));
  squared_mahalanobis_one(mixture, 2, states.col(1));
  Eigen::internal::set_is_malloc_allowed(true);
  const long after = support::allocations();
  CHECK(after == before);
}

TEST_CASE("A transformed density follows the change of variables", "[algebra]") {
  const MixtureXd mixture = any_mixture(3, 3);
  support::Random random(4);
  Eigen::Affine3d pose(Eigen::Translation3d(5, -2, 1));
  pose.linear() = random.normal(3, 3);
  const MatrixXd points = random.normal(3, 20);
  const MatrixXd moved = pose.linear().lazyProduct(points).colwise() + pose.translation();
  const VectorXd found = density(transformed(mixture, pose), moved);
  CHECK((found * std::abs(pose.linear().determinant())).isApprox(density(mixture, points), 1e-9));

  const MatrixXd last_axis = Eigen::RowVector3d(0, 0, 1);
  CHECK(support::largest_difference(to_blobs(transformed(mixture, last_axis, VectorXd::Zero(1))),
                                    to_blobs(marginal(mixture, std::vector{2}))) == 0);
  pose.linear().row(2) = 0.3 * pose.linear().row(0) + pose.linear().row(1);
  CHECK_THROWS_WITH(transformed(mixture, pose), names("singular"));
  pose.translation().x() = not_a_number;
  CHECK_THROWS_WITH(transformed(mixture, pose), names("offset"));
}

TEST_CASE("A thin float component survives any rotation", "[algebra]") {
  const Mixture<float, 3> sheet{{1, {0, 0, 0}, Eigen::Vector3f(1, 1, 1e-12F).asDiagonal()}};
  for (int i = 0; i < 50; ++i) {
    const Eigen::AngleAxisd turn(0.1 * i, Eigen::Vector3d(1, 2, 3).normalized());
    const auto turned = transformed(sheet, Eigen::Affine3d(turn));
    const Eigen::Vector3f normal = turn.matrix().col(2).cast<float>();
    REQUIRE(normal.dot(turned[0].covariance * normal) < 1e-5);
  }
}

TEST_CASE("A blurred density is the convolution", "[algebra]") {
  const MixtureXd mixture = any_mixture(3, 2);
  const Eigen::Vector2d at(1, 2);
  const MatrixXd grid = plane_through(at, 0, 1);
  const auto convolved = [&](const MatrixXd& blur) {
    const VectorXd kernel = support::log_densities({{1, at, blur}}, grid).array().exp();
    return Approx(density(mixture, grid).dot(kernel) * step * step).epsilon(1e-9);
  };
  MatrixXd blur{{2, 0.5}, {0.5, 1}};
  CHECK(density(blurred(mixture, blur), at)(0) == convolved(blur));
  CHECK(density(blurred(mixture, 0.5), at)(0) == convolved(MatrixXd::Identity(2, 2) / 4));
  CHECK(support::largest_difference(to_blobs(blurred(mixture, 0)), to_blobs(mixture)) < 1e-15);
  blur << 1, 1, 1, 1;
  CHECK_NOTHROW(blurred(mixture, blur));
  blur << 1, 1.1, 1.1, 1;
  CHECK_THROWS_WITH(blurred(mixture, blur), names("semidefinite"));
  CHECK_THROWS_WITH(blurred(mixture, -1), names("deviation is -1"));
}

TEST_CASE("A blur is judged in the units of each axis", "[algebra]") {
  const MixtureXd mixture = any_mixture(2, 3);
  const double wide = GENERATE(0.0, 1.0, 1e12);
  CHECK_THROWS_WITH(blurred(mixture, MatrixXd{{wide, 0, 0}, {0, 1, 5}, {0, 5, 1}}),
                    names("semidefinite"));
  CHECK_THROWS_WITH(blurred(mixture, MatrixXd{{wide, 0, 0}, {0, 1, 0.9}, {0, -0.9, 1}}),
                    names("symmetric"));
  for (int i = 0; i < 50; ++i) {
    const Eigen::Matrix3f turn =
        Eigen::AngleAxisf(0.1F * static_cast<float>(i), Eigen::Vector3f(1, 2, 3).normalized())
            .matrix();
    const Eigen::Matrix3f line =
        turn * Eigen::Vector3f(static_cast<float>(wide), 0, 0).asDiagonal() * turn.transpose();
    REQUIRE(blurred(mixture, line)[0].covariance.trace() ==
            Approx(mixture[0].covariance.trace() + wide));
  }
}

TEST_CASE("A joined density is the weighted sum", "[algebra]") {
  const MixtureXd a = any_mixture(3, 2);
  const MixtureXd b = any_mixture(2, 2, 2);
  const MatrixXd points = support::Random(5).normal(2, 20);
  const VectorXd expected = 0.8 * density(a, points) + 0.2 * density(b, points);
  CHECK(density(joined(a, b, 0.2), points).isApprox(expected, 1e-12));
  CHECK_THROWS_WITH(joined(a, any_mixture(1, 3)), names("dimension is 3"));
  CHECK_THROWS_WITH(joined(a, b, 2), names("share is 2"));
}

/// Runnalls's rule, trying every pair.
void merge_cheapest(Blobs& blobs) {
  const auto spread = [](const support::Blob& blob) {
    return blob.weight * std::log(Eigen::Matrix2d(blob.covariance).determinant());
  };
  Blobs best;
  double least = std::numeric_limits<double>::max();
  for (std::size_t j = 0; j < blobs.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      const auto& a = blobs[i];
      const auto& b = blobs[j];
      MatrixXd means(2, 2);
      means << a.mean, b.mean;
      support::Blob both = moments(means, Eigen::Vector2d(a.weight, b.weight));
      both.weight = a.weight + b.weight;
      both.covariance += (a.weight * a.covariance + b.weight * b.covariance) / both.weight;
      const double cost = spread(both) - spread(a) - spread(b);
      if (cost >= least) continue;
      least = cost;
      best = blobs;
      best[i] = both;
      best.erase(best.begin() + static_cast<Index>(j));
    }
  }
  blobs = best;
}

TEST_CASE("Reduction merges the cheapest pair at every step", "[algebra]") {
  const MixtureXd mixture = any_mixture(30, 2);
  Blobs expected = to_blobs(mixture);
  for (int size = 29; size >= 1; --size) {
    merge_cheapest(expected);
    REQUIRE(support::largest_difference(to_blobs(reduced(mixture, size)), expected) < 1e-10);
  }
  CHECK(normalized_l2_distance(reduced(joined(mixture, mixture), 30), mixture) < 1e-12);
  CHECK(normalized_l2_distance(reduced(joined(any_mixture(4, 2), mixture, 1), 30), mixture) <
        1e-12);
  CHECK(reduced(mixture, 99).size() == 30);
  CHECK_THROWS_WITH(reduced(mixture, 0), names("size is 0"));
}

TEST_CASE("The criteria price the free parameters, on the finite points", "[algebra]") {
  const MixtureXd mixture = any_mixture(3, 2);
  MatrixXd points = support::Random(6).normal(2, 101);
  points(0, 100) = not_a_number;
  const double deviance =
      -2 * support::log_densities(to_blobs(mixture), points.leftCols(100)).sum();
  CHECK(aic(mixture, points) == Approx(deviance + 2 * 17));
  CHECK(bic(mixture, points) == Approx(deviance + 17 * std::log(100)));
  CHECK(mdl(mixture, points) == Approx(deviance + 17 * std::log(200)));
  CHECK(aic(mixture, points, Covariance::diagonal) == Approx(deviance + 2 * 14));
  CHECK(aic(mixture, points, Covariance::spherical) == Approx(deviance + 2 * 11));
  CHECK_THROWS_WITH(bic(mixture, MatrixXd(2, 0)), names("finite points is 0"));
}

}  // namespace algebra_test
