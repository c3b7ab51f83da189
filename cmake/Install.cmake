# The installed package. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/fastgmm/cmake")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/fastgmmConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/fastgmm DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS fastgmm EXPORT fastgmmTargets)
install(EXPORT fastgmmTargets NAMESPACE fastgmm:: DESTINATION "${package_dir}")
install(DIRECTORY cmake/compiled DESTINATION "${package_dir}")
install(FILES cmake/fastgmmConfig.cmake cmake/fastgmmCompiled.cmake
              cmake/fastgmmDependencies.cmake cmake/fastgmmOptimization.cmake
              "${PROJECT_BINARY_DIR}/fastgmmConfigVersion.cmake" DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES package.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/fastgmm")

file(RELATIVE_PATH pkgconfig_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/fastgmm.pc.in fastgmm.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/fastgmm.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")

# A build has one CPack configuration, and it belongs to the outermost project.
if(top_level)
  file(READ package.xml manifest)
  string(REGEX MATCH "<maintainer email=\"([^\"]+)\">([^<]+)<" maintainer "${manifest}")
  set(CPACK_PACKAGE_CONTACT "${CMAKE_MATCH_2} <${CMAKE_MATCH_1}>")
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "fastgmm-${PROJECT_VERSION}")
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_PACKAGE_NAME libfastgmm-dev)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4)")
  include(CPack)
endif()
