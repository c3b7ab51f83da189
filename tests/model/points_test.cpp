// A PointSource as a user writes it, from public names alone.
#include "fastgmm/model/points.hpp"

#include <atomic>
#include <limits>

#include "fastgmm/model/mahalanobis.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace points_test {

using namespace fastgmm;
using support::names;

/// Serves the columns of a matrix, and notes any request that breaks the documented contract.
class Columns final : public PointSource<double> {
 public:
  explicit Columns(const Eigen::MatrixXd& points)
      : PointSource(points.cols(), points.rows()), points_(points) {}

  void decode(Index first, int count, double* rows) const override {
    ++decodes;
    write(count, rows, [first](int i) { return first + i; });
  }

  void gather(const Index* indices, int count, double* rows) const override {
    ++gathers;
    write(count, rows, [indices](int i) { return indices[i]; });
  }

  mutable std::atomic<int> decodes{0};
  mutable std::atomic<int> gathers{0};
  mutable std::atomic<int> bad_requests{0};

 private:
  template <class IndexOf>
  void write(int count, double* rows, const IndexOf& index_of) const {
    for (int i = 0; i < count; ++i) {
      const Index index = index_of(i);
      if (i >= max_batch_size || index < 0 || index >= size()) {
        ++bad_requests;
        return;
      }
      for (int axis = 0; axis < dim(); ++axis) rows[axis * row_stride + i] = points_(axis, index);
    }
  }

  const Eigen::MatrixXd& points_;
};

struct Shaped final : PointSource<float> {
  Shaped(Index size, Index dim) : PointSource(size, dim) {}
  void decode(Index, int, float*) const override {}
  void gather(const Index*, int, float*) const override {}
};

TEST_CASE("A user's source gives the fit and the answers that its points give as a matrix",
          "[model]") {
  // The larger input is sampled, which reads it through `gather`.
  const Index count = GENERATE(1000, 300001);
  support::Random random(1);
  const support::Blobs truth = support::random_blobs(random, 3, 2, 8);
  Eigen::MatrixXd points = support::draw(random, truth, count).points;
  points(1, 777) = std::numeric_limits<double>::quiet_NaN();
  const Columns source(points);

  Options options;
  options.threads = 2;
  support::AnyGmm<double> gmm(options);
  gmm.fit(source);
  const auto& mixture = gmm.mixture();
  CHECK(mixture.size() == 3);
  CHECK(support::largest_difference(support::to_blobs(mixture),
                                    support::to_blobs(support::fit<double>(points))) == 0);

  const Eigen::VectorXi labels = mixture.predict(source, 2);
  CHECK(labels(777) == -1);
  CHECK(labels.head(777) == support::likeliest(support::to_blobs(mixture), points.leftCols(777)));
  CHECK(labels == mixture.predict(points));
  CHECK(squared_mahalanobis(mixture, source).rightCols(100) ==
        squared_mahalanobis(mixture, points).rightCols(100));

  CHECK(source.bad_requests == 0);
  CHECK(source.decodes > 0);
  CHECK((count == 1000 || source.gathers > 0));
}

TEST_CASE("A source of an impossible shape is rejected by name", "[model]") {
  CHECK_THROWS_WITH(Shaped(-1, 3), names("point count is -1"));
  CHECK_THROWS_WITH(Shaped(1, 0), names("dimension is 0"));
  CHECK(Shaped(0, 0).size() == 0);
}

TEST_CASE("A view of impossible memory is rejected by name", "[model]") {
  const double values[4] = {};
  CHECK_THROWS_WITH(PointView(values, 2, 2, 8), names("stride in bytes is 8"));
  CHECK_THROWS_WITH(PointView<float>(nullptr, 2, 2), names("null"));
}

}  // namespace points_test
