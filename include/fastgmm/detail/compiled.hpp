// The template instances that fastgmm::compiled holds. Each macro lists one group. With `extern` as
// its PREFIX it declares them, as at the end of this header, so that a consumer's file does not
// compile them. With an empty PREFIX it defines them, in one source file of cmake/compiled.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "fastgmm/learn/fast_gmm.hpp"
#include "fastgmm/learn/refine.hpp"
#include "fastgmm/model/distance.hpp"
#include "fastgmm/model/draw.hpp"
#include "fastgmm/model/mahalanobis.hpp"
#include "fastgmm/model/marginal.hpp"
#include "fastgmm/model/moments.hpp"
#include "fastgmm/model/reduction.hpp"
#include "fastgmm/model/regression.hpp"
#include "fastgmm/model/scores.hpp"
#include "fastgmm/model/transform.hpp"
#include "fastgmm/vision/connected_components.hpp"
#include "fastgmm/vision/drawing.hpp"
#include "fastgmm/vision/label_statistics.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types.

#define FASTGMM_FOR_EACH_DIMENSION(GROUP, PREFIX, S) \
  GROUP(PREFIX, S, 2) GROUP(PREFIX, S, 3) GROUP(PREFIX, S, Eigen::Dynamic)

#define FASTGMM_LEARNER_INSTANCES(PREFIX, S, D)                                                    \
  PREFIX template class detail::Learner<S, D, detail::PointSearch<S, D>>;                          \
  PREFIX template class FastGMM<S, D>;                                                             \
  PREFIX template Report detail::refine(Mixture<S, D>&, const detail::Input<S>&, const EmOptions&, \
                                        detail::SimdLevel);

#define FASTGMM_MIXTURE_INSTANCES(PREFIX, S, D)                                               \
  PREFIX template class Mixture<S, D>;                                                        \
  PREFIX template Matrix<S, Eigen::Dynamic> detail::squared_distances(const Mixture<S, D>&,   \
                                                                      const PointSource<S>&); \
  PREFIX template S detail::squared_distance_at(const Mixture<S, D>&, int,                    \
                                                const detail::StackPoint<S, D>&);             \
  PREFIX template double detail::information_criterion(                                       \
      const Mixture<S, D>&, const PointSource<S>&, Criterion, std::optional<Covariance>);

#define FASTGMM_ALGEBRA_INSTANCES(PREFIX, S, D)                                                   \
  PREFIX template S normalized_l2_distance(const Mixture<S, D>&, const Mixture<S, D>&);           \
  PREFIX template Mixture<S, D> joined(const Mixture<S, D>&, const Mixture<S, D>&, double);       \
  PREFIX template Mixture<S, D> reduced(const Mixture<S, D>&, int);                               \
  PREFIX template Vector<S, D> overall_mean(const Mixture<S, D>&);                                \
  PREFIX template Matrix<S, D> overall_covariance(const Mixture<S, D>&);                          \
  PREFIX template Mixture<S, Eigen::Dynamic> marginal(const Mixture<S, D>&,                       \
                                                      const std::vector<int>&);                   \
  PREFIX template Mixture<S, D> detail::map_affinely<S, D, D>(                                    \
      const Mixture<S, D>&, const Matrix<double, D>&, const Vector<double, D>&);                  \
  PREFIX template Mixture<S, D> detail::convolve(const Mixture<S, D>&, const Matrix<double, D>&); \
  PREFIX template Matrix<S, D, Eigen::Dynamic> draw_samples(const Mixture<S, D>&, Index,          \
                                                            std::mt19937&);

#define FASTGMM_REGRESSION_INSTANCE(PREFIX, S, D, In, Out) \
  PREFIX template class detail::Conditioner<S, In, Out>;   \
  PREFIX template Regression<S, In, Out>::Regression(      \
      const Mixture<S, D>&, const std::vector<int>&, const std::vector<int>&);

#define FASTGMM_REGRESSION_INSTANCES(PREFIX, S)   \
  FASTGMM_REGRESSION_INSTANCE(PREFIX, S, 2, 1, 1) \
  FASTGMM_REGRESSION_INSTANCE(PREFIX, S, 3, 1, 2) \
  FASTGMM_REGRESSION_INSTANCE(PREFIX, S, 3, 2, 1) \
  FASTGMM_REGRESSION_INSTANCE(PREFIX, S, Eigen::Dynamic, Eigen::Dynamic, Eigen::Dynamic)

#define FASTGMM_SOURCE_INSTANCES(PREFIX, S)                                  \
  PREFIX template class detail::TableSource<S, detail::StridedTable<float>>; \
  PREFIX template class detail::TableSource<S, detail::StridedTable<double>>;

#define FASTGMM_LABEL_INSTANCES(PREFIX, L)                                         \
  PREFIX template Blobs<L> connected_regions(const Image<L>&, Index);              \
  PREFIX template std::vector<LabelStatistics> label_statistics(const Image<L>&,   \
                                                                const ImageView&); \
  PREFIX template Picture paint(const Image<L>&, const ImageView&);                \
  PREFIX template Image<std::uint8_t> label_mask<L>(const Image<L>&, L);           \
  PREFIX template void draw_borders(Picture&, const Image<L>&, const std::array<std::uint8_t, 3>&);

#define FASTGMM_DECLARE_INSTANCES(S)                               \
  FASTGMM_REGRESSION_INSTANCES(extern, S)                          \
  FASTGMM_SOURCE_INSTANCES(extern, S)                              \
  FASTGMM_FOR_EACH_DIMENSION(FASTGMM_MIXTURE_INSTANCES, extern, S) \
  FASTGMM_FOR_EACH_DIMENSION(FASTGMM_ALGEBRA_INSTANCES, extern, S) \
  FASTGMM_FOR_EACH_DIMENSION(FASTGMM_LEARNER_INSTANCES, extern, S)

// NOLINTEND(bugprone-macro-parentheses)

#ifdef FASTGMM_COMPILED
namespace fastgmm {
FASTGMM_DECLARE_INSTANCES(float)
FASTGMM_DECLARE_INSTANCES(double)
FASTGMM_LABEL_INSTANCES(extern, Label)
FASTGMM_LABEL_INSTANCES(extern, RegionLabel)
}  // namespace fastgmm
#endif
