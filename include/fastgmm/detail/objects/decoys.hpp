// Things in a tracker's first frame that look like its object, and must not be taken for it.
#pragma once

#include <algorithm>

#include "fastgmm/detail/objects/window_segmenter.hpp"

namespace fastgmm::detail {

class Decoys {
 public:
  Index size() const { return decoys_.size(); }

  /// Learns a sighting that has an area. The segmenter's own model stays as it is.
  void add(SimdLevel simd, WindowSegmenter& segmenter, const Sighting& sighting) {
    const FigureGround<5> object = segmenter.model();
    segmenter.set_model({});
    segmenter.learn(simd, sighting);
    decoys_.emplace_back().set(segmenter.model(), sighting);
    segmenter.set_model(object);
  }

  /// Whether a sighting is about as like a decoy as like the object, which is `similarity`, and
  /// lies in surroundings that are more like the decoy's than like those of the object's two
  /// appearances.
  bool explain(SimdLevel simd, WindowSegmenter& segmenter, AppearanceMatcher& matcher,
               const Sighting& sighting, float similarity, const Appearance& first,
               const Appearance& recent) const {
    const float least = similarity - object_tuning::tracking::decoy_margin;
    return std::any_of(decoys_.begin(), decoys_.end(), [&](const Appearance& decoy) {
      matcher.set_sample(simd, segmenter.sample(simd, sighting, true));
      if (matcher.similarity(decoy).overall() < least) return false;
      const CellPoints<5> around = segmenter.sample(simd, sighting, false);
      if (around.size() == 0) return false;
      matcher.set_sample(simd, around);
      return matcher.fit_of_surroundings(decoy) >
             std::max(matcher.fit_of_surroundings(first), matcher.fit_of_surroundings(recent));
    });
  }

 private:
  Buffer<Appearance> decoys_;
};

}  // namespace fastgmm::detail
