// Draws samples. Nothing is random: the same input gives the same sample.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/learn/sample.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Sampler {
 public:
  /// Looks at about `candidates` usable points, spread over the input, and keeps about `size`.
  /// Given `commonness`, it keeps all of those that score lowest under it, with their own small
  /// weights, so that a rare group is not missed.
  void draw(kernel::Path path, const Input<Scalar>& input, Index candidates, Index size,
            const kernel::PackedMixture<Scalar>* commonness, Sample<Scalar>& sample) {
    const Index total = input.points.size();
    path_ = path;
    tile_.fit(input.points.dim());
    commonness_ = size < total ? commonness : nullptr;
    const double usable = size < total ? pilot(input) : 1;
    // Weight may lie anywhere, so weighted points are all looked at.
    const double wanted = static_cast<double>(std::max(candidates, size)) / usable;
    const bool all = input.weights != nullptr || wanted > 0.9 * static_cast<double>(total);
    const Index looks = all ? total : static_cast<Index>(wanted);
    const double crowding = static_cast<double>(looks) * usable / static_cast<double>(size);
    // Rare points get about a sixth of the sample.
    if (commonness_ != nullptr) choose_rare(std::min(0.25, 1 / crowding / 6));
    if (crowding <= 1.1) commonness_ = nullptr;
    sample.tiles.reset(tile_.dim);
    sample.tiles.reserve(kernel::tiles_for(std::min(looks, size + size / 4)));
    select(input, looks, crowding <= 1.1 ? 0 : crowding * (commonness_ != nullptr ? 1.2 : 1),
           sample);
    // The pilot can miss weight that few points hold.
    if (sample.size == 0 && crowding > 1.1) select(input, total, 0, sample);
  }

  /// Where the points of the last sample are in the input, if `remembers_indices`.
  const kernel::Buffer<Index>& indices() const { return kept_indices_; }
  bool remembers_indices = false;

  void reserve(Index size) { kept_indices_.reserve(size); }

 private:
  struct WeightSums {
    double sum = 0;
    double squares = 0;

    void add(double weight) {
      sum += weight;
      squares += weight * weight;
    }
    /// How many equal weights would be as noisy.
    double effective() const { return sum * sum / squares; }
  };

  const Scalar* weights() const { return tile_.rows.data() + tile_.dim * kernel::row_stride; }

  /// Decodes candidates `first` and on, of `looks`, into `tile_`.
  void read(const Input<Scalar>& input, Index looks, Index first) {
    const int count = static_cast<int>(std::min<Index>(kernel::tile_points, looks - first));
    const Index total = input.points.size();
    double given[kernel::tile_points];
    if (looks == total) {
      input.points.decode(first, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->decode(first, count, given);
    } else {
      // One from each of `looks` equal stretches, placed so that no period of the data shows.
      const double stretch = static_cast<double>(total) / static_cast<double>(looks);
      for (int i = 0; i < count; ++i) {
        const double place =
            static_cast<double>(first + i) + scatter(static_cast<std::uint64_t>(first + i));
        indices_[i] = std::min(total - 1, static_cast<Index>(place * stretch));
      }
      input.points.gather(indices_, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->gather(indices_, count, given);
    }
    tile_.count = count;
    tile_.usable =
        kernel::screen(path_, tile_.rows.data(), tile_.dim, count, coordinate_limit<Scalar>);
    Scalar* row = tile_.rows.data() + tile_.dim * kernel::row_stride;
    for (int i = 0; input.weights != nullptr && i < count; ++i) {
      row[i] *= static_cast<Scalar>(given[i] / input.mean_weight);
    }
    if (commonness_ != nullptr) tile_.template label<Dim>(path_, *commonness_);
  }

  /// Scores a few points, and returns the share of the input that is usable.
  double pilot(const Input<Scalar>& input) {
    constexpr Index pilot_points = 768;
    const Index looks = std::min(pilot_points, input.points.size());
    double usable = 0;
    scores_.clear();
    scores_.reserve(pilot_points);
    for (Index first = 0; first < looks; first += kernel::tile_points) {
      read(input, looks, first);
      usable += tile_.usable;
      for (int i = 0; commonness_ != nullptr && i < tile_.count; ++i) {
        if (tile_.is_usable(i)) scores_.push_back(tile_.winners.log_joint[i]);
      }
    }
    // In coarse steps, so that frames of a video with a few more or fewer pixels share candidates.
    const double share = std::max(usable, 1.0) / static_cast<double>(looks);
    return std::exp2(std::round(2 * std::log2(share)) / 2);
  }

  void choose_rare(double share) {
    rare_below_ = kernel::log_of_zero<Scalar>;
    if (scores_.empty()) return;
    Scalar* cut = scores_.begin() + static_cast<Index>(share * static_cast<double>(scores_.size()));
    std::nth_element(scores_.begin(), cut, scores_.end());
    rare_below_ = *cut;
  }

  /// Keeps one point, with the weight `step`, for each `step` of weight that goes by. Rare points
  /// and those heavier than `step` are all kept, with their own weights.
  void select(const Input<Scalar>& input, Index looks, double step, Sample<Scalar>& sample) {
    const bool in_order = looks == input.points.size();
    sample.size = sample.skipped = 0;
    if (remembers_indices) kept_indices_.clear();
    step_ = step;
    passed_ = 0;
    stratum_ = 0;
    next_ = step * scatter(0);
    WeightSums seen;
    WeightSums kept;
    for (Index first = 0; first < looks; first += kernel::tile_points) {
      read(input, looks, first);
      sample.skipped += tile_.count - tile_.usable;
      if (input.weights != nullptr) {
        for (int i = 0; i < tile_.count; ++i) seen.add(weights()[i]);
        pick_weighted();
      } else {
        seen = {seen.sum + tile_.usable, seen.sum + tile_.usable};
        pick_unweighted();
      }
      int lanes[kernel::tile_points];
      int count = 0;
      for (int i = 0; i < tile_.count; ++i) {
        lanes[count] = i;
        count += static_cast<int>(picked_[i] > 0);
      }
      for (int i = 0; i < count; ++i) kept.add(picked_[i] = picked_[lanes[i]]);
      for (int i = 0; remembers_indices && i < count; ++i) {
        kept_indices_.push_back(in_order ? first + lanes[i] : indices_[lanes[i]]);
      }
      sample.tiles.append(tile_.rows.data(), lanes, picked_, count);
      sample.size += count;
    }
    sample.tiles.close();
    sample.weight = kept.sum;
    sample.complete = step == 0 && in_order;
    sample.arranged = false;
    if (sample.size > 0) count_points(input, looks, seen, kept, sample);
  }

  void advance() {
    ++stratum_;
    next_ = step_ * (static_cast<double>(stratum_) + scatter(stratum_));
  }

  bool is_rare(int lane) const {
    return commonness_ != nullptr && tile_.winners.log_joint[lane] < rare_below_;
  }

  void pick_weighted() {
    for (int i = 0; i < tile_.count; ++i) {
      const Scalar weight = weights()[i];
      const bool certain = weight >= step_ || is_rare(i);
      picked_[i] = certain ? weight : 0;
      if (!certain && (passed_ += weight) > next_) {
        picked_[i] = static_cast<Scalar>(step_);
        advance();
      }
    }
  }

  /// Picks by position alone, so that two frames of a still scene give the same points.
  void pick_unweighted() {
    const Scalar* usable = weights();
    if (step_ == 0) {
      std::copy_n(usable, tile_.count, picked_);
      return;
    }
    std::fill_n(picked_, kernel::tile_points, Scalar{0});
    for (; next_ < passed_ + tile_.count; advance()) {
      const int lane = std::clamp(static_cast<int>(next_ - passed_), 0, tile_.count - 1);
      picked_[lane] += usable[lane] * static_cast<Scalar>(step_);
    }
    passed_ += tile_.count;
    if (commonness_ == nullptr) return;
    // A constant count and a local result let -O2 vectorize.
    const Scalar rare_below = rare_below_;
    for (int group = 0; group < tile_.count; group += kernel::lane_group) {
      Scalar result[kernel::lane_group];
      for (int i = 0; i < kernel::lane_group; ++i) {
        const Scalar own = usable[group + i];
        const Scalar drawn = picked_[group + i];
        result[i] = tile_.winners.log_joint[group + i] < rare_below ? own : drawn;
      }
      std::copy_n(result, kernel::lane_group, picked_ + group);
    }
  }

  void count_points(const Input<Scalar>& input, Index looks, const WeightSums& seen,
                    const WeightSums& kept, Sample<Scalar>& sample) const {
    // Counts act as copies, while weights that sum to 1 still stand for many points.
    const double counted = std::max(seen.sum * input.mean_weight, seen.effective());
    const double seen_share = static_cast<double>(looks) / static_cast<double>(input.points.size());
    sample.input_count = input.effective_count > 0 ? input.effective_count : counted / seen_share;
    sample.seen_count =
        std::min(sample.input_count, input.looked_at > 0 ? input.looked_at : counted);
    const bool exact = step_ == 0 && input.looked_at == 0;
    sample.count = exact ? sample.seen_count : std::min(sample.seen_count, kept.effective());
  }

  kernel::Path path_ = kernel::Path::scalar;
  ScannedTile<Scalar> tile_;
  Index indices_[kernel::tile_points] = {};
  /// The weight that each candidate of the tile is kept with, or 0.
  Scalar picked_[kernel::tile_points] = {};
  kernel::Buffer<Index> kept_indices_;
  kernel::Buffer<Scalar> scores_;
  const kernel::PackedMixture<Scalar>* commonness_ = nullptr;
  Scalar rare_below_ = 0;
  double step_ = 0;
  double passed_ = 0;
  double next_ = 0;
  std::uint64_t stratum_ = 0;
};

}  // namespace fastgmm::detail
