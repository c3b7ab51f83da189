// Follows the color classes or the regions of a video, a folder of frames or a camera.
#include <algorithm>
#include <cstdio>
#include <optional>

#include "examples/common/program.hpp"
#include "examples/common/region_arguments.hpp"
#include "examples/common/segment_arguments.hpp"
#include "examples/common/video.hpp"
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
  examples::RegionArguments regions;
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

/// The classes in their mean colors, and taught things in magenta.
cv::Mat draw(const Arguments& arguments, const fastgmm::Segmentation& result,
             const fastgmm::ImageView& frame) {
  cv::Mat picture = arguments.regions.draw(result.labels, frame);
  for (const fastgmm::Label label : result.model.taught) {
    picture.setTo(cv::Scalar(255, 0, 255),
                  fastgmm::to_mat(fastgmm::label_mask(result.labels, label)));
  }
  return picture;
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
  examples::Viewer viewer(arguments.output, frames.rate());
  examples::FrameTimes times;
  fastgmm::Regions last;
  for (cv::Mat frame;
       (arguments.frames == 0 || times.count() < arguments.frames) && frames.read(frame);) {
    if (const auto& box = arguments.teach; times.count() == 0 && !box.empty()) {
      std::printf("taught label %d\n", teach(segmenter, frame, {box[0], box[1], box[2], box[3]}));
    }
    const fastgmm::ImageView image = fastgmm::image_view(frame);
    const examples::Stopwatch stopwatch;
    if (arguments.regions.wanted) {
      last = fastgmm::segment_regions(image, arguments.regions.options, last.model);
      times.add(stopwatch.milliseconds(), frames.count());
      if (!viewer.show(arguments.regions.draw(last.labels, image))) break;
    } else {
      const fastgmm::Segmentation& result = segmenter.update(image);
      times.add(stopwatch.milliseconds(), frames.count());
      if (!viewer.show(draw(arguments, result, image))) break;
    }
  }
  if (times.count() == 0) throw std::runtime_error("the input has no frame that can be read");
  viewer.finish();
  if (!arguments.save.empty()) fastgmm::save(arguments.save, segmenter.model());
  const bool regions = arguments.regions.wanted;
  std::printf("%s; %zu %s at the end\n", times.summary().c_str(),
              regions ? last.regions.size() : segmenter.model().labels.size(),
              regions ? "regions" : "classes");
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app(
      "Follows the color classes or the regions of a video, a folder of frames or a camera.",
      "segment_video");
  auto* source = app.add_option_group("source")->require_option(1);
  source->add_option("input", arguments.input, "A video file, or a folder of frames");
  source->add_option("--camera", arguments.camera, "A camera's number, such as 0");
  app.add_option("-o,--output", arguments.output,
                 "Write a video (.avi or .mp4) and open no window");
  app.add_option("--teach", arguments.teach, "X,Y,WIDTH,HEIGHT around a thing in the first frame")
      ->expected(4)
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--frames", arguments.frames, "Stop after this many frames")
      ->check(CLI::PositiveNumber);
  arguments.add_to(app);
  arguments.regions.add_to(app)->excludes("--teach");
  return examples::run_program(app, argc, argv, [&] { segment_frames(arguments); });
}
