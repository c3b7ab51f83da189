// A change that a move proposes, and the list of them in one round.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

enum class Verdict {
  /// It was not scored, or it did not gain.
  rejected,
  /// A better proposal changed one of its components, or there is no room. Its score says
  /// nothing about the mixture as it now is.
  superseded,
  accepted,
};

/// Proposes to put the Gaussians of `result` in the place of a few components.
template <int Dim>
struct Proposal {
  static constexpr int most_replaced = 7;
  static constexpr double no_gain = std::numeric_limits<double>::lowest();

  /// The indices of the components. The i-th result takes the i-th one's identity, so those that
  /// would go come last.
  int replaced[most_replaced] = {};
  int count = 0;
  Gaussians<Dim> result;
  /// What the change adds to the log-likelihood and to the penalty, in nats per point.
  double log_likelihood_change = no_gain;
  double penalty_change = 0;
  Verdict verdict = Verdict::rejected;

  /// The penalized gain. The change is worth making if this is positive.
  double gain() const { return log_likelihood_change - penalty_change; }
  /// Whether any result has been offered.
  bool is_scored() const { return log_likelihood_change != no_gain; }

  const int* begin() const { return replaced; }
  const int* end() const { return replaced + count; }
};

/// Keeps the memory of its proposals from round to round.
template <int Dim>
class Proposals {
 public:
  /// Starts a round on a mixture of this many components.
  void begin_round(int components) { changed_.assign(components, false); }

  /// Empties the list.
  void clear() {
    size_ = 0;
    involved_.assign(changed_.size(), false);
  }

  /// Adds a proposal, with no result yet, to replace these components.
  void add(const int* components, int count) {
    if (size_ == all_.size()) all_.emplace_back();
    Proposal<Dim>& proposal = all_[size_++];
    std::copy_n(components, proposal.count = count, proposal.replaced);
    proposal.result.clear();
    proposal.log_likelihood_change = Proposal<Dim>::no_gain;
    proposal.penalty_change = 0;
    for (const int k : proposal) involved_[k] = true;
  }
  void add(int component) { add(&component, 1); }

  int size() const { return size_; }
  Proposal<Dim>& operator[](Index i) { return all_[i]; }
  /// For each component, whether some proposal would replace it.
  const Buffer<bool>& involved() const { return involved_; }

  /// Whether this round has changed component k. No later proposal may then replace it, as its
  /// listed points are stale.
  bool is_changed(int k) const { return changed_[k]; }
  void mark_changed(const Proposal<Dim>& accepted) {
    for (const int k : accepted) changed_[k] = true;
    for (int i = accepted.count; i < accepted.result.size(); ++i) changed_.push_back(true);
  }

  void reserve(int proposals, int group, int components) {
    while (all_.size() < proposals) all_.emplace_back();
    for (Proposal<Dim>& proposal : all_) proposal.result.reserve(group);
    involved_.reserve(components);
    changed_.reserve(components);
  }

 private:
  Buffer<Proposal<Dim>> all_;
  int size_ = 0;
  Buffer<bool> involved_;
  Buffer<bool> changed_;
};

}  // namespace fastgmm::detail
