#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

/// @file
/// What is known about a registered operator, as plain data for help texts, editors and tests.

namespace arris {

enum class OperatorKind : std::uint8_t {
  mesh,   ///< Edits one mesh. A pipeline applies it to each mesh of an asset.
  shape,  ///< Makes a mesh from its options alone.
  asset,  ///< Edits a whole asset, so it can add meshes, materials and textures.
};

/// What an operator may change. Join several with `|`. Values that the kernel's edits carry along
/// do not count as changed.
// NOLINTNEXTLINE(performance-enum-size): it leaves room for more flags.
enum class Change : std::uint32_t {
  none = 0,
  positions = 1,    ///< Moves points, or otherwise changes the surface's shape.
  topology = 2,     ///< Adds, removes, joins or parts elements.
  borders = 4,      ///< May open a closed surface.
  normals = 8,      ///< Sets shading normals, displacement normals or tangents.
  uvs = 16,         ///< Sets texture coordinates.
  attributes = 32,  ///< Sets any other attribute, such as sharp flags, colours or materials.
  cuts = 64,        ///< Leaves faces that meet unsewn, on purpose.
};

/// What a pipeline sees to before it calls an operator. Join several with `|`.
// NOLINTNEXTLINE(performance-enum-size): it leaves room for more flags.
enum class Need : std::uint32_t {
  none = 0,
  triangles = 1,             ///< Polygons are triangulated.
  normals = 2,               ///< Shading normals are computed if missing.
  displacement_normals = 4,  ///< Displacement normals are computed if missing.
  uvs = 8,                   ///< The step fails on a mesh that has faces but no UVs.
  closed = 16,               ///< The step fails on a mesh with an open border.
  unblended_uvs = 32,        ///< The step warns if an earlier one has interpolated the UVs.
};

template <class Flags>
  requires std::is_same_v<Flags, Change> || std::is_same_v<Flags, Need>
constexpr Flags operator|(Flags a, Flags b) {
  return Flags{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}

/// Whether `set` has any of `flags`.
template <class Flags>
  requires std::is_same_v<Flags, Change> || std::is_same_v<Flags, Need>
constexpr bool has(Flags set, Flags flags) {
  return (static_cast<std::uint32_t>(set) & static_cast<std::uint32_t>(flags)) != 0;
}

/// What an operator does with the shading normals that a mesh already has.
enum class OldNormals : std::uint8_t {
  used,      ///< It may read them.
  ignored,   ///< It does the same to everything else, whether they are there or not.
  replaced,  ///< It ignores them, and sets every one anew.
};

/// What a pipeline does to shading normals after an operator has changed the shape.
enum class NormalsAfter : std::uint8_t {
  tilted,      ///< Each turns by as much as the surface did, which keeps the artist's normals.
  recomputed,  ///< The surface is a new one, so they are computed afresh within their fans.
  carried,     ///< The shape stays, so those that the edits carried stay too.
};

enum class ParameterType : std::uint8_t {
  flag,
  integer,
  number,
  length,
  angle,
  choice,
  vector,
  list,
  text,
  image,
  mesh,
  path,
};

struct Parameter {
  std::string name = {};
  std::string help = {};
  ParameterType type = ParameterType::number;
  /// As a step would spell it. Empty if there is none.
  std::string default_value = {};
  bool required = false;
  /// The bounds on each number in the value.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  /// Whether `low` itself is refused.
  bool low_is_excluded = false;
  std::vector<std::string> choices = {};
  /// How many numbers a list must have; 0 for any.
  std::size_t list_size = 0;
};

/// A phrase for help texts, such as "a whole number from 1 to 32".
[[nodiscard]] ARRIS_API std::string accepted_values(const Parameter& parameter);

struct Descriptor {
  std::string name = {};
  std::string summary = {};
  std::string details = {};
  OperatorKind kind = OperatorKind::mesh;
  std::vector<Parameter> parameters = {};
  /// Groups of parameters, of each of which a step must give at least one.
  std::vector<std::vector<std::string>> alternatives = {};
  /// What it needs whatever its options are.
  Need needs = Need::none;
  Change changes = Change::none;
  /// Whether a pipeline leaves normals and tangents as the operator left them.
  bool manages_shading = false;
  OldNormals old_normals = OldNormals::used;
  /// Whole steps, such as "subdivide:max-edge=10%".
  std::vector<std::string> examples = {};
  /// Where it came from: "built-in", or a plugin's file.
  std::string origin = {};
  /// The group that a built-in is listed under, such as "repair". Empty for any other operator.
  std::string family = {};
  /// Whether it took its name from a built-in: see `Registry::add`.
  bool hides_builtin = false;
  NormalsAfter normals_after = NormalsAfter::tilted;
  /// Whether it reads a selection itself. Otherwise a pipeline keeps it to one.
  bool knows_selections = false;
  /// Whether it runs as if `scene` came before it.
  bool in_scene_space = false;
  /// Whether it does best on a scene that is one mesh: see `RunOptions::may_flatten`.
  bool prefers_one_mesh = false;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
