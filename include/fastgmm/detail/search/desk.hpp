#pragma once

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/em/penalty.hpp"

namespace fastgmm::detail {

/// What one thread needs to try a move on a few components' own points.
template <class Scalar, int Dim>
struct Desk {
  Em<Scalar, Dim> em;
  Price<Dim> price;
  Tiles<Scalar> gathered;
  /// Scratch for the Gaussians before and after a move.
  Gaussians<Dim> before;
  Gaussians<Dim> after;
};

}  // namespace fastgmm::detail
