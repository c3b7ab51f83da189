// Assertions and input generators that the fuzzers share.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace fuzz {

inline void require(bool condition, const char* claim) {
  if (condition) return;
  std::fprintf(stderr, "Not true: %s\n", claim);
  std::abort();
}

/// `work` may refuse its input, in one short line. Any other exception is a finding.
template <class Work>
void may_refuse(const Work& work) {
  try {
    work();
  } catch (const std::invalid_argument& error) {
    require(std::strpbrk(error.what(), "\r\n") == nullptr, "an error is one line");
    require(std::strlen(error.what()) < 300, "an error is short");
  }
}

/// The size is mostly small, so that layouts are often valid, and sometimes huge, so that products
/// overflow.
inline std::uint32_t any_size(FuzzedDataProvider& input) {
  const auto byte = input.ConsumeIntegral<std::uint8_t>();
  return byte < 240 ? byte : input.ConsumeIntegral<std::uint32_t>();
}

}  // namespace fuzz
