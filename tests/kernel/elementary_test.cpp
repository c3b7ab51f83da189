#include "fastgmm/kernel/elementary.hpp"

#include <cmath>
#include <limits>

#include "tests/support/catch.hpp"

namespace elementary_test {

using namespace fastgmm::kernel;

TEMPLATE_TEST_CASE("exp2 and log2 are accurate to their type", "[kernel]", float, double) {
  using One = Pack<TestType, 1>;
  double exp_error = 0;
  double log_error = 0;
  for (int i = 0; i <= 60000; ++i) {
    const auto x = static_cast<TestType>(-i / 1000.0);
    exp_error = std::max(exp_error, std::abs(exp2(One{x}).lanes / std::exp2(double{x}) - 1));
    const TestType y = 1 - 4 * x;
    const double expected = std::log2(double{y});
    log_error = std::max(log_error, std::abs(log2(One{y}).lanes - expected) / (1 + expected));
  }
  CHECK(exp_error < 4 * std::numeric_limits<TestType>::epsilon());
  CHECK(log_error < 2 * std::numeric_limits<TestType>::epsilon());
  CHECK(exp2(One{-7}).lanes == TestType{1} / 128);
  CHECK(log2(One{1}).lanes == 0);
}

}  // namespace elementary_test
