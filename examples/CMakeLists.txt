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
  add_library(example_video STATIC common/frames.cpp common/playback.cpp common/viewer.cpp)
  target_link_libraries(example_video PUBLIC example_common)
  fastgmm_link_opencv(example_video PUBLIC videoio highgui)
  fastgmm_add_example(segment_video)
  fastgmm_add_example(track_object common/track_files.cpp)
  target_link_libraries(segment_video PRIVATE example_video)
  target_link_libraries(track_object PRIVATE example_video)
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
