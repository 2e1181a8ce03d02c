#pragma once

#include <arris/buffers.h>
#include <arris/parallel.h>

#include <cstdint>
#include <string_view>

/// @file
/// What all shapes share: checks on their sizes, and the step from arrays to a mesh.

namespace arris::detail {

/// About 10 GB of quads, at the peak.
inline constexpr std::int64_t kMaxShapeFaces = 30'000'000;

/// Each of these fails with a message that names the parameter.
absl::Status check_at_least(std::string_view name, int value, int least);
absl::Status check_positive(std::string_view name, double value);
/// The count is a `double` because an absurd one may fit no integer.
absl::Status check_face_count(double faces);

/// The unit vector round the y axis at a texture's u. Quarter turns are exact.
Vec3 outward_at(double u);
/// The way that u increases there.
inline Vec3 eastward(Vec3 outward) { return {outward.z, 0, -outward.x}; }

/// A unit normal, a unit tangent at right angles to it, and a UV.
struct CornerValues {
  Vec3f normal;
  Vec3f tangent;
  Vec2f uv;
};

/// Makes the two vectors fit that description, whatever they are.
CornerValues corner_values(Vec3 normal, Vec3 tangent, Vec2f uv = {});

/// Polygons for `from_buffers`.
struct Polygons {
  Array<Vec3> positions = {};
  Array<std::uint32_t> indices = {};
  Array<std::uint32_t> face_sizes = {};
};

/// Connects the polygons, and gives corner n of `indices` the `CornerValues` of `values_at(n)`.
template <class ValuesAt>
absl::StatusOr<Mesh> assemble(const Polygons& polygons, const Context& context,
                              const ValuesAt& values_at) {
  ARRIS_TRY(context.checkpoint(0.2));
  BufferMap map;
  ARRIS_ASSIGN(Mesh mesh, from_buffers({.positions = polygons.positions,
                                        .indices = polygons.indices,
                                        .face_sizes = polygons.face_sizes},
                                       &map, context));
  ARRIS_TRY(context.checkpoint(0.5));
  const auto uvs = mesh.raw_values(mesh.add_attribute(attributes::kUv));
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
  const auto tangents = mesh.raw_values(mesh.add_attribute(attributes::kTangent));
  parallel_for(context, map.corners.size(), [&](std::size_t begin, std::size_t end) {
    if (context.cancelled()) {
      return;
    }
    for (auto n = static_cast<std::uint32_t>(begin); n < end; ++n) {
      const CornerValues values = values_at(n);
      const CornerIndex corner = map.corners[n];
      uvs[corner] = values.uv;
      normals[corner] = values.normal;
      tangents[corner] = {values.tangent.x, values.tangent.y, values.tangent.z, 1};
    }
  });
  ARRIS_TRY(context.checkpoint(1));
  return mesh;
}

/// `parallel_for` over the rows of a grid, in blocks of the usual size. It skips the rest once the
/// job is cancelled, so a checkpoint must come before anything reads the rows.
template <class Body>
void for_each_row(const Context& context, std::size_t rows, std::size_t row_size,
                  const Body& body) {
  const auto block = [&](std::size_t begin, std::size_t end) {
    for (auto row = static_cast<std::uint32_t>(begin); row < end && !context.cancelled(); ++row) {
      body(row);
    }
  };
  parallel_for(context, rows, block, 1 + (kDefaultBlockSize / row_size));
}

}  // namespace arris::detail
