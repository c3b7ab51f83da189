#include "fastgmm/detail/model/children.hpp"

#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/model/principal_axes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace children_test {

using namespace fastgmm;

/// Its variances are 25 along (0.6, 0.8), and 1 across.
support::Gaussian slanted() {
  support::Gaussian gaussian;
  gaussian.weight = 0.4;
  gaussian.mean.resize(2);
  gaussian.mean << 1, 2;
  gaussian.covariance.resize(2, 2);
  gaussian.covariance << 9.64, 11.52, 11.52, 16.36;
  return gaussian;
}

TEST_CASE("Principal axes come longest first, in the given units", "[children]") {
  detail::PrincipalAxes<support::any_dim> axes(slanted().covariance, nullptr);
  CHECK(axes.next(50).cwiseAbs().isApprox(Eigen::Vector2d(3, 4)));
  CHECK(axes.next(50).cwiseAbs().isApprox(Eigen::Vector2d(0.8, 0.6)));

  const double units[] = {1, 100};
  const Matrix<double, support::any_dim> upright = Eigen::Vector2d(1, 25).asDiagonal();
  CHECK(detail::PrincipalAxes<support::any_dim>(upright, units)
            .next(50)
            .isApprox(Eigen::Vector2d(1, 0)));
}

TEST_CASE("The default's children keep their parent's moments, also on a rough axis",
          "[children]") {
  support::Gaussians children;
  const auto check_moments = [&] {
    support::Gaussian both;
    detail::merge(children[0], children[1], both);
    CHECK(both.weight == Approx(0.4));
    CHECK(both.mean.isApprox(slanted().mean));
    CHECK(both.covariance.isApprox(slanted().covariance, 1e-4));
  };
  const Vector<double> axis =
      detail::PrincipalAxes<support::any_dim>(slanted().covariance, nullptr).next(1);
  for (const auto& rule : {detail::even_split, detail::low_end_split, detail::high_end_split}) {
    detail::split_along(slanted(), axis, rule, children);
    check_moments();
  }
  detail::split_concentric(slanted(), 0.4, children);
  check_moments();
}

}  // namespace children_test
