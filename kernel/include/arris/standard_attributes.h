#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/attribute.h>

#include <cstdint>

/// The attributes that operators and file formats agree on.
///
/// Further sets add their number to the name: "uv1", "color1", "joints1", "weights1". Morph target
/// n is "morph<n>.position" on points, and "morph<n>.normal" and "morph<n>.tangent" on corners.
/// A name that starts with "arris." is working data: let edits carry it, but no file gets it.
namespace arris::attributes {

/// The direction that `displace` moves a point in.
inline constexpr AttributeKey<Point, Vec3f> kDisplacementNormal{
    "displacement_normal", {Interpolation::unit_vector, Meaning::normal}};
inline constexpr AttributeKey<Point, Joints> kJoints{"joints", {Interpolation::joints}};
inline constexpr AttributeKey<Point, Vec4f> kWeights{"weights", {Interpolation::weights}};
/// Set, for the length of one step, on points that the mesh shares with a part that the step does
/// not see. They must not be removed, and the borders between them are no holes.
inline constexpr AttributeKey<Point, bool> kHeld{"arris.held", {Interpolation::copy}};

/// The shading normal.
inline constexpr AttributeKey<Corner, Vec3f> kNormal{"normal",
                                                     {Interpolation::unit_vector, Meaning::normal}};
/// The bitangent is `w * cross(normal, tangent.xyz())`.
inline constexpr AttributeKey<Corner, Vec4f> kTangent{
    "tangent", {Interpolation::unit_vector, Meaning::tangent}};
inline constexpr AttributeKey<Corner, Vec2f> kUv{"uv"};
/// RGBA from 0 to 1.
inline constexpr AttributeKey<Corner, Vec4f> kColor{"color", {}, {1, 1, 1, 1}};

/// Ends a smooth fan. Both halves of a split edge inherit it.
inline constexpr AttributeKey<Edge, bool> kSharp{"sharp", {Interpolation::copy}};

/// A position in the asset's materials, or -1.
inline constexpr AttributeKey<Face, std::int32_t> kMaterial{"material", {Interpolation::copy}, -1};
/// A position in the asset's group names, or -1.
inline constexpr AttributeKey<Face, std::int32_t> kGroup{"group", {Interpolation::copy}, -1};
/// A position in the asset's object names, or -1.
inline constexpr AttributeKey<Face, std::int32_t> kObject{"object", {Interpolation::copy}, -1};
/// OBJ's smoothing group; 0 is "off".
inline constexpr AttributeKey<Face, std::uint32_t> kSmoothingGroup{"smoothing_group",
                                                                   {Interpolation::copy}};
/// Set by a reader on faces that their format shades flat for want of normals, as glTF does.
inline constexpr AttributeKey<Face, bool> kFlatByDefault{"flat_by_default", {Interpolation::copy}};
/// The UV set that the normal map of a face's material uses, and so its tangents too.
inline constexpr AttributeKey<Face, std::uint32_t> kTangentUvSet{"tangent_uv_set",
                                                                 {Interpolation::copy}};
inline constexpr AttributeKey<Face, Vec4f> kFaceColor{"color", {Interpolation::copy}, {1, 1, 1, 1}};

}  // namespace arris::attributes

#include <arris/detail/restore_macros.h>
