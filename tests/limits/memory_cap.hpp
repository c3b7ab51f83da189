#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

namespace limits_test {

/// While this lives, the process can map only `mebibytes` more than it has.
class MemoryCap {
 public:
  explicit MemoryCap(rlim_t mebibytes = 32) {
    getrlimit(RLIMIT_AS, &usual_);
    rlim_t pages = 0;
    if (sanitized || !(std::ifstream("/proc/self/statm") >> pages)) return;
    const auto page_size = static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
    const rlimit capped{pages * page_size + (mebibytes << 20U), usual_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &usual_); }

  /// False under a sanitizer, without /proc, and under an emulator, which ignores the cap.
  bool holds() const {
    rlimit now{};
    getrlimit(RLIMIT_AS, &now);
    return now.rlim_cur != usual_.rlim_cur;
  }

 private:
  // A sanitizer aborts if it cannot map its own memory.
#ifdef FASTGMM_SANITIZED
  static constexpr bool sanitized = true;
#else
  static constexpr bool sanitized = false;
#endif

  rlimit usual_{};
};

}  // namespace limits_test
