// Follows the color classes or the regions of a video, a folder of frames or a camera.
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>

#include "examples/common/frame_times.hpp"
#include "examples/common/frames.hpp"
#include "examples/common/program.hpp"
#include "examples/common/segment_arguments.hpp"
#include "examples/common/viewer.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

struct Arguments : examples::SegmentArguments {
  examples::Path input;
  examples::Path output;
  std::optional<int> camera;
  std::vector<int> teach;
  int frames = 0;
};

fastgmm::Label teach(fastgmm::Segmenter& segmenter, const cv::Mat& frame, const cv::Rect& box) {
  if (box.empty() || (box & cv::Rect({}, frame.size())) != box) {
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

std::unique_ptr<examples::Viewer> open_viewer(const Arguments& arguments,
                                              const examples::Frames& frames) {
  if (!arguments.output.empty()) {
    return examples::Viewer::file(arguments.output, frames.rate(), frames.count());
  }
  // A camera sets its own pace, and waiting would only queue its frames.
  return examples::Viewer::window(arguments.camera ? HUGE_VAL : frames.rate());
}

void segment_frames(const Arguments& arguments) {
  examples::require_safe_outputs({arguments.input, arguments.load},
                                 {arguments.output, arguments.save});
  auto segmenter =
      arguments.load.empty()
          ? fastgmm::Segmenter(arguments.options)
          : fastgmm::Segmenter(fastgmm::load_color_model(arguments.load), arguments.options);
  examples::Frames frames =
      arguments.camera ? examples::Frames(*arguments.camera) : examples::Frames(arguments.input);
  auto viewer = open_viewer(arguments, frames);
  examples::FrameTimes times;
  fastgmm::Regions last;
  bool goes_on = true;
  for (cv::Mat frame; goes_on && frames.read(frame);) {
    if (const auto& box = arguments.teach; times.count() == 0 && !box.empty()) {
      std::printf("taught label %d\n", teach(segmenter, frame, {box[0], box[1], box[2], box[3]}));
    }
    const fastgmm::ImageView image = fastgmm::image_view(frame);
    const examples::Stopwatch stopwatch;
    cv::Mat picture;
    if (arguments.regions) {
      last = fastgmm::segment_regions(image, arguments.region_options, last.model);
      times.add(stopwatch.milliseconds());
      picture = arguments.draw(last.labels, image);
    } else {
      const fastgmm::Segmentation& result = segmenter.update(image);
      times.add(stopwatch.milliseconds());
      picture = draw(arguments, result, image);
    }
    goes_on = viewer->show(picture) && times.count() != arguments.frames;
  }
  viewer.reset();
  if (times.count() == 0) throw std::runtime_error("the input has no frame that can be read");
  if (goes_on && times.count() < frames.count()) {
    std::fprintf(stderr, "segment_video: the video states %d frames, but ends after %d\n",
                 frames.count(), times.count());
  }
  if (!arguments.save.empty()) fastgmm::save(arguments.save, segmenter.model());
  std::printf("%d frames: median %.2f ms, worst %.2f ms; %zu %s at the end\n", times.count(),
              times.median(), times.worst(),
              arguments.regions ? last.regions.size() : segmenter.model().labels.size(),
              arguments.regions ? "regions" : "classes");
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app(
      "Follows the color classes or the regions of a video, a folder of frames or a camera.",
      "segment_video");
  auto* source = app.add_option_group("source")->require_option(1);
  source->add_option("input", arguments.input, "A video file, or a folder of frames");
  // OpenCV reads the hundreds of a camera's index as the number of a backend.
  source->add_option("--camera", arguments.camera, "A camera's number, such as 0")
      ->check(CLI::Range(0, 99));
  app.add_option("-o,--output", arguments.output,
                 "Write a video (.avi or .mp4) and open no window");
  app.add_option("--teach", arguments.teach, "X,Y,WIDTH,HEIGHT around a thing in the first frame")
      ->expected(4)
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--frames", arguments.frames, "Stop after this many frames")
      ->check(CLI::PositiveNumber);
  arguments.add_to(app)->excludes("--teach");
  return examples::run_program(app, argc, argv, [&] { segment_frames(arguments); });
}
