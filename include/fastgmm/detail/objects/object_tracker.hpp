// The state of a Tracker, and its decisions: when the object is lost, and when it is found again.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "fastgmm/detail/objects/decoys.hpp"
#include "fastgmm/detail/objects/object_search.hpp"
#include "fastgmm/detail/objects/track_writer.hpp"
#include "fastgmm/detail/objects/window_segmenter.hpp"

namespace fastgmm::detail {

/// Tracker documents the public members.
class ObjectTracker {
 public:
  /// If the mask `is_guess`, the first frames' motion may still take background out of it.
  ObjectTracker(const ImageView& frame, const ImageView& mask, bool is_guess)
      : unsettled_frames_(is_guess ? object_tuning::tracking::settling_frames : 0) {
    const Channel marks = ImageAccess::mask_channel(frame, mask);
    const Rect box = marked_box(frame, marks);
    if (box.width > 0) {
      load(frame, Bounds::of(box), 0, now_);
      now_.mark(simd_, marks);
    }
    if (now_.area == 0) {
      throw_invalid_argument("the object has no usable pixel, but must have at least one");
    }
    usual_area_ = now_.area;
    segmenter_.learn(simd_, now_);
    first_.set(segmenter_.model(), now_);
    recent_ = first_;
    writer_.copy(frame, marks, box);
    std::swap(before_, now_);
    learn_decoys(frame);
  }

  const Track& update(const ImageView& frame) {
    const bool was_lost = track().lost;
    rescale(frame);
    reserve(frame);
    writer_.clear(frame);
    bool is_found = !was_lost && follow(frame);
    if (is_found && verdict_.is_sure()) {
      searches_ = 0;
    } else {
      // A mask that is in doubt may have gone astray, so a sure find elsewhere replaces it.
      is_found = find(frame) || is_found || find(frame);
    }
    if (is_found) {
      writer_.write(simd_, frame, now_, verdict_.confidence);
      learn();
    }
    return track();
  }

  const Track& track() const { return writer_.track(); }

 private:
  /// How much a sighting is like the object.
  struct Verdict {
    /// Its area, as a share of the usual one.
    float share = 0;
    /// Its likeness in colors to the first frame's object.
    float to_first = 0;
    // These are the higher of its likenesses to the first appearance and the recent one.
    float colors = 0;
    float overall = 0;
    float confidence = 0;

    /// Whether it could be the object, given that it moved here from the last frame.
    bool is_plausible() const {
      namespace tuned = object_tuning::tracking;
      return share >= tuned::least_area && colors >= tuned::keep_similarity;
    }
    /// Whether it is the object, wherever it lies.
    bool is_convincing() const {
      namespace tuned = object_tuning::tracking;
      return share >= tuned::find_area && overall >= tuned::find_similarity;
    }
    bool is_sure() const {
      return to_first >= object_tuning::tracking::find_similarity || is_convincing();
    }
  };

  /// A frame of another size is another resolution of the same view.
  void rescale(const ImageView& frame) {
    const float across =
        static_cast<float>(frame.width()) / static_cast<float>(track().mask.cols());
    const float down = static_cast<float>(frame.height()) / static_cast<float>(track().mask.rows());
    before_.rescale(across, down);
    usual_area_ *= across * down;
  }

  /// Sizes what only a search would use, so that the first one allocates nothing.
  void reserve(const ImageView& frame) {
    segmenter_.reserve();
    search_.reserve(frame);
    recent_.reserve();
    for (Sighting* sighting : {&before_, &now_, &candidate_}) {
      sighting->reserve(frame, object_tuning::tracking::cells);
    }
  }

  /// Reads the window around the box in which the object is expected.
  void load(const ImageView& frame, const Bounds& box, float gain, Sighting& sighting) const {
    namespace tuned = object_tuning::tracking;
    // A tiny object can move by more than its size.
    constexpr double least_margin = 12;
    sighting.window.gain = gain;
    sighting.window.load(simd_, frame, box.grown(tuned::margin * box.size() + least_margin),
                         tuned::cells);
  }

  bool follow(const ImageView& frame) {
    load(frame, before_.box, before_.window.gain, now_);
    motion_.estimate(simd_, before_, now_.window);
    now_.placement = before_.placement;
    segmenter_.follow(simd_, motion_, first_, unsettled_frames_ > 0, now_);
    verdict_ = judge(now_, usual_area_);
    // What the flow does not tie to the last frame must prove itself, as if it had been lost.
    return motion_.is_continuous(now_.window) ? verdict_.is_plausible() : verdict_.is_convincing();
  }

