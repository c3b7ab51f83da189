find_package(Catch2 REQUIRED)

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
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE fastgmm_program catch_main)
  target_compile_definitions(${name} PRIVATE
    FASTGMM_SCALAR_PATH FASTGMM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endfunction()

if(TARGET segment_video)
  add_test(NAME image_examples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/examples/images.sh"
           $<TARGET_FILE:segment_image> $<TARGET_FILE:segment_video>
           "${PROJECT_SOURCE_DIR}/examples/data/coffee.png")
endif()

fastgmm_add_tests(point_tests kernel model learn baselines)
fastgmm_add_tests(image_tests vision)
fastgmm_link_opencv(image_tests PRIVATE core imgproc)
target_sources(image_tests PRIVATE support/allocations.cpp)
set_source_files_properties(support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
