#include "fastgmm/detail/search/escape.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace escape_test {

using namespace fastgmm;
using support::round_blob;

/// Stands for the search's forced splits: it lets a test choose the mixture that they lead to.
struct Escape : support::Search {
  detail::LocalOptimumEscape<double, support::any_dim> escape;
  support::Blobs outcome;
  int forced = 0;

  Escape(const support::Blobs& truth, const support::Blobs& start)
      : Search(support::points_from(truth, 2000), start) {
    escape.begin();
  }

  bool perturb() {
    const bool perturbed = escape.perturb(state, [this](const detail::Ranking& /*chosen*/) {
      ++forced;
      population = support::to_population(outcome);
      return state.count_changes({1, 1, 0});
    });
    run_em(3);
    return perturbed;
  }
};

TEST_CASE("Perturbations end after two failures, at the best mixture seen", "[search]") {
  const support::Blobs one{round_blob(1, 0)};
  Escape search(one, one);
  search.outcome = {round_blob(0.5, -0.5), round_blob(0.5, 0.5)};
  CHECK(search.perturb());
  CHECK(search.escape.is_half_done());
  CHECK(search.perturb());
  CHECK_FALSE(search.perturb());
  CHECK(search.forced == 2);
  CHECK(search.population.size() == 1);
}

TEST_CASE("A perturbation that raises the score is kept, and earns more tries", "[search]") {
  const support::Blobs two{round_blob(0.5, 0), round_blob(0.5, 0, 4)};
  Escape search(two, {round_blob(1, 0)});
  search.outcome = two;
  for (int i = 0; i < 3; ++i) CHECK(search.perturb());
  CHECK_FALSE(search.perturb());
  search.escape.end(search.state);
  CHECK(search.population.size() == 2);
}

}  // namespace escape_test
