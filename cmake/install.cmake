# The installed libraries, their CMake package and their pkg-config files. The prefix can be moved as a whole.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clsignal")
install(TARGETS clsignal clsignal-c EXPORT clsignalTargets)
install(DIRECTORY include/clsignal TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/clsignal")
install(EXPORT clsignalTargets NAMESPACE clsignal:: DESTINATION "${package_dir}")

configure_package_config_file(cmake/clsignalConfig.cmake.in clsignalConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(clsignalConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/clsignalConfig.cmake" "${PROJECT_BINARY_DIR}/clsignalConfigVersion.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
foreach(library clsignal clsignal-c)
  configure_file(cmake/${library}.pc.in ${library}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${library}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
