// The definitions of segment_regions.
#include "fastgmm/detail/compiled.hpp"
#include "fastgmm/detail/regions/regions_impl.hpp"
