// The definitions of segment.
#include "fastgmm/detail/compiled.hpp"
#include "fastgmm/detail/pixels/segment_impl.hpp"
