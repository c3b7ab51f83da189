// The grid's cells in classes, by the same learner as `segment`.
#pragma once

#include "fastgmm/detail/pixels/raster.hpp"
#include "fastgmm/detail/regions/grid.hpp"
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

/// Every region keeps a histogram of this size.
inline constexpr int most_classes = 24;

/// Learns `mixture` from where it stands, and returns each cell's class, or no_label. No class is
/// narrower than `noise`, and each adds `min_gain`. The classes only propose borders, so a rough
/// fit on few cells is enough.
template <class Scalar>
Image<Label> classify_cells(const std::array<Plane, 3>& planes, const Plane& known, double noise,
                            double min_gain, Mixture<Scalar, 3>& mixture) {
  Options options;
  options.min_gain = min_gain;
  // On so small a sample, the price of BIC would be above `min_gain`.
  options.criterion = Criterion::aic;
  options.max_components = most_classes;
  options.final_em = false;
  Learner<Scalar, 3> learner(options);
  // Rounding to this step has the deviation `noise`.
  const double step = std::sqrt(12) * noise;
  learner.supply.resolution = {{step, step, step}};
  constexpr Index sample_size = 2048;
  learner.supply.plan = {8 * sample_size, sample_size};
  const CellSource cells(planes, known);
  Image<Label> classes(known.height(), known.width());
  if (!learner.fit(Input<float>(cells), mixture)) {
    std::fill_n(classes.data(), classes.size(), no_label);
    return classes;
  }
  learner.write(mixture);
  Scanner<Scalar>().scan(learner.executor(), cells, 0, [&](ScannedTile<Scalar>& tile) {
    tile.template label<3>(learner.executor().simd, detail::packed(mixture));
    std::copy_n(tile.argmax.component, tile.count, classes.data() + tile.first);
    tile.mark_unusable(classes.data() + tile.first, no_label);
  });
  return classes;
}

}  // namespace fastgmm::detail
