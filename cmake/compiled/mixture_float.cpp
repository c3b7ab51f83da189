// Mixture, its queries and its sources of points, for one scalar type.
#include "fastgmm/detail/compiled.hpp"

namespace fastgmm {
FASTGMM_SOURCE_INSTANCES(, float)
FASTGMM_FOR_EACH_DIMENSION(FASTGMM_MIXTURE_INSTANCES, , float)
}  // namespace fastgmm
