// The weighted points that the learner works on.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/model/scanner.hpp"

namespace fastgmm::detail {

/// Squares of coordinates past this would overflow when summed.
template <class Scalar>
inline constexpr auto coordinate_limit = static_cast<Scalar>(sizeof(Scalar) == 4 ? 0x1p56
                                                                                 : 0x1p480);

/// A number in [0, 1) that looks random, and depends on `key` alone.
inline double scatter(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15U;
  key = (key ^ (key >> 32U)) * 0xD6E8FEB86659FD93U;
  return static_cast<double>(static_cast<std::int64_t>(key >> 11U)) * 0x1p-53;
}

/// Points, and perhaps their weights.
template <class Scalar>
struct Input {
  const PointSource<Scalar>& points;
  const PointSource<double>* weights = nullptr;
  double mean_weight = 1;
  double effective_count = 0;

  explicit Input(const PointSource<Scalar>& source) : points(source) {}

  void weigh(const PointSource<double>& source) {
    require_equal("the number of weights", source.size(), points.size());
    if (source.size() == 0) return;
    double row[kernel::tile_points];
    double total = 0;
    for (Index first = 0; first < source.size(); first += kernel::tile_points) {
      const auto count =
          static_cast<int>(std::min<Index>(kernel::tile_points, source.size() - first));
      source.decode(first, count, row);
      for (int i = 0; i < count; ++i) {
        require_at_least("a weight", row[i], 0);
        total += row[i];
      }
    }
    require_at_least("the sum of the weights", total, 0);
    weights = &source;
    mean_weight = total > 0 ? total / static_cast<double>(source.size()) : 1;
  }
};

template <class Scalar>
struct Sample {
  kernel::Tiles<Scalar> tiles;
  Index size = 0;
  /// The sum of the tiles' weights.
  double weight = 0;
  /// How many independent points the whole input is worth; then the points that were looked at;
  /// then the sample.
  double input_count = 0;
  double seen_count = 0;
  double count = 0;
  Index skipped = 0;
  /// Holds every usable point of the input.
  bool complete = false;
};

/// Draws samples. Nothing is random: the same input gives the same sample.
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
    const double expected = static_cast<double>(looks) * usable;
    const double rare_share = std::min(0.25, static_cast<double>(size) / expected / 6);
    if (commonness_ != nullptr) choose_rare(rare_share);
    const double step = expected / static_cast<double>(size);
    select(input, looks, step > 1.1 ? step * (commonness_ != nullptr ? 1.2 - rare_share : 1) : 0,
           sample);
  }

 private:
  /// Decodes candidates `first` and on, of `looks`, into `tile_` and `weights_`.
  void read(const Input<Scalar>& input, Index looks, Index first) {
    const int count = static_cast<int>(std::min<Index>(kernel::tile_points, looks - first));
    const Index total = input.points.size();
    if (looks == total) {
      input.points.decode(first, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->decode(first, count, weights_);
    } else {
      // One from each of `looks` equal stretches, placed so that no period of the data shows.
      Index indices[kernel::tile_points];
      const double stretch = static_cast<double>(total) / static_cast<double>(looks);
      for (int i = 0; i < count; ++i) {
        const double place =
            static_cast<double>(first + i) + scatter(static_cast<std::uint64_t>(first + i));
        indices[i] = std::min(total - 1, static_cast<Index>(place * stretch));
      }
      input.points.gather(indices, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->gather(indices, count, weights_);
    }
    tile_.count = count;
    tile_.usable =
        kernel::screen(path_, tile_.rows.data(), tile_.dim, count, coordinate_limit<Scalar>);
    Scalar* weights = tile_.rows.data() + tile_.dim * kernel::row_stride;
    for (int i = 0; input.weights != nullptr && i < count; ++i) {
      weights[i] *= static_cast<Scalar>(weights_[i] / input.mean_weight);
    }
    if (commonness_ != nullptr) tile_.template label<Dim>(path_, *commonness_);
  }

  /// Scores a few points, and returns the share of the input that is usable.
  double pilot(const Input<Scalar>& input) {
    constexpr Index pilot_points = 768;
    const Index looks = std::min(pilot_points, input.points.size());
    Index usable = 0;
    scores_.clear();
    scores_.reserve(pilot_points);
    for (Index first = 0; first < looks; first += kernel::tile_points) {
      read(input, looks, first);
      usable += tile_.usable;
      for (int i = 0; commonness_ != nullptr && i < tile_.count; ++i) {
        if (tile_.is_usable(i)) scores_.push_back(tile_.winners.log_joint[i]);
      }
    }
    return static_cast<double>(std::max<Index>(usable, 1)) / static_cast<double>(looks);
  }

  void choose_rare(double share) {
    rare_below_ = kernel::log_of_zero<Scalar>;
    if (scores_.empty()) return;
    Scalar* cut = scores_.begin() + static_cast<Index>(share * static_cast<double>(scores_.size()));
    std::nth_element(scores_.begin(), cut, scores_.end());
    rare_below_ = *cut;
  }

  /// Keeps rare points and those heavier than `step`. Of the rest it keeps one, with the weight
  /// `step`, for each `step` of weight that goes by.
  void select(const Input<Scalar>& input, Index looks, double step, Sample<Scalar>& sample) {
    sample.tiles.reset(tile_.dim);
    sample.size = sample.skipped = 0;
    sample.weight = 0;
    double seen = 0;
    double seen_squares = 0;
    double kept_squares = 0;
    double passed = 0;
    std::uint64_t stratum = 0;
    double next = step * scatter(stratum);
    const Scalar* weights = tile_.rows.data() + tile_.dim * kernel::row_stride;
    const Scalar* scores = commonness_ != nullptr ? tile_.winners.log_joint : weights;
    const Scalar rare_below = commonness_ != nullptr ? rare_below_ : Scalar{0};
    for (Index first = 0; first < looks; first += kernel::tile_points) {
      read(input, looks, first);
      sample.skipped += tile_.count - tile_.usable;
      int lanes[kernel::tile_points];
      Scalar kept_weights[kernel::tile_points];
      int kept = 0;
      for (int i = 0; i < tile_.count; ++i) {
        double weight = weights[i];
        seen += weight;
        seen_squares += weight * weight;
        if (weight < step && scores[i] >= rare_below) {
          passed += weight;
          if (passed <= next) continue;
          ++stratum;
          next = step * (static_cast<double>(stratum) + scatter(stratum));
          weight = step;
        }
        if (weights[i] == 0) continue;
        lanes[kept] = i;
        kept_weights[kept++] = static_cast<Scalar>(weight);
        sample.weight += weight;
        kept_squares += weight * weight;
      }
      sample.tiles.append(tile_.rows.data(), lanes, kept_weights, kept);
      sample.size += kept;
    }
    sample.tiles.close();
    if (sample.size == 0 && step > 0) return select(input, input.points.size(), 0, sample);
    sample.complete = step == 0 && looks == input.points.size();
    if (sample.size == 0) return;

    // Counts act as copies, while weights that sum to 1 still stand for many points.
    const double seen_share = static_cast<double>(looks) / static_cast<double>(input.points.size());
    const double counted = std::max(seen * input.mean_weight, seen * seen / seen_squares);
    sample.input_count = input.effective_count > 0 ? input.effective_count : counted / seen_share;
    sample.seen_count = std::min(sample.input_count, counted);
    sample.count = step == 0
                       ? sample.seen_count
                       : std::min(sample.seen_count, sample.weight * sample.weight / kept_squares);
  }

  kernel::Path path_ = kernel::Path::scalar;
  ScannedTile<Scalar> tile_;
  double weights_[kernel::tile_points] = {};
  kernel::Buffer<Scalar> scores_;
  const kernel::PackedMixture<Scalar>* commonness_ = nullptr;
  Scalar rare_below_ = 0;
};

template <class Scalar>
void require_usable(const Input<Scalar>& input, const Sample<Scalar>& sample) {
  if (sample.size > 0) return;
  if (input.points.size() == 0) refuse("there are no points, but at least one is needed");
  if (sample.skipped < input.points.size()) refuse("every usable point has a weight of zero");
  refuse("none of the " + text(static_cast<double>(input.points.size())) +
         " points is usable: each has a value that is NaN or beyond ±" +
         text(coordinate_limit<Scalar>));
}

}  // namespace fastgmm::detail
