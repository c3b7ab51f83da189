# Settings for the project's own tests, examples and benchmarks. None of them reaches a consumer.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()

add_library(fastgmm_program INTERFACE)
target_link_libraries(fastgmm_program INTERFACE fastgmm::fastgmm)
target_include_directories(fastgmm_program INTERFACE "${PROJECT_SOURCE_DIR}")
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow
               $<$<BOOL:${FASTGMM_WARNINGS_AS_ERRORS}>:-Werror>)
  target_compile_options(fastgmm_compiled PRIVATE ${warnings})
  # Without a build type, use the plain -O2 of a Debian or ROS package.
  target_compile_options(fastgmm_program INTERFACE ${warnings} $<$<CONFIG:>:-O2>)
endif()

# Links OpenCV modules one by one. Debian ships OpenCV's own CMake package only with all the
# modules, which would add about a gigabyte to the first run.
function(fastgmm_link_opencv target scope)
  find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv5 opencv4)
  foreach(module IN LISTS ARGN)
    find_library(OPENCV_${module}_LIBRARY opencv_${module})
    if(NOT OPENCV_INCLUDE_DIR OR NOT OPENCV_${module}_LIBRARY)
      message(FATAL_ERROR "${target} needs OpenCV's ${module} (libopencv-${module}-dev)")
    endif()
    target_link_libraries(${target} ${scope} "${OPENCV_${module}_LIBRARY}")
  endforeach()
  target_include_directories(${target} SYSTEM ${scope} "${OPENCV_INCLUDE_DIR}")
endfunction()

# Links PCL's modules one by one; without any, it gives the headers. PCL's own CMake package would
# also search for VTK and Qt, and add its -march flags.
function(fastgmm_link_pcl target)
  file(GLOB versions LIST_DIRECTORIES ON /usr/include/pcl-* /usr/local/include/pcl-*)
  find_path(PCL_INCLUDE_DIR pcl/point_cloud.h PATHS ${versions})
  if(NOT PCL_INCLUDE_DIR)
    message(FATAL_ERROR "${target} needs PCL (libpcl-dev); PCL_INCLUDE_DIR can say where it is")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE "${PCL_INCLUDE_DIR}")
  foreach(module IN LISTS ARGN)
    find_library(PCL_${module}_LIBRARY pcl_${module} HINTS "${PCL_INCLUDE_DIR}/../../lib")
    if(NOT PCL_${module}_LIBRARY)
      message(FATAL_ERROR "${target} needs PCL's ${module} (libpcl-dev)")
    endif()
    target_link_libraries(${target} PRIVATE "${PCL_${module}_LIBRARY}")
  endforeach()
endfunction()
