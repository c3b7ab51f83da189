// What a source hands to the kernel, as a matrix.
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
  using fastgmm::detail::tile_points;
  Eigen::MatrixXd points(source.dim(), source.size());
  Eigen::Matrix<Scalar, Eigen::Dynamic, fastgmm::detail::row_stride, Eigen::RowMajor> tile(
      source.dim(), fastgmm::detail::row_stride);
  for (Index first = 0; first < source.size(); first += tile_points) {
    const auto count = static_cast<int>(std::min<Index>(tile_points, source.size() - first));
    if (access == Access::decode) {
      source.decode(first, count, tile.data());
    } else {
      std::array<Index, tile_points> indices{};
      std::generate(indices.begin(), indices.end(), [next = first]() mutable { return next++; });
      source.gather(indices.data(), count, tile.data());
    }
    points.middleCols(first, count) = tile.leftCols(count).template cast<double>();
  }
  return points;
}

/// R, G and B of each pixel, row after row.
inline Eigen::MatrixXd colors_of(const fastgmm::ImageView& image) {
  return points_of(fastgmm::detail::PixelSource(image, fastgmm::ColorSpace::rgb));
}

}  // namespace support
