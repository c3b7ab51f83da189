// Paints a photo's color classes or regions in their mean colors, or cuts an object out of it.
#include <cstdio>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "examples/common/box_option.hpp"
#include "examples/common/depth_arguments.hpp"
#include "examples/common/files.hpp"
#include "examples/common/program.hpp"
#include "examples/common/segment_arguments.hpp"
#include "examples/common/stopwatch.hpp"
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
  std::optional<fastgmm::Rect> cut_out;
  examples::Path mask;
  examples::Path object_strokes;
  examples::Path background_strokes;

  /// Returns an empty matrix if no depth was given.
  cv::Mat read_depth() const {
    return depth_file.empty() ? cv::Mat() : examples::read_depth(depth_file);
  }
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
  const cv::Mat depth = arguments.read_depth();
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
  examples::require_png_name(arguments.labels, "--labels", "16-bit values exactly");
  const cv::Mat photo = examples::read_image(arguments.input);
  (arguments.regions ? find_regions : find_classes)(arguments, fastgmm::image_view(photo));
}

/// Returns BGRA. PNG has no floats, so a photo of them gets 16 bits.
cv::Mat on_transparent_ground(const cv::Mat& photo, const cv::Mat& mask) {
  cv::Mat object = examples::with_bit_depth(photo, photo.depth() == CV_8U ? CV_8U : CV_16U);
  cv::cvtColor(object, object, cv::COLOR_BGR2BGRA);
  // The colors go too, so that a program that ignores alpha does not show the background again.
  return object.setTo(0, mask == 0);
}

void find_object(const Arguments& arguments, const cv::Mat& photo, const fastgmm::Rect& box) {
  const auto read_strokes = [&](const examples::Path& path) {
    return path.empty() ? cv::Mat() : examples::read_mask(path, photo.size());
  };
  const cv::Mat on_object = read_strokes(arguments.object_strokes);
  const cv::Mat on_background = read_strokes(arguments.background_strokes);
  fastgmm::Strokes strokes;
  if (!on_object.empty()) strokes.object = fastgmm::image_view(on_object);
  if (!on_background.empty()) strokes.background = fastgmm::image_view(on_background);
  const cv::Mat depth = arguments.read_depth();
  const fastgmm::ImageView image = fastgmm::image_view(photo);

  const examples::Stopwatch stopwatch;
  const fastgmm::Cutout result =
      depth.empty() ? fastgmm::cut_out(image, box, strokes)
                    : fastgmm::cut_out(image, arguments.depth.view(depth), box, strokes);
  const double milliseconds = stopwatch.milliseconds();

  const cv::Mat mask = fastgmm::to_mat(result.mask);
  examples::write_image(arguments.output, on_transparent_ground(photo, mask));
  examples::write_image(arguments.mask, mask);
  const int area = cv::countNonZero(mask);
  const std::string found = area > 0 ? cv::format("an object of %d pixels", area)
                                     : "no object in the box (an empty mask)";
  std::printf("%dx%d: %s in %.2f ms; wrote %s and %s\n", photo.cols, photo.rows, found.c_str(),
              milliseconds, arguments.output.c_str(), arguments.mask.c_str());
}

void cut_out_of_file(Arguments arguments, const fastgmm::Rect& box) {
  const std::string name = arguments.input.stem().string();
  if (arguments.output.empty()) arguments.output = name + "_object.png";
  if (arguments.mask.empty()) arguments.mask = name + "_mask.png";
  examples::require_safe_outputs({arguments.input, arguments.depth_file, arguments.object_strokes,
                                  arguments.background_strokes},
                                 {arguments.output, arguments.mask});
  examples::require_png_name(arguments.output, "--output of --cut-out", "transparency");
  examples::require_png_name(arguments.mask, "--mask", "the mask exactly");
  find_object(arguments, examples::read_image(arguments.input), box);
}

void run(const Arguments& arguments) {
  if (arguments.cut_out) return cut_out_of_file(arguments, *arguments.cut_out);
  if (!arguments.depth_file.empty() && !arguments.regions) {
    throw CLI::RequiresError("--depth", "--regions or --cut-out");
  }
  segment_file(arguments);
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Paints a photo's color classes or regions, or cuts an object out of it.",
               "segment_image");
  app.add_option("image", arguments.input, "The photo")->required();
  app.add_option("-o,--output", arguments.output,
                 "The picture to write; by default NAME_segmented.png or NAME_object.png, here");
  app.add_option("--labels", arguments.labels, "Also write each pixel's label, as a 16-bit PNG");
  arguments.add_to(app);
  // A loaded model is applied without further learning.
  app.get_option("--load")->excludes("--min-gain", "--max-classes");
  auto* depth =
      app.add_option("--depth", arguments.depth_file, "A depth image, registered to the photo");
  depth->needs(arguments.depth.add_to(app)->needs(depth));

  auto* cut_out = examples::add_box_option(app, "--cut-out", arguments.cut_out,
                                           "around an object, to write on a transparent ground");
  cut_out->excludes("--labels", "--space", "--min-gain", "--max-classes", "--threads", "--save",
                    "--load", "--regions", "--fineness", "--borders");
  app.add_option("--mask", arguments.mask, "The mask to write; by default NAME_mask.png, here")
      ->needs(cut_out);
  app.add_option("--object-strokes", arguments.object_strokes,
                 "An image that marks pixels on the object, on black or transparency")
      ->needs(cut_out);
  app.add_option("--background-strokes", arguments.background_strokes,
                 "An image that marks pixels off the object")
      ->needs(cut_out);
  return examples::run_program(app, argc, argv, [&] { run(arguments); });
}
