#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "fastgmm/kernel/pack.hpp"

namespace fastgmm::kernel {

/// Uninitialized numbers that start on a cache line. It never gives memory back, so work of a
/// steady size stops allocating.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer& other) { *this = other; }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  ~Buffer() = default;

  Buffer& operator=(const Buffer& other) {
    if (this != &other) std::copy_n(other.data(), other.size_, resize(other.size_));
    return *this;
  }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }

  /// Keeps the contents.
  void reserve(std::ptrdiff_t capacity) {
    if (capacity > capacity_) grow(capacity);
  }

  /// Keeps the contents, up to the smaller size.
  T* resize(std::ptrdiff_t size) {
    if (size > capacity_) grow(size);
    size_ = size;
    return data_;
  }

  T* assign(std::ptrdiff_t size, T value) {
    std::fill_n(resize(size), size, value);
    return data_;
  }

  void push_back(const T& value) { resize(size_ + 1)[size_ - 1] = value; }
  void clear() { size_ = 0; }

  std::ptrdiff_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::ptrdiff_t i) { return data_[i]; }
  const T& operator[](std::ptrdiff_t i) const { return data_[i]; }

 private:
  struct Release {
    void operator()(void* memory) const { ::operator delete(memory); }
  };

  /// Out of line, as a copy at every call would be much of a user's compile time.
  FASTGMM_NOINLINE void grow(std::ptrdiff_t least) {
    const std::ptrdiff_t capacity = std::max(least, 2 * capacity_);
    const std::size_t bytes = static_cast<std::size_t>(capacity) * sizeof(T);
    std::size_t room = bytes + cache_line;
    std::unique_ptr<void, Release> memory(::operator new(room));
    void* start = memory.get();
    auto* data = static_cast<T*>(std::align(cache_line, bytes, start, room));
    std::copy_n(data_, size_, data);
    memory_ = std::move(memory);
    data_ = data;
    capacity_ = capacity;
  }

  std::unique_ptr<void, Release> memory_;
  T* data_ = nullptr;
  std::ptrdiff_t size_ = 0;
  std::ptrdiff_t capacity_ = 0;
};

}  // namespace fastgmm::kernel
