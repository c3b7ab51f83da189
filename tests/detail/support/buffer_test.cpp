#include "fastgmm/detail/support/buffer.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace buffer_test {

using fastgmm::detail::Buffer;
using fastgmm::detail::Index;

/// An element that keeps a register of its living objects, and counts each use of a dead one.
struct Tracked {
  static inline std::set<const Tracked*> alive;
  static inline int faults = 0;
  /// This many more constructions succeed, and the next one throws. If negative, none throws.
  static inline int budget = -1;

  explicit Tracked(int start = 0) : value(start) {
    if (budget >= 0 && budget-- == 0) throw std::runtime_error("over budget");
    faults += alive.insert(this).second ? 0 : 1;
  }
  Tracked(const Tracked& other) : Tracked(other.value) { expect_alive(other); }
  Tracked& operator=(const Tracked& other) {
    expect_alive(*this);
    expect_alive(other);
    if (this != &other) value = other.value;
    return *this;
  }
  ~Tracked() { faults += alive.erase(this) == 1 ? 0 : 1; }

  static void expect_alive(const Tracked& object) { faults += alive.count(&object) == 1 ? 0 : 1; }

  int value;
};

std::vector<int> values_of(const Buffer<Tracked>& buffer) {
  std::vector<int> values;
  for (const Tracked& element : buffer) values.push_back(element.value);
  return values;
}

TEST_CASE("A buffer follows std::vector, and destroys exactly what it constructs", "[support]") {
  support::Random random(1);
  {
    Buffer<Tracked> buffer;
    std::vector<int> expected;
    for (int step = 0; step < 3000; ++step) {
      const int number = random.below(100);
      const int operation = random.below(9);
      CAPTURE(step, operation, number);
      if (operation == 0) {
        buffer.resize(number);
        expected.resize(static_cast<std::size_t>(number));
      } else if (operation == 1 && number < 10) {
        buffer.assign(number, Tracked(step));
        expected.assign(static_cast<std::size_t>(number), step);
      } else if (operation == 2 && number < buffer.size()) {
        buffer.erase(number);
        expected.erase(expected.begin() + number);
      } else if (operation == 3) {
        buffer.erase_if([](const Tracked& element) { return element.value % 5 == 0; });
        expected.erase(std::remove_if(expected.begin(), expected.end(),
                                      [](int value) { return value % 5 == 0; }),
                       expected.end());
      } else if (operation == 4 && !buffer.empty()) {
        buffer.pop_back();
        expected.pop_back();
      } else if (operation == 5) {
        // The copy has little spare room, so later steps make it grow.
        Buffer<Tracked> copy(buffer);
        buffer = std::move(copy);
      } else if (operation == 6 && !buffer.empty()) {
        buffer.push_back(buffer[0]);
        expected.push_back(expected[0]);
      } else {
        buffer.emplace_back(step);
        expected.push_back(step);
      }
      REQUIRE(values_of(buffer) == expected);
      REQUIRE(buffer.count() == static_cast<int>(expected.size()));
      REQUIRE(Tracked::alive.size() == expected.size());
    }
  }
  CHECK(Tracked::alive.empty());
  CHECK(Tracked::faults == 0);
}

TEST_CASE("A buffer keeps its elements if a constructor throws while it grows", "[support]") {
  {
    Buffer<Tracked> buffer;
    for (const int value : {1, 2, 3}) buffer.emplace_back(value);
    // The throw comes while the old elements move, or while the new ones are made.
    Tracked::budget = GENERATE(1, 5);
    CHECK_THROWS_WITH(buffer.resize(1000), "over budget");
    CHECK(values_of(buffer) == std::vector{1, 2, 3});
    CHECK(Tracked::alive.size() == 3);
  }
  CHECK(Tracked::alive.empty());
  CHECK(Tracked::faults == 0);
}

TEST_CASE("A copy of a buffer is independent, and a move keeps the memory", "[support]") {
  Buffer<int> original;
  original.assign(3, 7);
  Buffer<int> copy;
  copy.assign(50, 1);
  copy = original;
  original[0] = 8;
  CHECK(std::vector(copy.begin(), copy.end()) == std::vector{7, 7, 7});
  const int* memory = original.data();
  const Buffer<int> moved(std::move(original));
  CHECK(moved.data() == memory);
  CHECK(moved.size() == 3);
}

TEST_CASE("A buffer starts on a cache line, and reuses its memory", "[support]") {
  Buffer<char> buffer;
  for (Index size = 1; size < 5000; size *= 3) {
    REQUIRE(reinterpret_cast<std::uintptr_t>(buffer.resize(size)) % 64 == 0);
  }
  buffer.reserve(9000);
  const long before = support::allocations();
  buffer.clear();
  buffer.resize(8999);
  buffer.push_back('a');
  const long after = support::allocations();
  CHECK(after == before);
}

}  // namespace buffer_test
