// A stream of frames, each pixel format, color space and size, and what follows a segmentation.
// Usage: bench/run.sh video [PHOTO]
#include <sys/resource.h>

#include <algorithm>
#include <chrono>

#include "bench/support/harness.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

using fastgmm::PixelFormat;

/// Simulates a camera that pans over the photo by `swing` pixels, with sensor noise.
std::vector<cv::Mat> film(const examples::Path& path, int swing) {
  const cv::Mat wide = bench::read_photo(path, {640 + 2 * swing, 480 + swing});
  std::vector<cv::Mat> frames(50);
  cv::Mat noise(480, 640, CV_16SC3);
  cv::RNG random(1);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const double phase = 2 * CV_PI * static_cast<double>(i) / static_cast<double>(frames.size());
    const cv::Point corner(cvRound(swing * (1 + std::sin(phase))),
                           cvRound(swing * (1 + std::cos(phase)) / 2));
    random.fill(noise, cv::RNG::NORMAL, 0, 1.5);
    cv::add(wide(cv::Rect(corner, noise.size())), noise, frames[i], cv::noArray(), CV_8U);
  }
  return frames;
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

void time_stream(benchmark::State& state, const std::vector<cv::Mat>& frames, int threads) {
  fastgmm::SegmentOptions options;
  options.learner.threads = threads;
  fastgmm::Segmenter segmenter(options);
  for (const cv::Mat& frame : frames) segmenter.update(fastgmm::image_view(frame));
  std::vector<double> times(static_cast<std::size_t>(state.max_iterations));
  const double memory = peak_megabytes();
  std::size_t next = 0;
  int most = 0;
  bench::time(state, [&] {
    const auto start = std::chrono::steady_clock::now();
    most = std::max(
        most,
        segmenter.update(fastgmm::image_view(frames[next % frames.size()])).model.mixture.size());
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    times[next++] = took.count();
  });
  std::sort(times.begin(), times.end());
  state.counters["p99_ms"] = times[times.size() * 99 / 100];
  state.counters["worst_ms"] = times.back();
  state.counters["K"] = segmenter.model().mixture.size();
  state.counters["most_K"] = most;
  state.counters["MB_gained"] = peak_megabytes() - memory;
}

cv::Mat converted(const cv::Mat& bgr, int code, int depth = CV_8U, double factor = 1) {
  cv::Mat result;
  cv::cvtColor(bgr, result, code);
  result.convertTo(result, depth, factor);
  return result;
}

/// Converts to a YUV format, by way of planes with the chroma at half size.
cv::Mat packed_yuv(const cv::Mat& bgr, PixelFormat format) {
  cv::Mat planar = converted(bgr, cv::COLOR_BGR2YUV_I420);
  const cv::Size half = bgr.size() / 2;
  std::uint8_t* u = planar.ptr(bgr.rows);
  cv::Mat chroma;
  cv::merge(std::vector{cv::Mat(half, CV_8U, u), cv::Mat(half, CV_8U, u + half.area())}, chroma);
  if (format == PixelFormat::nv12) {
    chroma.reshape(1).copyTo(planar.rowRange(bgr.rows, planar.rows));
    return planar;
  }
  cv::resize(chroma, chroma, {half.width, bgr.rows}, 0, 0, cv::INTER_NEAREST);
  std::vector planes{planar.rowRange(0, bgr.rows), chroma.reshape(1)};
  if (format == PixelFormat::uyvy) std::swap(planes[0], planes[1]);
  cv::Mat packed;
  cv::merge(planes, packed);
  return packed;
}

/// Times `segment` as it learns a model, and with one that was learned earlier.
void add_segment(const std::string& name, const cv::Mat& image, PixelFormat format,
                 const fastgmm::SegmentOptions& options = {}) {
  for (const bool learns : {true, false}) {
    bench::add((learns ? "segment/" : "label/") + name, [=](benchmark::State& state) {
      const fastgmm::ImageView view = fastgmm::image_view(image, format);
      const fastgmm::ColorModel model = fastgmm::segment(view, options).model;
      bench::time(state, [&] {
        return learns ? fastgmm::segment(view, options) : fastgmm::segment(view, model, options);
      });
      state.counters["K"] = model.mixture.size();
    });
  }
}

