// Run-length coding of rows of labels.
#pragma once

#include <algorithm>
#include <cstring>

#include "fastgmm/detail/simd/pack.hpp"
#include "fastgmm/detail/support/buffer.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// A run is a stretch of equal labels in one row.
template <class Value>
struct RunLengthCode {
  /// Each row's first run, and then the number of runs.
  Buffer<int> firsts;
  // For each run: the column after it, and its label.
  Buffer<int> ends;
  Buffer<Value> labels;

  RunLengthCode() { firsts.push_back(0); }

  void add_row(const Value* row, int width) {
    const Index first = ends.size();
    int* row_ends = ends.resize(first + width) + first;
    int count = 0;
    constexpr int group = 8;
    int x = 1;
    // Short runs would defeat branch prediction, so only whole groups are skipped.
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
    firsts.push_back(static_cast<int>(ends.size()));
  }

  void append(const RunLengthCode& below) {
    const auto first = static_cast<int>(ends.size());
    for (Index y = 1; y < below.firsts.size(); ++y) firsts.push_back(first + below.firsts[y]);
    const Index size = first + below.ends.size();
    std::copy(below.ends.begin(), below.ends.end(), ends.resize(size) + first);
    std::copy(below.labels.begin(), below.labels.end(), labels.resize(size) + first);
  }
};

}  // namespace fastgmm::detail
