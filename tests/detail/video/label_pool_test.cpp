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

}  // namespace label_pool_test
