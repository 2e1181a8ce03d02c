# Makes a target that installs the current folder's requirements.txt into venv, in its build folder.
function(arris_add_venv target)
  find_program(ARRIS_PEER_PYTHON python3 HINTS /usr/bin REQUIRED)
  set(venv ${CMAKE_CURRENT_BINARY_DIR}/venv)
  add_custom_command(OUTPUT ${venv}/installed
    COMMAND ${ARRIS_PEER_PYTHON} -m venv ${venv}
    COMMAND ${venv}/bin/python -m pip install --quiet --only-binary :all:
            --requirement ${CMAKE_CURRENT_SOURCE_DIR}/requirements.txt
    COMMAND ${CMAKE_COMMAND} -E touch ${venv}/installed
    DEPENDS requirements.txt
    COMMENT "Installing ${target} from PyPI"
    VERBATIM)
  add_custom_target(${target} DEPENDS ${venv}/installed)
endfunction()

# CGAL's algorithms, compiled once, and PyPI's libraries, for the oracle tests and the benchmark.
if(ARRIS_BUILD_ORACLES OR ARRIS_BUILD_BENCH)
  find_package(Eigen3 REQUIRED CONFIG)
  add_library(arris_peers STATIC cgal_solid.cpp cgal_surface.cpp outside_program.cpp)

  arris_add_venv(python_peers)
  add_dependencies(arris_peers python_peers)
  target_compile_definitions(arris_peers PRIVATE
    PEER_PYTHON="${CMAKE_CURRENT_BINARY_DIR}/venv/bin/python"
    PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/python_peer.py")
  arris_set_options(arris_peers)
  target_include_directories(arris_peers PUBLIC ..)
  target_compile_definitions(arris_peers PRIVATE CGAL_EIGEN3_ENABLED CGAL_DISABLE_GMP CGAL_NO_GMP)
  # CGAL copies unset Eigen matrices, and g++ reports that from inside system headers.
  target_compile_options(arris_peers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  target_link_libraries(arris_peers PRIVATE Eigen3::Eigen)
  set_source_files_properties(cgal_solid.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-frounding-math;-O1")

  find_file(ARRIS_CGAL_DATA data.tar.gz PATHS /usr/share/doc/libcgal-dev NO_DEFAULT_PATH
            DOC "CGAL's archive of meshes; the tests over it are skipped without it")
  if(ARRIS_CGAL_DATA AND NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/data)
    file(ARCHIVE_EXTRACT INPUT ${ARRIS_CGAL_DATA} DESTINATION ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  target_compile_definitions(arris_peers INTERFACE CGAL_DATA="${CMAKE_CURRENT_BINARY_DIR}/data")
endif()
