// The learner's tuned numbers, and what each is for. `bench/ablate.py` varies each in turn. Numbers
// that only trade speed for speed, such as chunk sizes, stay beside their code.
//
// "In penalties" means as a multiple of the complexity penalty of one component.
#pragma once

namespace fastgmm::detail::tuning {

namespace sampling {
/// The largest sample, and the most observations that one counts for. More would hardly move a
/// component.
inline constexpr int largest_size = 1 << 18;
/// A move is judged reliably on this many points for each component, and on this many in all.
inline constexpr int points_per_component = 256;
inline constexpr int fewest_points = 4096;
/// Each sample is this many times the last. An update remembers as many times the reliable size.
inline constexpr int growth = 4;
/// This share of a sample goes to the points that the mixture finds rarest.
inline constexpr double rare_share = 1.0 / 6;
/// A remembered point is dropped below this share of a usual weight. Rare points are never thinned,
/// so they would otherwise fill the sample.
inline constexpr double faded_weight = 0.01;
}  // namespace sampling

namespace effective_size {
/// Copies of a few values count for up to this many observations, and the criterion never counts
/// fewer, since ln N would make a component nearly free.
inline constexpr double fewest = 16;
/// The heaviest place counts for at most this many observations, unless its squared weight is this
/// many times that of all the lighter ones, which makes it a point mass.
inline constexpr double heaviest = 3;
}  // namespace effective_size

namespace floor {
/// Medians and means need no more points than this.
inline constexpr int points = 384;
/// Values are rounded if this share of their gaps are whole multiples of one step, to within this.
inline constexpr double regular_share = 0.3;
inline constexpr double step_tolerance = 0.01;
/// Adjacent bins of a histogram differ in width by less than this share.
inline constexpr double bin_tolerance = 0.25;
/// With a known step, the extent is taken as this many steps, so that no pass is needed.
inline constexpr double known_extent_steps = 64;
/// A component with the fewest possible points is widened by this share of the usual variance.
inline constexpr double widening = 0.083;
}  // namespace floor

namespace penalty {
/// Splitting a true Gaussian, or refitting one to new points, gains about half a nat for each
/// parameter. This much hints at more.
inline constexpr double chance_nats = 0.75;
/// This much is seldom chance, and suffices on a sample that a larger one will follow.
inline constexpr double provisional_nats = 2;
/// In penalties: a rough estimate of a gain, or a perturbation's gain, that is worth following up.
inline constexpr double promising = 0.2;
/// A light component is isolated if its peak rises this many nats above every other.
inline constexpr double contrast = 10;
}  // namespace penalty

namespace convergence {
/// Responsibilities below 2^-cutoff are dropped, so that fewer components reach each tile.
inline constexpr int responsibility_cutoff = 20;
/// So many EM steps rank a start, and so many settle what it gains.
inline constexpr int short_steps = 3;
inline constexpr int long_steps = 20;
/// In penalties: the gain of a step below which EM has settled, and below which a fit's last EM
/// ends.
inline constexpr double tolerance = 0.03;
inline constexpr double final_tolerance = 0.0005;
/// At `max_components`, each of many components is worth about 1 / K nats, far more than its
/// penalty. EM then stops below this share of that.
inline constexpr double capped_tolerance = 0.1;
/// A search gives up once it has evaluated this many densities without gaining this many nats per
/// point. After a perturbation, EM must first recover, and gets this many times as long.
inline constexpr double patience = 3e7;
inline constexpr double visible_gain = 0.03;
inline constexpr double recovery = 3;
}  // namespace convergence

namespace search {
/// Growth may pass `max_components` by this percentage and merge back, which places the components
/// better than stopping at the cap.
inline constexpr int overshoot_percent = 30;
/// A failed move is tried again once its component has changed by this much.
inline constexpr double tabu_change = 0.2;
/// A component can afford a full covariance if a gain of this many nats on each point pays for it.
inline constexpr double modest_gain = 0.5;
/// Correlations are left out where factoring them would cost more than this many passes.
inline constexpr int factoring_passes = 256;
}  // namespace search

namespace moves {
/// The narrow one of two concentric children has this share of the parent's variance, which is far
/// enough from 1 for EM to tell them apart.
inline constexpr double core_variance = 0.4;
/// A birth starts with this share of its parent's covariance.
inline constexpr double birth_variance = 0.1;
/// A point is in a Gaussian's tail beyond this many times the mean squared distance.
inline constexpr double tail = 3;
}  // namespace moves

namespace online {
/// Batches differ by chance. So a component stays while it earns this share of its penalty, and a
/// failed move waits for this many times the usual change.
inline constexpr double hysteresis = 0.8;
inline constexpr double tabu_scale = 3;
/// Points are fitted afresh once this share of what is remembered has changed.
inline constexpr double most_staleness = 0.4;
}  // namespace online

namespace clusters {
/// Means more than this many standard deviations apart are in different clusters.
inline constexpr double reach = 30;
/// The kernel of the density estimate has this share of the components' covariance, and across the
/// ridge this many times more.
inline constexpr double bandwidth = 0.2;
inline constexpr double blur = 2.5;
/// Two modes stay apart if the dip between them is this many standard errors: few for two
/// components that the search has told apart, and otherwise this many times what chance gives.
inline constexpr double single_errors = 0.7;
inline constexpr double cluster_errors = 1.75;
/// A component that reaches another cluster's peak within this many deviations only holds tails.
inline constexpr double covering_deviations = 2.5;
}  // namespace clusters

}  // namespace fastgmm::detail::tuning
