#pragma once

#include <functional>

#include "uv/charts/surface.h"

namespace arris::uv {

/// Whole faces of a surface, laid in the plane at the surface's own scale. It has vertices of its
/// own, so a slit gives it two for one of the surface's. Its sides are numbered as a surface's are.
struct Chart {
  std::vector<std::uint32_t> triangles;
  std::vector<std::array<std::uint32_t, 3>> corners;
  std::vector<Vec2> uvs;
  std::vector<std::uint32_t> border;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(triangles.size()); }
  [[nodiscard]] std::uint32_t vertex(std::uint32_t side) const {
    return corners[side / 3][side % 3];
  }
  [[nodiscard]] Vec2 uv(std::uint32_t side) const { return uvs[vertex(side)]; }
  [[nodiscard]] std::uint32_t surface_side(std::uint32_t side) const {
    return (3 * triangles[side / 3]) + (side % 3);
  }
  [[nodiscard]] std::array<Vec2f, 3> in_floats(std::uint32_t n) const {
    const auto [a, b, c] = corners[n];
    return {uvs[a].as_floats(), uvs[b].as_floats(), uvs[c].as_floats()};
  }
  [[nodiscard]] Jacobian jacobian(const Surface& surface, std::uint32_t n) const {
    const auto [a, b, c] = corners[n];
    return surface.shapes[triangles[n]].jacobian(uvs[a], uvs[b], uvs[c]);
  }
};

using FaceList = std::vector<std::uint32_t>;

/// A chart of faces, given in order, with no slit and every UV at 0.
Chart join_faces(const Surface& surface, std::span<const std::uint32_t> faces);
/// Parts faces, given in order, into the groups that hang together.
std::vector<FaceList> connected_groups(const Surface& surface,
                                       std::span<const std::uint32_t> faces);
/// The same for all the faces.
std::vector<FaceList> connected_groups(const Surface& surface);
/// The surface's connected groups, with their old UVs scaled to their areas.
std::vector<Chart> old_charts(const Surface& surface, std::span<const PlacedMesh> meshes,
                              std::uint32_t set);

/// The sums that a chart is judged by.
struct Distortion {
  Distortion(const Surface& surface, const Chart& chart);

  /// Sander's L2.
  [[nodiscard]] double stretch() const { return std::sqrt(squares * uv_area) / area; }

  double area = 0;
  /// Negative if the chart is mirrored.
  double uv_area = 0;
  double squares = 0;
  /// Where lengths are more than halved or doubled.
  double warped_area = 0;
  /// Whether some triangle is flipped, or too thin for floats.
  bool is_folded = false;
};

struct Extent {
  double longest = 0;
  /// Of about the least rectangle round it.
  double box_area = Bounds::kInfinity;
};

/// Of some sides of its border.
[[nodiscard]] Extent extent_of(const Chart& chart, std::span<const std::uint32_t> border);

/// What a chart must keep to.
struct Limits {
  double stretch = 1;
  /// Parts of its border that lie apart on the surface stay this far apart, or colours would bleed.
  double clearance = 0;
  /// One that grows longer than this would keep the others from filling the square.
  double longest = Bounds::kInfinity;
};

[[nodiscard]] bool is_within(const Distortion& distortion, const Limits& limits);
/// Whether the border neither crosses nor touches itself within a box.
[[nodiscard]] bool has_clear_border(const Surface& surface, const Chart& chart, const Box2& within,
                                    double clearance);
[[nodiscard]] bool is_acceptable(const Surface& surface, const Chart& chart, const Limits& limits);

/// For old UVs, which may be mirrored, touch themselves or be as thin as they like.
[[nodiscard]] bool folds_or_overlaps(const Surface& surface, const Chart& chart);

/// Calls `work(n)` for each job on the context's threads, the largest first, unless cancelled.
void for_each_job(const Context& context, std::span<const std::size_t> sizes,
                  const std::function<void(std::size_t)>& work);

}  // namespace arris::uv
