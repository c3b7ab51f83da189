find_package(CLI11 REQUIRED)

add_library(example_common STATIC common/files.cpp)
target_link_libraries(example_common PUBLIC fastgmm_program CLI11::CLI11)
fastgmm_link_opencv(example_common PUBLIC core imgproc imgcodecs)

function(fastgmm_add_example name)
  add_executable(${name} ${name}.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE example_common)
endfunction()

fastgmm_add_example(segment_image)

if(FASTGMM_WITH_VIDEO)
  fastgmm_add_example(segment_video common/video.cpp)
  fastgmm_link_opencv(segment_video PRIVATE videoio highgui)
endif()
