#include "fastgmm/detail/support/union_find.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace union_find_test {

using namespace fastgmm::detail;

TEST_CASE("After any joins, a member's root is the smallest member of its set", "[support]") {
  constexpr int size = 60;
  support::Random random(1);
  UnionFind sets(size);
  // The reference relabels a whole set at every join.
  std::vector<int> smallest(size);
  std::iota(smallest.begin(), smallest.end(), 0);
  const auto smallest_of = [&](int member) { return *(smallest.begin() + member); };
  for (int join = 1; join <= 80; ++join) {
    const int a = random.below(size);
    const int b = random.below(size);
    const int low = std::min(smallest_of(a), smallest_of(b));
    const int high = std::max(smallest_of(a), smallest_of(b));
    std::replace(smallest.begin(), smallest.end(), high, low);
    REQUIRE(sets.join(sets.find(a), sets.find(b)) == low);
    // Finding shortens paths, so they are left to grow in between.
    if (join % 20 != 0) continue;
    for (int i = size - 1; i >= 0; --i) REQUIRE(sets.find(i) == smallest_of(i));
  }
  sets.reset(size);
  for (int i = 0; i < size; ++i) REQUIRE(sets.find(i) == i);
}

TEST_CASE("Sets are numbered in order, and the members of a dropped set get -1", "[support]") {
  // The sets are {0, 3}, {1, 5}, {2, 4, 6} and {7}. Member 6 is two steps from its root.
  UnionFind sets(8);
  sets.join(3, 0);
  sets.join(1, 5);
  sets.join(4, 6);
  sets.join(2, 4);
  Buffer<int> numbers;
  CHECK(sets.number(numbers, [](int root) { return root != 1; }) == 3);
  CHECK(std::vector(numbers.begin(), numbers.end()) == std::vector{0, -1, 1, 0, 1, -1, 1, 2});
}

}  // namespace union_find_test
