// The guarded search from nothing, on samples that grow with the mixture.
#pragma once

#include <algorithm>

#include "fastgmm/detail/sampling/schedule.hpp"
#include "fastgmm/detail/search/guarded_search.hpp"

namespace fastgmm::detail {

/// Whether a failed split gained a good part of its price.
template <class Scalar, int Dim>
bool has_near_miss(const Workbench<Scalar, Dim>& bench) {
  constexpr double shortfall = 0.6;
  const auto is_near = [&](const History& history) {
    return history.split_surplus > -shortfall * bench.price.usual();
  };
  const Buffer<History>& histories = bench.population.histories;
  return bench.excess() < 0 && std::any_of(histories.begin(), histories.end(), is_near);
}

/// Grows on small samples, explores once the sample is large enough for the mixture, and explores
/// again on the largest only if a split pays there, or nearly. The first sample has this `size`.
template <class Scalar, int Dim>
void search_growing_samples(Search<Scalar, Dim>& search, Supply<Scalar, Dim>& supply,
                            const Input<Scalar>& input, Index size) {
  Workbench<Scalar, Dim>& bench = search.bench;
  const Index most = supply.plan.size;
  for (bool explored = false; !bench.is_interrupted();) {
    const int splits = bench.report.splits;
    const bool last = bench.sample.complete || size >= most || explored;
    if (explored ? bench.excess() < 0 : !last) search.run(Effort::grow);
    const Index enough = supply.enough(bench, input.points.dim());
    if ((!explored || bench.report.splits > splits || has_near_miss(bench)) &&
        (last || size >= enough)) {
      // Excursions find small gains, which a user who set `min_gain` does not want.
      search.run(bench.price.is_criterion() ? Effort::explore : Effort::tidy);
      explored = true;
    }
    if (last) return;
    // At a cap, more points would hardly move the components.
    const Index largest = bench.is_capped() ? std::min(most, 2 * enough) : most;
    size = explored ? std::max(size, largest)
                    : std::min({largest, 4 * size, bench.is_capped() ? enough : largest});
    supply.draw(bench, input, size, explored ? Stage::final : Stage::interim);
    supply.use_sample(bench);
    for (History& history : bench.population.histories) {
      history.failed_split = history.failed_merge = {};
    }
  }
}

}  // namespace fastgmm::detail
