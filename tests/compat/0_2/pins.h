#pragma once

#include <arris/mesh.h>
#include <arris/shapes/primitives.h>

#include <filesystem>

#include "../promise.h"

namespace compat {

/// Six quads from -1 to 1, with normals and UVs.
inline arris::Mesh block() { return arris::cube().value(); }
/// Quads from -1 to 1 that face +y, with normals and UVs.
inline arris::Mesh sheet(int resolution = 1) {
  return arris::plane({.resolution = resolution}).value();
}
/// Eighty triangles.
inline arris::Mesh ball() { return arris::icosphere({.level = 1}).value(); }

void use_new_kernel();
void use_new_operators();
/// It writes files into the working directory.
void use_new_files(const std::filesystem::path& animated);

}  // namespace compat
