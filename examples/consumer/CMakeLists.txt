# A project that uses fastgmm. Build it with
#   cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=<where fastgmm is installed>
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(fastgmm REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE fastgmm::fastgmm)
