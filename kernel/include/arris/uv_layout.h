#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/transform.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

/// @file
/// How good a set of UVs is. Points at equal positions count as one, and polygons as the triangles
/// of `triangulate_face`. A mesh that lacks the set has every UV at 0.

namespace arris {

/// The corner attribute that holds a set: "uv", "uv1" and so on.
[[nodiscard]] ARRIS_API std::string uv_set_name(std::uint32_t set);
/// Empty if the mesh lacks the set.
[[nodiscard]] ARRIS_API Column<CornerIndex, const Vec2f> raw_uvs(const Mesh& mesh,
                                                                 std::uint32_t set);

struct UvFigures {
  /// Groups of faces that hang together in UV space.
  std::size_t charts = 0;
  /// Of the edges where UVs break, each counted once.
  double seam_length = 0;
  /// Sander's L2, over the triangles that have an area in UV space. It is 1 if they keep their
  /// shapes and all have one scale.
  double stretch = 1;
  /// The area in UV space, where the unit square has 1. Overlaps count twice.
  double coverage = 0;
};

/// For the mesh as it is once placed.
[[nodiscard]] ARRIS_API UvFigures measure_uvs(const Mesh& mesh, std::uint32_t set = 0,
                                              const Transform& placement = {});

/// The faces that have an area, but are mirrored in UV space or have none there, in order.
[[nodiscard]] ARRIS_API std::vector<FaceIndex> flipped_uv_faces(const Mesh& mesh,
                                                                std::uint32_t set = 0);
/// The positions of the triangles that share some area with another, in order. The test is exact,
/// and touching does not count. Fails only if cancelled.
ARRIS_API absl::StatusOr<std::vector<std::uint32_t>> overlapping_triangles(
    std::span<const std::array<Vec2f, 3>> triangles, const Context& context = {});
/// The same for faces in UV space.
ARRIS_API absl::StatusOr<std::vector<FaceIndex>> overlapping_uv_faces(const Mesh& mesh,
                                                                      std::uint32_t set = 0,
                                                                      const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
