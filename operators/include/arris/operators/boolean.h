#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

/// @file
/// Booleans, in exact arithmetic, of any meshes: open, non-manifold or crossing themselves. Closed
/// operands give a closed result whose faces do not cross. Open parts and double-sided faces are
/// judged by the other operands alone, so cloth and leaves survive.
///
/// Uncut polygons stay whole, all values come through, and the edges of cuts are flagged sharp.
/// Where faces coincide, the mesh's own stay. What another operand lacks of the mesh's attributes,
/// such as its skin, it takes from the nearest place on the mesh. Materials keep their numbers.
///
/// If anything changes, points at equal positions with equal values are joined, unused ones go, and
/// every element handle goes stale. A failure changes nothing. Each counts "crossings", which are
/// pairs of triangles.

namespace arris {

class SurfaceSelection;

/// The winding numbers that count as inside.
enum class BooleanInside : std::uint8_t {
  positive,
  nonzero,  ///< A part that is inside out then counts too, and is turned over.
};

struct BooleanOptions {
  /// The other operands, in the mesh's space.
  std::vector<std::shared_ptr<const Mesh>> with = {};
  /// Their faces that lie this near to one of the mesh's, and about parallel, move by as much so
  /// that no thin skin or gap is left between the two.
  Length snap = 0;
  /// Trusts each operand not to cross itself, which saves about half the time.
  bool clean = false;
  BooleanInside inside = BooleanInside::positive;
  /// Refuses operands whose crossings would add more triangles.
  std::size_t max_faces = 20'000'000;
  /// No unselected face changes. Where one would, the selected faces are the operand by themselves.
  const SurfaceSelection* selection = nullptr;
};

/// Keeps what is in any operand. With no others, it unites the mesh's own parts.
ARRIS_API absl::StatusOr<Report> unite(Mesh& mesh, const BooleanOptions& options = {},
                                       const Context& context = {});

/// Keeps what is in the mesh and in none of the others.
ARRIS_API absl::StatusOr<Report> subtract(Mesh& mesh, const BooleanOptions& options,
                                          const Context& context = {});

/// Keeps what is in every operand.
ARRIS_API absl::StatusOr<Report> intersect(Mesh& mesh, const BooleanOptions& options,
                                           const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
