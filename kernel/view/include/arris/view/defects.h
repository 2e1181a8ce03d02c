#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// @file
/// The findings of `arris check`.

namespace arris {

enum class Defect : std::uint8_t {
  coincident_points,   ///< Within `weld`'s default distance of an earlier point.
  open_edges,          ///< With one face.
  non_manifold_edges,  ///< With three or more faces.
  pinched_points,      ///< Where surfaces that share no edge meet.
  misoriented_edges,   ///< With two faces that run the same way.
  degenerate_faces,    ///< With no area.
  tiny_faces,          ///< Less than 0.001 % of the diagonal across.
  opposed_normals,     ///< Faces with a shading normal that points behind them, or nowhere.
  bad_tangents,        ///< Faces with one not of unit length, off the surface, or wrongly signed.
  wrapped_faces,       ///< Whose u or v runs backwards over the texture, where it should wrap.
  crossing_faces,      ///< That pass through or touch another. Only with `solid`.
  inside_out_parts,    ///< Closed, facing inward, and no cavity. Only with `solid`.
  flipped_uvs,  ///< Faces that are mirrored in UV space, or have no area there. Only with `uv_set`.
  overlapping_uvs,  ///< Faces that share some of UV space with others. Only with `uv_set`.
};

/// The words for one kind of defect.
struct DefectText {
  /// The enumerator's spelling.
  std::string_view name;
  std::string_view description;
  /// The step that mends it, as on the command line.
  std::string_view step;
};

[[nodiscard]] ARRIS_API DefectText describe(Defect defect);

/// An element of the mesh that was checked, and its centre.
struct Location {
  Element element = Element::point;
  std::uint32_t index = 0;
  Vec3 position = {};
};

struct Finding {
  Defect defect = {};
  std::size_t count = 0;
  /// The first few, in index order.
  std::vector<Location> locations = {};
  /// False for what is only worth knowing: open edges where those are allowed, coincident points
  /// that hide no crack, and sheets that touch at equal positions but share no point.
  bool is_fault = true;
  /// The step or steps that mend these ones. For `wrapped_faces`, it names the coordinate that
  /// wraps.
  std::string_view step = {};
};

struct DefectOptions {
  /// Makes open edges a fault.
  bool closed = false;
  /// Takes points at equal positions as one. Set it for a mesh from GPU buffers or glTF, which have
  /// to repeat a position at every seam.
  bool join_equal_positions = false;
  /// For each finding.
  std::size_t max_locations = 10;
  /// Also looks for crossing faces and parts that are inside out.
  bool solid = false;
  /// Also looks for flips and overlaps in this set of UVs.
  std::optional<std::uint32_t> uv_set = {};
};

/// One finding for each kind of defect that the mesh has, in the order of `Defect`. It takes
/// about linear time, and fails only if cancelled, on a position that is not finite, or where
/// `crossing_faces` does. No handle goes stale.
ARRIS_API absl::StatusOr<std::vector<Finding>> find_defects(const Mesh& mesh,
                                                            const DefectOptions& options = {},
                                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
