# A .deb and a tarball of the installed files, which `./dev package` makes.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR clsignal)
set(CPACK_PACKAGE_CONTACT "The clsignal project")
set(CPACK_PACKAGE_DESCRIPTION "The C++ and C libraries with their headers, and the commands clsignal and clsignal-bench.")
set(CPACK_PACKAGE_FILE_NAME "clsignal-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# The native context needs no runtime, and only the plots need a font.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, fonts-dejavu-core")
include(CPack)
