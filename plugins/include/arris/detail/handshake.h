#pragma once
#include <arris/detail/hide_macros.h>

#include <absl/base/config.h>
#include <arris/mesh.h>
#include <arris/version.h>

#include <cstdint>

/// @file
/// Not API: the plain data that a host reads from a plugin before any C++ passes between them.

#define ARRIS_DETAIL_QUOTE(text) #text
#define ARRIS_DETAIL_STRING(macro) ARRIS_DETAIL_QUOTE(macro)

#if defined(_LIBCPP_VERSION)
#define ARRIS_DETAIL_LIBRARY "libc++ with ABI " ARRIS_DETAIL_STRING(_LIBCPP_ABI_VERSION)
#elif defined(_MSVC_STL_VERSION)
#ifdef _DEBUG
#define ARRIS_DETAIL_RUNTIME "MSVC's debug runtime"
#else
#define ARRIS_DETAIL_RUNTIME "MSVC's release runtime"
#endif
#define ARRIS_DETAIL_LIBRARY \
  ARRIS_DETAIL_RUNTIME " with _ITERATOR_DEBUG_LEVEL=" ARRIS_DETAIL_STRING(_ITERATOR_DEBUG_LEVEL)
#elif defined(_GLIBCXX_DEBUG)
#define ARRIS_DETAIL_LIBRARY                                                       \
  "libstdc++ with _GLIBCXX_DEBUG and _GLIBCXX_USE_CXX11_ABI=" ARRIS_DETAIL_STRING( \
      _GLIBCXX_USE_CXX11_ABI)
#else
#define ARRIS_DETAIL_LIBRARY \
  "libstdc++ with _GLIBCXX_USE_CXX11_ABI=" ARRIS_DETAIL_STRING(_GLIBCXX_USE_CXX11_ABI)
#endif

#ifdef ABSL_LTS_RELEASE_VERSION
#define ARRIS_DETAIL_ABSEIL ABSL_LTS_RELEASE_VERSION
#else
#define ARRIS_DETAIL_ABSEIL 0
#endif

namespace arris {
class Registry;
}

namespace arris::detail {

/// The layout is fixed for good, so that any version can say why it refuses any other. The defaults
/// describe the build that includes this header.
struct Handshake {
  char magic[16] = "arris handshake";
  std::uint32_t major = ARRIS_VERSION_MAJOR;
  std::uint32_t minor = ARRIS_VERSION_MINOR;
  std::uint32_t mesh_size = sizeof(Mesh);
  std::uint32_t abseil_release = ARRIS_DETAIL_ABSEIL;
  char standard_library[96] = ARRIS_DETAIL_LIBRARY;
  /// Called only once all of the above agree.
  void (*module)(Registry&) = nullptr;
};

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
