// Color classes: learn on a sample, and label every pixel.
#pragma once

#include <numeric>

#include "fastgmm/detail/pixels/labeler.hpp"
#include "fastgmm/detail/pixels/spurious_classes.hpp"
#include "fastgmm/detail/search/learner.hpp"
#include "fastgmm/vision/segment_options.hpp"

// Templates without a real parameter are compiled only in the files that call them.
namespace fastgmm {
namespace detail {

template <class Scalar = float>
Learner<Scalar, 3> color_learner(const SegmentOptions& options) {
  Learner<Scalar, 3> learner(validated(options).learner);
  learner.supply.plan = {6 * Index{options.sample_size}, options.sample_size};
  learner.supply.sampler.remembers_indices = true;
  return learner;
}

/// The mixture of the components that are not artifacts, for `finish` and `assign`.
inline void copy_classes(const Population<3>& population, Gaussians<3>& classes) {
  classes.clear();
  for (int k = 0; k < population.size(); ++k) {
    if (!population.histories[k].is_artifact) classes.push_back(population.gaussians[k]);
  }
}

}  // namespace detail

/// A label is the index of the pixel's likeliest component. Without a usable pixel, the model is
/// empty.
template <class Scalar = float>
Segmentation segment(const ImageView& image, const SegmentOptions& options = {}) {
  auto learner = detail::color_learner<Scalar>(options);
  const detail::PixelSource pixels(image, options.color_space);
  learner.supply.resolution = pixels.resolution();
  Segmentation result;
  ColorModel& model = result.model;
  model.space = options.color_space;
  model.white = detail::white_level(image);
  if (learner.fit(detail::Input<Scalar>(pixels), {})) {
    auto& bench = learner.bench();
    detail::ArtifactFinder().mark(bench, pixels, learner.supply.sampler.indices());
    detail::Gaussians<3> classes;
    detail::copy_classes(bench.population, classes);
    learner.write(classes, model.mixture);
  }
  model.labels.resize(model.mixture.components().size());
  std::iota(model.labels.begin(), model.labels.end(), Label{0});
  detail::Labeler().label(learner.executor(), image, model, options.max_distance, result.labels);
  return result;
}

/// Labels with a model learned earlier. Of the options, only the threads and `max_distance` count.
template <class = void>
Segmentation segment(const ImageView& image, const ColorModel& model,
                     const SegmentOptions& options = {}) {
  detail::require_consistent(model);
  detail::Executor executor(detail::validated(options).learner.threads);
  Segmentation result{{}, model};
  detail::Labeler().label(executor, image, model, options.max_distance, result.labels);
  return result;
}

}  // namespace fastgmm