  /// Tries one place in the frame. Calls take turns with the two appearances, and with sizes.
  bool find(const ImageView& frame) {
    const Appearance& appearance = searches_ % 2 == 0 ? recent_ : first_;
    // The longer the object is away, the more its distance may have changed.
    const float doubt =
        std::min(object_tuning::tracking::scale_rate * static_cast<float>(searches_), 1.0F);
    ++searches_;
    const float size =
        std::sqrt(usual_area_) * std::exp(doubt * static_cast<float>(searches_ % 5 - 2) / 2);
    const Verdict verdict = try_candidate(frame, appearance, size);
    if (!verdict.is_convincing() || decoys_.explain(simd_, segmenter_, matcher_, candidate_,
                                                    verdict.overall, first_, recent_)) {
      return false;
    }
    std::swap(now_, candidate_);
    verdict_ = verdict;
    search_.forget_proposals();
    return true;
  }

  Verdict try_candidate(const ImageView& frame, const Appearance& appearance, float size) {
    // The object gets farther from where it was with each frame.
    const Placement vicinity{before_.placement.x, before_.placement.y,
                             before_.placement.size * static_cast<float>(1 + searches_)};
    const Placement place = search_.propose(simd_, frame, appearance, size, vicinity);
    load(frame, appearance.box.scaled(size, size).moved(place.x, place.y), appearance.gain,
         candidate_);
    candidate_.placement = place;
    segmenter_.detect(simd_, appearance, candidate_);
    return judge(candidate_, size * size);
  }

  /// Remembers what else in the first frame a search might take for the object.
  void learn_decoys(const ImageView& frame) {
    namespace tuned = object_tuning::tracking;
    search_.pass_over(before_.placement);
    // The search goes on while it keeps finding some.
    for (Index tries = 0; tries < std::min<Index>(2 + 2 * decoys_.size(), tuned::decoy_tries);
         ++tries) {
      const Verdict verdict = try_candidate(frame, first_, before_.placement.size);
      const auto [x, y, size] = candidate_.placement;
      if (verdict.overall >= tuned::decoy_similarity && !before_.box.contains(x, y)) {
        decoys_.add(simd_, segmenter_, candidate_);
      }
    }
    search_.forget_proposals();
  }

  Verdict judge(const Sighting& sighting, float usual_area) {
    if (sighting.area == 0) return {};
    matcher_.set_sample(simd_, segmenter_.sample(simd_, sighting, true));
    const Similarity first = matcher_.similarity(first_);
    const Similarity recent = matcher_.similarity(recent_);
    const float share = sighting.area / usual_area;
    return {share, first.colors, std::max(first.colors, recent.colors),
            std::max(first.overall(), recent.overall()),
            first.overall() * recent.overall() * std::min(share, 1.0F)};
  }

  void learn() {
    namespace tuned = object_tuning::tracking;
    // The gains from frame to frame drift, and miss a shadow on the object alone.
    matcher_.set_sample(simd_, segmenter_.sample(simd_, now_, true));
    now_.window.amplify(simd_,
                        std::pow(matcher_.exposure_correction(first_), tuned::exposure_rate));
    segmenter_.learn(simd_, now_);
    if (unsettled_frames_ > 0) {
      --unsettled_frames_;
      if (motion_.is_moving()) first_.set(segmenter_.model(), now_);
    }
    // An object that is partly covered must not be remembered so, and nor must what covers it.
    if (verdict_.share >= tuned::whole_area && verdict_.to_first >= tuned::remember_similarity) {
      recent_.set(segmenter_.model(), now_);
    }
    usual_area_ += tuned::area_rate * (now_.area - usual_area_);
    std::swap(before_, now_);
  }

  SimdLevel simd_ = widest_simd();
  /// The last sighting that was accepted, the one of this frame, and one that a search tries.
  Sighting before_;
  Sighting now_;
  Sighting candidate_;
  Verdict verdict_;
  /// How the object looked in the first frame, and when it was last seen whole.
  Appearance first_;
  Appearance recent_;
  Decoys decoys_;
  /// A running mean of the object's area, in pixels.
  float usual_area_ = 0;
  int unsettled_frames_;
  /// The places tried since the object was last seen for sure.
  Index searches_ = 0;

  MotionCues motion_;
  WindowSegmenter segmenter_;
  AppearanceMatcher matcher_;
  ObjectSearch search_;
  TrackWriter writer_;
};

}  // namespace fastgmm::detail
