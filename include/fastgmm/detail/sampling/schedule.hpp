// Keeps a workbench supplied with samples of the input.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "fastgmm/detail/em/floor_estimator.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/detail/sampling/effective_size.hpp"
#include "fastgmm/detail/sampling/replay_buffer.hpp"
#include "fastgmm/detail/sampling/sampler.hpp"
#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

/// How much of a large input is used.
struct SamplePlan {
  /// The most points that are looked at.
  Index candidates = std::numeric_limits<Index>::max();
  /// The most that are kept.
  Index size = Index{1} << 18;
};

/// Only a final sample looks at all the candidates.
enum class Stage { interim, final };

template <class Scalar, int Dim>
class Supply {
 public:
  using Bench = Workbench<Scalar, Dim>;

  SamplePlan plan;
  Resolution resolution;
  Sampler<Scalar, Dim> sampler;

  /// Enough for the first few splits.
  Index first_size(int dim) const { return std::min(plan.size, 4 * points_per_component(dim)); }

  /// Enough to judge every move on the bench's mixture.
  static Index enough(const Bench& bench, int dim) {
    constexpr Index fewest = 4096;
    const int components = std::min(bench.population.size(), bench.options.max_components);
    return std::max(fewest, points_per_component(dim) * components);
  }

  /// Keeps the points that are rare under the bench's mixture. False if no point is usable.
  bool draw(Bench& bench, const Input<Scalar>& input, Index size, Stage stage) {
    const bool final = stage == Stage::final || size >= plan.size;
    Gaussians<Dim>& gaussians = bench.population.gaussians;
    const auto* commonness = gaussians.empty() ? nullptr : &bench.em.pack_commonness(gaussians);
    const Index candidates =
        final ? plan.candidates : std::min(plan.candidates, gaussians.empty() ? size : 4 * size);
    // Another round for a few more points would not repay its passes.
    const Index kept = !final && input.points.size() <= 2 * size ? 2 * size : size;
    sampler.draw(bench.em.executor.simd, input, candidates, kept, commonness, bench.sample,
                 &bench.em.executor.workers);
    return bench.sample.size > 0;
  }

  /// Draws from a batch and from `past`, which fades and may be null.
  bool draw_batch(Bench& bench, const Input<Scalar>& input, const Sample<Scalar>* past) {
    const Index size = std::min(plan.size, enough(bench, input.points.dim()));
    if (!draw(bench, input, size, Stage::final)) return false;
    if (past == nullptr || past->size == 0 || bench.options.forgetting == 1) return true;
    const Index skipped = bench.sample.skipped;
    memory_.clear();
    memory_.add(*past, 1 - bench.options.forgetting);
    memory_.add(bench.sample, 1);
    memory_.with_input([&](const Input<Scalar>& both) { draw(bench, both, size, Stage::final); });
    bench.sample.skipped = skipped;
    return true;
  }

  void estimate_floor(Bench& bench) {
    floor_estimator_.estimate(bench.sample, resolution, bench.em.floor);
    use_sample(bench);
  }

  /// Call after a draw, once the floor is known.
  void use_sample(Bench& bench) {
    if (bench.options.effective_count == 0) {
      repeats_.discount(bench.em.executor.simd, bench.sample, bench.em.floor);
    }
    bench.use_sample();
  }

 private:
  static Index points_per_component(int dim) {
    return std::max<Index>(256, 4 * Index{parameter_count(dim, Covariance::full)});
  }

  FloorEstimator<Scalar, Dim> floor_estimator_;
  Repeats<Scalar> repeats_;
  Memory<Scalar> memory_;
};

}  // namespace fastgmm::detail
