#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/mesh.h>
#include <arris/transform.h>

namespace arris {

class SurfaceSelection;

/// One of several meshes that an operator takes as one model.
struct PlacedMesh {
  Mesh* mesh = nullptr;
  /// From its own space, where it stays, to the one that they share.
  Transform placement = {};
  /// In place of the options' own. Null selects everything.
  const SurfaceSelection* selection = nullptr;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
