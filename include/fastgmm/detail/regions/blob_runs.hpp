// Connected-component labeling on the runs of a label image. The components are called blobs.
#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>
#include <utility>

#include "fastgmm/detail/pixels/bands.hpp"
#include "fastgmm/detail/regions/run_length.hpp"
#include "fastgmm/detail/support/union_find.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm::detail {

/// The largest value of a label type marks pixels without a label.
template <class Value>
inline constexpr Value unlabeled = std::numeric_limits<Value>::max();

/// A straight part of the border between blobs a and b. It has `length` pixels of b, from (x, y) to
/// the right. Those of a lie above them if `a_is_above`, and otherwise to the left.
struct Contact {
  int a;
  int b;
  int x;
  int y;
  int length;
  bool a_is_above;

  /// Returns the offset from a's pixel to b's, in an image whose rows are `stride` apart.
  Index step(Index stride) const { return a_is_above ? stride : 1; }
};

/// The runs of an image, each with its blob. Pixels that share a side and a label are in one blob.
/// Blobs are numbered in the raster order of their first pixels.
template <class Value>
class BlobRuns {
  static_assert(std::is_unsigned_v<Value>, "fastgmm: labels must be unsigned");

 public:
  /// The pixels from `begin` to `end`, exclusive, of row `y`.
  struct Run {
    /// It is below `run_count()`.
    int index;
    int blob;
    Value label;
    int begin;
    int end;
    int y;

    int length() const { return end - begin; }
  };

  /// Pixels with the label `background` are in no blob.
  explicit BlobRuns(const Image<Value>& labels, const Bands& bands = {},
                    Value background = unlabeled<Value>)
      : width_(static_cast<int>(labels.cols())), height_(static_cast<int>(labels.rows())) {
    find_runs(labels, bands);
    UnionFind sets(run_count());
    for (int y = 1; y < height_; ++y) {
      for_each_overlap(y, [&](int above, int below, int /*begin*/, int /*end*/) {
        if (code_.labels[above] == code_.labels[below]) {
          sets.join(sets.find(above), sets.find(below));
        }
      });
    }
    blob_count_ = sets.number(blobs_, [&](int run) { return code_.labels[run] != background; });
  }

  int blob_count() const { return blob_count_; }
  int run_count() const { return code_.row_starts[height_]; }

  /// Calls `visit(Run)` for each run that is in a blob, in raster order.
  template <class Visit>
  void for_each(const Band& band, const Visit& visit) const {
    const auto& [row_starts, ends, labels] = code_;
    for (int y = band.first; y < band.last; ++y) {
      for (int run = row_starts[y], begin = 0; run < row_starts[y + 1]; begin = ends[run++]) {
        if (blobs_[run] >= 0) visit(Run{run, blobs_[run], labels[run], begin, ends[run], y});
      }
    }
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each({0, 0, height_}, visit);
  }

  /// Calls `visit(Contact)` wherever two blobs touch.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    const auto touch = [&](const Contact& contact) {
      if (contact.a != contact.b && (contact.a | contact.b) >= 0) visit(contact);
    };
    for (int y = 0; y < height_; ++y) {
      for (int run = code_.row_starts[y] + 1; run < code_.row_starts[y + 1]; ++run) {
        touch({blobs_[run - 1], blobs_[run], code_.ends[run - 1], y, 1, false});
      }
      if (y == 0) continue;
      for_each_overlap(y, [&](int above, int below, int begin, int end) {
        touch({blobs_[above], blobs_[below], begin, y, end - begin, true});
      });
    }
  }

  Buffer<int> areas() const {
    Buffer<int> result;
    result.assign(blob_count_, 0);
    for_each([&](const Run& run) { result[run.blob] += run.length(); });
    return result;
  }

  /// Makes one blob of each set of blobs, or drops the set if `keeps(its first blob)` is false.
  /// Adjacent runs of one blob become one run, which keeps the label of the first.
  template <class Keeps>
  void unite(const UnionFind& sets, const Keeps& keeps) {
    Buffer<int> numbers;
    blob_count_ = sets.number(numbers, keeps);
    auto& [row_starts, ends, labels] = code_;
    constexpr int new_row = -2;
    for (int y = 0, run = 0, kept = 0; y < height_; ++y) {
      for (int last = new_row; run < row_starts[y + 1]; ++run) {
        const int blob = blobs_[run] < 0 ? -1 : numbers[blobs_[run]];
        labels[kept] = labels[run];
        kept += blob != last;
        blobs_[kept - 1] = last = blob;
        ends[kept - 1] = ends[run];
      }
      row_starts[y + 1] = kept;
    }
  }

  void unite(const UnionFind& sets) {
    unite(sets, [](int) { return true; });
  }

  /// Writes each pixel's blob, or no_region.
  void write(Image<RegionLabel>& labels, const Bands& bands = {}) const {
    labels.resize(height_, width_);
    bands.for_each(height_, [&](const Band& band) {
      for (int y = band.first; y < band.last; ++y) write_row(y, &labels(y, 0));
    });
  }

 private:
  void find_runs(const Image<Value>& labels, const Bands& bands) {
    Buffer<RunLengthCode<Value>> parts;
    parts.resize(bands.count(height_));
    bands.for_each(height_, [&](const Band& band) {
      // A local copy avoids false sharing between the threads.
      RunLengthCode<Value> part;
      for (int y = band.first; y < band.last; ++y) part.add_row(&labels(y, 0), width_);
      parts[band.index] = std::move(part);
    });
    code_ = std::move(parts[0]);
    for (int band = 1; band < parts.size(); ++band) code_.append(parts[band]);
  }

  void write_row(int y, RegionLabel* row) const {
    constexpr int group = 8;
    const int width = width_;
    for (int run = code_.row_starts[y], x = 0; run < code_.row_starts[y + 1];
         x = code_.ends[run++]) {
      const auto blob = static_cast<RegionLabel>(blobs_[run]);
      const int end = code_.ends[run];
      // Whole groups may pass the run's end, since the next run overwrites the excess.
      for (; x < end && x + group <= width; x += group) {
        for (int i = 0; i < group; ++i) row[x + i] = blob;
      }
      for (; x < end; ++x) row[x] = blob;
    }
  }

  /// Calls `visit(above, below, begin, end)` for the runs that overlap in rows y - 1 and y.
  template <class Visit>
  void for_each_overlap(int y, const Visit& visit) const {
    for (int above = code_.row_starts[y - 1], below = code_.row_starts[y], begin = 0;
         begin < width_;) {
      const int above_end = code_.ends[above];
      const int below_end = code_.ends[below];
      const int end = std::min(above_end, below_end);
      visit(above, below, begin, end);
      above += above_end == end;
      below += below_end == end;
      begin = end;
    }
  }

  int width_;
  int height_;
  int blob_count_ = 0;
  RunLengthCode<Value> code_;
  /// Each run's blob, or -1.
  Buffer<int> blobs_;
};

}  // namespace fastgmm::detail
