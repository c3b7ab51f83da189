#include "fastgmm/detail/regions/region_gaussian.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace region_gaussian_test {

using namespace fastgmm;

TEST_CASE("The conditional log-determinant leaves out the variance that position explains",
          "[vision]") {
  detail::Gaussian<4> gaussian;
  Eigen::Matrix4d root;
  root << 3, 0, 0, 0, 1, 2, 0, 0, 5, -4, 0.5, 0, 2, 7, 1, 3;
  gaussian.covariance = root * root.transpose();
  CHECK(detail::RegionGaussian<2>::conditional_log_det(gaussian) == Approx(2 * std::log(0.5 * 3)));
}

TEST_CASE("Merging two parts of one linear ramp loses nothing, unlike merging across a step",
          "[vision]") {
  Image<Label> halves = Image<Label>::Zero(60, 200);
  halves.rightCols(100).setOnes();
  const detail::BlobRuns<Label> superpixels(halves);
  const detail::Plane known = support::plane_of(200, 60, [](int, int) { return 1; });
  const auto loss_per_cell = [&](double step) {
    const detail::Plane values =
        support::plane_of(200, 60, [=](int x, int) { return 0.1 * x + (x < 100 ? 0 : step); });
    const auto regions = detail::fit_region_gaussians<1>(superpixels, {&values}, known, {1});
    return regions[0].loss(regions[1]) / 12000;
  };
  CHECK(loss_per_cell(0) < 1e-3);
  // A line fitted to a step of 8 leaves a variance of 8² / 16, beside the noise's 1.
  CHECK(loss_per_cell(8) == Approx(std::log(1 + 4) / 2).epsilon(0.05));
}

TEST_CASE("A region's Gaussian has the moments of its known cells, plus the noise", "[vision]") {
  Image<Label> rows = Image<Label>::Zero(2, 4);
  rows.row(1).setOnes();
  const detail::Plane known = support::plane_of(4, 2, [](int x, int y) { return y == 0 && x < 3; });
  const detail::Plane values = support::plane_of(4, 2, [](int x, int) { return 10 + 3 * x; });
  const auto regions =
      detail::fit_region_gaussians<1>(detail::BlobRuns<Label>(rows), {&values}, known, {0.5F});
  const auto& [weight, mean, covariance] = regions[0].gaussian;
  CHECK(weight == 3);
  CHECK(mean.isApprox(Eigen::Vector3d(1, 0, 13)));
  CHECK(covariance(0, 2) == Approx(2));
  CHECK(covariance(2, 2) == Approx(6 + 0.25));
  CHECK(regions[1].gaussian.weight == 0);
  CHECK(regions[0].loss(regions[1]) == 0);
}

}  // namespace region_gaussian_test
