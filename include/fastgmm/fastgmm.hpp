// Everything but baselines/ and interop/, which are included one by one.
#pragma once

/// The first number of the library's version.
#define FASTGMM_VERSION_MAJOR 0
/// The second number of the library's version.
#define FASTGMM_VERSION_MINOR 1
/// The third number of the library's version.
#define FASTGMM_VERSION_PATCH 0

// Without NOMINMAX, <windows.h> defines min and max as macros. They are restored at the end.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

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
#include "fastgmm/vision/cut_out.hpp"
#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/drawing.hpp"
#include "fastgmm/vision/label_probability.hpp"
#include "fastgmm/vision/regions.hpp"
#include "fastgmm/vision/segment.hpp"
#include "fastgmm/vision/segmenter.hpp"
#include "fastgmm/vision/tracker.hpp"

#ifdef FASTGMM_COMPILED
#include "fastgmm/detail/compiled.hpp"
#endif

#pragma pop_macro("max")
#pragma pop_macro("min")
