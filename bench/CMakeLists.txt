find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# The benchmarks time the header-only library, so they build the examples' file readers again.
add_library(bench_files STATIC "${PROJECT_SOURCE_DIR}/examples/common/files.cpp")
target_link_libraries(bench_files PUBLIC fastgmm_program CLI11::CLI11 nlohmann_json::nlohmann_json)
fastgmm_link_opencv(bench_files PUBLIC core imgproc imgcodecs)

# The peers get their best flags, in a library that sees none of Eigen.
find_path(ARMADILLO_INCLUDE_DIR armadillo)
find_library(OPENBLAS_LIBRARY openblas)
if(NOT ARMADILLO_INCLUDE_DIR OR NOT OPENBLAS_LIBRARY)
  message(FATAL_ERROR "The benchmarks need Armadillo and OpenBLAS (libarmadillo-dev libopenblas-dev)")
endif()
add_library(bench_peers STATIC support/peers.cpp)
target_include_directories(bench_peers SYSTEM PRIVATE "${ARMADILLO_INCLUDE_DIR}")
target_link_libraries(bench_peers PRIVATE fastgmm_program "${OPENBLAS_LIBRARY}")
target_compile_options(bench_peers PRIVATE $<$<NOT:$<CONFIG:None>>:-O3 -march=native>)
fastgmm_link_opencv(bench_peers PUBLIC core ml)

# Each file is one program.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
# OpenCV's graph segmentation and CSRT are in a large package, which only two programs need.
find_path(XIMGPROC_INCLUDE_DIR opencv2/ximgproc.hpp PATH_SUFFIXES opencv5 opencv4)
if(NOT XIMGPROC_INCLUDE_DIR)
  message(STATUS "Leaving out bench_regions and bench_objects, which need libopencv-contrib-dev")
  list(FILTER programs EXCLUDE REGEX "/(regions|objects)[.]cpp$")
endif()
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(bench_${name} "${source}")
  target_link_libraries(bench_${name} PRIVATE bench_files bench_peers benchmark::benchmark)
  target_compile_definitions(bench_${name} PRIVATE NDEBUG FASTGMM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()
if(TARGET bench_regions)
  fastgmm_link_opencv(bench_regions PRIVATE ximgproc)
  fastgmm_link_opencv(bench_objects PRIVATE tracking video)
endif()
