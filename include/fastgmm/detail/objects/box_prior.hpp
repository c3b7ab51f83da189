// What a box and strokes say about each cell, before any color is learned.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/imgproc/distances.hpp"
#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/objects/window.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// The evidence for a cell whose side is known. It outweighs all else.
inline constexpr float certain = 1000;

inline bool is_known_object(float evidence) { return evidence > certain / 2; }
inline bool is_known_background(float evidence) { return evidence < -certain / 2; }

/// A side of the box at the image's edge does not bound the object, which may go on beyond it. Such
/// a side moves out of the image.
inline Bounds with_open_sides(const Rect& box, const ImageView& image) {
  // A box that a person or a detector draws up to the edge may stop this many pixels short.
  constexpr double slack = 2;
  Bounds bounds = Bounds::of(box);
  const double across = slack + object_tuning::cutting::open_side * box.width;
  const double down = slack + object_tuning::cutting::open_side * box.height;
  if (bounds.left <= slack) bounds.left = -across;
  if (bounds.top <= slack) bounds.top = -down;
  if (bounds.right >= image.width() - slack) bounds.right = image.width() + across;
  if (bounds.bottom >= image.height() - slack) bounds.bottom = image.height() + down;
  return bounds;
}

/// Evidence that falls toward the box's rim and corners, and is -`certain` outside it.
inline Plane rim_evidence(SimdLevel simd, const Window& window, const Bounds& box) {
  const auto from_center = [](double low, double high, const AxisMap& center) {
    const AxisMap unit{static_cast<float>((high - low) / 2), static_cast<float>((high + low) / 2)};
    return unit.inverse().after(center);
  };
  const AxisMap to_x = from_center(box.left, box.right, window.to_x);
  const AxisMap to_y = from_center(box.top, box.bottom, window.to_y);
  Plane evidence;
  const auto prior = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto x = magnitude(to_x(at.columns()));
    const auto y = magnitude(to_y(at.rows()));
    // The chance is even over the middle of the box, which many objects do not cover.
    const auto chance = clamped((at.all(1) - x * x * x) * (at.all(1) - y * y * y), 0.01F, 0.6F);
    const auto log_odds = log2(chance / (at.all(1) - chance)) * static_cast<float>(ln_2);
    at.set(evidence, if_greater(at.all(1), larger(x, y), log_odds + object_tuning::cutting::bias,
                                at.all(-certain)));
  };
  compute_planes(simd, window.coverage(), prior, evidence);
  return evidence;
}

/// Adds evidence for the cells that are cut off from the known background by a higher barrier than
/// usual, or than from a known part of the object, and against the rest. A barrier as low as
/// `noise` means nothing.
template <std::size_t Channels>
void add_barrier_evidence(SimdLevel simd, const std::array<Plane, Channels>& planes, float noise,
                          Plane& prior) {
  namespace tuned = object_tuning::cutting;
  BarrierDistance<Channels> distance;
  Plane from_background;
  distance.compute(
      planes, [&](Index i) { return is_known_background(prior[i]); }, from_background);
  const float usual =
      from_background.mean_where([&](Index i) { return !is_known_background(prior[i]); });
  Plane from_object;
  distance.compute(
      planes, [&](Index i) { return is_known_object(prior[i]); }, from_object);
  const auto add = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto ratio =
        (at(from_background) + noise) / (smaller(at(from_object), at.all(usual)) + noise);
    const auto nats = clamped(log2(ratio) * static_cast<float>(ln_2), -tuned::barrier_limit,
                              tuned::barrier_limit);
    at.set(prior, at(prior) + nats * tuned::barrier_weight);
  };
  apply_stencil(simd, add, prior);
}

}  // namespace fastgmm::detail
