// Times and scores cut_out beside grabCut, Tracker beside CSRT and CamShift, and a taught label.
// Usage: bench/run.sh objects [DAVIS [LIST]]
// Without arguments, the scene is synthetic. DAVIS holds JPEGImages/480p/NAME/*.jpg and
// Annotations/480p/NAME/*.png, and LIST is a file of its ImageSets, which chooses the clips.
// J is the overlap of masks, and box_overlap that of upright boxes. A tracker's time is per frame.
#include <memory>
#include <optional>

#include "bench/support/cup_scene.hpp"
#include "bench/support/davis.hpp"
#include "bench/support/harness.hpp"
#include "bench/support/object_peers.hpp"
#include "examples/common/stopwatch.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

using bench::AnnotatedFrame;
using bench::Clip;
using fastgmm::image_view;

fastgmm::Rect to_rect(const cv::Rect& box) { return {box.x, box.y, box.width, box.height}; }

cv::Mat cut_out(const cv::Mat& image, const cv::Rect& box) {
  return fastgmm::to_mat(fastgmm::cut_out(image_view(image), to_rect(box)).mask);
}

template <bool FromMask>
class Tracked {
 public:
  static constexpr bool has_mask = true;

  Tracked(const AnnotatedFrame& first, const cv::Rect& box)
      : tracker_(FromMask ? fastgmm::Tracker(image_view(first.image), image_view(first.truth))
                          : fastgmm::Tracker(image_view(first.image), to_rect(box))) {}
  void update(const cv::Mat& image) { tracker_.update(image_view(image)); }
  cv::Mat mask() const { return fastgmm::to_mat(tracker_.track().mask); }
  cv::Rect box() const { return cv::boundingRect(mask()); }

 private:
  fastgmm::Tracker tracker_;
};

class Taught {
 public:
  static constexpr bool has_mask = true;

  Taught(const AnnotatedFrame& first, const cv::Rect& /*box*/)
      : label_(segmenter_.teach(image_view(first.image), image_view(first.truth))) {}
  void update(const cv::Mat& image) { labels_ = &segmenter_.update(image_view(image)).labels; }
  cv::Mat mask() const { return fastgmm::to_mat(fastgmm::label_mask(*labels_, label_)); }
  cv::Rect box() const { return cv::boundingRect(mask()); }

 private:
  fastgmm::Segmenter segmenter_;
  fastgmm::Label label_;
  const fastgmm::Image<fastgmm::Label>* labels_ = nullptr;
};

struct Scores {
  double milliseconds = 0;
  benchmark::UserCounters counters;
};

cv::Rect first_box(const Clip& clip, const AnnotatedFrame& first) {
  const cv::Rect box = cv::boundingRect(first.truth);
  if (box.empty()) throw std::runtime_error("the first frame of " + clip.name + " has no object");
  return box;
}

template <cv::Mat (*Cut)(const cv::Mat&, const cv::Rect&)>
Scores score_cut(const Clip& clip) {
  const AnnotatedFrame first = clip.frame(0);
  const cv::Rect box = first_box(clip, first);
  const examples::Stopwatch stopwatch;
  const cv::Mat mask = Cut(first.image, box);
  const double milliseconds = stopwatch.milliseconds();
  return {milliseconds, {{"J", bench::overlap(mask, first.truth)}}};
}

/// As in DAVIS, the first and the last frame are not scored.
template <class Method>
Scores score_track(const Clip& clip) {
  const AnnotatedFrame first = clip.frame(0);
  const cv::Rect box = first_box(clip, first);
  const examples::Stopwatch start;
  Method method(first, box);
  Scores scores{0, {{"start_ms", start.milliseconds()}}};
  const int scored = clip.length - 2;
  for (int index = 1; index <= scored; ++index) {
    const auto [image, truth] = clip.frame(index);
    const examples::Stopwatch stopwatch;
    method.update(image);
    scores.milliseconds += stopwatch.milliseconds() / scored;
    scores.counters["box_overlap"] +=
        bench::overlap(method.box(), cv::boundingRect(truth)) / scored;
    if constexpr (Method::has_mask) {
      scores.counters["J"] += bench::overlap(method.mask(), truth) / scored;
    }
  }
  return scores;
}

constexpr std::pair<const char*, Scores (*)(const Clip&)> methods[] = {
    {"cut_out/fastgmm", score_cut<cut_out>},
    {"cut_out/grabcut", score_cut<bench::grab_cut>},
    {"track/fastgmm_from_mask", score_track<Tracked<true>>},
    {"track/fastgmm_from_box", score_track<Tracked<false>>},
    {"track/csrt", score_track<bench::Csrt>},
    {"track/camshift", score_track<bench::CamShift>},
    {"teach/fastgmm", score_track<Taught>}};

/// Reports the mean of `count` measurements. `measure(i)` does its own timing, which leaves out the
/// making of frames and the scoring.
template <class Measure>
void add_mean(const std::string& name, std::size_t count, Measure measure) {
  const auto body = [=](benchmark::State& state) {
    std::size_t next = 0;
    for ([[maybe_unused]] auto iteration : state) {
      const Scores scores = measure(next++);
      state.SetIterationTime(scores.milliseconds / 1000);
      for (const auto& [counter, value] : scores.counters) {
        state.counters[counter] += value / static_cast<double>(count);
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Unit(benchmark::kMillisecond)
      ->UseManualTime()
      ->Iterations(static_cast<benchmark::IterationCount>(count));
}

void add_scene(const cv::Size& size, std::size_t runs) {
  const std::string name = cv::format("%dx%d", size.width, size.height);
  const bench::CupScene scene(size);
  const Clip clip{name, bench::CupScene::length, [=](int index) { return scene.frame(index); }};
  for (const auto& method : methods) {
    add_mean(method.first + ("/" + name), runs, [=](std::size_t) { return method.second(clip); });
  }
  // The cup vanishes after the first frame, so J is the share of frames in which it stays lost.
  const Clip gone{name, clip.length, [=](int index) { return scene.frame(index, index == 0); }};
  add_mean("track/fastgmm_while_lost/" + name, runs,
           [=](std::size_t) { return score_track<Tracked<true>>(gone); });
}

void add_davis(const std::vector<Clip>& clips) {
  for (const auto& method : methods) {
    const std::string name = method.first + std::string("/");
    // The mean reuses the clips' own rows, and scores only those that a filter left out.
    const auto known = std::make_shared<std::vector<std::optional<Scores>>>(clips.size());
    for (std::size_t i = 0; i < clips.size(); ++i) {
      add_mean(name + clips[i].name, 1, [=, clip = clips[i]](std::size_t) {
        return (*known)[i].emplace(method.second(clip));
      });
    }
    add_mean(name + "mean", clips.size(), [=](std::size_t i) {
      const std::optional<Scores>& scores = (*known)[i];
      return scores ? *scores : method.second(clips[i]);
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  cv::setNumThreads(1);
  return bench::run(argc, argv, [](const std::vector<examples::Path>& paths) {
    if (paths.size() > 2) throw std::runtime_error("the arguments are [DAVIS [LIST]]");
    if (!paths.empty()) {
      return add_davis(bench::davis_clips(paths[0], paths.size() > 1 ? paths[1] : ""));
    }
    add_scene({320, 180}, 5);
    add_scene({854, 480}, 5);
    add_scene({3840, 2160}, 1);
  });
}
