// The members of ROS 2's sensor_msgs that the views read, for programs built without ROS.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace support {

struct ImageMessage {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::string encoding;
  std::uint8_t is_bigendian = 0;
  std::uint32_t step = 0;
  std::vector<std::uint8_t> data;
};

struct CloudMessage {
  struct Field {
    std::string name;
    std::uint32_t offset = 0;
    std::uint8_t datatype = 0;
  };

  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::vector<Field> fields;
  bool is_bigendian = false;
  std::uint32_t point_step = 0;
  std::uint32_t row_step = 0;
  std::vector<std::uint8_t> data;
};

}  // namespace support
