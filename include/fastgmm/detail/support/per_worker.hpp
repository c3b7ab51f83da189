// Scratch memory with one copy for each thread of a pool.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace fastgmm::detail {

/// Holds one T for each worker. The first worker's is a member, so serial work allocates nothing.
template <class T>
class PerWorker {
 public:
  PerWorker() = default;
  PerWorker(const PerWorker& other) : first_(other.first_) {}
  PerWorker(PerWorker&&) noexcept = default;
  PerWorker& operator=(const PerWorker& other) { return *this = PerWorker(other); }
  PerWorker& operator=(PerWorker&&) noexcept = default;
  ~PerWorker() = default;

  /// Allocates for this many workers. Call it before any but worker 0 runs.
  void prepare(int workers) {
    if (workers == 1 || (others_ && workers <= workers_)) return;
    others_ = std::make_unique<T[]>(static_cast<std::size_t>(workers - 1));
    workers_ = workers;
  }

  T& operator[](int worker) { return worker == 0 ? first_ : others_.get()[worker - 1]; }

 private:
  /// It has cache lines of its own, to avoid false sharing.
  alignas(64) T first_;
  alignas(64) std::unique_ptr<T[]> others_;
  int workers_ = 1;
};

}  // namespace fastgmm::detail
