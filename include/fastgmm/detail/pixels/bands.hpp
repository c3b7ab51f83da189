// The rows of an image in bands, which threads can share.
#pragma once

#include <algorithm>

#include "fastgmm/detail/support/thread_pool.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// Rows `first` to `last`, exclusive.
struct Band {
  int index;
  int first;
  int last;
};

/// The bands depend on the image's size alone, so the number of threads changes no result.
class Bands {
 public:
  /// One band, on the caller's thread.
  Bands() = default;
  Bands(Index pixels, ThreadPool& workers)
      : workers_(&workers), most_(std::max<Index>(pixels / band_pixels, 1)), pixels_(pixels) {}

  int count(int rows) const { return static_cast<int>(std::min<Index>(most_, rows)); }

  /// Calls `visit(Band)` for each band of `rows` rows, of pixels or of cells, in no fixed order.
  template <class Visit>
  void for_each(int rows, const Visit& visit) const {
    const int bands = count(rows);
    const auto start = [=](Index band) { return static_cast<int>(band * rows / bands); };
    const auto task = [&](Index band, int /*worker*/) {
      visit(Band{static_cast<int>(band), start(band), start(band + 1)});
    };
    ThreadPool alone;
    ThreadPool& workers = workers_ != nullptr ? *workers_ : alone;
    workers.for_each(
        bands, workers.should_parallelize(pixel_operations * static_cast<double>(pixels_)), task);
  }

 private:
  /// A band's set-up, and the row that it shares with the next, cost little beside this many.
  static constexpr Index band_pixels = Index{1} << 18;
  /// The passes over a pixel take about as long as this many multiplications.
  static constexpr double pixel_operations = 96;

  ThreadPool* workers_ = nullptr;
  Index most_ = 1;
  Index pixels_ = 0;
};

}  // namespace fastgmm::detail
