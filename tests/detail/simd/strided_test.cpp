#include "fastgmm/detail/simd/strided.hpp"

#include <cstring>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"

namespace strided_test {

using namespace fastgmm::detail;

/// Returns how many of the values the kernel read. Their memory ends with the last one.
template <class Value>
int compare_with_a_loop(SimdLevel path, Index step, int shift, int count) {
  const Index size = ((count - 1) >> shift) + 1;
  std::vector<unsigned char> bytes(static_cast<std::size_t>((size - 1) * step) + sizeof(Value), 77);
  const auto value = [](Index i) { return static_cast<Value>(251 * i + 200); };
  for (Index i = 0; i < size; ++i) {
    const Value stored = value(i);
    std::memcpy(bytes.data() + i * step, &stored, sizeof stored);
  }
  std::vector<float> found(static_cast<std::size_t>(count), -1);
  const int done =
      read_strided(path, {bytes.data(), step, sizeof(Value), shift, size}, count, found.data());
  std::vector<float> expected(found.size(), -1);
  for (int i = 0; i < done; ++i) expected.data()[i] = value(i >> shift);
  CAPTURE(path, step, shift, count);
  REQUIRE(found == expected);
  return done;
}

TEMPLATE_TEST_CASE("Strided values are read as a loop reads them", "[kernel]", std::uint8_t,
                   std::uint16_t, float) {
  constexpr Index bytes = sizeof(TestType);
  for (const SimdLevel path : support::paths()) {
    for (Index step = bytes; step <= 18; ++step) {
      for (int count = 1; count < 140; count += 3) {
        compare_with_a_loop<TestType>(path, step, 0, count);
        compare_with_a_loop<TestType>(path, step, 1, count);
      }
    }
    if (path == SimdLevel::scalar) continue;
    for (const Index channels : {1, 3, 4}) {
      CHECK(compare_with_a_loop<TestType>(path, channels * bytes, 0, 256) >= 192);
    }
  }
}

}  // namespace strided_test
