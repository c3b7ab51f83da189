// Checks a message's byte order against the machine's.
#pragma once

#include <cstdint>
#include <cstring>

#include "fastgmm/detail/support/checks.hpp"

namespace fastgmm::detail {

/// Values wider than a byte are read in place, so they must be in this machine's order.
inline void require_native_order(bool is_bigendian) {
  const std::uint16_t one = 1;
  std::uint8_t first_byte = 0;
  std::memcpy(&first_byte, &one, 1);
  if (is_bigendian == (first_byte == 0)) return;
  throw_invalid_argument(
      is_bigendian ? "the message is big-endian (is_bigendian), but this machine is not"
                   : "the message is little-endian (is_bigendian), but this machine is not");
}

}  // namespace fastgmm::detail
