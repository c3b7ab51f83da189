// The definitions of Segmenter.
#include "fastgmm/detail/compiled.hpp"
#include "fastgmm/detail/video/segmenter_impl.hpp"
