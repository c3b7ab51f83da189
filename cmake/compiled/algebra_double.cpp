// The operations on mixtures, for one scalar type.
#include "fastgmm/detail/compiled.hpp"

namespace fastgmm {
FASTGMM_FOR_EACH_DIMENSION(FASTGMM_ALGEBRA_INSTANCES, , double)
FASTGMM_REGRESSION_INSTANCES(, double)
}  // namespace fastgmm
