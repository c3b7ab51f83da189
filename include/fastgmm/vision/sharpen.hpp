// From the regions of cells to those of pixels, with borders that follow the full image.
#pragma once

#include "fastgmm/kernel/shrink.hpp"
#include "fastgmm/vision/grid.hpp"
#include "fastgmm/vision/runs.hpp"

namespace fastgmm::detail {

/// Each pixel of a cell on a border chooses among the regions around it, by how they look nearby
/// and where they lie. The channels are R, G, B and perhaps nearness.
template <int Channels>
class Sharpener {
 public:
  using Values = std::array<float, Channels>;

  /// `noise` is the least standard deviation of each channel.
  Sharpener(const Grid& grid, const Runs<Label>& regions,
            const std::array<const Plane*, Channels>& planes, const Values& noise)
      : grid_(grid), planes_(planes), noise_(noise) {
    regions.write(cells_);
    on_border_.assign(grid.size(), false);
    regions.for_each_contact([&](int, int, int x, int y, int length, bool stacked) {
      bool* first = &on_border_[Index{y} * grid.x.cells + x];
      std::fill_n(first, length, true);
      std::fill_n(first - (stacked ? grid.x.cells : 1), length, true);
    });
    for (int x = 0; x <= grid.x.cells; ++x) columns_.push_back(grid.x.first_pixel(x));
  }

  /// `decode(x, y, count, rows)` writes pixels of one row into a tile: NaN for no color, and
  /// nearness that is not positive for no depth.
  template <class Decode>
  void label(kernel::Path path, const Decode& decode, Image<RegionLabel>& labels) {
    labels.resize(grid_.y.pixels, grid_.x.pixels);
    // After the colors comes the row that `screen` marks, and then the nearness.
    alignas(64) float rows[5 * kernel::row_stride] = {};
    for (int row = 0; row < grid_.y.cells; ++row) {
      prepare(row);
      for (int y = grid_.y.first_pixel(row); y < grid_.y.first_pixel(row + 1); ++y) {
        RegionLabel* line = &labels(y, 0);
        std::copy_n(plain_.data(), grid_.x.pixels, line);
        const float down = grid_.y.place_in(row, y);
        const Choice* choice = choices_.data();
        for (int first = 0; first < grid_.x.pixels; first += kernel::tile_points) {
          const int end = std::min(first + kernel::tile_points, grid_.x.pixels);
          decode(first, y, end - first, rows);
          const int usable =
              kernel::screen(path, rows, 3, end - first, kernel::AddPixels<3>::limit);
          for (; columns_[choice->column] < end; ++choice) {
            const int last = columns_[choice->column + 1];
            for (int x = std::max(columns_[choice->column], first); x < std::min(last, end); ++x) {
              line[x] =
                  choose(*choice, rows + (x - first), grid_.x.place_in(choice->column, x), down);
            }
            if (last > end) break;
          }
          for (int x = first; usable < end - first && x < end; ++x) {
            if (rows[3 * kernel::row_stride + x - first] == 0) line[x] = no_region;
          }
        }
      }
    }
  }

 private:
  /// A pixel amid one region leaves it only for a look that is this much closer, in squared
  /// standard deviations. So a faint border stays smooth.
  static constexpr float place_weight = 8;
  static constexpr int most_candidates = 4;
  static constexpr std::size_t nearness = 3;

  struct Candidate {
    RegionLabel region;
    /// Its share of the cells around, as a linear function of the place in the cell.
    float share;
    float across;
    float down;
    Values mean;
    Values weight;
  };

  struct Choice {
    int column;
    int count;
    /// 1 / variance within the regions.
    Values precision;
    Candidate candidates[most_candidates];
  };

  void prepare(int row) {
    RegionLabel* plain = plain_.resize(grid_.x.pixels);
    choices_.clear();
    for (int column = 0; column < grid_.x.cells; ++column) {
      const RegionLabel region = cells_(row, column);
      for (int x = columns_[column]; x < columns_[column + 1]; ++x) plain[x] = region;
      if (!on_border_[Index{row} * grid_.x.cells + column]) continue;
      Choice& choice = choices_.emplace_back();
      choice.column = column;
      find_candidates(column, row, choice);
      find_looks(column, row, choice);
    }
    choices_.emplace_back().column = grid_.x.cells;
  }

  static Candidate* find(Choice& choice, RegionLabel region) {
    for (int i = 0; i < choice.count; ++i) {
      if (choice.candidates[i].region == region) return choice.candidates + i;
    }
    return nullptr;
  }

