// A label image as stretches of equal labels, and the connected sets of those.
#pragma once

#include <algorithm>
#include <cstring>

#include "fastgmm/vision/sets.hpp"
#include "fastgmm/vision/statistics.hpp"

namespace fastgmm {

/// Regions can number more than 65,535.
using RegionLabel = std::uint32_t;
/// Marks a pixel that is in no region.
inline constexpr RegionLabel no_region = detail::unlabeled<RegionLabel>;

namespace detail {

/// Pixels that share a side and a label are in one blob. Blobs are numbered in reading order.
template <class Value>
class Runs {
  static_assert(std::is_unsigned_v<Value>, "fastgmm: labels must be unsigned");

 public:
  /// Pixels with the label `none` are in no blob.
  explicit Runs(const Image<Value>& labels, Value none = unlabeled<Value>)
      : width_(static_cast<int>(labels.cols())), height_(static_cast<int>(labels.rows())) {
    firsts_.push_back(0);
    for (int y = 0; y < height_; ++y) add_row(labels.data() + Index{y} * width_);
    Sets sets(ends_.size());
    for (int y = 1; y < height_; ++y) {
      for_each_stacked(y, [&](int above, int below, int /*begin*/, int /*end*/) {
        if (values_[above] == values_[below]) sets.join(sets.find(above), sets.find(below));
      });
    }
    count_ = sets.number(blobs_, [&](int run) { return values_[run] != none; });
  }

  int blob_count() const { return count_; }

  /// Calls `visit(blob, label, begin, end, y)` for each run that has a label.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int y = 0; y < height_; ++y) {
      for (int run = firsts_[y], begin = 0; run < firsts_[y + 1]; begin = ends_[run++]) {
        if (blobs_[run] >= 0) visit(blobs_[run], values_[run], begin, ends_[run], y);
      }
    }
  }

  /// Calls `visit(a, b, x, y, length, stacked)` where two blobs touch: `length` pixels of b from
  /// (x, y) on have pixels of a above them if `stacked`, and else to their left.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    const auto touch = [&](int a, int b, int x, int y, int length, bool stacked) {
      if (a != b && (a | b) >= 0) visit(a, b, x, y, length, stacked);
    };
    for (int y = 0; y < height_; ++y) {
      for (int run = firsts_[y] + 1; run < firsts_[y + 1]; ++run) {
        touch(blobs_[run - 1], blobs_[run], ends_[run - 1], y, 1, false);
      }
      if (y == 0) continue;
      for_each_stacked(y, [&](int above, int below, int begin, int end) {
        touch(blobs_[above], blobs_[below], begin, y, end - begin, true);
      });
    }
  }

  kernel::Buffer<int> areas() const {
    kernel::Buffer<int> result;
    result.assign(count_, 0);
    for_each([&](int blob, Value, int begin, int end, int) { result[blob] += end - begin; });
    return result;
  }

  /// Gives each blob a new number below `count`, or -1 to drop it. Runs that then have one number
  /// and touch in a row become one, and keep the label of the first.
  void renumber(const kernel::Buffer<int>& numbers, int count) {
    int kept = 0;
    for (int y = 0, run = 0; y < height_; ++y) {
      for (int last = -2; run < firsts_[y + 1]; ++run) {
        const int blob = blobs_[run] < 0 ? -1 : numbers[blobs_[run]];
        values_[kept] = values_[run];
        kept += blob != last;
        blobs_[kept - 1] = last = blob;
        ends_[kept - 1] = ends_[run];
      }
      firsts_[y + 1] = kept;
    }
    count_ = count;
  }

  /// Each pixel's blob, or no_region.
  void write(Image<RegionLabel>& labels) const {
    labels.resize(height_, width_);
    constexpr int group = 8;
    for (int y = 0; y < height_; ++y) {
      RegionLabel* row = labels.data() + Index{y} * width_;
      for (int run = firsts_[y], x = 0; run < firsts_[y + 1]; x = ends_[run++]) {
        const auto blob = static_cast<RegionLabel>(blobs_[run]);
        const int end = ends_[run];
        // Whole groups may pass the run's end: the next run overwrites that.
        for (; x < end && x + group <= width_; x += group) {
          for (int i = 0; i < group; ++i) row[x + i] = blob;
        }
        for (; x < end; ++x) row[x] = blob;
      }
    }
  }

 private:
  void add_row(const Value* row) {
    const Index first = ends_.size();
    int* ends = ends_.resize(first + width_) + first;
    int count = 0;
    constexpr int group = 8;
    int x = 1;
    // Short runs would defeat branch prediction, so only whole groups are skipped.
    for (; x + group <= width_; x += group) {
      if (std::memcmp(row + x, row + x - 1, group * sizeof(Value)) == 0) continue;
      FASTGMM_UNROLL
      for (int i = x; i < x + group; ++i) {
        ends[count] = i;
        count += row[i] != row[i - 1];
      }
    }
    for (; x < width_; ++x) {
      if (row[x] != row[x - 1]) ends[count++] = x;
    }
    ends[count++] = width_;
    ends_.resize(first + count);
    Value* values = values_.resize(first + count) + first;
    for (int i = 0; i < count; ++i) values[i] = row[ends[i] - 1];
    firsts_.push_back(static_cast<int>(ends_.size()));
  }

  /// Calls `visit(above, below, begin, end)` for the runs that overlap in rows y - 1 and y.
  template <class Visit>
  void for_each_stacked(int y, const Visit& visit) const {
    for (int above = firsts_[y - 1], below = firsts_[y], begin = 0; begin < width_;) {
      const int above_end = ends_[above];
      const int below_end = ends_[below];
      const int end = std::min(above_end, below_end);
      visit(above, below, begin, end);
      above += above_end == end;
      below += below_end == end;
      begin = end;
    }
  }

  int width_;
  int height_;
  int count_ = 0;
  /// Each row's first run.
  kernel::Buffer<int> firsts_;
  // For each run: the column after it, its label and its blob.
  kernel::Buffer<int> ends_;
  kernel::Buffer<Value> values_;
  kernel::Buffer<int> blobs_;
};

/// Joins blobs under `min_area` to blobs that they touch, until they are no longer under it.
class SmallBlobs {
 public:
  SmallBlobs(kernel::Buffer<int> areas, int min_area)
      : areas_(std::move(areas)), sets_(areas_.size()), min_area_(min_area) {}

  /// Judged before any `offer`, this is whether one could join the pair.
  bool concerns(int a, int b) const { return std::min(areas_[a], areas_[b]) < min_area_; }

  void offer(int a, int b) {
    a = sets_.find(a);
    b = sets_.find(b);
    if (a == b || !concerns(a, b)) return;
    const int area = areas_[a] + areas_[b];
    areas_[sets_.join(a, b)] = area;
  }

  template <class Value>
  void apply(Runs<Value>& runs) const {
    kernel::Buffer<int> numbers;
    const int count = sets_.number(numbers, [](int) { return true; });
    runs.renumber(numbers, count);
  }

 private:
  kernel::Buffer<int> areas_;
  Sets sets_;
  int min_area_;
};

}  // namespace detail
}  // namespace fastgmm
