// The learner's tuned numbers, and what each is for. Numbers that only trade speed for speed, such
// as chunk sizes, stay beside their code.
//
// "In penalties" means as a multiple of the complexity penalty of one component.
#pragma once

namespace fastgmm::detail::tuning {

namespace sampling {
/// The largest sample. More points would hardly move a component.
inline constexpr int largest_size = 1 << 18;
/// A move is judged reliably on this many points for each component, on this many for each
/// parameter, and on this many in all.
inline constexpr int points_per_component = 256;
inline constexpr int points_per_parameter = 4;
inline constexpr int fewest_points = 4096;
/// The first sample suffices for this many components, which covers the first few splits.
inline constexpr int first_components = 4;
/// Each sample is this many times the last, and is drawn from this many times its size.
inline constexpr int growth = 4;
/// An input up to this many times a sample's size is taken whole, which saves a round of passes.
inline constexpr int whole_input_ratio = 2;
/// At `max_components`, the last sample is only this many times the sufficient size.
inline constexpr int capped_ratio = 2;
/// Where this share of the points is wanted, all are taken.
inline constexpr double nearly_all = 0.9;
/// This share of a sample goes to the points that the mixture finds rarest.
inline constexpr double rare_share = 1.0 / 6;
/// A remembered point is dropped below this share of a usual weight. Rare points are never thinned,
/// so they would otherwise fill the sample.
inline constexpr double faded_weight = 0.01;
}  // namespace sampling

namespace effective_size {
/// Fewer distinct points than this are categories, and each deserves its component.
inline constexpr int fewest_distinct = 32;
/// Where points fill more than this share of the quantization cells, they coincide by chance.
inline constexpr double most_filled = 0.03;
/// An estimate above this share of the plain count differs from it only by its own error.
inline constexpr double clearly_less = 0.8;
/// A point mass weighs this many times the typical point. Up to this share of the distinct points
/// may be masses before they count as the rule.
inline constexpr double mass_ratio = 16;
inline constexpr double most_masses = 0.01;
/// The spacing of points is that of the fourth-closest of 16 probes, so the densest groups decide.
inline constexpr int probes = 16;
inline constexpr int probe_rank = 4;
/// Points closer than this many steps lie in adjacent cells.
inline constexpr double adjacent_steps = 1.5;
}  // namespace effective_size

namespace floor {
/// The floor is estimated from this many points, as medians need no more.
inline constexpr int points = 384;
/// An axis's step is the gap at this fraction (1 / n) of its sorted gaps. The axis is quantized if
/// enough gaps, in number and as a fraction (1 / n), are within this tolerance of the step.
inline constexpr int step_quantile = 10;
inline constexpr int fewest_equal_gaps = 3;
inline constexpr int equal_gap_fraction = 6;
inline constexpr double gap_tolerance = 0.02;
/// An axis with this many points for each distinct value is categorical.
inline constexpr int points_per_category = 6;
/// A continuous axis is resolved into no more steps than this.
inline constexpr double most_steps = 1e6;
/// A constant axis gets this fraction (1 / n) of the shortest other extent as its width.
inline constexpr double constant_axis_fraction = 1000;
/// With a known step, the extent is taken as this many steps, so that no pass is needed.
inline constexpr double known_extent_steps = 64;
/// This fraction (1 / n) is trimmed from each end of each axis, so that outliers cannot make axes
/// look linearly dependent. Above this dimension, too few points would be left.
inline constexpr int trimmed_fraction = 50;
inline constexpr int most_trimmed_axes = 16;
/// A linearly dependent axis gets this many roundings of the scalar type, for each axis, as its
/// relative variance. An axis is dependent if the others leave it less than this multiple of that.
inline constexpr double dependent_roundings = 16;
inline constexpr double dependent_margin = 4;
/// A rotated lattice is accepted if enough nearest-neighbor distances, in number and as a fraction
/// (1 / n), have squares that are small whole multiples of the least, within this tolerance.
inline constexpr int fewest_lattice_points = 8;
inline constexpr int lattice_fraction = 5;
inline constexpr double largest_lattice_multiple = 12;
inline constexpr double lattice_tolerance = 2e-3;
/// A lattice must have this many steps along the shortest axis.
inline constexpr double fewest_lattice_steps = 4;
/// A component of D + 1 points is widened by this fraction (1 / n) of each axis's extent.
inline constexpr double small_sample_fraction = 12;
}  // namespace floor

namespace penalty {
/// The criterion counts at least this many points, or ln N would make a component nearly free.
inline constexpr double fewest_points = 8;
/// An isolated component needs this many times D + 1 points to get the lower penalty.
inline constexpr double isolated_support = 3;
/// Its peak must rise this many nats above every other component. A light neighbor mostly collects
/// outliers, and may come closer.
inline constexpr double contrast = 10;
inline constexpr double light_contrast = 4;
/// The peak is first blurred by this fraction (1 / n) of each axis's extent, so that a component
/// does not count as isolated merely for being narrow.
inline constexpr double peak_blur_fraction = 24;
}  // namespace penalty

namespace convergence {
/// Responsibilities below 2^-cutoff are dropped. They change no decision, and fewer components then
/// reach each tile.
inline constexpr int responsibility_cutoff = 20;
/// No gain below this, in nats per point, is pursued.
inline constexpr double least_gain = 1e-6;
/// With this many components or more at `max_components`, each is worth about 1 / K nats, far more
/// than its penalty. EM then stops below this share of that.
inline constexpr int fewest_capped = 16;
inline constexpr double capped_tolerance = 0.1;
/// In penalties, for each `components_per_tolerance` components: the gain below which EM has
/// settled. It is tighter where local optima are compared by their scores.
inline constexpr double tolerance = 0.05;
inline constexpr double escape_tolerance = 0.02;
inline constexpr int components_per_tolerance = 12;
/// The most steps between moves. A mixture that is only passed through needs no precision.
inline constexpr int settling_steps = 27;
inline constexpr int passing_steps = 7;
/// The final EM's most steps, and its tolerance in penalties. The looser one applies under
/// `min_gain`, which is set where speed counts for more than the last digits.
inline constexpr int final_steps = 100;
inline constexpr double final_tolerance = 0.0005;
inline constexpr double min_gain_final_tolerance = 0.03;
}  // namespace convergence

namespace search {
/// Growth may pass `max_components` by this percentage and merge back, which places the components
/// better than stopping at the cap.
inline constexpr int overshoot_percent = 30;
/// Moves are judged on samples, so they could undo each other for ever. A search ends after this
/// many plateaus; one that escapes local optima gets one more for each component.
inline constexpr int most_plateaus = 3;
inline constexpr int most_escape_plateaus = 60;
/// In penalties: a split that fell short by less is searched again on the largest sample.
inline constexpr double near_miss = 0.6;
/// A failed move is tried again once the component's weight has changed by this share, its
/// log-determinant by this much, or its mean by this many standard deviations.
inline constexpr double tabu_weight = 0.15;
inline constexpr double tabu_log_det = 0.35;
inline constexpr double tabu_travel = 0.25;
/// A smaller responsibility is rounded at random to this or to 0, so that the lists stay short.
inline constexpr double least_responsibility = 1.0 / 8;
}  // namespace search

namespace split {
/// The principal axes that are tried, and the power iterations for each. A rough axis suffices.
inline constexpr int axes = 2;
inline constexpr int power_iterations = 8;
/// The narrow one of two concentric children has this share of the parent's variance, which is far
/// enough from 1 for EM to tell them apart.
inline constexpr double core_variance = 0.4;
/// The EM steps that each start gets. They only have to rank the starts.
inline constexpr int short_steps = 3;
/// The further steps for the best start. One that does not gain yet gets more, as EM leaves a
/// saddle slowly. They end at this gain, in penalties.
inline constexpr int gaining_steps = 8;
inline constexpr int failing_steps = 20;
inline constexpr double tolerance = 0.01;
}  // namespace split

namespace birth {
/// A new group is sought among this many of a component's worst-explained points.
inline constexpr int outliers = 32;
/// They lie this many standard deviations of χ² past its mean. A split finds nearer groups.
inline constexpr double outlier_deviations = 2;
/// The new component starts with this share of its parent's covariance.
inline constexpr double variance = 0.1;
/// Its members lie within this many times the mean squared distance of its own points.
inline constexpr double member_radius = 3;
/// In penalties: EM is tried only if the rough estimate of the gain is above this.
inline constexpr double promising = 0.2;
/// The start lies on its group already, so a few EM steps suffice.
inline constexpr int steps = 5;
}  // namespace birth

namespace merge {
/// Components with a separation (see MergeCandidates) below this may share points, and count as
/// neighbors.
inline constexpr float overlapping = 3;
/// Among more components than this, pairs beyond this squared distance (six deviations between
/// equal components) are not compared at first.
inline constexpr int many = 32;
inline constexpr double distant = 18;
/// Neighbors overlap little, so a merge is expected to recover this share of the mixing entropy.
inline constexpr double entropy_share = 0.75;
/// Over the cap, a round merges half the excess, or one component in this many if that is more.
/// Later merges are better chosen after EM has absorbed the first.
inline constexpr int forced_fraction = 32;
}  // namespace merge

namespace removal {
/// A component is light below this share of the mean weight, below this weight, or below this
/// multiple of the lowest penalty.
inline constexpr double light_of_mean = 0.6;
inline constexpr double light_weight = 0.04;
inline constexpr double light_penalties = 6;
/// A component is nearly redundant if its removal loses less than this many penalties, or less than
/// this many nats on each of its points.
inline constexpr double redundant_penalties = 2.5;
inline constexpr double redundant_nats = 0.6;
/// In penalties: the most that refitting the neighbors is expected to win back.
inline constexpr double most_recovered = 4;
/// Farther neighbors take few of the points, and each one makes the refit slower.
inline constexpr int most_neighbors = 4;
/// The neighbors start converged with the component, and far from converged without it.
inline constexpr int steps_with = 4;
inline constexpr int steps_without = 20;
/// In penalties: the refit ends at a gain too small to change the verdict.
inline constexpr double tolerance = 0.02;
}  // namespace removal

namespace escape {
/// In penalties: a perturbation has helped if it raised the best score by this much.
inline constexpr double improvement = 0.2;
/// The search ends once this many rounds of forced splits have failed in a row.
inline constexpr int most_failures = 2;
/// Splitting a true Gaussian gains about half a nat for each parameter. This much hints at more.
inline constexpr double suspicious_nats = 0.85;
/// In penalties: how much a component that was forced before falls behind the others.
inline constexpr double forced_handicap = 2;
/// One component in this many is forced for its size alone, since two groups in one component can
/// look Gaussian once their neighbors take their tails.
inline constexpr int largest_fraction = 10;
/// In the first plateaus, this many elongated components are split before any merge, which would
/// only waste time on them.
inline constexpr int early_plateaus = 3;
inline constexpr int early_targets = 5;
}  // namespace escape

namespace multiway {
/// Weights are compared with their mean only among this many components or more.
inline constexpr int fewest_components = 16;
/// A component may hold a row of groups above this ratio of its two longest axes, if it is also
/// suspicious or above this multiple of the mean weight. Above the last, it may hold a block.
inline constexpr double row_elongation = 2.5;
inline constexpr double row_weight = 1.5;
inline constexpr double block_weight = 3;
/// Halving stops below this elongation and this multiple of the mean weight, or after these rounds.
inline constexpr double round_elongation = 1.6;
inline constexpr double part_weight = 0.7;
inline constexpr int most_halvings = 4;
}  // namespace multiway

namespace online {
/// The iterations of an update's search, and of its final EM, which follows a last-minute move.
inline constexpr int search_steps = 20;
inline constexpr int final_steps = 3;
/// Batches differ by chance. So a component stays while it earns this share of its penalty, and a
/// failed move waits for this many times the usual change.
inline constexpr double hysteresis = 0.6;
inline constexpr double tabu_scale = 3;
/// On a new sample of the same source, an EM step gains about half a nat for each parameter. This
/// many, and this share of a penalty, leave a margin.
inline constexpr double chance_nats = 0.6;
inline constexpr double chance_penalties = 0.1;
/// A lighter component's changes do not show in the gain, so it always follows the batch.
inline constexpr double lightest_held = 0.01;
}  // namespace online

namespace clusters {
/// Each component is compared with this many neighbors, up to this many standard deviations away.
/// Farther means have a deep dip between them.
inline constexpr int most_neighbors = 8;
inline constexpr double neighbor_deviations = 7;
/// The places on a ridgeline where the density is estimated.
inline constexpr int ridge_points = 7;
/// The kernel of that estimate, as a share of the components' covariance. It widens in proportion
/// above this dimension, where points are sparse.
inline constexpr double bandwidth = 0.2;
inline constexpr double bandwidth_axes = 3;
/// Two modes stay apart if the dip exceeds this many nats plus some standard errors: few for two
/// single components, which the search has already told apart, and more within a large cluster,
/// which has many ripples.
inline constexpr double visible_dip = 0.1;
inline constexpr double single_errors = 0.7;
inline constexpr double cluster_errors = 2;
/// A saddle's variance counts up to this multiple of its peak's, as it is unreliable on few points.
inline constexpr double most_variance_ratio = 3;
/// A component that reaches another cluster's peak within this many deviations only holds tails.
inline constexpr double covering_deviations = 2.5;
/// The EM steps after merging.
inline constexpr int steps = 5;
}  // namespace clusters

}  // namespace fastgmm::detail::tuning
