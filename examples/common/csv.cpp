#include "examples/common/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/detail/io/whole_file.hpp"

namespace examples {
namespace {

using Path = std::filesystem::path;

constexpr std::size_t size_limit = std::size_t{1} << 30;

std::optional<double> to_number(std::string_view cell) {
  if (cell.size() > 1 && cell[0] == '+' && cell[1] != '-') cell.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size()) return std::nullopt;
  return value;
}

/// Infers the delimiter from the last row, since a header may hold any character.
char delimiter_of(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(",;\t\r\n \"") + 1);
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  for (const char delimiter : {';', '\t'}) {
    if (text.find(delimiter) != std::string_view::npos) return delimiter;
  }
  return ',';
}

class Reader {
 public:
  Reader(const Path& path, const std::vector<int>& columns)
      : path_(path), columns_(columns.begin(), columns.end()) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { csv_free(&parser_); }

  /// libcsv gets one line at a time, so that errors have a line and no exception crosses C code.
  Table read(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.substr(0, 3) == byte_order_mark) text.remove_prefix(3);
    if (text.find('\0') != std::string_view::npos) {
      fail("it is not plain text; save it as UTF-8 CSV");
    }
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter_of(text)));
    while (!text.empty()) {
      std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
      if (text.substr(length - 1, 2) == "\r\n") ++length;
      if (csv_parse(&parser_, text.data(), length, end_cell, end_row, this) != length) {
        fail("a quotation mark is out of place");
      }
      take_row();
      text.remove_prefix(length);
      if (!text.empty()) ++line_;
    }
    if (csv_fini(&parser_, end_cell, end_row, this) != 0) fail("a quotation is never closed");
    take_row();
    if (table_.values.empty()) fail("the file ends without a row of numbers");
    return std::move(table_);
  }

 private:
  static void end_cell(void* cell, std::size_t size, void* reader) {
    static_cast<Reader*>(reader)->cells_.emplace_back(
        std::string_view(static_cast<const char*>(cell), size));
  }
  static void end_row(int /*character*/, void* reader) {
    static_cast<Reader*>(reader)->row_ended_ = true;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error("cannot read '" + path_.string() + "': line " + std::to_string(line_) +
                             ": " + cause);
  }

  void take_row() {
    if (!std::exchange(row_ended_, false)) return;
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (!cells_.empty() && (!table_.names.empty() || !take_names())) take_numbers();
    cells_.clear();
  }

  const std::string& cell(std::size_t column) const {
    if (column > cells_.size() && table_.values.empty()) {
      fail("there is no column " + std::to_string(column) + "; the row has " +
           std::to_string(cells_.size()));
    }
    if (column > cells_.size() || cells_[column - 1].empty()) {
      fail("column " + std::to_string(column) + " is empty; fill it, or choose with --columns");
    }
    return cells_[column - 1];
  }

  /// The first row is a header if it has no number.
  bool take_names() {
    if (columns_.empty()) {
      width_ = cells_.size();
      for (std::size_t column = 1; column <= width_; ++column) columns_.push_back(column);
    }
    const bool is_header = std::none_of(cells_.begin(), cells_.end(), to_number);
    for (const std::size_t column : columns_) {
      table_.names.push_back(is_header ? cell(column) : "column " + std::to_string(column));
    }
    return is_header;
  }

  void take_numbers() {
    if (width_ > 0 && cells_.size() > width_) {
      fail("it has " + std::to_string(cells_.size()) + " columns, but the first row has " +
           std::to_string(width_) + "; only one row, the header, may come before the numbers");
    }
    for (const std::size_t column : columns_) {
      const std::optional<double> number = to_number(cell(column));
      if (!number) {
        fail("'" + fastgmm::detail::excerpt(cell(column)) + "' in column " +
             std::to_string(column) +
             " is not a number such as -1234.5 or nan; mend it, or choose with --columns");
      }
      table_.values.push_back(*number);
    }
  }

  const Path& path_;
  std::vector<std::size_t> columns_;
  /// The number of cells in the first row, or 0 if only chosen columns are read.
  std::size_t width_ = 0;
  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool row_ended_ = false;
  std::size_t line_ = 1;
  Table table_;
};

}  // namespace

Table read_csv(const Path& path, const std::vector<int>& columns) {
  return Reader(path, columns).read(fastgmm::detail::read_file(path, size_limit));
}

}  // namespace examples
