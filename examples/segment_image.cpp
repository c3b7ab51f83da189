// Finds a photo's color classes, and writes it in their mean colors.
#include <cstdio>

#include "examples/common/files.hpp"
#include "examples/common/program.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

struct Arguments {
  examples::Path input;
  examples::Path output;
  examples::Path labels;
  fastgmm::SegmentOptions options;
};

void segment_file(Arguments arguments) {
  if (arguments.output.empty())
    arguments.output = arguments.input.stem().string() + "_segmented.png";
  examples::require_safe_outputs({arguments.input}, {arguments.output, arguments.labels});
  if (!arguments.labels.empty() && arguments.labels.extension() != ".png") {
    throw std::runtime_error("--labels needs a .png file, which keeps 16-bit values exactly");
  }
  const cv::Mat photo = examples::read_image(arguments.input);
  const fastgmm::ImageView image = fastgmm::image_view(photo);

  const examples::Stopwatch stopwatch;
  const fastgmm::Segmentation result = fastgmm::segment(image, arguments.options);
  const double milliseconds = stopwatch.milliseconds();

  examples::write_image(arguments.output, fastgmm::to_mat(fastgmm::paint(result.labels, image)));
  if (!arguments.labels.empty())
    examples::write_image(arguments.labels, fastgmm::to_mat(result.labels));
  std::printf("%dx%d: %d classes in %.2f ms; wrote %s\n", image.width(), image.height(),
              result.model.mixture.size(), milliseconds, arguments.output.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  fastgmm::Options& learner = arguments.options.learner;
  CLI::App app("Finds a photo's color classes, and writes it in their mean colors.",
               "segment_image");
  app.option_defaults()->always_capture_default();
  app.add_option("image", arguments.input, "The photo")->required();
  app.add_option("-o,--output", arguments.output,
                 "The picture to write; by default NAME_segmented.png, here");
  app.add_option("--labels", arguments.labels, "Also write each pixel's label, as a 16-bit PNG");
  app.add_option("--min-gain", learner.min_gain,
                 "Nats per pixel that a class must add; less gives more classes");
  app.add_option("--max-classes", learner.max_components, "The most classes");
  app.add_option("--threads", learner.threads, "Threads to use");
  return examples::run_program(app, argc, argv, [&] { segment_file(arguments); });
}
