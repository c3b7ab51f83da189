// Just enough plotting for the examples, on OpenCV.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/model/component.hpp"

namespace examples {

/// Returns a BGR color. Hues step by the golden angle, so that any number of them stay apart.
inline cv::Vec3b color_of(int label) {
  const double hue = 2.399963 * label;
  const double middle = 130 + 25 * (label % 3);
  const auto channel = [&](double phase) {
    return cv::saturate_cast<uchar>(middle + 100 * std::cos(hue + phase));
  };
  return {channel(0), channel(2.094), channel(4.189)};
}

struct Axis {
  std::string name;
  double low = 0;
  double high = 1;
  bool reversed = false;

  /// Spans the finite values, with a margin.
  template <class Values>
  static Axis around(const std::string& title, const Values& values) {
    Axis axis{title, HUGE_VAL, -HUGE_VAL};
    for (const double value : values) {
      if (std::isfinite(value)) {
        axis = {title, std::min(axis.low, value), std::max(axis.high, value)};
      }
    }
    if (axis.low > axis.high) return {title};
    const double margin = axis.high > axis.low ? axis.span() / 20 : 1 + std::abs(axis.low) / 100;
    return {title, axis.low - margin, axis.high + margin};
  }

  double span() const { return high - low; }
  double at(double fraction) const { return low + fraction * span(); }
  /// Returns how far along the drawn axis a value lies, from 0 to 1.
  double fraction_of(double value) const {
    return (reversed ? high - value : value - low) / span();
  }
};

class Plot {
 public:
  /// The side of the square inside the axes, in pixels.
  static constexpr int side = 480;

  Plot(const std::string& title, const Axis& x, const Axis& y)
      : x_(x),
        y_(y),
        image_(top + side + 50, left + side + 30, CV_8UC3, cv::Scalar::all(255)),
        area_(image_({left, top, side, side})) {
    cv::rectangle(image_, cv::Rect(left - 1, top - 1, side + 2, side + 2), cv::Scalar::all(90));
    write(title, {left + side / 2, 18}, 0.5);
    write(x.name, {left + side / 2, top + side + 40}, 0.5);
    write(y.name, {8, top - 10}, 0);
    for_each_tick(x, [&](int place, const char* value) {
      cv::line(image_, {left + place, top + side}, {left + place, top + side + 4}, {});
      write(value, {left + place, top + side + 20}, 0.5);
    });
    for_each_tick(y, [&](int place, const char* value) {
      cv::line(image_, {left - 5, top + side - place}, {left - 1, top + side - place}, {});
      write(value, {left - 8, top + side - place + 4}, 1);
    });
  }

  const cv::Mat& image() const { return image_; }
  cv::Mat& area() { return area_; }

  void dot(double x, double y, const cv::Scalar& color, double radius) {
    if (!std::isfinite(x + y)) return;
    cv::circle(area_, place({x, y}), cvRound(radius * subpixels), color, cv::FILLED,
               radius < 1 ? cv::LINE_8 : cv::LINE_AA, subpixel_bits);
  }

  void line(const std::vector<cv::Point2d>& points, const cv::Scalar& color, int thickness = 1) {
    std::vector<cv::Point> places(points.size());
    std::transform(points.begin(), points.end(), places.begin(), [&](auto p) { return place(p); });
    cv::polylines(area_, places, false, color, thickness, cv::LINE_AA, subpixel_bits);
  }

  /// Draws the component's contour at two standard deviations, on the axes i and j.
  template <class Scalar, int Dim>
  void ellipse(const fastgmm::Component<Scalar, Dim>& component, int i, int j,
               const cv::Scalar& color, int thickness = 1) {
    const double across = std::sqrt(component.covariance(i, i));
    const double shear = component.covariance(i, j) / across;
    const double up = std::sqrt(std::max(0.0, component.covariance(j, j) - shear * shear));
    constexpr int corners = 64;
    std::vector<cv::Point2d> outline;
    for (int corner = 0; corner <= corners; ++corner) {
      const double u = 2 * std::cos(2 * CV_PI * corner / corners);
      const double v = 2 * std::sin(2 * CV_PI * corner / corners);
      outline.emplace_back(component.mean(i) + across * u, component.mean(j) + shear * u + up * v);
    }
    line(outline, color, thickness);
  }

 private:
  static constexpr int left = 80;
  static constexpr int top = 46;
  static constexpr int subpixel_bits = 4;
  static constexpr int subpixels = 1 << subpixel_bits;

  cv::Point place(const cv::Point2d& point) const {
    const auto scaled = [](double fraction) {
      constexpr double far_outside = 50;
      return cvRound(std::clamp(fraction, -far_outside, far_outside) * side * subpixels);
    };
    return {scaled(x_.fraction_of(point.x)), scaled(1 - y_.fraction_of(point.y))};
  }

  /// Puts ticks at round values, which are 1, 2 or 5 times a power of ten apart.
  template <class Mark>
  static void for_each_tick(const Axis& axis, const Mark& mark) {
    constexpr int most_ticks = 6;
    const double power = std::pow(10, std::floor(std::log10(axis.span() / most_ticks)));
    const double least = axis.span() / most_ticks / power;
    const double step = power * (least <= 2 ? 2 : (least <= 5 ? 5 : 10));
    for (int tick = 0; tick <= most_ticks; ++tick) {
      const double value = (std::ceil(axis.low / step) + tick) * step;
      if (!(value <= axis.high)) break;
      std::array<char, 32> digits{};
      std::snprintf(digits.data(), digits.size(), "%.8g", value);
      mark(cvRound(axis.fraction_of(value) * side), digits.data());
    }
  }

  /// That `fraction` of the text lies left of `anchor`. OpenCV's font has only ASCII.
  void write(const std::string& words, cv::Point anchor, double fraction) {
    constexpr double scale = 0.42;
    const std::string shown = fastgmm::detail::excerpt(words, 70);
    const int width = cv::getTextSize(shown, cv::FONT_HERSHEY_SIMPLEX, scale, 1, nullptr).width;
    anchor.x -= cvRound(fraction * width);
    cv::putText(image_, shown, anchor, cv::FONT_HERSHEY_SIMPLEX, scale, {}, 1, cv::LINE_AA);
  }

  Axis x_;
  Axis y_;
  cv::Mat image_;
  cv::Mat area_;
};

}  // namespace examples
