// The choices that set a mixture's complexity: the information criterion and the covariances'
// structure. model/scores.hpp evaluates the criteria.
#pragma once

namespace fastgmm {

/// An information criterion: -2 ln L, plus a penalty for each free parameter. N is the number of
/// points, and D is their dimension.
enum class Criterion {
  bic,  ///< The Bayesian information criterion, which charges ln N for each parameter.
  aic,  ///< Akaike's criterion, which charges 2, and so accepts more components.
  mdl,  ///< Minimum description length, which charges ln(N D).
};

/// The structure of each component's covariance, in D dimensions.
enum class Covariance {
  full,       ///< Any positive definite matrix: D (D + 1) / 2 parameters.
  diagonal,   ///< Uncorrelated axes: D parameters.
  spherical,  ///< A multiple of the identity: one parameter.
  tied,       ///< One full matrix, which all the components share.
  automatic,  ///< Full where the points are plenty. Otherwise, as much structure as they support.
};

}  // namespace fastgmm
