#include "fastgmm/detail/support/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include "tests/support/catch.hpp"

namespace thread_pool_test {

using fastgmm::detail::ThreadPool;

TEST_CASE("Workers run every task once, round after round", "[support]") {
  ThreadPool workers(3);
  std::vector<int> visits(100);
  for (int round = 0; round < 200; ++round) {
    workers.for_each(100, true,
                     [&](std::ptrdiff_t i, int) { ++visits[static_cast<std::size_t>(i)]; });
    if (round % 7 == 0) workers.park();
  }
  CHECK(std::count(visits.begin(), visits.end(), 200) == 100);
}

TEST_CASE("A throw on a helper thread reaches the caller, and the workers go on", "[support]") {
  ThreadPool workers(2);
  std::atomic<bool> thrown{false};
  // The caller leaves a task for the helper. If none comes, it gives up, and the check fails.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  const auto task = [&](std::ptrdiff_t, int worker) {
    while (worker == 0 && !thrown && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
    if (worker == 0) return;
    thrown = true;
    throw std::runtime_error("from a helper");
  };
  CHECK_THROWS_WITH(workers.for_each(2, true, task), "from a helper");
  std::atomic<int> done{0};
  workers.for_each(10, true, [&](std::ptrdiff_t, int) { ++done; });
  CHECK(done == 10);
}

}  // namespace thread_pool_test
