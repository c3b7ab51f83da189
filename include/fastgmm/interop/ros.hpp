// Views the sensor_msgs images and clouds of ROS 1 and 2 in place. The views are templates over the
// message's type, so they need no ROS header. A message must outlive its view.
#pragma once

#include "fastgmm/interop/ros_cloud.hpp"
#include "fastgmm/interop/ros_image.hpp"
