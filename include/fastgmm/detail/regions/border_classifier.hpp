// Which of the regions around a cell on a border a pixel of that cell belongs to.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "fastgmm/detail/regions/blob_runs.hpp"
#include "fastgmm/detail/regions/grid.hpp"

namespace fastgmm::detail {

/// Each cell's region, and how it looks. The channels are R, G, B and perhaps inverse_depth.
template <int Channels>
struct CellRegions {
  using Values = std::array<float, Channels>;

  std::array<const Plane*, Channels> planes;
  /// The least standard deviation of each channel.
  Values noise;
  Image<RegionLabel> labels;
  Image<bool> on_border;

  CellRegions(const BlobRuns<Label>& regions, const std::array<const Plane*, Channels>& looks,
              const Values& least_deviations)
      : planes(looks), noise(least_deviations) {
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
// inverse_depth.
inline constexpr Index usable_row = 3 * row_stride;
inline constexpr Index inverse_depth_row = 4 * row_stride;

/// A pixel chooses by how the regions look nearby, and by where they lie.
template <int Channels>
class BorderClassifier {
 public:
  BorderClassifier(const CellRegions<Channels>& cells, int column, int row) : column_(column) {
    find_candidates(cells.labels, row);
    find_looks(cells, row);
  }

  int column() const { return column_; }

  /// `pixel` is a lane of a tile, and lies `across` and `down` from the cell's center, in cells.
  RegionLabel choose(const float* pixel, float across, float down) const {
    // The squared distance in inverse_depth to a region that has no depth here.
    constexpr float unseen = 9;
    RegionLabel best = candidates_[0].region;
    float least = std::numeric_limits<float>::max();
    for (int i = 0; i < count_; ++i) {
      const Candidate& candidate = candidates_[i];
      float cost =
          -place_weight * (candidate.share + candidate.across * across + candidate.down * down);
      FASTGMM_UNROLL
      for (std::size_t c = 0; c < Channels; ++c) {
        const float value =
            pixel[c == inverse_depth ? inverse_depth_row : static_cast<Index>(c) * row_stride];
        if (c == inverse_depth && !is_finite(value)) continue;
        const float gap = value - candidate.mean[c];
        cost += c == inverse_depth && candidate.weight[c] == 0 ? unseen : gap * gap * precision_[c];
      }
      best = cost < least ? candidate.region : best;
      least = std::min(least, cost);
    }
    return best;
  }

 private:
  using Values = typename CellRegions<Channels>::Values;

  /// A pixel amid one region leaves it only for a look that is this much closer, in squared
  /// standard deviations. So a faint border stays smooth.
  static constexpr float place_weight = 8;
  /// More regions seldom meet at one cell.
  static constexpr int most_candidates = 4;
  static constexpr std::size_t inverse_depth = 3;

  struct Candidate {
    RegionLabel region;
    /// Its share of the cells around, as a linear function of the place in the cell.
    float share;
    float across;
    float down;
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
    for (int down = -1; down <= 1; ++down) {
      for (int across = -1; across <= 1; ++across) {
        const RegionLabel region =
            labels(std::clamp<Index>(row + down, 0, labels.rows() - 1),
                   std::clamp<Index>(column_ + across, 0, labels.cols() - 1));
        Candidate* candidate = find(region);
        if (candidate == nullptr) {
          if (region == no_region || count_ == most_candidates) continue;
          candidate = candidates_ + count_++;
          candidate->region = region;
        }
        // Binomial weights, and their slope.
        const float weight = static_cast<float>((2 - std::abs(across)) * (2 - std::abs(down))) / 16;
        candidate->share += weight;
        candidate->across += 2 * weight * static_cast<float>(across);
        candidate->down += 2 * weight * static_cast<float>(down);
      }
    }
  }

  void find_looks(const CellRegions<Channels>& cells, int row) {
    // Cells on a border may mix two regions, so they count only where there are no others.
    constexpr float border_weight = 0.02F;
    constexpr int radius = 2;
    const Plane& shape = *cells.planes[0];
    const int right = std::min(column_ + radius, shape.width() - 1);
    const int bottom = std::min(row + radius, shape.height() - 1);
    // Values are taken from the center's, so that floats hold their squares' differences.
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
          if (c == inverse_depth && value <= 0) continue;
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
  /// 1 / variance within the regions.
  Values precision_ = {};
  Candidate candidates_[most_candidates] = {};
};

}  // namespace fastgmm::detail
