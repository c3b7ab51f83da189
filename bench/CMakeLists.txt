find_package(benchmark REQUIRED)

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
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(bench_${name} "${source}")
  target_link_libraries(bench_${name} PRIVATE example_common bench_peers benchmark::benchmark)
  target_compile_definitions(bench_${name} PRIVATE NDEBUG FASTGMM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()
