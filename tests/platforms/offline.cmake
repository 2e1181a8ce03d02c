# Points each dependency at the sources that sources.sh has laid out, so that nothing is downloaded.
cmake_path(SET sources NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/sources)
file(GLOB names LIST_DIRECTORIES true RELATIVE ${sources} ${sources}/[A-Z]*)
foreach(name IN LISTS names)
  set(FETCHCONTENT_SOURCE_DIR_${name} ${sources}/${name} CACHE PATH "")
endforeach()
set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "")
set(ARRIS_GLM_INCLUDE_DIR ${sources}/GLM CACHE PATH "")
