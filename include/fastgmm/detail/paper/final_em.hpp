// The greedy paper's last step: plain EM on the chosen mixture.
#pragma once

#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
void final_em(Workbench<Scalar, Dim>& bench) {
  constexpr int most_iterations = 100;
  // Of a component's price. `min_gain` is set where speed counts for more than the last digits.
  const double share = bench.price.is_criterion() ? 0.0005 : 0.03;
  for (int i = 0; i < most_iterations; ++i) {
    if (!bench.em_step() || bench.gain < bench.tolerance(share)) return;
  }
}

}  // namespace fastgmm::detail
