#include "fastgmm/detail/support/ranking.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace ranking_test {

using namespace fastgmm::detail;
using Pairs = std::vector<std::pair<double, int>>;

template <class Entries>
Pairs pairs_of(const Entries& entries) {
  Pairs pairs;
  for (const auto& [key, index] : entries) pairs.emplace_back(key, index);
  return pairs;
}

/// Its order ignores the index, so ties show which entry was kept.
struct Keyed {
  double key;
  int index;

  bool operator<(const Keyed& other) const { return key < other.key; }
};

TEST_CASE("A ranking sorts by key, and then by index", "[support]") {
  Ranking ranking;
  for (const Ranked entry : {Ranked{2, 5}, {-1, 9}, {2, 3}, {0, 0}}) ranking.push_back(entry);
  sort(ranking);
  CHECK(pairs_of(ranking) == Pairs{{-1, 9}, {0, 0}, {2, 3}, {2, 5}});
}

TEST_CASE("TopK holds the start of the sorted values after every offer, with earlier ties first",
          "[support]") {
  support::Random random(1);
  TopK<Keyed, 4> top;
  CHECK(top.size() == 0);
  Pairs offered;
  for (int i = 0; i < 200; ++i) {
    // The keys drift down, so that the best keep changing.
    const int key = random.below(6) - i / 20;
    top.offer({static_cast<double>(key), i});
    offered.emplace_back(key, i);
    std::sort(offered.begin(), offered.end());
    REQUIRE(pairs_of(top) == Pairs(offered.begin(), offered.begin() + std::min(i + 1, 4)));
    REQUIRE(top[0].index == offered[0].second);
    REQUIRE(top.is_full() == (i >= 3));
  }
}

}  // namespace ranking_test
