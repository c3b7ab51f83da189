<?xml version="1.0"?>
<package format="3">
  <name>node</name>
  <version>0.0.0</version>
  <description>A test of fastgmm's packaging</description>
  <maintainer email="nobody@example.com">Nobody</maintainer>
  <license>MIT</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>component</depend>
  <depend>fastgmm</depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
