#include "fastgmm/detail/search/learner.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace learner_test {

using namespace fastgmm;
using support::round_blob;
using Outcome = detail::LearningResult::Outcome;

struct Stream {
  detail::Learner<double, support::any_dim> learner{Options()};
  support::Population population;

  Outcome update(const Eigen::MatrixXd& batch, const detail::UpdateRules& rules = {}) {
    return detail::with_input<double>(
        batch, [&](const auto& input) { return learner.update(input, population, rules).outcome; });
  }
};

TEST_CASE("The past is the committed sample, or else the mixture, unless it is dropped",
          "[search]") {
  Stream stream;
  CHECK(stream.update(Eigen::MatrixXd(2, 0)) == Outcome::no_points);
  CHECK(stream.update(support::points_from({round_blob(1, 0)}, 1000)) == Outcome::learned);
  const bool commits = GENERATE(false, true);
  const bool keeps_past = GENERATE(false, true);
  if (commits) stream.learner.commit();
  stream.update(support::points_from({round_blob(1, 30)}, 1000),
                {detail::UpdateMode::anything, keeps_past});
  CHECK(stream.population.size() == (keeps_past ? 2 : 1));
}

TEST_CASE("An update's mode limits what it changes", "[search]") {
  Stream stream;
  stream.update(support::points_from({round_blob(1, 0)}, 3000));
  CHECK(stream.update(support::points_from({round_blob(1, 0)}, 3000, 2),
                      {detail::UpdateMode::hold_if_still, false}) == Outcome::held);

  const Eigen::MatrixXd parted =
      support::points_from({round_blob(0.5, -2), round_blob(0.5, 2)}, 3000);
  const bool may_split = GENERATE(false, true);
  stream.update(
      parted, {may_split ? detail::UpdateMode::anything : detail::UpdateMode::births_only, false});
  CHECK(stream.population.size() == (may_split ? 2 : 1));
}

}  // namespace learner_test
