// One interface to the Gaussian mixtures of other libraries, which must be told the number of
// components.
#pragma once

#include <memory>
#include <vector>

namespace bench {

class Peer {
 public:
  enum class Library { armadillo, opencv };

  static std::unique_ptr<Peer> make(Library library);
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  /// Points are `dim` adjacent floats. EM follows ten rounds of k-means, or OpenCV's own start.
  virtual void fit(const float* points, int count, int dim, int size, int iterations) = 0;
  /// Runs EM on a copy of the last fit.
  virtual void iterate(const float* points, int count, int iterations) const = 0;
  virtual void predict(const float* points, int count) const = 0;
  virtual void log_density(const float* points, int count) const = 0;
  /// Returns each component's weight, mean and covariance, one after the other.
  virtual std::vector<double> parameters() const = 0;
};

}  // namespace bench
