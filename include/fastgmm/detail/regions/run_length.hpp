// The run-length code of a label image. A run is a longest sequence of equal labels in one row.
#pragma once

#include <algorithm>
#include <cstring>

#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

template <class Value>
struct RunLengthCode {
  /// The index of each row's first run, and then the number of runs.
  Buffer<int> row_starts;
  /// The column after each run.
  Buffer<int> ends;
  /// The label of each run.
  Buffer<Value> labels;

  RunLengthCode() { row_starts.push_back(0); }

  void add_row(const Value* row, int width) {
    const Index first = ends.size();
    int* row_ends = ends.resize(first + width) + first;
    int count = 0;
    constexpr int group = 8;
    int x = 1;
    // A branch for each pixel would be mispredicted on short runs, so only whole groups are
    // skipped.
    for (; x + group <= width; x += group) {
      if (std::memcmp(row + x, row + x - 1, group * sizeof(Value)) == 0) continue;
      FASTGMM_UNROLL
      for (int i = x; i < x + group; ++i) {
        row_ends[count] = i;
        count += row[i] != row[i - 1];
      }
    }
    for (; x < width; ++x) {
      if (row[x] != row[x - 1]) row_ends[count++] = x;
    }
    row_ends[count++] = width;
    ends.resize(first + count);
    Value* row_labels = labels.resize(first + count) + first;
    for (int i = 0; i < count; ++i) row_labels[i] = row[row_ends[i] - 1];
    row_starts.push_back(static_cast<int>(ends.size()));
  }

  void append(const RunLengthCode& below) {
    const auto first = static_cast<int>(ends.size());
    for (Index y = 1; y < below.row_starts.size(); ++y) {
      row_starts.push_back(first + below.row_starts[y]);
    }
    const Index size = first + below.ends.size();
    std::copy(below.ends.begin(), below.ends.end(), ends.resize(size) + first);
    std::copy(below.labels.begin(), below.labels.end(), labels.resize(size) + first);
  }
};

}  // namespace fastgmm::detail
