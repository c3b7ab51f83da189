// Limits the process's address space, so that a test can show that no large allocation is made.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "tests/support/catch.hpp"

namespace limits_test {

/// While this lives, the process can map only `mebibytes` more than it has. Unless `exemption()`
/// names a reason why no cap is possible, the test fails if the cap does not hold.
class MemoryCap {
 public:
  explicit MemoryCap(rlim_t mebibytes = 32) {
    REQUIRE(getrlimit(RLIMIT_AS, &usual_) == 0);
    if (exemption_ != nullptr) return;
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    REQUIRE(pages > 0);
    const auto page_size = static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
    const rlim_t allowance = mebibytes << 20U;
    const rlimit capped{std::min(pages * page_size + allowance, usual_.rlim_cur), usual_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &capped) == 0);

    // No kernel accepts a limit and then reports another, but QEMU's user mode does.
    rlimit reported{};
    getrlimit(RLIMIT_AS, &reported);
    if (reported.rlim_cur != capped.rlim_cur) {
      exemption_ = "an emulator ignores the limit on address space";
    } else if (can_map(2 * allowance)) {
      setrlimit(RLIMIT_AS, &usual_);
      FAIL("The memory cap was set, but does not hold");
    }
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &usual_); }

  /// Returns why memory cannot be capped here, or null if the cap holds.
  const char* exemption() const { return exemption_; }

 private:
  static bool can_map(rlim_t bytes) {
    void* memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED && munmap(memory, bytes) == 0;
  }

  rlimit usual_{};
#if defined(FASTGMM_SANITIZED)
  const char* exemption_ = "a sanitizer aborts if it cannot map its own memory";
#elif !defined(__linux__)
  const char* exemption_ = "the cap is measured from Linux's /proc";
#else
  const char* exemption_ = nullptr;
#endif
};

}  // namespace limits_test
