// Converts Gaussians to a PackedMixture.
#pragma once

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/model/whitening.hpp"

namespace fastgmm::detail {

/// Call `begin`, then `set` for each component, then `end`. The heaviest component's constant
/// becomes the mixture's offset.
template <class Scalar, int Dim>
class Packer {
 public:
  void begin(PackedMixture<Scalar>& packed, int size, int dim, bool is_diagonal = false) {
    packed_ = &packed;
    packed.resize(size, dim, is_diagonal);
    heaviest_ = -1;
    constants_.resize(size);
  }

  /// Component k becomes weight × exp(log_peak - |W (x - mean)|² / 2).
  void set(int k, double weight, double log_peak, const Vector<double, Dim>& mean,
           const Whitening<Dim>& whitening) {
    constants_[k] =
        weight > 0 ? (std::log(weight) + log_peak) * log2_e : double{log_of_zero<Scalar>};
    if (weight > heaviest_) {
      heaviest_ = weight;
      packed_->offset = weight > 0 ? constants_[k] : 0;
    }
    const double to_base_2 = std::sqrt(log2_e / 2);
    Scalar* out = packed_->record(k) + 1;
    for (Index i = 0; i < mean.size(); ++i) *out++ = static_cast<Scalar>(mean(i));
    for (Index i = 0; i < mean.size(); ++i) {
      for (Index j = may_have_many_axes(Dim) && packed_->diagonal ? i : 0; j <= i; ++j) {
        *out++ = static_cast<Scalar>(whitening(i, j) * to_base_2);
      }
    }
    for (int i = 0; !packed_->columns.empty() && i < mean.size(); ++i) {
      packed_->marginals(i)[k] = static_cast<Scalar>(to_base_2 / std::sqrt(whitening.variance(i)));
    }
  }

  void reserve(int size) { constants_.reserve(size); }

  void end() {
    for (int k = 0; k < packed_->size; ++k) {
      *packed_->record(k) = static_cast<Scalar>(constants_[k] - packed_->offset);
    }
    packed_->transpose();
  }

 private:
  PackedMixture<Scalar>* packed_ = nullptr;
  Buffer<double> constants_;
  double heaviest_ = 0;
};

/// A few Gaussians of a fixed dimension in the kernel's form, with their weights as they are. With
/// up to `reserved_size` of them, it allocates only at first.
template <int Dim>
class PackedGaussians {
 public:
  static constexpr int reserved_size = 64;

  /// Takes the last `Dim` axes of the Gaussians, and adds the standard deviation `blur` to the
  /// first two of those.
  template <int From>
  void set(const Gaussians<From>& gaussians, double blur = 0) {
    reserve();
    packer_.begin(packed_, gaussians.count(), Dim);
    for (int k = 0; k < gaussians.count(); ++k) {
      Gaussian<Dim> part;
      for (int i = 0; i < Dim; ++i) {
        part.mean(i) = gaussians[k].mean(From - Dim + i);
        for (int j = 0; j < Dim; ++j) {
          part.covariance(i, j) = gaussians[k].covariance(From - Dim + i, From - Dim + j);
        }
        if (i < 2) part.covariance(i, i) += blur * blur;
      }
      whitening_.template compute_regularized<float>(part.covariance);
      packer_.set(k, gaussians[k].weight, whitening_.log_peak(), part.mean, whitening_);
    }
    packer_.end();
  }

  void reserve() {
    packed_.reserve(reserved_size, Dim);
    packer_.reserve(reserved_size);
  }

  const PackedMixture<float>& packed() const { return packed_; }

 private:
  PackedMixture<float> packed_;
  Packer<float, Dim> packer_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
