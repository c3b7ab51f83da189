// Reads all the points of a PointSource into a matrix.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace support {

enum class Access { decode, gather };

template <class Scalar>
Eigen::MatrixXd points_of(const fastgmm::PointSource<Scalar>& source,
                          Access access = Access::decode) {
  using fastgmm::Index;
  using Source = fastgmm::PointSource<Scalar>;
  Eigen::MatrixXd points(source.dim(), source.size());
  Eigen::Matrix<Scalar, Eigen::Dynamic, Source::row_stride, Eigen::RowMajor> batch(
      source.dim(), Source::row_stride);
  for (Index first = 0; first < source.size(); first += Source::max_batch_size) {
    const auto count =
        static_cast<int>(std::min<Index>(Source::max_batch_size, source.size() - first));
    if (access == Access::decode) {
      source.decode(first, count, batch.data());
    } else {
      std::array<Index, Source::max_batch_size> indices{};
      std::generate(indices.begin(), indices.end(), [next = first]() mutable { return next++; });
      source.gather(indices.data(), count, batch.data());
    }
    points.middleCols(first, count) = batch.leftCols(count).template cast<double>();
  }
  return points;
}

/// Returns the R, G and B of each pixel as a column, in reading order.
inline Eigen::MatrixXd colors_of(const fastgmm::ImageView& image) {
  return points_of(fastgmm::detail::PixelSource(image, fastgmm::ColorSpace::rgb));
}

}  // namespace support
