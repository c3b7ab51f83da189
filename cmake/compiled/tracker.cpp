// The definitions of Tracker.
#include "fastgmm/detail/compiled.hpp"
#include "fastgmm/detail/objects/tracker_impl.hpp"
