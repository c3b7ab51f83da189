// The greedy paper's last step: plain EM on the chosen mixture.
#pragma once

#include "fastgmm/learn/workbench.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
void final_em(Workbench<Scalar, Dim>& bench) {
  constexpr int most_iterations = 100;
  for (int i = 0; i < most_iterations; ++i) {
    if (!bench.em_step() || bench.gain < bench.tolerance(0.005)) return;
  }
}

}  // namespace fastgmm::detail
