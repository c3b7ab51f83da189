// How large each of a search's samples is. They start small, and grow with the mixture.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// Bounds how much of a large input is used.
struct SampleLimits {
  /// The most points that are read.
  Index candidates = std::numeric_limits<Index>::max();
  /// The most points that are kept.
  Index size = tuning::sampling::largest_size;
};

/// One step of the schedule. Only a final sample reads all the candidates.
struct SampleStage {
  Index size = 0;
  bool is_final = false;
};

/// `parameters` are always those of one component.
class SampleSchedule {
 public:
  SampleSchedule(const SampleLimits& limits, int max_components)
      : limits_(limits), max_components_(max_components) {}

  const SampleLimits& limits() const { return limits_; }

  /// For a search that starts from one Gaussian.
  SampleStage first(int parameters) const {
    const Index size = tuning::sampling::growth * points_per_component(parameters);
    return of_size(std::min(limits_.size, size));
  }

  SampleStage largest() const { return {limits_.size, true}; }

  /// For an update of a mixture with this many components.
  SampleStage batch(int components, int parameters) const {
    return {
        std::min(limits_.size, tuning::sampling::growth * sufficient_size(components, parameters)),
        true};
  }

  /// The stage after `last`. Once the search has converged, only the final one is left. At the cap
  /// on components, more points would hardly move them.
  SampleStage next(const SampleStage& last, Index sufficient, bool is_capped,
                   bool has_converged) const {
    const Index most = is_capped ? std::min(limits_.size, 2 * sufficient) : limits_.size;
    if (has_converged) return {std::max(last.size, most), true};
    const Index grown = std::min(most, tuning::sampling::growth * last.size);
    return of_size(is_capped ? std::min(grown, sufficient) : grown);
  }

  /// The size on which every move of such a mixture can be judged.
  Index sufficient_size(int components, int parameters) const {
    return std::max<Index>(
        tuning::sampling::fewest_points,
        points_per_component(parameters) * std::min(components, max_components_));
  }

  /// The points to read. Without a mixture there are no rare points to look for.
  Index candidates(const SampleStage& stage, bool has_mixture) const {
    if (stage.is_final) return limits_.candidates;
    return std::min(limits_.candidates, (has_mixture ? tuning::sampling::growth : 1) * stage.size);
  }

  /// The points to keep, of an input of `total`. One that is not much larger than the stage is
  /// taken whole, which saves a round of passes.
  static Index kept(const SampleStage& stage, Index total) {
    const Index generous = 2 * stage.size;
    return !stage.is_final && total <= generous ? generous : stage.size;
  }

 private:
  static Index points_per_component(Index parameters) {
    return std::max<Index>(tuning::sampling::points_per_component,
                           tuning::sampling::growth * parameters);
  }

  SampleStage of_size(Index size) const { return {size, size >= limits_.size}; }

  SampleLimits limits_;
  int max_components_;
};

}  // namespace fastgmm::detail
