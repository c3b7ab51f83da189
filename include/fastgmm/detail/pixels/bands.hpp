// Divides an image into horizontal bands, which threads process in parallel.
#pragma once

#include <algorithm>

#include "fastgmm/detail/support/buffer.hpp"
#include "fastgmm/detail/support/thread_pool.hpp"

namespace fastgmm::detail {

/// The rows from `first` to `last`, exclusive.
struct Band {
  int index;
  int first;
  int last;
};

/// The bands depend on the image's size alone, so the number of threads changes no result.
class Bands {
 public:
  /// Makes a single band, which runs on the caller's thread.
  Bands() = default;
  Bands(Index pixels, ThreadPool& workers)
      : workers_(&workers), max_bands_(std::max<Index>(pixels / band_pixels, 1)), pixels_(pixels) {}

  int count(int rows) const { return static_cast<int>(std::min<Index>(max_bands_, rows)); }

  /// Divides `rows` rows of pixels or of cells, and calls `visit(Band)` for each band, in any
  /// order.
  template <class Visit>
  void for_each(int rows, const Visit& visit) const {
    const int bands = count(rows);
    const auto start = [=](Index band) { return static_cast<int>(band * rows / bands); };
    const auto task = [&](Index band, int /*worker*/) {
      visit(Band{static_cast<int>(band), start(band), start(band + 1)});
    };
    ThreadPool serial;
    ThreadPool& workers = workers_ != nullptr ? *workers_ : serial;
    workers.for_each(
        bands, workers.should_parallelize(pixel_operations * static_cast<double>(pixels_)), task);
  }

 private:
  /// With this many pixels, a band's set-up and the row that it shares with the next cost little.
  static constexpr Index band_pixels = Index{1} << 18;
  /// The passes over a pixel take about as long as this many multiplications.
  static constexpr double pixel_operations = 96;

  ThreadPool* workers_ = nullptr;
  Index max_bands_ = 1;
  Index pixels_ = 0;
};

}  // namespace fastgmm::detail
