# How this project's own targets are made, on each compiler and system.

# The options of every target. Contracted or reordered arithmetic would make results differ between
# machines; errno and traps only keep loops from vectorising.
function(arris_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /bigobj /permissive- /W3
      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> $<$<BOOL:${ARRIS_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -ffp-contract=off -fno-math-errno -fno-trapping-math
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
      -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
      $<$<BOOL:${ARRIS_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # Boost before 1.81 does not know that libc++ has dropped std::unary_function.
    target_compile_definitions(${target} PRIVATE BOOST_NO_CXX98_FUNCTION_BASE=)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE
      NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS BOOST_ALL_NO_LIB)
  endif()
  if(MINGW)
    # g++ aligns the stack there to 16 bytes only, whatever its vectors need.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj
      $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  endif()
endfunction()

# For code that is slow to optimise, and takes no time to run.
set(ARRIS_UNOPTIMIZED $<IF:$<BOOL:${MSVC}>,/Od,-O0>)

if(APPLE)
  set(ARRIS_OWN_FOLDER @loader_path)
else()
  set(ARRIS_OWN_FOLDER $ORIGIN)
endif()

# Adds every source at any depth in a folder. Those that lie together are one unit of a unity build.
# A name with _posix or _windows in it is for those systems alone.
function(arris_add_sources target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows(_test)?\\.cpp$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH room)
    cmake_path(GET room FILENAME room)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${room})
    if(source MATCHES "_windows(_test)?\\.cpp$")
      # The macros of windows.h must reach no other file.
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Gives a library the public headers in a folder's include/, and the sources in its src/.
function(arris_add_folder target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  arris_add_sources(${target} ${folder}/src)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${folder}/include> PRIVATE ${folder}/src)
  if(ARRIS_INSTALL)
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
  endif()
endfunction()

# Makes arris::<name> from the current folder. It exports what is marked ARRIS_API, on every system.
function(arris_add_library name)
  set(target arris_${name})
  set(type STATIC)
  if(ARRIS_SHARED AND NOT "STATIC" IN_LIST ARGN)
    set(type SHARED)
  endif()
  add_library(${target} ${type})
  add_library(arris::${name} ALIAS ${target})
  arris_add_folder(${target} ${CMAKE_CURRENT_SOURCE_DIR})
  arris_set_options(${target})
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Otherwise a host's debug copy of a template would stand in for the library's optimised one.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  endif()
  # The macros in the headers need the standard's preprocessor.
  target_compile_options(${target} INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)
  target_include_directories(${target} PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Elsewhere, a static and a shared build are made of the same objects.
  if(WIN32)
    set(building_dll ARRIS_BUILDING_DLL)
  endif()
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL "${building_dll}"
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    INSTALL_RPATH ${ARRIS_OWN_FOLDER})
  if(ARRIS_INSTALL)
    install(TARGETS ${target} EXPORT arris-targets)
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    # A host then builds only the libraries that it links.
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# Links a dependency that no public header names. If it was fetched, a static arris installs its
# archive too, so that the package stands alone.
function(arris_link_private target library)
  if(NOT library IN_LIST ARRIS_FETCHED_TARGETS)
    target_link_libraries(${target} PRIVATE ${library})
    return()
  endif()
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${library}>)
  get_target_property(type ${library} TYPE)
  if(ARRIS_INSTALL AND NOT ARRIS_SHARED AND type STREQUAL "STATIC_LIBRARY")
    string(MAKE_C_IDENTIFIER ${library} name)
    set(name ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX})
    install(FILES $<TARGET_FILE:${library}> DESTINATION ${CMAKE_INSTALL_LIBDIR}/arris RENAME ${name})
    target_link_libraries(${target} INTERFACE
      $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/arris/${name}>)
  endif()
endfunction()
