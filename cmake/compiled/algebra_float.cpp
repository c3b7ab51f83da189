// The operations on mixtures, for one scalar type.
#include "fastgmm/detail/compiled.hpp"

namespace fastgmm {
FASTGMM_FOR_EACH_DIMENSION(FASTGMM_ALGEBRA_INSTANCES, , float)
FASTGMM_REGRESSION_INSTANCES(, float)
}  // namespace fastgmm
