# A project that uses fastgmm. Build it with
#   cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=<where fastgmm is installed>
# or, without installing fastgmm, with -DFASTGMM_URL=<its git URL>.
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

if(FASTGMM_URL)
  include(FetchContent)
  FetchContent_Declare(fastgmm GIT_REPOSITORY "${FASTGMM_URL}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(fastgmm)
else()
  find_package(fastgmm REQUIRED)
endif()

set(FASTGMM_TARGET fastgmm::compiled CACHE STRING "Or fastgmm::fastgmm, which is header-only")
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ${FASTGMM_TARGET})
install(TARGETS consumer)
