# An ament package that reaches fastgmm through ament_target_dependencies alone.
cmake_minimum_required(VERSION 3.16)
project(node CXX)
find_package(ament_cmake REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

find_package(component REQUIRED)
add_executable(node node.cpp)
ament_target_dependencies(node component)

find_package(fastgmm REQUIRED)
add_executable(header_only header_only.cpp)
ament_target_dependencies(header_only fastgmm)

install(TARGETS node header_only DESTINATION lib/node)
ament_package()
