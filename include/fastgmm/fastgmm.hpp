// Everything but baselines/ and interop/, which are included one by one.
#pragma once

#define FASTGMM_VERSION_MAJOR 0
#define FASTGMM_VERSION_MINOR 1
#define FASTGMM_VERSION_PATCH 0

#include "fastgmm/learn/fast_gmm.hpp"
#include "fastgmm/learn/refine.hpp"
#include "fastgmm/model/distance.hpp"
#include "fastgmm/model/draw.hpp"
#include "fastgmm/model/mahalanobis.hpp"
#include "fastgmm/model/moments.hpp"
#include "fastgmm/model/reduction.hpp"
#include "fastgmm/model/regression.hpp"
#include "fastgmm/model/scores.hpp"
#include "fastgmm/model/transform.hpp"
#include "fastgmm/vision/connected_components.hpp"
#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/drawing.hpp"
#include "fastgmm/vision/label_probability.hpp"
#include "fastgmm/vision/regions.hpp"
#include "fastgmm/vision/segment.hpp"
#include "fastgmm/vision/segmenter.hpp"
