find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# One example builds sooner from the headers than the whole of fastgmm::compiled would.
add_library(example_common STATIC common/files.cpp)
target_link_libraries(example_common PUBLIC fastgmm_program CLI11::CLI11
                                            nlohmann_json::nlohmann_json)
fastgmm_link_opencv(example_common PUBLIC core imgproc imgcodecs)

function(fastgmm_add_example name)
  add_executable(${name} ${name}.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE example_common)
endfunction()

fastgmm_add_example(segment_image)

if(FASTGMM_WITH_VIDEO)
  fastgmm_add_example(segment_video common/frames.cpp common/viewer.cpp)
  fastgmm_link_opencv(segment_video PRIVATE videoio highgui)
endif()

find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(NOT CSV_INCLUDE_DIR OR NOT CSV_LIBRARY)
  message(FATAL_ERROR "fit_points needs libcsv (libcsv-dev)")
endif()
add_library(example_csv STATIC common/csv.cpp)
target_include_directories(example_csv SYSTEM PRIVATE "${CSV_INCLUDE_DIR}")
target_link_libraries(example_csv PRIVATE fastgmm_program "${CSV_LIBRARY}")
fastgmm_add_example(fit_points common/fit_plots.cpp)
target_link_libraries(fit_points PRIVATE example_csv)

if(FASTGMM_WITH_PCL_AND_ROS)
  fastgmm_add_example(fit_cloud common/cloud_files.cpp)
  fastgmm_link_pcl(fit_cloud common io)
endif()
