# Finds what the library needs, in the source tree and once installed. Sets fastgmm_MISSING to a
# message if something is not there.
set(fastgmm_MISSING "")

# Eigen 5 rejects a request for 3.4, and Eigen 3.4.0 rejects a range, so compare the version here.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 QUIET NO_MODULE)
  if(NOT Eigen3_FOUND)
    set(fastgmm_MISSING "fastgmm needs Eigen 3.4 or later (on Debian and Ubuntu: libeigen3-dev)")
  elseif(Eigen3_VERSION VERSION_LESS 3.4)
    set(fastgmm_MISSING "fastgmm needs Eigen 3.4 or later, but found ${Eigen3_VERSION}")
  endif()
endif()

find_package(Threads QUIET)
if(NOT Threads_FOUND)
  set(fastgmm_MISSING "fastgmm needs the system's thread library")
endif()
