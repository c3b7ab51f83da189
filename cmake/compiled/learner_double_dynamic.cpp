// FastGMM and refine for one type.
#include "fastgmm/detail/compiled.hpp"

namespace fastgmm {
FASTGMM_LEARNER_INSTANCES(, double, Eigen::Dynamic)
}  // namespace fastgmm
