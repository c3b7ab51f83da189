// A small fork-join thread pool, in which the calling thread works too.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace fastgmm::detail {

/// The threads behind a ThreadPool. They start in the first call of `run`.
class HelperThreads {
 public:
  using Call = void (*)(const void* task, std::ptrdiff_t index, int worker);

  explicit HelperThreads(int threads)
      : threads_(threads),
        ranges_(std::make_unique<TaskRange[]>(static_cast<std::size_t>(threads))) {}
  HelperThreads(const HelperThreads&) = delete;
  HelperThreads& operator=(const HelperThreads&) = delete;
  ~HelperThreads() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
      ++round_;
    }
    wake_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  /// Runs `count` tasks, and rethrows an exception from any of them. The caller is worker 0, and
  /// does not wait for a helper that has not yet woken.
  void run(std::ptrdiff_t count, Call call, const void* task) {
    while (static_cast<int>(helpers_.size()) + 1 < threads_) {
      helpers_.emplace_back(
          [this, worker = static_cast<int>(helpers_.size()) + 1] { help(worker); });
    }
    {
      const std::lock_guard lock(mutex_);
      call_ = call;
      task_ = task;
      for (int worker = 0; worker < threads_; ++worker) {
        range_of(worker).next = count * worker / threads_;
        range_of(worker).end = count * (worker + 1) / threads_;
      }
      open_ = true;
      spinning_ = true;
      ++round_;
    }
    wake_.notify_all();
    work(0);
    {
      const std::lock_guard lock(mutex_);
      open_ = false;
    }
    while (busy_ != 0) std::this_thread::yield();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  void park() { spinning_ = false; }

 private:
  /// The tasks that a worker takes first. They are the same in every pass, so their data stays in
  /// its cache. A worker that runs out of them steals from the other ranges.
  struct alignas(64) TaskRange {
    std::atomic<std::ptrdiff_t> next{0};
    std::ptrdiff_t end = 0;
  };

  TaskRange& range_of(int worker) { return ranges_.get()[worker]; }

  void work(int worker) {
    try {
      for (int offset = 0; offset < threads_; ++offset) {
        TaskRange& range = range_of((worker + offset) % threads_);
        for (auto i = range.next++; i < range.end; i = range.next++) call_(task_, i, worker);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
      for (int other = 0; other < threads_; ++other) range_of(other).next = range_of(other).end;
    }
  }

  void help(int worker) {
    // Waking costs about as much as a small pass, so a helper spins between passes.
    constexpr std::chrono::microseconds spin_time{200};
    for (unsigned seen = 0;;) {
      const auto sleep_at = std::chrono::steady_clock::now() + spin_time;
      while (spinning_ && round_ == seen && std::chrono::steady_clock::now() < sleep_at) {
        std::this_thread::yield();
      }
      std::unique_lock lock(mutex_);
      while (round_ == seen) wake_.wait(lock);
      if (closing_) return;
      seen = round_;
      if (!open_) continue;
      ++busy_;
      lock.unlock();
      work(worker);
      --busy_;
    }
  }

  int threads_;
  std::unique_ptr<TaskRange[]> ranges_;
  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<unsigned> round_{0};
  std::atomic<int> busy_{0};
  std::atomic<bool> spinning_{false};
  Call call_ = nullptr;
  const void* task_ = nullptr;
  std::exception_ptr failure_;
  /// Whether a helper that wakes may still join the current round.
  bool open_ = false;
  bool closing_ = false;
};

/// Runs tasks on up to `threads` threads, counting the caller's. A copy has threads of its own.
class ThreadPool {
 public:
  explicit ThreadPool(int threads = 1) : threads_(threads) {}
  ThreadPool(const ThreadPool& other) : threads_(other.threads_) {}
  ThreadPool(ThreadPool&&) noexcept = default;
  ThreadPool& operator=(const ThreadPool& other) { return *this = ThreadPool(other); }
  ThreadPool& operator=(ThreadPool&&) noexcept = default;
  ~ThreadPool() = default;

  int threads() const { return threads_; }

  /// Whether a job of about this many multiplications repays waking a thread, or starting one.
  bool should_parallelize(double operations) const {
    constexpr double to_wake = 1e6;
    constexpr double to_start = 5e7;
    return threads_ > 1 && operations > (helper_threads_ ? to_wake : to_start);
  }

  /// Announces a series of passes with this many multiplications in all. If the series repays
  /// starting threads, each pass then has to repay only waking them.
  void warm_up(double operations) {
    if (!helper_threads_ && should_parallelize(operations)) {
      helper_threads_ = std::make_unique<HelperThreads>(threads_);
    }
  }

  /// Calls `task(index, worker)` for each index below `count`, with `worker` below `threads()`.
  /// Unless `parallel` is set, the caller runs them all, in order.
  template <class Task>
  void for_each(std::ptrdiff_t count, bool parallel, const Task& task) {
    const HelperThreads::Call call = [](const void* erased, std::ptrdiff_t index, int worker) {
      (*static_cast<const Task*>(erased))(index, worker);
    };
    run(count, parallel, call, &task);
  }

  /// Stops the helpers from spinning, so that they use no processor time until the next job.
  void park() {
    if (helper_threads_) helper_threads_->park();
  }

 private:
  void run(std::ptrdiff_t count, bool parallel, HelperThreads::Call call, const void* task) {
    if (parallel && count > 1) {
      if (!helper_threads_) helper_threads_ = std::make_unique<HelperThreads>(threads_);
      helper_threads_->run(count, call, task);
    } else {
      for (std::ptrdiff_t index = 0; index < count; ++index) call(task, index, 0);
    }
  }

  int threads_;
  std::unique_ptr<HelperThreads> helper_threads_;
};

}  // namespace fastgmm::detail
