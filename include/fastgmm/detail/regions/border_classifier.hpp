// Classifies the pixels of a cell on a border among the regions around that cell, by a local
// Gaussian model of each region's appearance and a prior on position.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"
#include "fastgmm/detail/support/float_bits.hpp"

namespace fastgmm::detail {

/// Each cell's region and values. The channels are R, G, B and, if there are four, inverse depth.
template <int Channels>
struct CellRegions {
  using Values = std::array<float, Channels>;

  std::array<const Plane*, Channels> planes;
  /// The standard deviation of each channel's noise.
  Values noise;
  Image<RegionLabel> labels;
  /// Whether a cell shares a side with one of another region.
  Image<bool> on_border;

  CellRegions(const BlobRuns<Label>& regions, const std::array<const Plane*, Channels>& channels,
              const Values& channel_noise)
      : planes(channels), noise(channel_noise) {
    regions.write(labels);
    on_border.setConstant(labels.rows(), labels.cols(), false);
    regions.for_each_contact([&](const Contact& contact) {
      bool* first = &on_border(contact.y, contact.x);
      std::fill_n(first, contact.length, true);
      std::fill_n(first - contact.step(on_border.cols()), contact.length, true);
    });
  }
};

// In a tile of pixels, after the colors comes the row that `mask_invalid` marks, and then the
// inverse depth.
inline constexpr Index valid_row = 3 * row_stride;
inline constexpr Index inverse_depth_row = 4 * row_stride;

/// The classifier for one cell. Its regions have their own means, and share a diagonal covariance.
template <int Channels>
class BorderClassifier {
 public:
  BorderClassifier(const CellRegions<Channels>& cells, int column, int row) : column_(column) {
    find_candidates(cells.labels, row);
    fit_appearance(cells, row);
  }

  int column() const { return column_; }

  /// `pixel` points to a lane of a tile, and lies (`dx`, `dy`) cells from the cell's center.
  RegionLabel classify(const float* pixel, float dx, float dy) const {
    // This stands in for the squared distance in depth to a region that has no depth here.
    constexpr float missing_depth_cost = 9;
    RegionLabel best = candidates_[0].region;
    float lowest = std::numeric_limits<float>::max();
    for (int i = 0; i < count_; ++i) {
      const Candidate& candidate = candidates_[i];
      float cost =
          -prior_weight * (candidate.prior + candidate.prior_dx * dx + candidate.prior_dy * dy);
      FASTGMM_UNROLL
      for (std::size_t c = 0; c < Channels; ++c) {
        const float value =
            pixel[c == depth_channel ? inverse_depth_row : static_cast<Index>(c) * row_stride];
        if (c == depth_channel && !is_finite(value)) continue;
        const float gap = value - candidate.mean[c];
        cost += c == depth_channel && candidate.weight[c] == 0 ? missing_depth_cost
                                                               : gap * gap * precision_[c];
      }
      best = cost < lowest ? candidate.region : best;
      lowest = std::min(lowest, cost);
    }
    return best;
  }

 private:
  using Values = typename CellRegions<Channels>::Values;

  /// A pixel surrounded by one region goes to another only if the squared Mahalanobis distance to
  /// that one is lower by this much. This keeps a faint border smooth.
  static constexpr float prior_weight = 8;
  /// More regions seldom meet at one cell.
  static constexpr int max_candidates = 4;
  static constexpr std::size_t depth_channel = 3;

  struct Candidate {
    RegionLabel region;
    // The region's fraction of the surrounding cells at the cell's center, and its gradient.
    float prior;
    float prior_dx;
    float prior_dy;
    // The region's local mean in each channel, and the weight of the cells that gave it.
    Values mean;
    Values weight;
  };

  Candidate* find(RegionLabel region) {
    for (int i = 0; i < count_; ++i) {
      if (candidates_[i].region == region) return candidates_ + i;
    }
    return nullptr;
  }

  void find_candidates(const Image<RegionLabel>& labels, int row) {
    candidates_[count_++].region = labels(row, column_);
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const RegionLabel region = labels(std::clamp<Index>(row + dy, 0, labels.rows() - 1),
                                          std::clamp<Index>(column_ + dx, 0, labels.cols() - 1));
        Candidate* candidate = find(region);
        if (candidate == nullptr) {
          if (region == no_region || count_ == max_candidates) continue;
          candidate = candidates_ + count_++;
          candidate->region = region;
        }
        // A 3 × 3 binomial filter gives the fraction, and a Sobel filter its gradient.
        const float weight = static_cast<float>((2 - std::abs(dx)) * (2 - std::abs(dy))) / 16;
        candidate->prior += weight;
        candidate->prior_dx += 2 * weight * static_cast<float>(dx);
        candidate->prior_dy += 2 * weight * static_cast<float>(dy);
      }
    }
  }

  void fit_appearance(const CellRegions<Channels>& cells, int row) {
    // Cells on a border may mix two regions, so they count only where there are no others.
    constexpr float border_weight = 0.02F;
    constexpr int radius = 2;
    const Plane& shape = *cells.planes[0];
    const int right = std::min(column_ + radius, shape.width() - 1);
    const int bottom = std::min(row + radius, shape.height() - 1);
    // Values are taken relative to the center's, which avoids cancellation in the variance.
    Values center;
    Values squares = {};
    for (std::size_t c = 0; c < Channels; ++c) center[c] = cells.planes[c]->row(row)[column_];
    for (int y = std::max(row - radius, 0); y <= bottom; ++y) {
      for (int x = std::max(column_ - radius, 0); x <= right; ++x) {
        Candidate* candidate = find(cells.labels(y, x));
        if (candidate == nullptr) continue;
        const float weight = cells.on_border(y, x) ? border_weight : 1;
        const Index cell = shape.offset(x, y);
        FASTGMM_UNROLL
        for (std::size_t c = 0; c < Channels; ++c) {
          const float value = (*cells.planes[c])[cell];
          if (c == depth_channel && value <= 0) continue;
          candidate->weight[c] += weight;
          candidate->mean[c] += weight * (value - center[c]);
          squares[c] += weight * (value - center[c]) * (value - center[c]);
        }
      }
    }
    for (std::size_t c = 0; c < Channels; ++c) {
      float weight = 0;
      for (int i = 0; i < count_; ++i) {
        Candidate& candidate = candidates_[i];
        if (candidate.weight[c] == 0) continue;
        const float mean = candidate.mean[c] / candidate.weight[c];
        squares[c] -= mean * candidate.mean[c];
        weight += candidate.weight[c];
        candidate.mean[c] = center[c] + mean;
      }
      precision_[c] = 1 / (std::max(squares[c], 0.0F) / std::max(weight, border_weight) +
                           cells.noise[c] * cells.noise[c]);
    }
  }

  int column_;
  int count_ = 0;
  /// The inverse of the pooled variance within the regions.
  Values precision_ = {};
  Candidate candidates_[max_candidates] = {};
};

}  // namespace fastgmm::detail
