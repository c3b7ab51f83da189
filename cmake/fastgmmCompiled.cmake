# Defines fastgmm::compiled, in the source tree and once installed. It ships as sources, so that it
# is built with the consumer's own compiler, Eigen and flags.
cmake_policy(VERSION 3.16...3.28)

function(fastgmm_add_compiled_target)
  if(TARGET fastgmm::compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
    return()
  endif()
  # The folder's name may hold characters that mean something to GLOB.
  string(REGEX REPLACE "[[*?]" "[\\0]" folder "${CMAKE_CURRENT_LIST_DIR}/compiled")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(fastgmm_compiled STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fastgmm_compiled PUBLIC fastgmm::fastgmm)
  target_compile_definitions(fastgmm_compiled PUBLIC FASTGMM_COMPILED PRIVATE NDEBUG)
  set_target_properties(fastgmm_compiled PROPERTIES
    # Each shared library that links it keeps its own copy, which no other can replace at run time.
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    # Separate objects build in parallel, and a program takes only those that it calls.
    UNITY_BUILD OFF
    # The consumer's code generators and linters are for the consumer's code.
    AUTOMOC OFF AUTOUIC OFF AUTORCC OFF CXX_SCAN_FOR_MODULES OFF
    CXX_CLANG_TIDY "" CXX_CPPCHECK "" CXX_CPPLINT "" CXX_INCLUDE_WHAT_YOU_USE "")
  if(MSVC)
    # Debug's run-time checks rule out /O2.
    target_compile_options(fastgmm_compiled PRIVATE $<$<NOT:$<CONFIG:Debug>>:/O2>)
  else()
    # These follow the build type's flags, and so override them. -g1 is enough for a backtrace.
    target_compile_options(fastgmm_compiled PRIVATE -O2 $<$<CONFIG:Debug>:-g1>)
  endif()
  if(NOT CMAKE_PROJECT_NAME STREQUAL "fastgmm")
    # A consumer can act on no warning here, and may have made them errors.
    target_compile_options(fastgmm_compiled PRIVATE -w)
  endif()

  # Unlike an alias, an imported target need not be in an export set. A consumer can therefore
  # export a library that links it, and the next project's find_package(fastgmm) defines it again.
  add_library(fastgmm::compiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(fastgmm::compiled INTERFACE fastgmm_compiled)
endfunction()

fastgmm_add_compiled_target()
