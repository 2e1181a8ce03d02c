#include "formats/polygons.h"

#include <arris/measure.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "files/input_limits.h"
#include "text/words.h"

namespace arris::io {

void Polygons::end_polygon(std::size_t corners) {
  if (corners < 3) {
    const std::uint32_t repeated = corners == 0 ? 0 : indices.back();
    indices.insert(indices.end(), 3 - corners, repeated);
    corners = 3;
  }
  if (corners != 3 || !sizes.empty()) {
    sizes.resize(face_count, 3);
    sizes.push_back(static_cast<std::uint32_t>(corners));
  }
}

std::string too_many_corners() {
  return "a face has more than the limit of " + count_of(kMaxCornersPerFace, "corner");
}

std::string out_of_range(std::int64_t index, std::size_t count, std::string_view noun) {
  return "index " + std::to_string(index) + " is out of range: the file has " +
         count_of(count, noun);
}

absl::StatusOr<BuiltMesh> BuiltMesh::from(const Polygons& polygons, bool with_attributes,
                                          const Source& source) {
  if (polygons.positions.size() > kMaxElements || polygons.face_count > kMaxElements ||
      polygons.indices.size() > kMaxCorners) {
    return absl::ResourceExhaustedError("the mesh is past the limit of " +
                                        count_of(kMaxElements, "element"));
  }
  ARRIS_TRY(source.context.checkpoint(kParsingShare));
  Context unwatched = source.context;
  unwatched.on_progress = {};
  BuiltMesh built;
  built.polygons_ = &polygons;
  ARRIS_ASSIGN(built.mesh_, from_buffers({.positions = polygons.positions,
                                          .indices = polygons.indices,
                                          .face_sizes = polygons.sizes,
                                          .points_only = polygons.face_count == 0},
                                         with_attributes ? &built.map_ : nullptr, unwatched));
  if (const std::size_t dropped = polygons.face_count - built.mesh_.face_count(); dropped != 0) {
    source.report.add("faces_dropped", dropped);
    source.report.warn("dropped " + count_of(dropped, "face") +
                       " with fewer than three distinct points");
  }
  if (polygons.face_count == 0) {
    source.report.warn("the file has no faces");
  }
  return built;
}

void BuiltMesh::mend_normals(Report& report) {
  constexpr Vec3 kAnyDirection = {0, 0, 1};
  std::size_t mended = 0;
  if (const auto attribute = mesh_.find_attribute(kPointNormal)) {
    for (Vec3f& normal : mesh_.raw_values(attribute)) {
      if (normal == Vec3f{}) {
        normal = kAnyDirection.as<Vec3f>();
        ++mended;
      }
    }
  }
  if (const auto attribute = mesh_.find_attribute(attributes::kNormal)) {
    const RawMesh raw = mesh_.raw();
    const auto normals = mesh_.raw_values(attribute);
    for (const CornerIndex corner : raw.corners()) {
      if (normals[corner] != Vec3f{}) {
        continue;
      }
      const FaceIndex face = raw.face(corner);
      const Vec3f flat = unit_normal(vector_area(raw, face));
      for (const CornerIndex other : raw.corners(face)) {
        if (normals[other] == Vec3f{}) {
          normals[other] = flat == Vec3f{} ? kAnyDirection.as<Vec3f>() : flat;
          ++mended;
        }
      }
    }
  }
  if (mended != 0) {
    report.warn("replaced " + count_of(mended, "missing, zero or NaN normal") + " with flat ones");
  }
}

Asset BuiltMesh::into_asset(const Source& source, Asset asset) && {
  asset.meshes.push_back({source.path.stem().string(), std::move(mesh_)});
  return asset;
}

Vec3f unit_normal(Vec3 normal) {
  constexpr double kFloatRounding = 1e-6;
  if (std::abs(squared_length(normal) - 1) < kFloatRounding) {
    return normal.as<Vec3f>();
  }
  const double largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  return largest > 0 ? normalized(normal / largest).as<Vec3f>() : Vec3f{};
}

void scale_colors(std::span<Vec4f> colors) {
  using Channels = std::array<float, 4>;
  const auto is_whole = [](const Vec4f& color) {
    const auto channels = std::bit_cast<Channels>(color);
    return std::all_of(channels.begin(), channels.end(),
                       [](float c) { return c == std::floor(c); });
  };
  const bool has_bytes = std::any_of(colors.begin(), colors.end(), [&](const Vec4f& color) {
    return std::max({color.x, color.y, color.z, color.w}) > 1 && is_whole(color);
  });
  for (Vec4f& color : colors) {
    const float full = has_bytes && is_whole(color) ? 255 : 1;
    auto channels = std::bit_cast<Channels>(color);
    for (float& channel : channels) {
      channel = channel == kNoAlpha ? 1 : channel / full;
    }
    color = std::bit_cast<Vec4f>(channels);
  }
}

}  // namespace arris::io
