// The functions of label images.
#include "fastgmm/detail/compiled.hpp"

namespace fastgmm {
FASTGMM_LABEL_INSTANCES(, Label)
FASTGMM_LABEL_INSTANCES(, RegionLabel)
}  // namespace fastgmm
