// Makes untrusted text safe to quote in an error message.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fastgmm::detail {

/// Cuts the text to `longest` characters, and replaces all that are not printable ASCII.
inline std::string excerpt(std::string_view untrusted, std::size_t longest = 40) {
  std::string shown(untrusted.substr(0, longest));
  for (char& c : shown) c = c >= ' ' && c <= '~' ? c : '?';
  return untrusted.size() > longest ? shown + "..." : shown;
}

}  // namespace fastgmm::detail
