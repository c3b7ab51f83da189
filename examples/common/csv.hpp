// Reads a table of numbers from a CSV file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace examples {

struct Table {
  /// The columns' names come from the header. Without one, they are "column 1" and so on.
  std::vector<std::string> names;
  /// The values are in row-major order.
  std::vector<double> values;
};

/// Reads numbers that are separated by commas, semicolons or tabs, with an optional header. Empty
/// rows are skipped. `columns` count from 1, and an empty list reads them all. An error names its
/// line.
Table read_csv(const std::filesystem::path& path, const std::vector<int>& columns);

}  // namespace examples
