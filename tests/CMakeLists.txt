find_package(Catch2 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# The learner is compiled again in every file that calls it, so a group of folders is one unit.
# For quick edits to one file, configure with -DCMAKE_UNITY_BUILD=OFF.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(catch_main STATIC support/catch_main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  target_compile_definitions(catch_main PUBLIC FASTGMM_CATCH2_V2)
else()
  add_library(catch_main INTERFACE)
  target_link_libraries(catch_main INTERFACE Catch2::Catch2WithMain)
endif()

function(fastgmm_add_tests name)
  list(TRANSFORM ARGN APPEND "/*_test.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(NOT FASTGMM_TEST_WITH_OPENCV)
    foreach(source IN LISTS sources)
      file(STRINGS "${source}" opencv_includes REGEX "^#include .*opencv")
      if(opencv_includes)
        list(REMOVE_ITEM sources "${source}")
      endif()
    endforeach()
  endif()
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE fastgmm_program catch_main)
  target_compile_definitions(${name} PRIVATE
    EIGEN_RUNTIME_NO_MALLOC FASTGMM_SCALAR_PATH FASTGMM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endfunction()

fastgmm_add_tests(point_tests detail/support detail/simd detail/kernel detail/em detail/sampling
                  detail/paper detail/moves detail/search detail/clusters model learn baselines)
fastgmm_add_tests(image_tests detail/imgproc detail/pixels detail/video detail/regions vision
                  interop limits)
target_link_libraries(image_tests PRIVATE nlohmann_json::nlohmann_json)
if(FASTGMM_TEST_WITH_OPENCV)
  fastgmm_link_opencv(image_tests PRIVATE core imgproc)
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(image_tests PRIVATE FASTGMM_SANITIZED)
endif()
target_sources(point_tests PRIVATE support/allocations.cpp)
target_sources(image_tests PRIVATE support/allocations.cpp)
set_source_files_properties(support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TARGET example_csv)
  fastgmm_add_tests(csv_tests examples)
  target_link_libraries(csv_tests PRIVATE example_csv)
endif()

if(FASTGMM_WITH_PCL_AND_ROS)
  find_path(SENSOR_MSGS_INCLUDE_DIR sensor_msgs/PointCloud2.h)
  if(NOT SENSOR_MSGS_INCLUDE_DIR)
    message(FATAL_ERROR "robot_tests needs ROS 1's sensor_msgs (libsensor-msgs-dev)")
  endif()
  fastgmm_add_tests(robot_tests interop/robot)
  target_include_directories(robot_tests SYSTEM PRIVATE "${SENSOR_MSGS_INCLUDE_DIR}")
  fastgmm_link_pcl(robot_tests)
  # For its headers: the views of OpenCV, PCL and ROS share names, and must work side by side.
  fastgmm_link_opencv(robot_tests PRIVATE core)
  add_subdirectory(manual)
endif()

if(TARGET segment_video)
  add_test(NAME image_examples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/examples/images.sh"
           $<TARGET_FILE:segment_image> $<TARGET_FILE:segment_video>
           "${PROJECT_SOURCE_DIR}/examples/data/coffee.png")
endif()

if(TARGET fit_cloud)
  add_test(NAME point_examples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/examples/points.sh"
           $<TARGET_FILE:fit_points> $<TARGET_FILE:fit_cloud>)
endif()

if(FASTGMM_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
