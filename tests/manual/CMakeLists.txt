# The manual's code must compile. It is never run, and may leave variables unused.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(OUTPUT manual.cpp DEPENDS extract.awk ${pages} VERBATIM
                   COMMAND awk -f "${CMAKE_CURRENT_SOURCE_DIR}/extract.awk" ${pages} > manual.cpp)
add_library(manual OBJECT manual.cpp)
set_target_properties(manual PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(manual PRIVATE -O0)
target_link_libraries(manual PRIVATE fastgmm::fastgmm nlohmann_json::nlohmann_json)
target_include_directories(manual SYSTEM PRIVATE "${SENSOR_MSGS_INCLUDE_DIR}")
fastgmm_link_pcl(manual)
fastgmm_link_opencv(manual PRIVATE core)
