#pragma once
#include <arris/detail/hide_macros.h>

/// @file
/// Not API: all that arris says to one compiler and not to another.

/// Marks each function that an installed header declares and a library defines. No data is
/// exported, so a DLL's users need no `dllimport`, and one macro serves all the libraries.
#if !defined(_WIN32)
#define ARRIS_API __attribute__((visibility("default")))
#elif defined(ARRIS_BUILDING_DLL)
#define ARRIS_API __declspec(dllexport)
#else
#define ARRIS_API
#endif

/// `ARRIS_THROWN` marks a class that one library throws and another catches.
#ifdef _WIN32
#define ARRIS_THROWN
#define ARRIS_DETAIL_PLUGIN_ENTRY __declspec(dllexport)
#else
#define ARRIS_THROWN ARRIS_API
#define ARRIS_DETAIL_PLUGIN_ENTRY ARRIS_API
#endif

#if defined(__GNUC__) || defined(__clang__)
#define ARRIS_DETAIL_PRAGMA(text) _Pragma(#text)
#define ARRIS_ALWAYS_INLINE [[gnu::always_inline]]
#define ARRIS_NEVER_INLINE [[gnu::noinline]]
#define ARRIS_FLATTEN [[gnu::flatten]]
#define ARRIS_UNROLL(times) ARRIS_DETAIL_PRAGMA(GCC unroll times)
#define ARRIS_PREFETCH(address) __builtin_prefetch(address)
#define ARRIS_UNREACHABLE() __builtin_unreachable()
#else
#include <intrin.h>
#define ARRIS_ALWAYS_INLINE
#define ARRIS_NEVER_INLINE __declspec(noinline)
#define ARRIS_FLATTEN
#define ARRIS_UNROLL(times)
#ifdef _M_X64
#define ARRIS_PREFETCH(address) _mm_prefetch(reinterpret_cast<const char*>(address), _MM_HINT_T0)
#else
#define ARRIS_PREFETCH(address) static_cast<void>(address)
#endif
#define ARRIS_UNREACHABLE() __assume(false)
#endif

#include <arris/detail/restore_macros.h>
