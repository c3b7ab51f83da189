find_package(fastgmm REQUIRED)
add_library(every_instance OBJECT every_instance.cpp)
set_target_properties(every_instance PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(every_instance PRIVATE fastgmm::compiled)
