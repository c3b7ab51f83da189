#include "fastgmm/detail/video/label_pool.hpp"

#include "tests/support/catch.hpp"

namespace label_pool_test {

using namespace fastgmm;

TEST_CASE("Labels are reused only after thousands of others, and skip those in use", "[video]") {
  detail::LabelPool pool;
  const Label kept = pool.allocate();
  std::vector<int> last_used(no_label, -100000);
  bool sound = true;
  for (int turn = 0; turn < 100000; ++turn) {
    const Label label = pool.allocate();
    sound = sound && label != kept && turn - std::exchange(last_used.at(label), turn) > 10000;
    pool.release(label);
  }
  CHECK(sound);
}

TEST_CASE("Classes that jump are new ones only if they hold enough of the frame", "[video]") {
  const double share = GENERATE(0.001, 0.3);
  fastgmm::detail::Population<3> before;
  for (const double weight : {1 - share, share}) {
    before.gaussians.push_back({weight, Eigen::Vector3d::Zero(), Eigen::Matrix3d::Identity()});
  }
  before.reset_states();
  fastgmm::detail::Population<3> after = before;
  after.gaussians[1].mean(0) = 5;
  fastgmm::detail::renew_jumped(before, after);
  CHECK(after.states[0].identity == before.states[0].identity);
  CHECK((after.states[1].identity != before.states[1].identity) == (share > 0.1));
}

}  // namespace label_pool_test
