#include "fastgmm/model/mixture.hpp"

#include <cstring>
#include <limits>

#include "tests/support/catch.hpp"
#include "tests/support/textbook.hpp"

namespace mixture_test {

using namespace fastgmm;
using support::names;
using Mixture2d = Mixture<double, 2>;
using MixtureXd = Mixture<double, Eigen::Dynamic>;

Mixture2d two_blobs() {
  return {{1, {0, 0}, Eigen::Matrix2d::Identity()}, {3, {10, 0}, Eigen::Matrix2d::Identity()}};
}

TEMPLATE_TEST_CASE("Queries equal the textbook's, for many points and for one", "[model]", float,
                   double) {
  const int size = GENERATE(4, 40);
  support::Random random(1);
  const auto mixture = support::to_mixture<Mixture<TestType, Eigen::Dynamic>>(
      support::random_blobs(random, size, 3, 3));
  const auto blobs = support::to_blobs(mixture);
  const Eigen::MatrixXd points =
      support::draw(random, blobs, 600).points.template cast<TestType>().template cast<double>();
  const double tolerance = sizeof(TestType) == 4 ? 2e-5 : 1e-13;
  const Eigen::VectorXi labels = support::likeliest(blobs, points);
  const Eigen::VectorXd densities = support::log_densities(blobs, points);
  const Eigen::MatrixXd posteriors = support::responsibilities(blobs, points);

  CHECK(mixture.predict(points) == labels);
  CHECK((mixture.log_density(points).template cast<double>() - densities).cwiseAbs().maxCoeff() <
        tolerance);
  CHECK((mixture.responsibilities(points).template cast<double>() - posteriors)
            .cwiseAbs()
            .maxCoeff() < tolerance);
  for (Index i = 0; i < 20; ++i) {
    CHECK(mixture.predict_one(points.col(i)) == labels(i));
    CHECK(mixture.log_density_one(points.col(i)) ==
          Approx(densities(i)).epsilon(0).margin(tolerance));
    CHECK((mixture.responsibilities_one(points.col(i)).template cast<double>() - posteriors.col(i))
              .norm() < tolerance);
  }
}

TEST_CASE("Every way of holding points gives the same answer", "[model]") {
  const Mixture2d mixture = two_blobs();
  Eigen::Matrix<double, 2, 3> points;
  points << 1, 9, 4, 0, 2, -1;
  const Eigen::VectorXd expected = mixture.log_density(points);

  const Eigen::Matrix<double, 3, 2> one_per_row = points.transpose();
  CHECK(mixture.log_density(one_per_row.transpose()) == expected);
  CHECK(mixture.log_density(Eigen::Matrix2d::Identity() * points) == expected);
  CHECK(mixture.log_density(std::vector<Eigen::Vector2f>{{1, 0}, {9, 2}, {4, -1}}) == expected);

  const std::vector<Eigen::VectorXd> owners(points.colwise().begin(), points.colwise().end());
  CHECK(mixture.log_density(owners) == expected);
  CHECK(mixture.log_density(points(Eigen::seq(0, 1), Eigen::seq(0, 2, 2))) ==
        Eigen::Vector2d(expected(0), expected(2)));
  CHECK(mixture.log_density(points.rightCols(2)) == expected.tail(2));

  // Packed records of 11 bytes, so that the floats are not aligned.
  std::vector<char> records(1 + 2 * 11 + 8);
  const Eigen::Matrix<float, 2, 3> floats = points.cast<float>();
  for (Index i = 0; i < 3; ++i) std::memcpy(records.data() + 1 + 11 * i, &floats(0, i), 8);
  CHECK(mixture.log_density(PointView(reinterpret_cast<const float*>(&records[1]), 3, 2, 11)) ==
        expected);
}

TEST_CASE("Results go into the caller's buffer", "[model]") {
  const Mixture2d mixture = two_blobs();
  const std::vector<Eigen::Vector2d> points{{0, 0}, {10, 0}};
  std::vector<int> labels(2);
  mixture.predict_into(points, Eigen::Map<Eigen::VectorXi>(labels.data(), 2));
  CHECK(labels == std::vector<int>{0, 1});

  Eigen::MatrixXd table = Eigen::MatrixXd::Constant(3, 2, 7);
  mixture.responsibilities_into(points, table.topRows(2));
  CHECK(table.topRows(2).isIdentity(1e-12));
  CHECK(table.row(2).isConstant(7));

  Eigen::VectorXd too_short(1);
  CHECK_THROWS_WITH(mixture.log_density_into(points, too_short),
                    names("output is 1, but must be 2"));
}

TEST_CASE("A point that is not finite gets -1, and disturbs no other", "[model]") {
  const double infinity = std::numeric_limits<double>::infinity();
  const std::vector<Eigen::Vector2d> points{{std::nan(""), 0}, {10, 0}, {0, -infinity}};
  const Mixture2d mixture = two_blobs();
  CHECK(mixture.predict(points) == Eigen::Vector3i(-1, 1, -1));
  CHECK(mixture.predict_one(points[2]) == -1);
  CHECK_FALSE(detail::is_finite(mixture.log_density(points)(0)));
  CHECK(mixture.log_density(points)(1) == Approx(mixture.log_density_one(points[1])));
  CHECK(mixture.responsibilities(points).colwise().sum().isApprox(Eigen::RowVector3d(0, 1, 0)));
}

TEST_CASE("A point far from every component still has responsibilities that sum to 1", "[model]") {
  const auto mixture = two_blobs().cast<float>();
  const std::vector<Eigen::Vector2f> points{{1e4F, 0}, {-1e4F, 0}, {3e38F, -3e38F}};
  CHECK(mixture.predict(points).head(2) == Eigen::Vector2i(1, 0));
  CHECK(mixture.responsibilities(points).colwise().sum().isOnes());
  CHECK(mixture.responsibilities_one(points[2]).sum() == 1);
  CHECK(mixture.log_density(points)(2) < -1e30F);
}

TEST_CASE("Queries give the same bits on any number of threads", "[model]") {
  support::Random random(2);
  const auto blobs = support::random_blobs(random, 16, 2, 3);
  const auto mixture = support::to_mixture<Mixture2d>(blobs);
  const Eigen::MatrixXd points = support::draw(random, blobs, 100000).points;
  CHECK(mixture.predict(points, 3) == mixture.predict(points));
  CHECK(mixture.log_density(points, 3) == mixture.log_density(points));
}

TEST_CASE("A mixture's weights are scaled to sum to 1", "[model]") {
  CHECK(two_blobs()[0].weight == 0.25);
  CHECK(two_blobs()[1].weight == 0.75);
}

TEST_CASE("A covariance too thin for float survives the cast", "[model]") {
  Eigen::Matrix2d thin;
  thin << 1, 1 - 1e-12, 1 - 1e-12, 1;
  const auto narrow = Mixture2d{{1, {0, 0}, thin}}.cast<float>();
  CHECK(narrow[0].covariance.isApprox(thin.cast<float>(), 1e-5F));
  CHECK(narrow[0].covariance(0, 0) > narrow[0].covariance(0, 1));
}

TEST_CASE("A covariance's symmetry is judged alike in any units", "[model]") {
  const double variance = GENERATE(1e-200, 1.0, 1e200);
  const auto with_asymmetry = [&](double asymmetry) {
    return Mixture2d{{1, {0, 0}, variance * Eigen::Matrix2d{{1, 0.5}, {0.5 + asymmetry, 1}}}};
  };
  CHECK_NOTHROW(with_asymmetry(1e-6));
  CHECK_THROWS_WITH(with_asymmetry(1e-2), names("not symmetric"));
}

TEST_CASE("Misuse of a mixture names its cause", "[model]") {
  const Eigen::Matrix2d unit = Eigen::Matrix2d::Identity();
  Eigen::Matrix2d lopsided;
  lopsided << 1, 0.5, 0, 1;
  CHECK_THROWS_AS(Mixture2d(Mixture2d::Components{}), std::invalid_argument);
  CHECK_THROWS_WITH((Mixture2d{{-1, {0, 0}, unit}}), names("weight is -1"));
  CHECK_THROWS_WITH((Mixture2d{{1, {std::nan(""), 0}, unit}}), names("mean that is not finite"));
  CHECK_THROWS_WITH((Mixture2d{{1, {0, 0}, std::nan("") * unit}}),
                    names("covariance that is not finite"));
  CHECK_THROWS_WITH((Mixture2d{{1, {0, 0}, -unit}}), names("not positive definite"));
  CHECK_THROWS_WITH((Mixture2d{{1, {0, 0}, lopsided}}), names("not symmetric"));
  CHECK_THROWS_WITH((MixtureXd{{1, Eigen::Vector3d::Zero(), unit}}),
                    names("rows is 2, but must be 3"));
  CHECK_THROWS_WITH(Mixture2d().predict(unit), names("mixture is empty"));
  CHECK_THROWS_WITH(two_blobs().predict(Eigen::MatrixXd::Zero(3, 5)),
                    names("dimension is 3, but must be 2"));
  CHECK_THROWS_WITH(two_blobs().predict_one(Eigen::VectorXd::Zero(3)), names("dimension is 3"));
}

}  // namespace mixture_test
