include(${CMAKE_CURRENT_LIST_DIR}/windows.cmake)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
# The first two are how MinGW's libstdc++ was built. MinGW 10 and clang 19 both define __cpuidex.
set(CMAKE_CXX_FLAGS_INIT "-femulated-tls -pthread -D__INTRINSIC_DEFINED___cpuidex")
# GNU ld takes a minute over each unoptimised binary.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-B/usr/lib/llvm-19/bin -fuse-ld=lld")
endforeach()
