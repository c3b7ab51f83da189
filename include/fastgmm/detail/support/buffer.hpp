// The library's one internal container.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "fastgmm/detail/support/compiler.hpp"

namespace fastgmm::detail {

using Index = std::ptrdiff_t;

inline constexpr int cache_line = 64;

/// Owns uninitialized bytes that start on a cache line.
class AlignedMemory {
 public:
  AlignedMemory() = default;
  explicit AlignedMemory(std::size_t bytes) {
    std::size_t room = bytes + cache_line;
    block_.reset(start_ = ::operator new(room));
    std::align(cache_line, bytes, start_, room);
  }

  void* start() const { return start_; }

 private:
  struct Release {
    void operator()(void* block) const { ::operator delete(block); }
  };

  std::unique_ptr<void, Release> block_;
  void* start_ = nullptr;
};

/// A growable array. Unlike std::vector, it starts on a cache line, has signed indices, and leaves
/// new numbers uninitialized. It never shrinks its memory, so work of a steady size stops
/// allocating.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer& other) : Buffer() { *this = other; }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  ~Buffer() { clear(); }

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

  void reserve(Index capacity) {
    if (capacity > capacity_) grow(capacity);
  }

  /// Keeps the contents up to the smaller size, default-initializes the rest, and returns `data()`.
  T* resize(Index size) {
    reserve(size);
    for (Index i = size; i < size_; ++i) data_[i].~T();
    if constexpr (!std::is_trivially_default_constructible_v<T>) {
      if (size > size_) std::uninitialized_default_construct(end(), data_ + size);
    }
    size_ = size;
    return data_;
  }

  T* assign(Index size, T value) {
    std::fill_n(resize(size), size, value);
    return data_;
  }

  /// The arguments must not refer to an element of this buffer, which may move.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    reserve(size_ + 1);
    ::new (static_cast<void*>(end())) T(std::forward<Arguments>(arguments)...);
    return data_[size_++];
  }

  void push_back(T value) { emplace_back(std::move(value)); }
  void pop_back() { data_[--size_].~T(); }
  void clear() {
    for (T& value : *this) value.~T();
    size_ = 0;
  }

  void erase(Index i) {
    std::move(data_ + i + 1, end(), data_ + i);
    pop_back();
  }

  template <class Predicate>
  void erase_if(const Predicate& predicate) {
    resize(std::remove_if(begin(), end(), predicate) - data_);
  }

  Index size() const { return size_; }
  /// Returns the size as an int, for a buffer that a limit keeps short, such as one of components.
  int count() const { return static_cast<int>(size_); }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }
  T& operator[](Index i) { return data_[i]; }
  const T& operator[](Index i) const { return data_[i]; }

 private:
  /// Growth is rare, so it stays out of the callers' loops.
  FASTGMM_NOINLINE void grow(Index min_capacity) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    constexpr std::size_t element_bytes = sizeof(T);
    const Index capacity =
        std::max({min_capacity, 2 * capacity_, Index{cache_line / element_bytes}});
    AlignedMemory memory(static_cast<std::size_t>(capacity) * element_bytes);
    auto* data = static_cast<T*>(memory.start());
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (size_ > 0) std::memcpy(data, data_, static_cast<std::size_t>(size_) * element_bytes);
    } else {
      std::uninitialized_move(begin(), end(), data);
      for (T& value : *this) value.~T();
    }
    memory_ = std::move(memory);
    data_ = data;
    capacity_ = capacity;
  }

  AlignedMemory memory_;
  T* data_ = nullptr;
  Index size_ = 0;
  Index capacity_ = 0;
};

}  // namespace fastgmm::detail