  void find_candidates(int column, int row, Choice& choice) const {
    choice.candidates[choice.count++].region = cells_(row, column);
    for (int down = -1; down <= 1; ++down) {
      for (int across = -1; across <= 1; ++across) {
        const RegionLabel region = cells_(std::clamp(row + down, 0, grid_.y.cells - 1),
                                          std::clamp(column + across, 0, grid_.x.cells - 1));
        Candidate* candidate = find(choice, region);
        if (candidate == nullptr) {
          if (region == no_region || choice.count == most_candidates) continue;
          candidate = choice.candidates + choice.count++;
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

  void find_looks(int column, int row, Choice& choice) const {
    // Cells on a border may mix two regions, so they count only where there are no others.
    constexpr float border_weight = 0.02F;
    constexpr int radius = 2;
    // Values are taken from the center's, so that floats hold their squares' differences.
    Values center;
    Values squares = {};
    for (std::size_t c = 0; c < Channels; ++c) center[c] = planes_[c]->row(row)[column];
    for (int y = std::max(row - radius, 0); y <= std::min(row + radius, grid_.y.cells - 1); ++y) {
      for (int x = std::max(column - radius, 0); x <= std::min(column + radius, grid_.x.cells - 1);
           ++x) {
        Candidate* candidate = find(choice, cells_(y, x));
        if (candidate == nullptr) continue;
        const float weight = on_border_[Index{y} * grid_.x.cells + x] ? border_weight : 1;
        const Index cell = planes_[0]->offset(x, y);
        FASTGMM_UNROLL
        for (std::size_t c = 0; c < Channels; ++c) {
          const float value = (*planes_[c])[cell];
          if (c == nearness && value <= 0) continue;
          candidate->weight[c] += weight;
          candidate->mean[c] += weight * (value - center[c]);
          squares[c] += weight * (value - center[c]) * (value - center[c]);
        }
      }
    }
    for (std::size_t c = 0; c < Channels; ++c) {
      float weight = 0;
      for (int i = 0; i < choice.count; ++i) {
        Candidate& candidate = choice.candidates[i];
        if (candidate.weight[c] == 0) continue;
        const float mean = candidate.mean[c] / candidate.weight[c];
        squares[c] -= mean * candidate.mean[c];
        weight += candidate.weight[c];
        candidate.mean[c] = center[c] + mean;
      }
      choice.precision[c] = 1 / (std::max(squares[c], 0.0F) / std::max(weight, border_weight) +
                                 noise_[c] * noise_[c]);
    }
  }

  static RegionLabel choose(const Choice& choice, const float* pixel, float across, float down) {
    // The squared distance in nearness to a region that has no depth here.
    constexpr float unseen = 9;
    RegionLabel best = choice.candidates[0].region;
    float least = std::numeric_limits<float>::max();
    for (int i = 0; i < choice.count; ++i) {
      const Candidate& candidate = choice.candidates[i];
      float cost =
          -place_weight * (candidate.share + candidate.across * across + candidate.down * down);
      FASTGMM_UNROLL
      for (std::size_t c = 0; c < Channels; ++c) {
        const float value = pixel[static_cast<Index>(c + (c == nearness)) * kernel::row_stride];
        if (c == nearness && !kernel::is_finite(value)) continue;
        const float gap = value - candidate.mean[c];
        cost +=
            c == nearness && candidate.weight[c] == 0 ? unseen : gap * gap * choice.precision[c];
      }
      best = cost < least ? candidate.region : best;
      least = std::min(least, cost);
    }
    return best;
  }

  const Grid& grid_;
  std::array<const Plane*, Channels> planes_;
  Values noise_;
  Image<RegionLabel> cells_;
  kernel::Buffer<bool> on_border_;
  /// Each column of cells' first pixel.
  kernel::Buffer<int> columns_;
  // For one row of cells: each pixel's cell's region, and the cells on a border, then an end mark.
  kernel::Buffer<RegionLabel> plain_;
  List<Choice> choices_;
};

/// The blobs' areas. Of the blobs that share a label, all but the largest first lose half a cell
/// all around, so that nothing is left of a streak along a border.
template <class Value>
kernel::Buffer<int> solid_areas(const Runs<Value>& runs, double cell_side) {
  kernel::Buffer<int> areas = runs.areas();
  kernel::Buffer<int> perimeters;
  perimeters.assign(areas.size(), 0);
  runs.for_each_contact([&](int a, int b, int, int, int length, bool) {
    perimeters[a] += length;
    perimeters[b] += length;
  });
  kernel::Buffer<int> largest;
  runs.for_each([&](int blob, Value label, int, int, int) {
    while (largest.size() <= label) largest.push_back(-1);
    if (largest[label] < 0 || areas[blob] > areas[largest[label]]) largest[label] = blob;
  });
  for (const int blob : largest) {
    if (blob >= 0) perimeters[blob] = 0;
  }
  for (int blob = 0; blob < areas.size(); ++blob) {
    areas[blob] = static_cast<int>(std::max(areas[blob] - perimeters[blob] * cell_side / 2, 0.0));
  }
  return areas;
}

}  // namespace fastgmm::detail
