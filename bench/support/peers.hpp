// Other libraries' mixtures, behind plain arrays. Each is told the number of components.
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

  /// Points are `dim` adjacent floats. Ten rounds of k-means (OpenCV: its own start), then EM.
  virtual void fit(const float* points, int count, int dim, int size, int iterations) = 0;
  /// EM from the last fit, which stays as it is.
  virtual void iterate(const float* points, int count, int iterations) const = 0;
  virtual void predict(const float* points, int count) const = 0;
  virtual void log_density(const float* points, int count) const = 0;
  /// For each component: its weight, mean and covariance.
  virtual std::vector<double> parameters() const = 0;
};

}  // namespace bench
