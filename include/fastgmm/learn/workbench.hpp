#pragma once

#include "fastgmm/learn/own_points.hpp"
#include "fastgmm/learn/population.hpp"
#include "fastgmm/learn/price.hpp"

namespace fastgmm::detail {

/// What the parts of a search share. Its memory is reused from one search to the next.
template <class Scalar, int Dim>
struct Workbench {
  Options options;
  Sample<Scalar> sample;
  Population<Dim> population;
  Em<Scalar, Dim> em;
  OwnPoints<Scalar, Dim> own_points;
  Price<Dim> price;
  Report report;

  kernel::TileRange<Scalar> tiles() const { return sample.tiles.range(); }

  /// Call when the sample has changed.
  void use_sample() {
    em.use(sample);
    em.count = sample.seen_count;
    price.set(options, sample);
    for (History& history : population.histories) history.failed_split = history.failed_merge = {};
  }

  template <class Wanted>
  void find_own_points(const Wanted& wanted) {
    own_points.find(em, population.gaussians, tiles(), wanted);
    note_areas();
  }

  /// Call after the population has been packed.
  void note_areas() {
    for (int k = 0; k < population.size(); ++k) population.histories[k].area = em.area(k);
  }
};

}  // namespace fastgmm::detail
