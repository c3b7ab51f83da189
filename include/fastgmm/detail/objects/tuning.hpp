// The tuned numbers of cut_out, Tracker and teach. Evidence is in nats for each cell, and lengths
// are in cells. Colors are in the units of Window, where an ordinary scene spans about 100.
#pragma once

#include <cstddef>

namespace fastgmm::detail::object_tuning {

/// The nats a point that a component must add, and the points that a mixture is learned on.
inline constexpr double min_gain = 0.06;
inline constexpr std::ptrdiff_t points = 1000;
/// See BorderCost and MinCut.
inline constexpr float border_least = 0.05F;
inline constexpr float border_tolerance = 1.1F;
inline constexpr float cut_step = 0.25F;

namespace teaching {
/// A mask is exact if colors change more across its border than beside it, at this share of it.
inline constexpr double sharp_share = 0.58;
/// Up to this mismatch of their quantiles, two frames show the same view.
inline constexpr double same_view = 0.04;
/// The nats for each of the objects' pixels by which other gains must be better.
inline constexpr double light_margin = 0.15;
/// The factor by which the gains can creep in one frame.
inline constexpr double light_step = 1.025;
/// A class whose mean moves this many standard deviations in one frame has jumped. If the classes
/// that jump hold this share of the frame, there was a cut, and they are new classes.
inline constexpr double class_jump = 1.25;
inline constexpr double cut_share = 0.02;
}  // namespace teaching

namespace cutting {
inline constexpr float cells = 12000;
/// The known background is a frame of this share of the box's size. What lies farther off is seldom
/// in the box.
inline constexpr double margin = 0.02;
/// A side at the image's edge moves out by this share of the box.
inline constexpr double open_side = 0.05;
/// The least standard deviations of a component, in color, and in place where it models depth.
inline constexpr float color_noise = 0.5F;
inline constexpr float position_noise = 5;
/// The most evidence that one model gives.
inline constexpr float ratio_limit = 6;
/// The weight of the log ratio of the two sides' areas.
inline constexpr float size_weight = 0.5F;
inline constexpr float bias = -0.4F;
/// The weight and the limit of the log ratio of barriers, and the blur of the colors for them.
inline constexpr float barrier_weight = 1.5F;
inline constexpr float barrier_limit = 1.5F;
inline constexpr float barrier_blur = 1.2F;
/// The gradient along an object's outline must be this many times the window's mean.
inline constexpr float least_edge = 1.2F;
/// The object is first learned from the cells whose prior is above this.
inline constexpr float first_threshold = -1.5F;
inline constexpr float border_weight = 12;
/// The rounds of learning, and the iterations of the cut in each.
inline constexpr int rounds = 6;
inline constexpr int iterations = 100;
/// A part of the object is dropped below this share of the largest.
inline constexpr double least_part = 0.3;
}  // namespace cutting

namespace tracking {
inline constexpr float cells = 14000;
/// The window reaches this share of the object's size beyond its last box.
inline constexpr double margin = 0.35;

// The mixtures.
/// The least standard deviations of a component.
inline constexpr float color_noise = 1;
inline constexpr float position_noise = 2.5F;
/// The surroundings are learned up to this distance from the object.
inline constexpr float ring = 10;
/// A remembered layout is blurred by this share of the object's size.
inline constexpr float layout_blur = 0.25F;
/// The most evidence that one model gives, before its weight.
inline constexpr float ratio_limit = 2;
/// The weights of the last frame's mixtures, and of the first frame's colors and layout.
inline constexpr float recent_weight = 0.25F;
inline constexpr float color_weight = 0.85F;
inline constexpr float layout_weight = 0.45F;
inline constexpr float bias = 0.3F;
/// The share of the mismatch with the first frame's brightness that each frame corrects.
inline constexpr float exposure_rate = 0.3F;

// The motion. See FlowSettings for the first three.
inline constexpr float flow_window = 1.4F;
inline constexpr float flow_noise = 0.7F;
inline constexpr float flow_damping = 0.015F;
/// The evidence of the carried mask, which halves where the colors along the flow differ by the
/// noise.
inline constexpr float mask_weight = 2;
inline constexpr float match_noise = 2.7F;
/// The evidence against a cell for each cell that it lies beyond the free distance from that mask.
inline constexpr float distance_weight = 0.3F;
inline constexpr float free_distance = 1.5F;
/// The evidence against a cell for each bit by which its flow is nearer to the background's motion
/// than a threshold, which lies at this share of the way to the object's.
inline constexpr float motion_weight = 4.5F;
inline constexpr float motion_split = 0.33F;
/// The bits by which the object's flow must stray more than the background's, for it to be moving.
inline constexpr float least_motion = 0.5F;
/// The precision of the flow.
inline constexpr float motion_noise = 0.1F;
/// The weight of the log ratio of the two motions' errors in color, and the least such error.
inline constexpr float warp_weight = 0.45F;
inline constexpr float warp_noise = 1.5F;
/// A mask that was guessed from a box is learned anew for so many frames, with this motion weight.
inline constexpr int settling_frames = 5;
inline constexpr float settling_weight = 9;
/// The background's motion must leave this many times the flow's error on an object that is moving.
inline constexpr float least_error_ratio = 1.5F;

// The cut.
inline constexpr float border_weight = 3;
inline constexpr int iterations = 40;
/// In a search, the evidence against a cell for each object's size that it lies outside the box.
inline constexpr float outside_weight = 10;

// Losing and finding. Areas are shares of the usual one, and see Similarity for the rest.
/// A component is responsible for points within this many standard deviations.
inline constexpr float reach = 3.25F;
/// The flow ties two frames if its median squared error is below this share of the colors'
/// variance.
inline constexpr float most_error = 0.45F;
/// An object that is followed is lost below these.
inline constexpr float least_area = 0.05F;
inline constexpr float keep_similarity = 0.6F;
/// One that is not tied to the last frame must reach these.
inline constexpr float find_area = 0.3F;
inline constexpr float find_similarity = 0.9F;
/// Something else in the first frame is a decoy above this, and up to so many places are tried.
inline constexpr float decoy_similarity = 0.7F;
inline constexpr int decoy_tries = 8;
/// A find may be a decoy if it is at most this much more like the object.
inline constexpr float decoy_margin = 0.1F;
/// What a search takes off a place's score for each bit of its squared distance from the last
/// sighting.
inline constexpr float nearness_weight = 0.3F;
/// A sighting is remembered above these.
inline constexpr float whole_area = 0.85F;
inline constexpr float remember_similarity = 0.7F;
/// How fast the usual area follows the present one.
inline constexpr float area_rate = 0.1F;
/// The range of log sizes that is searched grows by this with each try.
inline constexpr float scale_rate = 0.015F;
}  // namespace tracking

}  // namespace fastgmm::detail::object_tuning
