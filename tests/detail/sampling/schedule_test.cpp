#include "fastgmm/detail/sampling/schedule.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace schedule_test {

using namespace fastgmm;

TEST_CASE("Samples grow until they suffice, and the last one reads every candidate", "[sampling]") {
  const detail::SampleSchedule schedule({600000, 100000}, 256);
  const Index sufficient = schedule.sufficient_size(40, 3);
  CHECK(sufficient > schedule.sufficient_size(20, 3));
  CHECK(sufficient < schedule.sufficient_size(40, 500));

  const detail::SampleStage first = schedule.first(3);
  const detail::SampleStage second = schedule.next(first, sufficient, false, false);
  CHECK(second.size > first.size);
  CHECK_FALSE(second.is_final);
  CHECK(schedule.candidates(second, true) < 600000);

  const detail::SampleStage last = schedule.next(second, sufficient, false, true);
  CHECK(last.is_final);
  CHECK(last.size == 100000);
  CHECK(schedule.candidates(last, true) == 600000);
  // At the cap on components, the largest sample is not needed.
  CHECK(schedule.next(second, sufficient, true, true).size < 100000);
}

TEST_CASE("No sample passes the limit on its size", "[sampling]") {
  const detail::SampleSchedule schedule({3000, 500}, 256);
  CHECK(schedule.first(3).size == 500);
  CHECK(schedule.first(3).is_final);
  CHECK(schedule.batch(100, 3).size == 500);
}

}  // namespace schedule_test
