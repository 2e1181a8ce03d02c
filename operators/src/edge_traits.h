#pragma once

#include <arris/mates.h>
#include <arris/mesh.h>
#include <arris/units.h>

#include <arris/context.h>
#include <cstdint>
#include <vector>

namespace arris::remodel {

/// Bits that say what sets an edge apart from the smooth inside of a surface.
using Traits = std::uint16_t;
inline constexpr Traits kOpen = 1;
inline constexpr Traits kBranch = 2;  ///< It has three or more faces, or two that clash.
inline constexpr Traits kSharp = 4;
inline constexpr Traits kCut = 8;
inline constexpr Traits kSeam = 16;      ///< UVs, colours or the like break there.
inline constexpr Traits kRegion = 32;    ///< Its faces' values differ.
inline constexpr Traits kShading = 64;   ///< Smooth shading breaks there.
inline constexpr Traits kFaceted = 128;  ///< Shading breaks, but only as both faces are flat.
inline constexpr Traits kFold = 256;     ///< Its faces meet at a steep angle.
/// A mate with a lower index stands for this edge, which has no other bit.
inline constexpr Traits kEcho = 512;
/// Values break at one end only, which is that of side 0 or of side 1, as round a sphere's pole.
inline constexpr Traits kDartAt0 = 1024;
inline constexpr Traits kDartAt1 = 2048;

inline constexpr Traits kCreases = kOpen | kBranch | kSharp;
inline constexpr Traits kValueBreaks = kSeam | kRegion | kShading;

using EdgeTraits = IndexedArray<EdgeIndex, Traits>;

/// Finds `kCreases`, `kCut` and `kEcho`.
[[nodiscard]] EdgeTraits find_creases(const Mesh& mesh, const MateTable& mates);

/// Adds `kValueBreaks` and `kFaceted`, on a mesh of triangles. An edge shorter than `longest_dart`
/// whose only trait would be a break at one end becomes a dart instead.
void add_value_breaks(const Mesh& mesh, const MateTable& mates, double longest_dart,
                      EdgeTraits& traits, const Context& context = {.threads = 1});

/// Whether it holds normals or tangents, or a morph's offsets to them.
inline bool is_shading(const AttributeColumn& column) {
  const Meaning meaning = column.rules().meaning;
  return meaning == Meaning::normal || meaning == Meaning::normal_offset ||
         meaning == Meaning::tangent || meaning == Meaning::tangent_offset;
}

/// Adds `kFold` where faces bend by more than `angle`, or by less where flat shading shows the
/// bend. A patch of folds is noise if it is too short, or too frayed, for edges of length `scale`
/// to follow.
void add_folds(const Mesh& mesh, const MateTable& mates, Angle angle, double scale,
               EdgeTraits& traits);

/// `pinched_points` as a flag for each slot. It is nearly free where no point has two vertices.
[[nodiscard]] std::vector<bool> find_pinches(const Mesh& mesh);
/// Those, and the points that are `attributes::kHeld`.
[[nodiscard]] std::vector<bool> find_fixed_points(const Mesh& mesh);

/// A side of the edge that has a face.
inline HalfEdgeIndex inner_side(RawMesh raw, EdgeIndex e) {
  return half_edge_of(e, raw.is_border(half_edge_of(e)) ? 1 : 0);
}

}  // namespace arris::remodel
