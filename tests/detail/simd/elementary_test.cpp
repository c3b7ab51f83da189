#include "fastgmm/detail/simd/elementary.hpp"

#include <cmath>
#include <limits>

#include "tests/support/catch.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace elementary_test {

using namespace fastgmm::detail;

template <class T>
struct Evaluate {
  using Scalar = T;

  T x;
  T power = 0;
  T logarithm = 0;

  template <class P>
  FASTGMM_INLINE void run() {
    power = fold<Fold::largest>(exp2(P::all(-x)));
    logarithm = fold<Fold::largest>(log2(P::all(1 + 4 * x)));
  }
};

TEMPLATE_TEST_CASE("exp2 and log2 are accurate to their type", "[kernel]", float, double) {
  for (const SimdLevel path : support::paths()) {
    const auto at = [path](TestType x) {
      Evaluate<TestType> job{x};
      dispatch(path, job);
      return job;
    };
    double exp_error = 0;
    double log_error = 0;
    for (int i = 0; i <= 60000; ++i) {
      const auto [x, power, logarithm] = at(static_cast<TestType>(i / 1000.0));
      support::note_error(exp_error, power / std::exp2(-double{x}) - 1);
      const double expected = std::log2(double{1 + 4 * x});
      support::note_error(log_error, (logarithm - expected) / (1 + expected));
    }
    CAPTURE(path);
    CHECK(exp_error < 4 * std::numeric_limits<TestType>::epsilon());
    CHECK(log_error < 2 * std::numeric_limits<TestType>::epsilon());
    CHECK(at(7).power == TestType{1} / 128);
    CHECK(at(0).logarithm == 0);
  }
}

}  // namespace elementary_test