void add_stills(const examples::Path& path) {
  const cv::Mat bgr = bench::read_photo(path);
  add_segment("bgr8", bgr, PixelFormat::bgr8);
  add_segment("rgba8", converted(bgr, cv::COLOR_BGR2RGBA), PixelFormat::rgba8);
  add_segment("mono8", converted(bgr, cv::COLOR_BGR2GRAY), PixelFormat::mono8);
  add_segment("mono16", converted(bgr, cv::COLOR_BGR2GRAY, CV_16U, 257), PixelFormat::mono16);
  add_segment("rgb16", converted(bgr, cv::COLOR_BGR2RGB, CV_16U, 257), PixelFormat::rgb16);
  add_segment("rgb32f", converted(bgr, cv::COLOR_BGR2RGB, CV_32F, 1 / 255.0), PixelFormat::rgb32f);
  for (const auto& [name, format] : {std::pair{"yuyv", PixelFormat::yuyv},
                                     {"uyvy", PixelFormat::uyvy},
                                     {"nv12", PixelFormat::nv12}}) {
    add_segment(name, packed_yuv(bgr, format), format);
  }
  fastgmm::SegmentOptions options;
  options.color_space = fastgmm::ColorSpace::lab;
  add_segment("lab", bgr, PixelFormat::bgr8, options);
  options.color_space = fastgmm::ColorSpace::chromaticity;
  add_segment("chromaticity", bgr, PixelFormat::bgr8, options);
  options = {};
  for (const cv::Size size : {cv::Size(160, 120), cv::Size(3840, 2160)}) {
    for (options.learner.threads = 1; options.learner.threads <= 2; ++options.learner.threads) {
      add_segment(cv::format("%dx%d/threads=%d", size.width, size.height, options.learner.threads),
                  bench::read_photo(path, size), PixelFormat::bgr8, options);
    }
  }

  const auto add_after = [&bgr](const std::string& name, auto work) {
    bench::add("after/" + name, [=](benchmark::State& state) {
      const fastgmm::ImageView view = fastgmm::image_view(bgr);
      const fastgmm::Segmentation result = fastgmm::segment(view);
      bench::time(state, [&] { return work(result, view); });
    });
  };
  add_after("label_statistics", [](const auto& s, const auto& view) {
    return fastgmm::label_statistics(s.labels, view);
  });
  add_after("label_statistics/opencv", [bgr](const auto& s, const auto&) {
    double sum = 0;
    for (const fastgmm::Label label : s.model.labels) {
      const cv::Mat mask = fastgmm::to_mat(s.labels) == label;
      sum += cv::moments(mask, true).m10 + cv::boundingRect(mask).x + cv::mean(bgr, mask)[0];
    }
    return sum;
  });
  add_after("label_mask/opencv",
            [](const auto& s, const auto&) { return cv::Mat(fastgmm::to_mat(s.labels) == 0); });
  add_after("label_mask",
            [](const auto& s, const auto&) { return fastgmm::label_mask(s.labels, 0); });
  add_after("label_probability", [](const auto& s, const auto& view) {
    return fastgmm::label_probability(view, s.model, 0);
  });
  add_after("paint",
            [](const auto& s, const auto& view) { return fastgmm::paint(s.labels, view); });
  add_after("teach", [](const auto&, const auto& view) {
    cv::Mat mask = cv::Mat::zeros(480, 640, CV_8U);
    mask(cv::Rect(280, 160, 60, 40)) = 1;
    return fastgmm::Segmenter().teach(view, fastgmm::image_view(mask));
  });
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, [](const std::vector<examples::Path>& arguments) {
    const examples::Path path = arguments.empty() ? bench::bundled_photo : arguments[0];
    bench::add("stream/still", [=](auto& state) { time_stream(state, film(path, 0), 1); });
    for (const int threads : {1, 2}) {
      bench::add(cv::format("stream/moving/threads=%d", threads),
                 [=](auto& state) { time_stream(state, film(path, 150), threads); });
    }
    add_stills(path);
    bench::add("endurance", [=](auto& state) {
      time_stream(state, film(path, 150), 1);
    })->Iterations(100000);
  });
}
