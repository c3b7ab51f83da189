#include "fastgmm/learn/refine.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/textbook.hpp"

namespace em_pass_test {

using namespace fastgmm;

template <class Scalar, int Dim>
void compare_with_textbook(int dim, int size, int count, double separation = 1.5) {
  support::Random random(static_cast<std::uint64_t>(dim) + 100);
  const auto truth = support::random_blobs(random, size, dim, separation);
  const Matrix<Scalar, Dim, Eigen::Dynamic> points =
      support::draw(random, truth, count).points.cast<Scalar>();
  const auto start = support::to_mixture<Mixture<Scalar, Dim>>(truth);
  const auto expected =
      support::textbook_em(support::to_blobs(start), points.template cast<double>(), 3);
  const Eigen::VectorXi expected_labels =
      support::likeliest(support::to_blobs(start), points.template cast<double>());
  const auto source = detail::as_source<Scalar>(points);
  for (const detail::SimdLevel path : support::paths()) {
    CAPTURE(dim, size, count, path);
    auto mixture = start;
    detail::refine(mixture, detail::Input<Scalar>(source), {3, 0, 0}, path);
    CHECK(support::largest_difference(support::to_blobs(mixture), expected) <
          (sizeof(Scalar) == 4 ? 1e-4 : 1e-11));

    detail::Executor executor;
    executor.simd = path;
    Eigen::VectorXi labels(count);
    detail::predict<Dim>(executor, fastgmm::detail::packed(start), source, labels.data());
    CHECK(labels == expected_labels);
  }
}

TEMPLATE_TEST_CASE("Every SIMD level equals textbook EM at any dimension", "[kernel]", float,
                   double) {
  for (const int dim : {1, 2, 3, 4, 5, 6, 7, 8, 13}) {
    compare_with_textbook<TestType, Eigen::Dynamic>(dim, 3, 700);
  }
}

TEMPLATE_TEST_CASE("Dropping the points where a responsibility is zero changes nothing", "[kernel]",
                   float, double) {
  compare_with_textbook<TestType, Eigen::Dynamic>(21, 7, 1300, 14);
}

TEST_CASE("Every SIMD level equals textbook EM at a fixed dimension", "[kernel]") {
  compare_with_textbook<float, 3>(3, 5, 1500);
  compare_with_textbook<double, 2>(2, 5, 1500);
  compare_with_textbook<float, 5>(5, 2, 600);
}

TEST_CASE("Every SIMD level handles counts around the size of a vector and of a tile", "[kernel]") {
  for (const int count : {15, 16, 17, 31, 33, 255, 256, 257, 1025}) {
    compare_with_textbook<float, 3>(3, 1, count);
    compare_with_textbook<double, 2>(2, 2, count + 16, 0.5);
  }
}

TEST_CASE("Culling the components that are negligible in a tile changes nothing", "[kernel]") {
  compare_with_textbook<float, 3>(3, 70, 9000, 4);
  compare_with_textbook<double, 2>(2, 70, 9000, 4);
}

}  // namespace em_pass_test
