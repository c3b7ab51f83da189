# fastgmm::fastgmm is compiled with its consumer's flags, and neither CMake nor colcon optimizes by
# default. Prints one note that names the targets affected.
include_guard(GLOBAL)
cmake_policy(VERSION 3.16...3.28)

# Sets `result` to the targets, in or under `directory`, that compile the headers without -O.
function(fastgmm_find_unoptimized directory result)
  get_directory_property(type DIRECTORY "${directory}" DEFINITION CMAKE_BUILD_TYPE)
  string(TOUPPER "${type}" type)
  get_directory_property(flags DIRECTORY "${directory}" DEFINITION CMAKE_CXX_FLAGS)
  get_directory_property(type_flags DIRECTORY "${directory}" DEFINITION CMAKE_CXX_FLAGS_${type})
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  set(found "")
  foreach(target IN LISTS targets)
    get_target_property(links ${target} LINK_LIBRARIES)
    get_target_property(options ${target} COMPILE_OPTIONS)
    if(("fastgmm::fastgmm" IN_LIST links OR "fastgmm" IN_LIST links)
       AND NOT "fastgmm::compiled" IN_LIST links
       AND NOT " ${flags} ${type_flags} ${options}" MATCHES "[ ;:](-O|/O[12x])")
      list(APPEND found ${target})
    endif()
  endforeach()
  foreach(subdirectory IN LISTS subdirectories)
    fastgmm_find_unoptimized("${subdirectory}" below)
    list(APPEND found ${below})
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(fastgmm_note_unoptimized_targets)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  fastgmm_find_unoptimized("${CMAKE_SOURCE_DIR}" targets)
  list(REMOVE_ITEM targets fastgmm_compiled)
  list(JOIN targets ", " names)
  if(NOT multi_config AND NOT names STREQUAL "")
    message(NOTICE "fastgmm: fastgmm::fastgmm is not optimized in ${names}, so it will be many "
                   "times slower. Link fastgmm::compiled, which is always optimized, or configure "
                   "with -DCMAKE_BUILD_TYPE=Release.")
  endif()
endfunction()

# Who links what is known only at the end, and an older CMake cannot wait for that.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL fastgmm_note_unoptimized_targets)
endif()
