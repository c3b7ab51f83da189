#include "bench/support/peers.hpp"

#define ARMA_DONT_USE_WRAPPER
#define ARMA_NO_DEBUG
#define ARMA_WARN_LEVEL 0
#include <armadillo>
#include <opencv2/ml.hpp>
#include <stdexcept>

namespace bench {
namespace {

class ArmadilloPeer final : public Peer {
 public:
  void fit(const float* points, int count, int dim, int size, int iterations) override {
    dim_ = static_cast<arma::uword>(dim);
    learn(model_, wrap(points, count), static_cast<arma::uword>(size), arma::static_subset, 10,
          iterations);
  }

  void iterate(const float* points, int count, int iterations) const override {
    arma::fgmm_full copy = model_;
    learn(copy, wrap(points, count), copy.n_gaus(), arma::keep_existing, 0, iterations);
  }

  void predict(const float* points, int count) const override {
    labels_ = model_.assign(wrap(points, count), arma::prob_dist);
  }

  void log_density(const float* points, int count) const override {
    densities_ = model_.log_p(wrap(points, count));
  }

  std::vector<double> parameters() const override {
    std::vector<double> values;
    for (arma::uword k = 0; k < model_.n_gaus(); ++k) {
      values.push_back(model_.hefts(k));
      values.insert(values.end(), model_.means.begin_col(k), model_.means.end_col(k));
      values.insert(values.end(), model_.fcovs.begin_slice(k), model_.fcovs.end_slice(k));
    }
    return values;
  }

 private:
  arma::fmat wrap(const float* points, int count) const {
    return {const_cast<float*>(points), dim_, static_cast<arma::uword>(count), false, true};
  }

  static void learn(arma::fgmm_full& model, const arma::fmat& points, arma::uword size,
                    const arma::gmm_seed_mode& seed, arma::uword k_means, int iterations) {
    if (!model.learn(points, size, arma::maha_dist, seed, k_means,
                     static_cast<arma::uword>(iterations), 1e-10F, false)) {
      throw std::runtime_error("Armadillo could not fit these points");
    }
  }

  arma::fgmm_full model_;
  arma::uword dim_ = 0;
  mutable arma::urowvec labels_;
  mutable arma::frowvec densities_;
};

class OpenCvPeer final : public Peer {
 public:
  void fit(const float* points, int count, int dim, int size, int iterations) override {
    cv::setNumThreads(1);
    cv::setRNGSeed(1);
    dim_ = dim;
    model_ = create(size, iterations);
    model_->trainEM(wrap(points, count));
  }

  void iterate(const float* points, int count, int iterations) const override {
    create(model_->getClustersNumber(), iterations)
        ->trainE(wrap(points, count), model_->getMeans(), covariances(), model_->getWeights());
  }

  void predict(const float* points, int count) const override {
    const cv::Mat rows = wrap(points, count);
    for (int i = 0; i < count; ++i) model_->predict2(rows.row(i), cv::noArray());
  }

  /// One call gives the label and the density.
  void log_density(const float* points, int count) const override { predict(points, count); }

  std::vector<double> parameters() const override {
    std::vector<double> values;
    int k = 0;
    for (const cv::Mat& covariance : covariances()) {
      const cv::Mat mean = model_->getMeans().row(k);
      values.push_back(model_->getWeights().at<double>(k++));
      values.insert(values.end(), mean.begin<double>(), mean.end<double>());
      values.insert(values.end(), covariance.begin<double>(), covariance.end<double>());
    }
    return values;
  }

 private:
  static cv::Ptr<cv::ml::EM> create(int size, int iterations) {
    auto model = cv::ml::EM::create();
    model->setClustersNumber(size);
    model->setCovarianceMatrixType(cv::ml::EM::COV_MAT_GENERIC);
    model->setTermCriteria({cv::TermCriteria::COUNT, iterations, 0});
    return model;
  }

  std::vector<cv::Mat> covariances() const {
    std::vector<cv::Mat> matrices;
    model_->getCovs(matrices);
    return matrices;
  }

  cv::Mat wrap(const float* points, int count) const {
    return {count, dim_, CV_32F, const_cast<float*>(points)};
  }

  cv::Ptr<cv::ml::EM> model_;
  int dim_ = 0;
};

}  // namespace

std::unique_ptr<Peer> Peer::make(Library library) {
  if (library == Library::armadillo) return std::make_unique<ArmadilloPeer>();
  return std::make_unique<OpenCvPeer>();
}

}  // namespace bench
