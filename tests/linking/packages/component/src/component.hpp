// What the shared library exports.
#pragma once

#include <fastgmm/fastgmm.hpp>

namespace component {

/// Fits a type that fastgmm::compiled does not hold.
fastgmm::Mixture<float, 4> fit(const Eigen::Matrix4Xf& points);

/// Calls what fastgmm::compiled holds, and returns whether the results are right.
bool every_instance_works();

}  // namespace component
