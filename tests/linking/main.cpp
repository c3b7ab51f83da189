#include <cstdio>
#include <random>

#include "tests/linking/sides.hpp"

int main() {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  Points points(9, 1000);
  for (Eigen::Index i = 0; i < points.size(); ++i) {
    points(i) = noise(random) + (i / points.rows() % 2 == 0 ? 0 : 20);
  }
  if (plain::accepts(tuned::make(points), points) && tuned::accepts(plain::make(points), points)) {
    return 0;
  }
  std::puts("Results changed on the way between files built with different flags.");
  return 1;
}
