# The installed CMake package, and what `cpack` makes of it: a Debian package or an archive.

include(CMakePackageConfigHelpers)

# A user of the zip need not have the compiler's own DLLs.
set(runtime_dlls "")
if(MSVC AND PROJECT_IS_TOP_LEVEL)
  include(InstallRequiredSystemLibraries)
elseif(MINGW)
  foreach(name libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
                    OUTPUT_VARIABLE dll OUTPUT_STRIP_TRAILING_WHITESPACE)
    cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH beside_compiler)
    cmake_path(ABSOLUTE_PATH dll BASE_DIRECTORY ${beside_compiler})
    if(EXISTS ${dll})
      file(COPY ${dll} DESTINATION ${PROJECT_BINARY_DIR}/bin FOLLOW_SYMLINK_CHAIN)
      install(PROGRAMS ${dll} TYPE BIN)
      list(APPEND runtime_dlls ${name})
    endif()
  endforeach()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/arris)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/arris-config.cmake.in
  ${PROJECT_BINARY_DIR}/package/arris-config.cmake INSTALL_DESTINATION ${package_dir}
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
# Source stays compatible across minor versions; the soname and the plugin handshake guard binaries.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/arris-config-version.cmake
  COMPATIBILITY SameMajorVersion)

install(EXPORT arris-targets NAMESPACE arris:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/package/arris-config.cmake
              ${PROJECT_BINARY_DIR}/package/arris-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/arris-add-plugin.cmake
        DESTINATION ${package_dir})

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/arris)
install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)
install(FILES README.md DESTINATION ${doc_dir} OPTIONAL)
install(DIRECTORY docs DESTINATION ${doc_dir} OPTIONAL)
install(DIRECTORY plugins/examples DESTINATION ${doc_dir}/plugins)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# dpkg-shlibdeps finds what the binaries load. These are what building against them needs.
set(depends libabsl-dev)
if(TARGET arris_testing)
  list(APPEND depends libgtest-dev libgmock-dev)
endif()
if(NOT ARRIS_SHARED)
  list(APPEND depends libhwy-dev libspdlog-dev libtbb-dev libdraco-dev libmeshoptimizer-dev
       libwebp-dev)
  if(ARRIS_WITH_ASSIMP)
    list(APPEND depends libassimp-dev pkgconf)
  endif()
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_SYSTEM_NAME windows)
elseif(APPLE OR ARRIS_FETCHED)
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The arris authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The arris program, the C++ libraries with their headers and CMake package,\nand the kit for testing operators.")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), g++ (>= 4:12), libboost-graph-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${ARRIS_SHARED})
include(CPack)
