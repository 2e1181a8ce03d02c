#pragma once

#include <arris/face_triangles.h>
#include <arris/measure.h>
#include <arris/testing/matchers.h>
#include <arris/uv_layout.h>

#include <algorithm>

namespace arris::testing {

/// The UVs lie in the unit square, and no face that has an area is mirrored, collapsed or covered.
inline ::testing::AssertionResult has_sound_uvs(const Mesh& mesh, std::uint32_t set = 0) {
  const auto uvs = raw_uvs(mesh, set);
  const auto outside = std::ranges::count_if(mesh.raw().corners(), [&](CornerIndex c) {
    return uvs.empty() || !(uvs[c].x >= 0 && uvs[c].x <= 1 && uvs[c].y >= 0 && uvs[c].y <= 1);
  });
  const std::size_t flipped = flipped_uv_faces(mesh, set).size();
  const std::size_t overlapping = overlapping_uv_faces(mesh, set).value().size();
  return ::testing::AssertionResult(outside == 0 && flipped == 0 && overlapping == 0)
         << outside << " corners are outside, " << flipped << " faces are flipped, and "
         << overlapping << " overlap";
}

inline std::vector<std::array<Vec2f, 3>> uv_triangles(const Mesh& mesh, std::uint32_t set = 0) {
  const auto uvs = raw_uvs(mesh, set);
  std::vector<std::array<Vec2f, 3>> all;
  FaceTriangles triangles(mesh.raw());
  for (const FaceIndex face : mesh.raw().faces()) {
    for (const auto [a, b, c] : triangles.of(face)) {
      all.push_back({uvs[a], uvs[b], uvs[c]});
    }
  }
  return all;
}

/// The least distance in UV space between two faces that no chain of shared UVs joins.
inline double least_gap_between_charts(const Mesh& mesh) {
  const std::vector<std::array<Vec2f, 3>> triangles = uv_triangles(mesh);
  std::vector<std::size_t> charts(triangles.size());
  for (std::size_t n = 0; n < triangles.size(); ++n) {
    charts[n] = n;
    for (std::size_t other = 0; other < n; ++other) {
      if (std::ranges::find_first_of(triangles[n], triangles[other]) != triangles[n].end()) {
        std::ranges::replace(charts, std::size_t{charts[other]}, n);
      }
    }
  }
  float least = 1;
  for (std::size_t n = 0; n < triangles.size(); ++n) {
    for (std::size_t other = 0; other < triangles.size(); ++other) {
      for (std::size_t pair = 0; pair < 9 && charts[n] != charts[other]; ++pair) {
        const Vec2f side = triangles[n][(pair + 1) % 3] - triangles[n][pair % 3];
        const Vec2f way = triangles[other][pair / 3] - triangles[n][pair % 3];
        const float along =
            ((way.x * side.x) + (way.y * side.y)) / ((side.x * side.x) + (side.y * side.y));
        const Vec2f gap = way - (std::clamp(along, 0.0F, 1.0F) * side);
        least = std::min(least, std::hypot(gap.x, gap.y));
      }
    }
  }
  return least;
}

inline std::vector<Vec2f> uvs_in_order(const Mesh& mesh, std::uint32_t set = 0) {
  std::vector<Vec2f> all;
  for (const CornerIndex corner : mesh.raw().corners()) {
    all.push_back(raw_uvs(mesh, set)[corner]);
  }
  return all;
}

}  // namespace arris::testing
