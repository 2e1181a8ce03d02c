include(${CMAKE_CURRENT_LIST_DIR}/offline.cmake)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
# As in MSVC's library, an array's iterator is then no pointer.
set(CMAKE_CXX_FLAGS_INIT "-stdlib=libc++ -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY")
