// The definitions of cut_out.
#include "fastgmm/detail/compiled.hpp"
#include "fastgmm/detail/objects/cut_out_impl.hpp"
