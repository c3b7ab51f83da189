# The library is compiled with its consumer's flags, and neither CMake nor colcon optimizes by
# default. Says so once.
function(fastgmm_note_unoptimized_build)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  get_property(noted GLOBAL PROPERTY FASTGMM_NOTED_UNOPTIMIZED_BUILD)
  get_directory_property(options COMPILE_OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  set(flags " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${options}")
  if(multi_config OR noted OR flags MATCHES "[ ;:](-O|/O[12x])")
    return()
  endif()
  set_property(GLOBAL PROPERTY FASTGMM_NOTED_UNOPTIMIZED_BUILD ON)
  message(NOTICE "fastgmm: this build is not optimized, so it will be many times slower. "
                 "Configure with -DCMAKE_BUILD_TYPE=Release.")
endfunction()
