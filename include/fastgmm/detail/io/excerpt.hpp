#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fastgmm::detail {

/// Text from a file or a message, cut and cleaned to fit in a one-line error.
inline std::string excerpt(std::string_view foreign, std::size_t longest = 40) {
  std::string shown(foreign.substr(0, longest));
  for (char& c : shown) c = c >= ' ' && c <= '~' ? c : '?';
  return foreign.size() > longest ? shown + "..." : shown;
}

}  // namespace fastgmm::detail
