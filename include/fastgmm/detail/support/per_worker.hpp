#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace fastgmm::detail {

/// Scratch memory for each worker. The first's needs no allocation, so a small job starts at once.
template <class T>
class PerWorker {
 public:
  PerWorker() = default;
  PerWorker(const PerWorker& other) : first_(other.first_) {}
  PerWorker(PerWorker&&) noexcept = default;
  PerWorker& operator=(const PerWorker& other) { return *this = PerWorker(other); }
  PerWorker& operator=(PerWorker&&) noexcept = default;
  ~PerWorker() = default;

  /// Call before any worker but the first asks for its own.
  void prepare(int workers) {
    if (workers == 1 || (others_ && workers <= workers_)) return;
    others_ = std::make_unique<T[]>(static_cast<std::size_t>(workers - 1));
    workers_ = workers;
  }

  T& operator[](int worker) { return worker == 0 ? first_ : others_.get()[worker - 1]; }

 private:
  /// On cache lines of its own, or its writes would stall every other worker.
  alignas(64) T first_;
  alignas(64) std::unique_ptr<T[]> others_;
  int workers_ = 1;
};

}  // namespace fastgmm::detail
