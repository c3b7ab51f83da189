// Follows one object's mask through a video, a folder of frames or a camera.
#include <algorithm>
#include <cstdio>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "examples/common/box_option.hpp"
#include "examples/common/frame_times.hpp"
#include "examples/common/playback.hpp"
#include "examples/common/program.hpp"
#include "examples/common/stopwatch.hpp"
#include "examples/common/track_files.hpp"
#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/vision/tracker.hpp"

namespace {

struct Arguments {
  examples::PlaybackArguments playback;
  std::optional<fastgmm::Rect> box;
  examples::Path mask;
  examples::Path masks;
  examples::Path csv;
};

fastgmm::Rect dragged_box(examples::Playback& playback) {
  const cv::Rect box = playback.ask_for_box();
  if (box.empty()) throw std::runtime_error("no box was dragged");
  std::printf("Dragged --box %d,%d,%d,%d\n", box.x, box.y, box.width, box.height);
  return {box.x, box.y, box.width, box.height};
}

/// The object is given as a mask or as a box.
template <class Object>
fastgmm::Tracker start_from(const Object& object, const cv::Mat& frame) {
  const examples::Stopwatch stopwatch;
  fastgmm::Tracker tracker(fastgmm::image_view(frame), object);
  const double milliseconds = stopwatch.milliseconds();
  std::printf("%dx%d: started from %td pixels in %.2f ms\n", frame.cols, frame.rows,
              tracker.track().mask.count(), milliseconds);
  return tracker;
}

fastgmm::Tracker start(const Arguments& arguments, examples::Playback& playback) {
  if (arguments.mask.empty()) {
    const fastgmm::Rect box = arguments.box ? *arguments.box : dragged_box(playback);
    return start_from(box, playback.first_frame());
  }
  const cv::Mat mask = examples::read_mask(arguments.mask, playback.first_frame().size());
  if (cv::countNonZero(mask) == 0) examples::fail("track", arguments.mask, "it marks no pixel");
  return start_from(fastgmm::image_view(mask), playback.first_frame());
}

/// Tints and outlines the object in magenta, and writes the confidence in the corner.
cv::Mat draw(const fastgmm::Track& track, const cv::Mat& frame) {
  const cv::Scalar magenta(255, 0, 255);
  const cv::Mat mask = fastgmm::to_mat(track.mask);
  cv::Mat picture = examples::with_bit_depth(frame, CV_8U);
  cv::Mat(0.6 * picture + 0.4 * magenta).copyTo(picture, mask);

  // Lines and letters grow with the frame, so that they look alike at every resolution.
  const double scale = std::max(0.4, frame.rows / 720.0);
  const int thickness = cvCeil(1.5 * scale);
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  cv::polylines(picture, outlines, true, magenta, thickness);
  const std::string caption = track.lost ? "lost" : cv::format("confidence %.2f", track.confidence);
  // A dark edge keeps the letters legible on any scene.
  for (const auto& [gray, width] : {std::pair{0, 4 * thickness}, std::pair{255, thickness}}) {
    cv::putText(picture, caption, cv::Point2d(12, 32) * scale, cv::FONT_HERSHEY_SIMPLEX, scale,
                cv::Scalar::all(gray), width, cv::LINE_AA);
  }
  return picture;
}

void track_frames(const Arguments& arguments) {
  if (!arguments.box && arguments.mask.empty() && !examples::has_display()) {
    throw std::runtime_error("there is no display to drag a box in: give --box or --mask");
  }
  examples::Playback playback(arguments.playback);
  std::vector<examples::Path> inputs = playback.inputs();
  inputs.push_back(arguments.mask);
  examples::require_safe_outputs(inputs, {arguments.playback.output, arguments.csv});
  examples::MaskFolder::require_safe(arguments.masks, inputs);
  fastgmm::Tracker tracker = start(arguments, playback);

  std::optional<examples::MaskFolder> masks;
  std::optional<examples::PositionTable> positions;
  if (!arguments.masks.empty()) masks.emplace(arguments.masks);
  if (!arguments.csv.empty()) positions.emplace(arguments.csv);
  examples::FrameTimes times;
  int lost = 0;
  const int count = playback.play([&](const cv::Mat& frame, int index) {
    if (index > 0) {
      const examples::Stopwatch stopwatch;
      tracker.update(fastgmm::image_view(frame));
      times.add(stopwatch.milliseconds());
    }
    const fastgmm::Track& track = tracker.track();
    if (track.lost) ++lost;
    if (masks) masks->write(index, track);
    if (positions) positions->write(index, track);
    return draw(track, frame);
  });
  std::printf("%d frames: %s; lost in %d\n", count, times.summary().c_str(), lost);
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Follows one object's mask through a video, a folder of frames or a camera.",
               "track_object");
  app.footer("Without --box or --mask, drag a box around the object in a window.");
  arguments.playback.add_to(app);
  auto* box =
      examples::add_box_option(app, "--box", arguments.box, "around the object in the first frame");
  app.add_option("--mask", arguments.mask,
                 "An image that marks the object in the first frame, on black or transparency")
      ->excludes(box);
  app.add_option("--masks", arguments.masks, "A folder for each frame's mask, from 00000.png");
  app.add_option("--csv", arguments.csv, "Write each frame's state, confidence, centroid and box");
  return examples::run_program(app, argc, argv, [&] { track_frames(arguments); });
}
