// The dominant affine trend of some cells' values: a motion in the flow, or a plane in the inverse
// depth.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "fastgmm/detail/objects/cell_points.hpp"

namespace fastgmm::detail {

/// The function at_origin + per_column × column + per_row × row.
struct AffineField {
  float at_origin = 0;
  float per_column = 0;
  float per_row = 0;

  template <class Value>
  FASTGMM_INLINE Value operator()(const Value& column, const Value& row) const {
    return column * per_column + row * per_row + at_origin;
  }
  template <class P>
  FASTGMM_INLINE P operator()(const Stencil<P>& at) const {
    return (*this)(at.columns(), at.rows());
  }
};

template <std::size_t Channels>
class AffineFit {
 public:
  /// Fits by iteratively reweighted least squares, from the median. Up to half of the cells, which
  /// must be thinned, may follow another trend. The values are no more precise than `precision`.
  AffineFit(const std::array<Plane, Channels>& planes, const CellList& cells, float precision)
      : planes_(planes) {
    for (std::size_t c = 0; c < Channels; ++c) {
      fields_[c].at_origin = cells.quantile(0.5F, [&](int i) { return planes[c][i]; });
    }
    for (int round = 0; round < rounds && cells.size() > 0; ++round) {
      refit(cells, residual(cells, 0.5F) + precision);
    }
  }

  const AffineField& operator[](std::size_t channel) const { return fields_[channel]; }

  /// A quantile of the distances between the cells' values and the fit.
  float residual(const CellList& cells, float quantile) const {
    return std::sqrt(cells.quantile(quantile, [&](int i) { return squared_residual(i); }));
  }

 private:
  /// A flow is nearly constant, but a slanted plane starts far from its median.
  static constexpr int rounds = Channels == 1 ? 8 : 3;

  std::array<float, 2> place_of(int cell) const {
    const auto stride = static_cast<int>(planes_[0].stride());
    const int row = cell / stride;
    return {static_cast<float>(cell - row * stride), static_cast<float>(row)};
  }

  float squared_residual(int cell) const {
    const auto [column, row] = place_of(cell);
    float sum = 0;
    for (std::size_t c = 0; c < Channels; ++c) {
      sum += square(planes_[c][cell] - fields_[c](column, row));
    }
    return sum;
  }

  /// The weights are those of Geman and McClure, which fall off at residuals beyond `scale`.
  void refit(const CellList& cells, float scale) {
    // These are the sums of (1, column, row) times (1, column, row, each channel).
    double sums[3][3 + Channels] = {};
    for (const int cell : cells) {
      const auto [column, row] = place_of(cell);
      const double weight = 1 / square(1.0 + squared_residual(cell) / square(scale));
      double values[3 + Channels] = {1, column, row};
      for (std::size_t c = 0; c < Channels; ++c) values[3 + c] = planes_[c][cell];
      FASTGMM_UNROLL
      for (std::size_t i = 0; i < 3; ++i) {
        FASTGMM_UNROLL
        for (std::size_t j = 0; j < 3 + Channels; ++j) sums[i][j] += weight * values[i] * values[j];
      }
    }
    const auto mean = [&](std::size_t j) { return sums[0][j] / sums[0][0]; };
    const auto covariance = [&](std::size_t i, std::size_t j) {
      return sums[i][j] / sums[0][0] - mean(i) * mean(j);
    };
    // The added variance of one cell keeps a line of cells from giving a wild slope.
    const double across = covariance(1, 1) + 1;
    const double down = covariance(2, 2) + 1;
    const double cross = covariance(1, 2);
    const double determinant = across * down - cross * cross;
    for (std::size_t j = 3; j < 3 + Channels; ++j) {
      const double a = (down * covariance(1, j) - cross * covariance(2, j)) / determinant;
      const double b = (across * covariance(2, j) - cross * covariance(1, j)) / determinant;
      fields_[j - 3] = {static_cast<float>(mean(j) - a * mean(1) - b * mean(2)),
                        static_cast<float>(a), static_cast<float>(b)};
    }
  }

  const std::array<Plane, Channels>& planes_;
  std::array<AffineField, Channels> fields_;
};

}  // namespace fastgmm::detail
