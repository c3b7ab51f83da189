# The installed package. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/fastgmm/cmake")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/fastgmmConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/fastgmm DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS fastgmm EXPORT fastgmmTargets)
install(EXPORT fastgmmTargets NAMESPACE fastgmm:: DESTINATION "${package_dir}")
install(FILES cmake/fastgmmConfig.cmake cmake/fastgmmDependencies.cmake
              "${PROJECT_BINARY_DIR}/fastgmmConfigVersion.cmake" DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
