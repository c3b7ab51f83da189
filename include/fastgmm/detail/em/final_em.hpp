// Plain EM on the chosen mixture, as in the greedy paper, section 3.6. Both searches end with it.
#pragma once

#include "fastgmm/detail/em/search_state.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
void final_em(SearchState<Scalar, Dim>& state) {
  namespace tuned = tuning::convergence;
  const double share =
      state.objective.penalty().is_criterion() ? tuned::final_tolerance : tuned::tolerance;
  Patience patience;
  iterate(state.convergence(), {state.options.max_iterations, state.tolerance(share)},
          [&] { return state.em_step() && !state.exhausts(patience); });
}

}  // namespace fastgmm::detail
