// Lets a mixture that was found afresh take over the identities of the one that it replaces.
#pragma once

#include <cmath>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// Each old component goes to the new one that is likeliest at its mean. A new one takes the
/// identity of the heaviest that it gets, and they are put in the old order.
template <int Dim>
void inherit_identities(const Population<Dim>& old, Population<Dim>& fresh) {
  Buffer<TopK<Ranked, 1>> heirs;
  heirs.assign(old.size(), {});
  Whitening<Dim> whitening;
  for (int k = 0; k < fresh.size(); ++k) {
    Gaussian<Dim>& gaussian = fresh.gaussians[k];
    whitening.template compute_regularized<double>(gaussian.covariance);
    const double peak = std::log(gaussian.weight) + whitening.log_peak();
    for (int i = 0; i < old.size(); ++i) {
      heirs[i].offer(
          {whitening.squared_distance(old.gaussians[i].mean, gaussian.mean) / 2 - peak, k});
    }
  }
  // The key is the index of the old component, and is past them all where there is none.
  Ranking order;
  for (int k = 0; k < fresh.size(); ++k) order.push_back({static_cast<double>(old.size()), k});
  for (int i = 0; i < old.size(); ++i) {
    double& key = order[heirs[i][0].index].key;
    if (key == old.size() ||
        old.gaussians[i].weight > old.gaussians[static_cast<int>(key)].weight) {
      key = i;
    }
  }
  sort(order);
  const Population<Dim> unordered = fresh;
  for (int k = 0; k < fresh.size(); ++k) {
    fresh.gaussians[k] = unordered.gaussians[order[k].index];
    fresh.states[k] = unordered.states[order[k].index];
    const auto i = static_cast<int>(order[k].key);
    fresh.states[k].identity = i < old.size() ? old.states[i].identity : fresh.next_identity++;
  }
}

}  // namespace fastgmm::detail
