// Gives components labels that last as long as they do.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>

#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/search/learner.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm::detail {

/// Whether the mean of class k has left the Gaussian that the class had `before`, if it had one.
inline bool has_jumped(const Population<3>& before, const Population<3>& classes, int k) {
  const double jump = object_tuning::teaching::class_jump;
  Whitening<3> whitening;
  for (int old = 0; old < before.size(); ++old) {
    if (before.states[old].identity != classes.states[k].identity) continue;
    const Gaussian<3>& was = before.gaussians[old];
    return whitening.factor(was.covariance) &&
           whitening.squared_distance(classes.gaussians[k].mean, was.mean) > jump * jump;
  }
  return false;
}

/// Gives a new identity to each class that has jumped, as its label would otherwise go on with
/// another meaning. That takes a cut, in which much of the frame jumps: a small class alone has few
/// pixels in the sample, and its mean jumps by chance.
inline void renew_jumped(const Population<3>& before, Population<3>& classes) {
  double share = 0;
  for (int k = 0; k < classes.size(); ++k) {
    if (has_jumped(before, classes, k)) share += classes.gaussians[k].weight;
  }
  if (share < object_tuning::teaching::cut_share) return;
  for (int k = 0; k < classes.size(); ++k) {
    if (has_jumped(before, classes, k)) classes.states[k].identity = classes.next_identity++;
  }
}

class LabelPool {
 public:
  /// Labels are given out in a cycle, so one that was released returns only after thousands.
  Label next() {
    while (in_use_[next_]) next_ = (next_ + 1) % cycle;
    return static_cast<Label>(next_);
  }

  Label allocate() {
    const Label label = next();
    in_use_[label] = true;
    next_ = (next_ + 1) % cycle;
    return label;
  }

  /// Marks a label that was loaded or taught as in use.
  void mark_used(Label label) {
    in_use_[label] = true;
    next_ = std::max(next_, (std::size_t{label} + 1) % cycle);
  }
  void release(Label label) { in_use_[label] = false; }
  void bind(std::uint64_t identity, Label label) { entries_.push_back({identity, label}); }

  /// The label of the component with this identity, which gets a new one if it has none.
  Label label_for(std::uint64_t identity) {
    for (const Entry& entry : entries_) {
      if (entry.identity == identity) return entry.label;
    }
    bind(identity, allocate());
    return entries_.back().label;
  }

  /// Releases the labels of the components that are gone.
  void keep_only(const Buffer<ComponentState>& living) {
    Index kept = 0;
    for (const Entry& entry : entries_) {
      const auto is_it = [&](const ComponentState& state) {
        return state.identity == entry.identity;
      };
      if (std::any_of(living.begin(), living.end(), is_it)) {
        entries_[kept++] = entry;
      } else {
        release(entry.label);
      }
    }
    entries_.resize(kept);
  }

  void reserve(Index components) { entries_.reserve(components); }

 private:
  /// The cycle is short enough that a table indexed by label stays cheap.
  static constexpr std::size_t cycle = 3 * std::size_t{component_limit};

  struct Entry {
    std::uint64_t identity;
    Label label;
  };

  Buffer<Entry> entries_;
  std::bitset<std::size_t{no_label} + 1> in_use_;
  std::size_t next_ = 0;
};

}  // namespace fastgmm::detail
