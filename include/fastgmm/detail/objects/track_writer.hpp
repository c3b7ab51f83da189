// Keeps a Tracker's result. It touches only the pixels near the object, whatever the frame's size.
#pragma once

#include <algorithm>
#include <cstring>

#include "fastgmm/detail/objects/mask_upsampler.hpp"
#include "fastgmm/detail/objects/sighting.hpp"
#include "fastgmm/vision/track.hpp"

namespace fastgmm::detail {

class TrackWriter {
 public:
  const Track& track() const { return track_; }

  /// Makes the result that of a lost object, in a frame of this size.
  void clear(const ImageView& frame) {
    Image<std::uint8_t>& mask = track_.mask;
    if (mask.cols() == frame.width() && mask.rows() == frame.height()) {
      paint_box(track_.box, 0, mask);
    } else {
      const auto rescale = [](float center, Index from, int to) {
        return (center + 0.5F) * static_cast<float>(to) /
                   static_cast<float>(std::max<Index>(from, 1)) -
               0.5F;
      };
      track_.centroid = {rescale(track_.centroid.x(), mask.cols(), frame.width()),
                         rescale(track_.centroid.y(), mask.rows(), frame.height())};
      mask.setZero(frame.height(), frame.width());
    }
    track_.box = {};
    track_.confidence = 0;
    track_.lost = true;
  }

  /// Makes the result a given mask, which lies within `box`.
  void copy(const ImageView& frame, const Channel& marks, const Rect& box) {
    clear(frame);
    paint_marked(marks, box, 255, track_.mask);
    erase_ignored(frame, box, track_.mask);
    measure(box, 1);
  }

  /// Fills a result that has been cleared.
  void write(SimdLevel simd, const ImageView& frame, const Sighting& sighting, float confidence) {
    upsampler_.write(simd, frame, sighting.window, sighting.object, track_.mask);
    measure(sighting.window.rect, confidence);
  }

 private:
  /// The mask is empty outside `rect`.
  void measure(const Rect& rect, float confidence) {
    LabelMoments moments;
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      const std::uint8_t* row = &track_.mask(y, 0);
      const std::uint8_t* end = row + rect.x + rect.width;
      const auto next = [end](const std::uint8_t* from, int value) {
        const void* found = std::memchr(from, value, static_cast<std::size_t>(end - from));
        return found != nullptr ? static_cast<const std::uint8_t*>(found) : end;
      };
      for (const std::uint8_t* run = next(row + rect.x, 255); run < end;) {
        const std::uint8_t* after = next(run, 0);
        moments.add_run(static_cast<int>(run - row), static_cast<int>(after - row), y);
        run = next(after, 255);
      }
    }
    if (moments.area == 0) return;
    track_.box = moments.box();
    track_.centroid = moments.centroid();
    track_.confidence = confidence;
    track_.lost = false;
  }

  Track track_;
  MaskUpsampler upsampler_;
};

}  // namespace fastgmm::detail
