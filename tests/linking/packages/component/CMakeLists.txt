# An ament package whose shared library links fastgmm::compiled and is exported, as a ROS component
# is. See .ci/package.sh.
cmake_minimum_required(VERSION 3.16)
project(component CXX)
find_package(ament_cmake REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

# The first search is in a subdirectory, whose imported targets are not visible here.
add_subdirectory(src)
find_package(fastgmm REQUIRED)
find_package(fastgmm REQUIRED)

add_library(component SHARED src/component.cpp)
target_include_directories(component INTERFACE $<INSTALL_INTERFACE:include>)
target_link_libraries(component PUBLIC fastgmm::compiled PRIVATE every_instance)
# Every instance that the headers declare must be in the library.
target_link_options(component PRIVATE LINKER:--no-undefined)

install(FILES src/component.hpp DESTINATION include)
install(TARGETS component EXPORT componentTargets)
ament_export_targets(componentTargets HAS_LIBRARY_TARGET)
ament_export_dependencies(fastgmm)
ament_package()
