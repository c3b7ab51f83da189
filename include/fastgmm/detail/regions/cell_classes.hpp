// Classifies the grid's cells, with the same learner as `segment`.
#pragma once

#include "fastgmm/detail/pixels/grid.hpp"
#include "fastgmm/detail/pixels/raster.hpp"
#include "fastgmm/detail/search/learner.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm::detail {

/// Three planes as points: cell (x, y) is point y × width + x, and missing where `known` is 0.
class CellSource final : public PointSource<float> {
 public:
  CellSource(const std::array<Plane, 3>& planes, const Plane& known)
      : PointSource(Index{known.width()} * known.height(), 3), planes_(planes), known_(known) {}

  void decode(Index first, int count, float* rows) const override {
    for_each_row_part(first, count, known_.width(), [&](int x, int y, int length, int lane) {
      for (int i = 0; i < length; ++i) copy(known_.offset(x + i, y), rows + lane + i);
    });
  }

  void gather(const Index* indices, int count, float* rows) const override {
    for_each_listed(indices, count, known_.width(), [&](int x, int y, int /*length*/, int lane) {
      copy(known_.offset(x, y), rows + lane);
    });
  }

 private:
  void copy(Index cell, float* rows) const {
    rows[0] = known_[cell] > 0 ? planes_[0][cell] : std::numeric_limits<float>::quiet_NaN();
    rows[row_stride] = planes_[1][cell];
    rows[2 * row_stride] = planes_[2][cell];
  }

  const std::array<Plane, 3>& planes_;
  const Plane& known_;
};

/// The most classes, and so the size of the histogram that every region keeps.
inline constexpr int most_classes = 24;

/// Learns `mixture`, which is also the warm start, and returns each cell's class, or no_label. No
/// class is narrower than `noise`, and each adds `min_gain`. The classes only propose borders, so a
/// rough fit on few cells is enough.
inline Image<Label> classify_cells(const std::array<Plane, 3>& planes, const Plane& known,
                                   double noise, double min_gain, Mixture<float, 3>& mixture) {
  Options options;
  options.min_gain = min_gain;
  // On so small a sample, BIC's penalty would be above `min_gain`.
  options.criterion = Criterion::aic;
  options.max_components = most_classes;
  options.final_em = false;
  constexpr Index sample_size = 2048;
  Learner<float, 3> learner(options, {8 * sample_size, sample_size});
  // Rounding to this step has the deviation `noise`.
  const double step = std::sqrt(12) * noise;
  const double steps[] = {step, step, step};
  const CellSource cells(planes, known);
  Image<Label> classes(known.height(), known.width());
  Population<3> population;
  copy_gaussians(mixture, population.gaussians);
  if (!learner.fit(Input<float>(cells, {steps}), population).has_points()) {
    classes.setConstant(no_label);
    return classes;
  }
  learner.write(population.gaussians, mixture);
  Scanner<float>().scan(learner.executor(), cells, 0, [&](ScannedTile<float>& tile) {
    tile.label<3>(learner.executor().simd, detail::packed(mixture));
    std::copy_n(tile.argmax.component, tile.count, classes.data() + tile.first);
    tile.mark_unusable(classes.data() + tile.first, no_label);
  });
  return classes;
}

}  // namespace fastgmm::detail
