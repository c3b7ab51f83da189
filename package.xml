<?xml version="1.0"?>
<package format="3">
  <name>fastgmm</name>
  <version>0.1.0</version>
  <description>Gaussian mixtures that choose their own size, at camera rate</description>
  <maintainer email="maintainers@users.noreply.fastgmm.example">Fastgmm maintainers</maintainer>
  <license>MIT</license>

  <buildtool_depend>cmake</buildtool_depend>
  <build_depend>eigen</build_depend>
  <build_export_depend>eigen</build_export_depend>

  <export>
    <build_type>cmake</build_type>
    <architecture_independent/>
  </export>
</package>
