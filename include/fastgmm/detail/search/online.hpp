// The start of an update: EM follows the new batch, and tells a real change from sampling noise.
#pragma once

#include "fastgmm/detail/em/search_state.hpp"

namespace fastgmm::detail {

/// What an update may change.
enum class UpdateMode {
  anything,
  /// A change that chance could explain is undone, so that labels stay as they are.
  hold_if_still,
  /// The components move, and new ones may be born, but none is split or merged.
  births_only,
};

struct UpdateRules {
  UpdateMode mode = UpdateMode::anything;
  /// If false, the earlier batches are forgotten at once.
  bool keeps_past = true;
};

template <class Scalar, int Dim>
class ChangeTest {
 public:
  /// Takes two EM steps. Returns true if they gained no more than they would on a new sample of the
  /// same source.
  bool is_still(SearchState<Scalar, Dim>& state) {
    before_ = state.population.gaussians;
    if (!state.em_step() || !state.em_step() || state.population.size() != before_.size()) {
      return false;
    }
    const double by_chance = state.population.size() * state.objective.penalty().by_chance();
    return state.convergence().gain < by_chance;
  }

  /// Undoes those steps, after which no component may have come or gone.
  void undo(Gaussians<Dim>& gaussians) const { gaussians = before_; }

  void reserve(const Capacity& capacity) { before_.reserve(capacity.components); }

 private:
  Gaussians<Dim> before_;
};

}  // namespace fastgmm::detail
