// The definitions of label_probability.
#include "fastgmm/detail/compiled.hpp"
#include "fastgmm/detail/pixels/label_probability_impl.hpp"
