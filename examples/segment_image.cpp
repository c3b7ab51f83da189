// Finds a photo's color classes or regions, and writes it in their mean colors.
#include <cstdio>

#include "examples/common/depth_arguments.hpp"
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
  examples::Path depth_file;
  examples::DepthArguments depth;
};

template <class Value>
void write_labels(const examples::Path& path, const fastgmm::Image<Value>& labels,
                  std::size_t count) {
  if (path.empty()) return;
  if (count > fastgmm::no_label) throw std::runtime_error("--labels holds at most 65,535 labels");
  // Narrowing to 16 bits turns no_region into no_label.
  examples::write_image(path,
                        fastgmm::to_mat<fastgmm::Label>(labels.template cast<fastgmm::Label>()));
}

void find_classes(const Arguments& arguments, const fastgmm::ImageView& image) {
  const bool learns = arguments.load.empty();
  const fastgmm::ColorModel model =
      learns ? fastgmm::ColorModel{} : fastgmm::load_color_model(arguments.load);

  const examples::Stopwatch stopwatch;
  const fastgmm::Segmentation result = learns ? fastgmm::segment(image, arguments.options)
                                              : fastgmm::segment(image, model, arguments.options);
  const double milliseconds = stopwatch.milliseconds();

  examples::write_image(arguments.output, arguments.draw(result.labels, image));
  write_labels(arguments.labels, result.labels, result.model.labels.size());
  if (!arguments.save.empty()) fastgmm::save(arguments.save, result.model);
  std::printf("%dx%d: %d classes in %.2f ms; wrote %s\n", image.width(), image.height(),
              result.model.mixture.size(), milliseconds, arguments.output.c_str());
}

void find_regions(const Arguments& arguments, const fastgmm::ImageView& image) {
  const cv::Mat depth =
      arguments.depth_file.empty() ? cv::Mat() : examples::read_depth(arguments.depth_file);
  const fastgmm::RegionOptions& options = arguments.region_options;

  const examples::Stopwatch stopwatch;
  const fastgmm::Regions result =
      depth.empty() ? fastgmm::segment_regions(image, options)
                    : fastgmm::segment_regions(image, arguments.depth.view(depth), options);
  const double milliseconds = stopwatch.milliseconds();

  examples::write_image(arguments.output, arguments.draw(result.labels, image));
  write_labels(arguments.labels, result.labels, result.regions.size());
  std::printf("%dx%d: %zu regions in %.2f ms; wrote %s\n", image.width(), image.height(),
              result.regions.size(), milliseconds, arguments.output.c_str());
}

void segment_file(Arguments arguments) {
  if (arguments.output.empty()) {
    arguments.output = arguments.input.stem().string() + "_segmented.png";
  }
  examples::require_safe_outputs({arguments.input, arguments.load, arguments.depth_file},
                                 {arguments.output, arguments.labels, arguments.save});
  examples::require_image_name(arguments.output);
  if (!arguments.labels.empty() && examples::extension_of(arguments.labels) != ".png") {
    throw std::runtime_error("--labels needs a .png file, which keeps 16-bit values exactly");
  }
  const cv::Mat photo = examples::read_image(arguments.input);
  (arguments.regions ? find_regions : find_classes)(arguments, fastgmm::image_view(photo));
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Finds a photo's color classes or regions, and writes it in their mean colors.",
               "segment_image");
  app.add_option("image", arguments.input, "The photo")->required();
  app.add_option("-o,--output", arguments.output,
                 "The picture to write; by default NAME_segmented.png, here");
  app.add_option("--labels", arguments.labels, "Also write each pixel's label, as a 16-bit PNG");
  auto* regions = arguments.add_to(app);
  // A loaded model is applied without further learning.
  app.get_option("--load")->excludes("--min-gain", "--max-classes");
  auto* depth =
      app.add_option("--depth", arguments.depth_file, "A depth image, registered to the photo");
  depth->needs(regions, arguments.depth.add_to(app)->needs(depth));
  return examples::run_program(app, argc, argv, [&] { segment_file(arguments); });
}
