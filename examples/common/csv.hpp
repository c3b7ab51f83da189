#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace examples {

struct Table {
  /// From the header, or "column 1" and so on.
  std::vector<std::string> names;
  /// Row after row.
  std::vector<double> values;
};

/// Numbers between commas, semicolons or tabs, perhaps under a header. Empty rows are passed over.
/// `columns` count from 1; without any, all are read. A failure names its line.
Table read_csv(const std::filesystem::path& path, const std::vector<int>& columns);

}  // namespace examples
