// Finds a photo's color classes, and writes it in their mean colors.
#include <cstdio>

#include "examples/common/files.hpp"
#include "examples/common/program.hpp"
#include "examples/common/segment_arguments.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

struct Arguments : examples::SegmentArguments {
  examples::Path input;
  examples::Path output;
  examples::Path labels;
};

void segment_file(Arguments arguments) {
  if (arguments.output.empty())
    arguments.output = arguments.input.stem().string() + "_segmented.png";
  examples::require_safe_outputs({arguments.input, arguments.load},
                                 {arguments.output, arguments.labels, arguments.save});
  if (!arguments.labels.empty() && arguments.labels.extension() != ".png") {
    throw std::runtime_error("--labels needs a .png file, which keeps 16-bit values exactly");
  }
  const cv::Mat photo = examples::read_image(arguments.input);
  const fastgmm::ImageView image = fastgmm::image_view(photo);

  const bool learns = arguments.load.empty();
  const fastgmm::ColorModel model =
      learns ? fastgmm::ColorModel{} : fastgmm::load_color_model(arguments.load);

  const examples::Stopwatch stopwatch;
  const fastgmm::Segmentation result = learns ? fastgmm::segment(image, arguments.options)
                                              : fastgmm::segment(image, model, arguments.options);
  const double milliseconds = stopwatch.milliseconds();

  examples::write_image(arguments.output, fastgmm::to_mat(fastgmm::paint(result.labels, image)));
  if (!arguments.labels.empty())
    examples::write_image(arguments.labels, fastgmm::to_mat(result.labels));
  if (!arguments.save.empty()) fastgmm::save(arguments.save, result.model);
  std::printf("%dx%d: %d classes in %.2f ms; wrote %s\n", image.width(), image.height(),
              result.model.mixture.size(), milliseconds, arguments.output.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Finds a photo's color classes, and writes it in their mean colors.",
               "segment_image");
  app.add_option("image", arguments.input, "The photo")->required();
  app.add_option("-o,--output", arguments.output,
                 "The picture to write; by default NAME_segmented.png, here");
  app.add_option("--labels", arguments.labels, "Also write each pixel's label, as a 16-bit PNG");
  arguments.add_to(app);
  return examples::run_program(app, argc, argv, [&] { segment_file(arguments); });
}
