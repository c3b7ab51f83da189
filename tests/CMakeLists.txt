set(FASTGMM_TEST_TIMEOUT 120 CACHE STRING "Seconds after which a test case fails")

find_package(Catch2 REQUIRED)
include("${Catch2_DIR}/Catch.cmake")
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

# CTest lists what is left out, and the options that it needs, as a test that did not run.
function(fastgmm_leave_out what)
  list(JOIN ARGN _and_ options)
  set(name "${what}_needs_${options}")
  add_test(NAME "${name}" COMMAND "${CMAKE_COMMAND}" -E false)
  set_tests_properties("${name}" PROPERTIES DISABLED ON)
endfunction()

# Each test case runs in a process of its own, so that one that hangs fails under its own name.
function(fastgmm_add_tests name)
  if(NOT ARGN)
    message(FATAL_ERROR "${name} has no source file")
  endif()
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE fastgmm_program catch_main)
  # These change the library's code, so the tests use its headers and not fastgmm::compiled.
  target_compile_definitions(${name} PRIVATE EIGEN_RUNTIME_NO_MALLOC FASTGMM_SCALAR_PATH)
  target_compile_definitions(${name} PRIVATE FASTGMM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_compile_definitions(${name} PRIVATE FASTGMM_SANITIZED)
  endif()
  # A test case also fails if it asserts nothing, or if its name selects nothing.
  # OpenCV may load OpenBLAS, whose starting threads would map memory under the tests' caps.
  catch_discover_tests(${name} PROPERTIES TIMEOUT ${FASTGMM_TEST_TIMEOUT}
                       ENVIRONMENT OPENBLAS_NUM_THREADS=1
                       FAIL_REGULAR_EXPRESSION "assertions: - none -|No test cases matched"
                       SKIP_REGULAR_EXPRESSION "SKIPPED:")
  # A program that cannot list its test cases, as when two share a name, would otherwise have none.
  add_test(NAME ${name}_lists_its_cases COMMAND ${name} --list-tests)
  set_tests_properties(${name}_lists_its_cases PROPERTIES
                       TIMEOUT ${FASTGMM_TEST_TIMEOUT} PASS_REGULAR_EXPRESSION "[1-9][0-9]* test case")
endfunction()

function(fastgmm_add_script_test name script)
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${FASTGMM_TEST_TIMEOUT})
endfunction()

# Every source file goes to one program, so a new folder needs no edit here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^(support/(allocations|catch_main)[.]cpp$|fuzz/|linking/)")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" opencv_includes REGEX "^#include .*opencv")
  if(NOT source MATCHES "_test[.]cpp$")
    message(FATAL_ERROR "No program builds tests/${source}: a test's name ends in _test.cpp")
  elseif(source MATCHES "^interop/robot/")
    list(APPEND robot_sources "${source}")
  elseif(source MATCHES "^examples/")
    list(APPEND example_sources "${source}")
  elseif(opencv_includes AND NOT FASTGMM_TEST_WITH_OPENCV)
    fastgmm_leave_out("${source}" FASTGMM_TEST_WITH_OPENCV)
  elseif(source MATCHES "^(detail/(imgproc|pixels|video|regions|objects|io)|vision|interop|limits)/")
    list(APPEND image_sources "${source}")
  else()
    list(APPEND point_sources "${source}")
  endif()
endforeach()

fastgmm_add_tests(point_tests ${point_sources})
fastgmm_add_tests(image_tests ${image_sources})
target_link_libraries(image_tests PRIVATE nlohmann_json::nlohmann_json)
if(FASTGMM_TEST_WITH_OPENCV)
  fastgmm_link_opencv(image_tests PRIVATE core imgproc)
  # OpenCV 5 keeps image moments in a module of their own.
  if(EXISTS "${OPENCV_INCLUDE_DIR}/opencv2/geometry.hpp")
    fastgmm_link_opencv(image_tests PRIVATE geometry)
  endif()
endif()
target_sources(point_tests PRIVATE support/allocations.cpp)
target_sources(image_tests PRIVATE support/allocations.cpp)
set_source_files_properties(support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(FASTGMM_WITH_PCL_AND_ROS)
  find_path(SENSOR_MSGS_INCLUDE_DIR sensor_msgs/PointCloud2.h)
  if(NOT SENSOR_MSGS_INCLUDE_DIR)
    message(FATAL_ERROR "robot_tests needs ROS 1's sensor_msgs (libsensor-msgs-dev)")
  endif()
  fastgmm_add_tests(robot_tests ${robot_sources})
  target_include_directories(robot_tests SYSTEM PRIVATE "${SENSOR_MSGS_INCLUDE_DIR}")
  fastgmm_link_pcl(robot_tests)
  # For its headers: the views of OpenCV, PCL and ROS share names, and must work side by side.
  fastgmm_link_opencv(robot_tests PRIVATE core)
  add_subdirectory(manual)
else()
  fastgmm_leave_out(robot_tests FASTGMM_WITH_PCL_AND_ROS)
  fastgmm_leave_out(manual FASTGMM_WITH_PCL_AND_ROS)
endif()

if(TARGET example_csv)
  fastgmm_add_tests(csv_tests ${example_sources})
  target_link_libraries(csv_tests PRIVATE example_csv)
else()
  fastgmm_leave_out(csv_tests FASTGMM_BUILD_EXAMPLES)
endif()

if(TARGET segment_video)
  fastgmm_add_script_test(image_examples examples/images.sh $<TARGET_FILE:segment_image>
    $<TARGET_FILE:segment_video> "${PROJECT_SOURCE_DIR}/examples/data/coffee.png")
  foreach(name cut_out tracking)
    fastgmm_add_script_test(${name}_example examples/${name}.sh $<TARGET_FILE:segment_image>
      $<TARGET_FILE:track_object>)
  endforeach()
else()
  fastgmm_leave_out(image_examples FASTGMM_BUILD_EXAMPLES FASTGMM_WITH_VIDEO)
endif()

if(TARGET fit_cloud)
  fastgmm_add_script_test(point_examples examples/points.sh $<TARGET_FILE:fit_points>
    $<TARGET_FILE:fit_cloud>)
else()
  fastgmm_leave_out(point_examples FASTGMM_BUILD_EXAMPLES FASTGMM_WITH_PCL_AND_ROS)
endif()

if(FASTGMM_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
