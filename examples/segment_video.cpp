// Follows the color classes or the regions of a video, a folder of frames or a camera.
#include <cstdio>
#include <optional>

#include "examples/common/box_option.hpp"
#include "examples/common/frame_times.hpp"
#include "examples/common/playback.hpp"
#include "examples/common/program.hpp"
#include "examples/common/segment_arguments.hpp"
#include "examples/common/stopwatch.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

struct Arguments : examples::SegmentArguments {
  examples::PlaybackArguments playback;
  std::optional<fastgmm::Rect> teach;
};

fastgmm::Label teach(fastgmm::Segmenter& segmenter, const cv::Mat& frame,
                     const fastgmm::Rect& around) {
  const cv::Rect box(around.x, around.y, around.width, around.height);
  if ((box & cv::Rect({}, frame.size())) != box) {
    throw std::runtime_error("--teach needs a rectangle inside the frame of " +
                             std::to_string(frame.cols) + "x" + std::to_string(frame.rows));
  }
  cv::Mat mask = cv::Mat::zeros(frame.size(), CV_8UC1);
  mask(box) = 255;
  return segmenter.teach(fastgmm::image_view(frame), fastgmm::image_view(mask));
}

/// Paints the classes in their mean colors, and the taught objects in magenta.
cv::Mat draw(const Arguments& arguments, const fastgmm::Segmentation& result,
             const fastgmm::ImageView& frame) {
  cv::Mat picture = arguments.draw(result.labels, frame);
  for (const fastgmm::Label label : result.model.taught) {
    picture.setTo(cv::Scalar(255, 0, 255),
                  fastgmm::to_mat(fastgmm::label_mask(result.labels, label)));
  }
  return picture;
}

void segment_frames(const Arguments& arguments) {
  examples::Playback playback(arguments.playback);
  std::vector<examples::Path> inputs = playback.inputs();
  inputs.push_back(arguments.load);
  examples::require_safe_outputs(inputs, {arguments.playback.output, arguments.save});
  auto segmenter =
      arguments.load.empty()
          ? fastgmm::Segmenter(arguments.options)
          : fastgmm::Segmenter(fastgmm::load_color_model(arguments.load), arguments.options);
  if (arguments.teach) {
    std::printf("taught label %d\n", teach(segmenter, playback.first_frame(), *arguments.teach));
  }
  examples::FrameTimes times;
  fastgmm::Regions last;
  const int count = playback.play([&](const cv::Mat& frame, int /*index*/) {
    const fastgmm::ImageView image = fastgmm::image_view(frame);
    const examples::Stopwatch stopwatch;
    if (arguments.regions) {
      last = fastgmm::segment_regions(image, arguments.region_options, last.model);
      times.add(stopwatch.milliseconds());
      return arguments.draw(last.labels, image);
    }
    const fastgmm::Segmentation& result = segmenter.update(image);
    times.add(stopwatch.milliseconds());
    return draw(arguments, result, image);
  });
  if (!arguments.save.empty()) fastgmm::save(arguments.save, segmenter.model());
  std::printf("%d frames: %s; %zu %s at the end\n", count, times.summary().c_str(),
              arguments.regions ? last.regions.size() : segmenter.model().labels.size(),
              arguments.regions ? "regions" : "classes");
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app(
      "Follows the color classes or the regions of a video, a folder of frames or a camera.",
      "segment_video");
  arguments.playback.add_to(app);
  examples::add_box_option(app, "--teach", arguments.teach, "around a thing in the first frame");
  arguments.add_to(app)->excludes("--teach");
  return examples::run_program(app, argc, argv, [&] { segment_frames(arguments); });
}
