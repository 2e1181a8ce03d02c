#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/copy_attributes.h>
#include <arris/detail/compiler.h>
#include <arris/detail/handshake.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/mesh.h>
#include <arris/parallel.h>
#include <arris/registry.h>
#include <arris/report.h>
#include <arris/units.h>

/// @file
/// All that most plugins include.

/// Declares the `Module` of a plugin that is linked statically, as `arris_module_<name>`.
#define ARRIS_DECLARE_MODULE(name) void ARRIS_DETAIL_JOIN(arris_module_, name)(::arris::Registry&)

/// Starts the function that adds a plugin's operators: `ARRIS_PLUGIN(registry) { ... }`. Use it
/// once in a plugin, outside any namespace.
///
/// It exports the function that `load_plugin` looks for. Where `ARRIS_STATIC_PLUGIN` is defined as
/// a name, as `arris_add_plugin(... STATIC)` does, it defines `arris_module_<name>` instead.
#ifdef ARRIS_STATIC_PLUGIN
#define ARRIS_PLUGIN(registry) \
  void ARRIS_DETAIL_JOIN(arris_module_, ARRIS_STATIC_PLUGIN)(::arris::Registry & registry)
#else
#define ARRIS_PLUGIN(registry)                                                         \
  static void arris_module(::arris::Registry& registry);                               \
  extern "C" ARRIS_DETAIL_PLUGIN_ENTRY const void* arris_plugin_handshake() {          \
    static constexpr ::arris::detail::Handshake kHandshake = {.module = arris_module}; \
    return &kHandshake;                                                                \
  }                                                                                    \
  static void arris_module(::arris::Registry& registry)
#endif

#include <arris/detail/restore_macros.h>
