// The first step to regions: the connected pieces of a mixture's classes.
#pragma once

#include "fastgmm/learn/learner.hpp"
#include "fastgmm/vision/grid.hpp"
#include "fastgmm/vision/runs.hpp"

namespace fastgmm::detail {

inline constexpr float class_sample = 2048;
inline constexpr int most_classes = 24;

/// Learns `mixture` from where it stands, and returns each cell's class, or no_label. No class is
/// narrower than `noise`, and each adds `min_gain`. The classes only propose borders, so a rough
/// fit on few cells is enough.
template <class = void>
Image<Label> classify_cells(const std::array<Plane, 3>& planes, const Plane& known, double noise,
                            double min_gain, Mixture<float, 3>& mixture) {
  Options options;
  options.min_gain = min_gain;
  // On so small a sample, the price of BIC would be above `min_gain`.
  options.criterion = Criterion::aic;
  options.max_components = most_classes;

  options.final_em = false;
  Learner<float, 3> learner(options);
  const double step = std::sqrt(12) * noise;
  learner.resolution = {{step, step, step}};
  const Index sample_size = Index(class_sample);
  learner.plan = {8 * sample_size, sample_size};
  const CellSource<> cells(planes, known);
  Image<Label> classes(known.height(), known.width());
  if (!learner.fit(Input<float>(cells), mixture)) {
    std::fill_n(classes.data(), classes.size(), no_label);
    return classes;
  }
  learner.write(mixture);
  Scanner<float>().scan(learner.executor(), cells, 0, [&](ScannedTile<float>& tile) {
    tile.label<3>(learner.executor().path, mixture.packed());
    std::copy_n(tile.winners.component, tile.count, classes.data() + tile.first);
    tile.mark_unusable(classes.data() + tile.first, no_label);
  });
  return classes;
}

/// The connected pieces of `classes`. Those under `min_area` are joined to their neighbors, across
/// the weakest contrast first. `contrast(a, b)` compares the cells at two offsets of `shape`, and
/// counts in steps of 1, up to about a thousand.
template <class Contrast>
Runs<Label> find_pieces(const Image<Label>& classes, int min_area, const Plane& shape,
                        const Contrast& contrast) {
  struct Link {
    int a;
    int b;
    int level;
  };
  constexpr int levels = 1024;
  Runs<Label> pieces(classes);
  SmallBlobs small(pieces.areas(), min_area);
  kernel::Buffer<Link> links;
  links.reserve(2 * classes.size());
  int starts[levels + 1] = {};
  pieces.for_each_contact([&](int a, int b, int x, int y, int length, bool stacked) {
    if (!small.concerns(a, b)) return;
    const Index cell = shape.offset(x + length / 2, y);
    const float value = contrast(cell, cell - (stacked ? shape.stride() : 1));
    const auto level = static_cast<int>(std::min<float>(value, levels - 1));
    links.push_back({a, b, level});
    ++starts[level + 1];
  });
  // Kruskal's algorithm, after a counting sort.
  std::partial_sum(starts, starts + levels, starts);
  kernel::Buffer<int> order;
  order.resize(links.size());
  for (int i = 0; i < links.size(); ++i) order[starts[links[i].level]++] = i;
  for (const int i : order) small.offer(links[i].a, links[i].b);
  small.apply(pieces);
  return pieces;
}

}  // namespace fastgmm::detail
