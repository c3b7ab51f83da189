// Families of inputs whose groups nobody would dispute. Each function draws one input of its kind.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "fastgmm/learn/options.hpp"
#include "tests/support/synthetic.hpp"

namespace families {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::Random;

inline constexpr double pi = 3.141592653589793;

struct Case {
  MatrixXd points;
  /// The true groups of the first points. It is empty where the groups overlap.
  Eigen::VectorXi labels;
  /// The true number of groups, and how many more components may go to outliers.
  int size = 0;
  int spare = 0;
  VectorXd weights;
  fastgmm::Options options;
};

inline int between(Random& random, int low, int high) { return low + random.below(high - low + 1); }

inline double log_uniform(Random& random, double low, double high) {
  return low * std::pow(high / low, random.uniform());
}

inline int log_between(Random& random, double low, double high) {
  return static_cast<int>(log_uniform(random, low, high));
}

inline MatrixXd rotation(Random& random, int dim) {
  MatrixXd axes = random.normal(dim, dim);
  for (int i = 0; i < dim; ++i) {
    // The second pass removes the rounding errors of the first.
    for (int j = 0; j < 2 * i; ++j) {
      axes.col(i) -= axes.col(j % i).dot(axes.col(i)) * axes.col(j % i);
    }
    axes.col(i).normalize();
  }
  return axes;
}

/// A linear map that stretches some direction up to `most` times as much as another.
inline MatrixXd shear(Random& random, int dim, double most) {
  MatrixXd map = rotation(random, dim);
  for (auto axis : map.colwise()) axis *= log_uniform(random, 1, most);
  return map.lazyProduct(rotation(random, dim));
}

inline Case mapped(const MatrixXd& map, Case input) {
  input.points = map.lazyProduct(input.points).eval();
  return input;
}

inline Case rotated(Random& random, const Case& input) {
  return mapped(rotation(random, static_cast<int>(input.points.rows())), input);
}

/// `each` points of a standard normal around every column of `centers`, in random order.
inline Case around(Random& random, const MatrixXd& centers, int each) {
  Case input;
  input.size = static_cast<int>(centers.cols());
  input.labels.resize(centers.cols() * each);
  for (int i = 0; i < input.labels.size(); ++i) {
    input.labels(i) = i % input.size;
    std::swap(input.labels(i), input.labels(random.below(i + 1)));
  }
  input.points = random.normal(centers.rows(), input.labels.size());
  for (Index i = 0; i < input.labels.size(); ++i) {
    input.points.col(i) += centers.col(input.labels(i));
  }
  return input;
}

/// The first `size` places of a lattice with `side` places along each axis.
inline MatrixXd lattice(int dim, int side, int size, double spacing) {
  MatrixXd centers(dim, size);
  for (int k = 0; k < size; ++k) {
    for (int axis = 0, rest = k; axis < dim; ++axis, rest /= side) {
      centers(axis, k) = spacing * (rest % side);
    }
  }
  return centers;
}

inline Case drawn_from(Random& random, const support::Blobs& blobs, int count) {
  auto [points, labels] = support::draw(random, blobs, count);
  return {std::move(points), std::move(labels), static_cast<int>(blobs.size()), 0, {}, {}};
}

inline Case blobs(Random& random, int size, int dim, double separation, int each) {
  return drawn_from(random, support::random_blobs(random, size, dim, separation), size * each);
}

inline Case without_labels(Case input) {
  input.labels.resize(0);
  return input;
}

inline void append(Case& input, const MatrixXd& more) {
  input.points.conservativeResize(Eigen::NoChange, input.points.cols() + more.cols());
  input.points.rightCols(more.cols()) = more;
}

// Ordinary groups.

inline Case one_group(Random& random) {
  const int dim = between(random, 1, 12);
  return blobs(random, 1, dim, 0, log_between(random, 8, 5000));
}

inline Case few_groups(Random& random) {
  const int size = between(random, 2, 15);
  const int dim = between(random, 1, 10);
  return blobs(random, size, dim, 8, log_between(random, 60, 1000));
}

inline Case few_points(Random& random) {
  const int size = between(random, 2, 5);
  const int dim = between(random, 1, 6);
  return blobs(random, size, dim, 15, between(random, 14, 30));
}

inline Case many_groups(Random& random) {
  const int size = between(random, 30, 120);
  const int dim = between(random, 2, 4);
  return blobs(random, size, dim, 8, between(random, 100, 300));
}

inline Case hundreds_of_groups(Random& random) {
  const int size = between(random, 300, 1000);
  Case input = blobs(random, size, between(random, 2, 3), 9, between(random, 100, 300));
  input.options.max_components = 2048;
  return input;
}

inline Case touching_groups(Random& random) {
  const int size = between(random, 3, 20);
  const int dim = between(random, 2, 4);
  return without_labels(blobs(random, size, dim, 3.5, between(random, 200, 500)));
}

inline Case touching_grid(Random& random) {
  const int side = between(random, 4, 10);
  const MatrixXd centers = lattice(2, side, side * side, random.uniform(4.2, 6));
  return without_labels(rotated(random, around(random, centers, between(random, 400, 1000))));
}

inline Case nested_groups(Random& random) {
  const int size = between(random, 2, 4);
  support::Blobs truth = support::random_blobs(random, size, between(random, 2, 4), 8);
  for (int k = 0; k < size; ++k) {
    support::Blob& outer = truth[static_cast<std::size_t>(k)];
    const support::Blob inner{outer.weight /= 2, outer.mean,
                              outer.covariance / random.uniform(9, 100)};
    truth.push_back(inner);
  }
  return without_labels(drawn_from(random, truth, 800 * size));
}

inline Case unequal_groups(Random& random) {
  const int size = between(random, 3, 10);
  support::Blobs truth = support::random_blobs(random, size, between(random, 1, 4), 10);
  double total = 0;
  for (support::Blob& blob : truth) {
    total += blob.weight = log_uniform(random, 30, 5000);
    blob.covariance *= log_uniform(random, 1e-3, 1);
  }
  for (support::Blob& blob : truth) blob.weight /= total;
  return drawn_from(random, truth, static_cast<int>(total));
}

inline Case rare_group(Random& random) {
  const int dim = between(random, 1, 4);
  Case input = blobs(random, between(random, 1, 4), dim, 8, between(random, 20000, 100000));
  append(input, random.normal(dim, between(random, 20, 60)).array() - 20);
  ++input.size;
  return input;
}

// Groups that no single split along a long axis reveals.

inline Case parallel_sheets(Random& random) {
  const int dim = between(random, 2, 12);
  const int size = between(random, 2, 6);
  Case input = around(random, lattice(dim, size, size, random.uniform(12, 60)), 80 * dim);
  input.points.bottomRows(dim - 1) *= log_uniform(random, 100, 1000);
  return rotated(random, input);
}

inline Case touching_sheets(Random& random) {
  const int dim = between(random, 2, 8);
  Case input = around(random, lattice(dim, 2, 2, random.uniform(3.5, 6)), 200 * dim);
  input.points.bottomRows(dim - 1) *= 100;
  return without_labels(rotated(random, input));
}

inline Case unequal_sheets(Random& random) {
  const int dim = between(random, 2, 8);
  const double share = random.uniform(0.05, 0.35);
  MatrixXd covariance = MatrixXd::Identity(dim, dim) * 1e5;
  covariance(0, 0) = 1;
  const VectorXd offset = VectorXd::Unit(dim, 0) * random.uniform(12, 60);
  return rotated(
      random, drawn_from(random, {{share, offset, covariance}, {1 - share, 0 * offset, covariance}},
                         300 * dim));
}

inline Case crossing_lines(Random& random) {
  const int size = between(random, 2, 5);
  support::Blobs truth;
  for (int k = 0; k < size; ++k) {
    const double angle = pi * (k + random.uniform(0, 0.5)) / size;
    const Eigen::Vector2d along(std::cos(angle), std::sin(angle));
    truth.push_back({1.0 / size, Eigen::Vector2d::Zero(),
                     MatrixXd::Identity(2, 2) + 900 * along * along.transpose()});
  }
  return without_labels(drawn_from(random, truth, 300 * size));
}

inline Case row_of_groups(Random& random) {
  const int dim = between(random, 1, 4);
  const int size = between(random, 5, 60);
  const MatrixXd centers = lattice(dim, size, size, log_uniform(random, 25, 200));
  return rotated(random, around(random, centers, between(random, 6, 15) * dim));
}

inline Case grid_of_groups(Random& random) {
  const int dim = between(random, 2, 3);
  const int side = dim == 2 ? between(random, 3, 12) : between(random, 2, 5);
  const auto size = static_cast<int>(std::pow(side, dim));
  const MatrixXd centers = lattice(dim, side, size, log_uniform(random, 20, 100));
  return mapped(shear(random, dim, 5), around(random, centers, between(random, 6, 15) * dim));
}

inline Case ring_of_groups(Random& random) {
  const int size = between(random, 6, 40);
  const double radius = random.uniform(20, 60) * size / (2 * pi);
  MatrixXd centers(2, size);
  for (int k = 0; k < size; ++k) {
    centers.col(k) << radius * std::cos(2 * pi * k / size), radius * std::sin(2 * pi * k / size);
  }
  return around(random, centers, between(random, 12, 40));
}

inline Case scattered_groups(Random& random) {
  const int dim = between(random, 2, 4);
  const int size = between(random, 10, 80);
  return blobs(random, size, dim, 30, between(random, 12, 20) * dim);
}

// Few points for their number of axes.

inline Case many_axes(Random& random) {
  const int dim = log_between(random, 12, 200);
  const MatrixXd centers = 3 * random.normal(dim, between(random, 1, 16));
  Case input = around(random, centers, log_between(random, 20, 300));
  for (auto axis : input.points.rowwise()) axis *= log_uniform(random, 1e-3, 1e3);
  return input;
}

inline Case many_correlated_axes(Random& random) {
  const int dim = between(random, 12, 50);
  const MatrixXd centers = 4 * random.normal(dim, between(random, 1, 6));
  return mapped(shear(random, dim, 30), around(random, centers, between(random, 3, 8) * dim));
}

inline Case few_telling_axes(Random& random) {
  const int size = between(random, 2, 4);
  MatrixXd centers = MatrixXd::Zero(between(random, 15, 60), size);
  centers.topRows(2) = lattice(2, 2, size, random.uniform(20, 40));
  return around(random, centers, between(random, 80, 200));
}

inline Case touching_in_many_axes(Random& random) {
  const int dim = between(random, 15, 60);
  const int size = between(random, 2, 4);
  const MatrixXd centers = random.uniform(4, 5) * rotation(random, dim).leftCols(size);
  return without_labels(around(random, centers, between(random, 150, 400)));
}

// Values that are rounded, repeated or degenerate.

inline Case rounded(Random& random) {
  const int size = between(random, 1, 6);
  const int dim = between(random, 1, 3);
  Case input = blobs(random, size, dim, 10, log_between(random, 100, 10000));
  const double step = log_uniform(random, 0.02, 0.8);
  input.points = (input.points / step).array().round() * step;
  return input;
}

inline Case rounded_and_rotated(Random& random) { return rotated(random, rounded(random)); }

inline Case copies(Random& random) {
  const int size = between(random, 2, 5);
  const int dim = between(random, 1, 4);
  Case input = blobs(random, size, dim, 12, log_between(random, 15, 300));
  input.points = input.points.replicate(1, between(random, 2, 50)).eval();
  return input;
}

inline Case few_values(Random& random) {
  const int dim = between(random, 1, 3);
  Case input = blobs(random, between(random, 2, 3), dim, 100, 30);
  const MatrixXd values = random.normal(dim, input.size);
  for (Index i = 0; i < input.labels.size(); ++i) input.points.col(i) = values.col(input.labels(i));
  return input;
}

inline Case outliers_and_piles(Random& random) {
  const int dim = between(random, 1, 4);
  Case input = blobs(random, between(random, 2, 6), dim, 8, 500);
  input.spare = between(random, 1, 3);
  for (int i = 0; i < input.spare; ++i) {
    const VectorXd place = random.normal(dim, 1).normalized() * log_uniform(random, 200, 1e6);
    append(input, place.replicate(1, random.below(2) == 0 ? 1 : between(random, 100, 3000)));
  }
  return input;
}

inline Case flat_groups(Random& random) {
  const int dim = between(random, 1, 4);
  const int size = between(random, 1, 5);
  const Case input = blobs(random, size, dim, 10, log_between(random, 40, 1000));
  const MatrixXd turn = rotation(random, dim + between(random, 1, 3));
  // Turning there and back leaves rounding residue on the axes that were zero.
  const Case turned = mapped(turn.leftCols(dim), input);
  return random.below(2) == 0 ? turned : mapped(turn.transpose(), turned);
}

// Weights.

inline Case weighted(Random& random) {
  Case input = random.below(2) == 0 ? rounded(random) : few_points(random);
  input.weights.resize(input.points.cols());
  const double scale = log_uniform(random, 1e-4, 1e8);
  for (double& weight : input.weights) weight = scale * random.uniform(0.1, 1);
  return input;
}

inline Case particles(Random& random) {
  const int size = between(random, 1, 5);
  Case input = blobs(random, size, between(random, 2, 3), 12, 1000);
  input.weights = (random.uniform(0.5, 1.5) * random.normal(input.points.cols(), 1)).array().exp();
  input.weights /= input.weights.sum();
  return input;
}

/// The bins are even in the logarithm of the value, in its root, or in the value itself.
inline Case histogram(Random& random) {
  const int dim = between(random, 1, 2);
  const int size = between(random, 1, 3);
  const MatrixXd centers = lattice(dim, size, size, random.uniform(3.5, 6)).array() + 8;
  const Case values = around(random, centers, log_between(random, 3e3, 1e5));
  const double power = std::vector{1e-3, 0.5, 1.0}[static_cast<std::size_t>(random.below(3))];
  const int bins = between(random, 60, dim == 1 ? 400 : 90);
  const double step = (std::pow(26, power) - 1) / bins;
  Case input = {lattice(dim, bins, dim == 1 ? bins : bins * bins, step), {}, size, 0, {}, {}};
  input.points = (input.points.array() + 1 + step / 2).pow(1 / power);
  input.weights.setZero(input.points.cols());
  for (const auto& value : values.points.colwise()) {
    Index bin = 0;
    for (int axis = dim - 1; axis >= 0; --axis) {
      const double place = (std::pow(std::max(value(axis), 1.0), power) - 1) / step;
      bin = bin * bins + std::min(static_cast<int>(place), bins - 1);
    }
    input.weights(bin) += 1;
  }
  if (random.below(3) == 0) input.weights /= input.weights.sum();
  return input;
}

/// The weights are a density without any noise, whose peaks overlap.
inline Case smooth_curve(Random& random) {
  const int size = between(random, 1, 4);
  const auto bins = static_cast<Index>(log_uniform(random, 100, 20000));
  Case input = {
      Eigen::RowVectorXd::LinSpaced(bins, -15, 40), {}, size, 0, VectorXd::Zero(bins), {}};
  double mean = 0;
  for (int k = 0; k < size; ++k) {
    const double width = random.uniform(0.7, 2.5);
    mean += 1.5 * width;
    input.weights.array() +=
        (-((input.points.array() - mean) / width).square() / 2).exp().transpose();
    mean += 1.5 * width;
  }
  return input;
}

// Clusters, which need not be Gaussian.

inline Case as_clusters(Case input) {
  input.options = fastgmm::Options::clusters();
  return input;
}

inline Case touching_clusters(Random& random) {
  const int size = between(random, 3, 25);
  const int dim = between(random, 2, 4);
  return without_labels(as_clusters(blobs(random, size, dim, 4.5, between(random, 100, 400))));
}

/// Uniform, skewed or heavy-tailed.
inline Case odd_clusters(Random& random) {
  const int dim = between(random, 1, 4);
  const int size = between(random, 1, 5);
  const MatrixXd centers = lattice(dim, dim == 1 ? size : 3, size, 16);
  Case input = around(random, centers, log_between(random, 300, 5000));
  const int shape = random.below(3);
  for (Index i = 0; i < input.points.size(); ++i) {
    double offset = random.uniform(-4, 4);
    if (shape == 1) offset = -std::log(random.uniform());
    if (shape == 2) offset = random.normal() * (random.uniform() < 0.3 ? 1.5 : 0.4);
    input.points(i) = centers(i % dim, input.labels(i / dim)) + offset;
  }
  return as_clusters(rotated(random, input));
}

inline Case arcs(Random& random) {
  const int size = between(random, 1, 4);
  const double spacing = 2 * pi / size;
  const double spread = std::min(random.uniform(0.1, 0.4), spacing / 9);
  const Case angles =
      around(random, lattice(1, size, size, spacing / spread), log_between(random, 80, 2000));
  const Eigen::ArrayXXd angle = angles.points.array() * spread + random.uniform(0, 7);
  Case input = angles;
  input.points = log_uniform(random, 1e-6, 1e-2) * random.normal(2, angle.size());
  input.points.row(0).array() += angle.cos();
  input.points.row(1).array() += angle.sin();
  return as_clusters(input);
}

inline Case shallow_dip(Random& random) {
  const int dim = between(random, 1, 3);
  const double share = random.uniform(0.38, 0.5);
  const VectorXd offset = VectorXd::Unit(dim, 0) * random.uniform(2.85, 3.3);
  const MatrixXd unit = MatrixXd::Identity(dim, dim);
  const support::Blobs truth{{share, offset, unit}, {1 - share, 0 * offset, unit}};
  return without_labels(as_clusters(drawn_from(random, truth, between(random, 20000, 60000))));
}

struct Family {
  const char* name;
  Case (*draw)(Random&);
};

inline constexpr Family all[] = {
    {"one_group", one_group},
    {"few_groups", few_groups},
    {"few_points", few_points},
    {"many_groups", many_groups},
    {"hundreds_of_groups", hundreds_of_groups},
    {"touching_groups", touching_groups},
    {"touching_grid", touching_grid},
    {"nested_groups", nested_groups},
    {"unequal_groups", unequal_groups},
    {"rare_group", rare_group},
    {"parallel_sheets", parallel_sheets},
    {"touching_sheets", touching_sheets},
    {"unequal_sheets", unequal_sheets},
    {"crossing_lines", crossing_lines},
    {"row_of_groups", row_of_groups},
    {"grid_of_groups", grid_of_groups},
    {"ring_of_groups", ring_of_groups},
    {"scattered_groups", scattered_groups},
    {"many_axes", many_axes},
    {"many_correlated_axes", many_correlated_axes},
    {"few_telling_axes", few_telling_axes},
    {"touching_in_many_axes", touching_in_many_axes},
    {"rounded", rounded},
    {"rounded_and_rotated", rounded_and_rotated},
    {"copies", copies},
    {"few_values", few_values},
    {"outliers_and_piles", outliers_and_piles},
    {"flat_groups", flat_groups},
    {"weighted", weighted},
    {"particles", particles},
    {"histogram", histogram},
    {"smooth_curve", smooth_curve},
    {"touching_clusters", touching_clusters},
    {"odd_clusters", odd_clusters},
    {"arcs", arcs},
    {"shallow_dip", shallow_dip},
};

}  // namespace families
