find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Makes <name>_tests from every source in or below the current folder.
#   ORACLE    labels its tests as needing a large outside program.
#   OPTIMIZE  keeps the build's optimisation, which test code otherwise skips to compile faster.
function(arris_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ORACLE;OPTIMIZE" "" "LIBRARIES")
  set(target ${name}_tests)
  add_executable(${target})
  arris_add_sources(${target} ${CMAKE_CURRENT_SOURCE_DIR})
  arris_set_options(${target})
  if(NOT arg_OPTIMIZE)
    target_compile_options(${target} PRIVATE ${ARRIS_UNOPTIMIZED})
  endif()
  target_link_libraries(${target} PRIVATE arris_test_support GTest::gmock_main ${arg_LIBRARIES})
  set(label unit)
  if(arg_ORACLE)
    set(label oracle)
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${label})
endfunction()

# For the tests that play a host which uses oneTBB itself.
function(arris_test_with_tbb target)
  if(ARRIS_WITH_TBB)
    find_package(TBB REQUIRED)
    target_link_libraries(${target} PRIVATE TBB::tbb)
    target_compile_definitions(${target} PRIVATE ARRIS_TEST_WITH_TBB)
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
if(ARRIS_BUILD_ORACLES)
  file(GLOB oracles CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} oracles/*/CMakeLists.txt)
endif()
list(FILTER suites EXCLUDE REGEX "^(kit|bench|fuzz)/")
if(ARRIS_FETCHED)
  # These call the machine's own compiler, with its own headers.
  list(FILTER suites EXCLUDE REGEX "^docs/")
endif()
if(WIN32)
  # The host that pins release 0.1 is written for POSIX.
  list(FILTER suites EXCLUDE REGEX "^compat/")
endif()
foreach(suite IN LISTS suites oracles)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(compat/additions.cmake)
