// A ray-cast depth image: a box on a table, before a wall.
#pragma once

#include "fastgmm/vision/depth_view.hpp"
#include "tests/support/canvas.hpp"

namespace support {

struct Tabletop {
  enum Face : std::uint8_t { table, wall, box_top, box_front, box_side, face_count };

  int width;
  int height;
  fastgmm::Intrinsics camera;
  fastgmm::Image<std::uint16_t> millimeters;
  fastgmm::Image<std::uint8_t> faces;

  /// `noise` is the standard deviation of the depth at 1 m, in meters. It grows with depth squared.
  explicit Tabletop(double noise = 0.0015, int columns = 640, int rows = 480)
      : width(columns),
        height(rows),
        camera{0.82 * columns, 0.82 * columns, (columns - 1) / 2.0, (rows - 1) / 2.0},
        millimeters(rows, columns),
        faces(rows, columns) {
    Random random(3);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const auto [depth, face] = cast((x - camera.cx) / camera.fx, (y - camera.cy) / camera.fy);
        const double seen = depth + noise * depth * depth * random.normal();
        millimeters(y, x) = static_cast<std::uint16_t>(std::lround(1000 * seen));
        faces(y, x) = face;
      }
    }
  }

  fastgmm::DepthView depth() const { return {millimeters.data(), width, height, camera}; }
  Canvas white() const {
    return {width, height, 2, 1, [](int, int) { return Color{230, 230, 230}; }};
  }
  fastgmm::Image<std::uint8_t> mask(int face) const {
    return (faces.array() == static_cast<std::uint8_t>(face)).cast<std::uint8_t>();
  }

 private:
  /// The world's axes are right, forward and up, from the camera, which looks down by `pitch`.
  static std::pair<double, Face> cast(double right, double down) {
    constexpr double pitch = 0.55;
    constexpr double table_level = -0.5;
    const double ray[] = {right, std::cos(pitch) - down * std::sin(pitch),
                          -std::sin(pitch) - down * std::cos(pitch)};
    const double low[] = {0.2, 0.65, table_level};
    const double high[] = {0.38, 0.87, table_level + 0.12};
    const Face sides[] = {box_side, box_front, box_top};
    std::pair<double, Face> entry{0, wall};
    double exit = 1e9;
    for (int axis = 0; axis < 3; ++axis) {
      const double a = low[axis] / ray[axis];
      const double b = high[axis] / ray[axis];
      entry = std::max(entry, {std::min(a, b), sides[axis]});
      exit = std::min(exit, std::max(a, b));
    }
    if (entry.first < exit) return entry;
    const double to_table = table_level / ray[2];
    if (to_table > 0 && to_table * ray[1] < 1.3) return {to_table, table};
    return {2 / ray[1], wall};
  }
};

/// Returns the overlap of a mask and the label that fits it best.
template <class Value>
double best_overlap(const fastgmm::Image<Value>& labels, const fastgmm::Image<std::uint8_t>& mask) {
  double best = 0;
  for (Value label = 0; (labels.array() == label).any(); ++label) {
    best = std::max(best, overlap(labels, label, mask));
  }
  return best;
}

}  // namespace support
