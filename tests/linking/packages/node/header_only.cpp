#include <fastgmm/fastgmm.hpp>

#ifdef FASTGMM_COMPILED
#error "ament_target_dependencies(header_only fastgmm) must link the header-only target"
#endif

int main() { return fastgmm::Mixture<float, 2>().size(); }
