#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace arris {

/// An axis-aligned box. The default is empty.
struct Bounds {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  Vec3 min = {kInfinity, kInfinity, kInfinity};
  Vec3 max = {-kInfinity, -kInfinity, -kInfinity};

  void add(Vec3 p) {
    min = {std::min(min.x, p.x), std::min(min.y, p.y), std::min(min.z, p.z)};
    max = {std::max(max.x, p.x), std::max(max.y, p.y), std::max(max.z, p.z)};
  }
  [[nodiscard]] bool empty() const { return min.x > max.x; }
  /// These three are zero for an empty box.
  [[nodiscard]] Vec3 size() const { return empty() ? Vec3{} : max - min; }
  [[nodiscard]] Vec3 center() const { return empty() ? Vec3{} : 0.5 * (min + max); }
  [[nodiscard]] double diagonal() const { return length(size()); }
};

/// Round every point, used by a face or not.
[[nodiscard]] ARRIS_API Bounds bounds(const Mesh& mesh);

/// The face's normal times its area. For a bent polygon, that is the area of its largest shadow.
[[nodiscard]] ARRIS_API Vec3 vector_area(const Mesh& mesh, Face face);
[[nodiscard]] ARRIS_API Vec3 vector_area(RawMesh raw, FaceIndex face);
/// A unit vector, or zero for a face with no area.
[[nodiscard]] ARRIS_API Vec3 face_normal(const Mesh& mesh, Face face);
[[nodiscard]] ARRIS_API double face_area(const Mesh& mesh, Face face);
/// The mean of the corners.
[[nodiscard]] ARRIS_API Vec3 face_center(const Mesh& mesh, Face face);
[[nodiscard]] ARRIS_API double edge_length(const Mesh& mesh, Edge edge);

/// The sum of `face_area`.
[[nodiscard]] ARRIS_API double area(const Mesh& mesh);
/// Positive where faces point outward. It has meaning for a closed mesh only.
[[nodiscard]] ARRIS_API double volume(const Mesh& mesh);

/// The surface as a file would hold it: by points, with mates counted as one edge, so cuts do not
/// show.
struct Topology {
  std::size_t points = 0;  ///< Those that a face uses.
  std::size_t edges = 0;
  std::size_t faces = 0;
  std::size_t triangles = 0;           ///< n - 2 for each face of n corners.
  std::size_t open_edges = 0;          ///< With one face.
  std::size_t non_manifold_edges = 0;  ///< With three or more faces.
  std::size_t misoriented_edges = 0;   ///< With two faces that run the same way.
  std::size_t pinched_points = 0;  ///< Whose faces form several groups that share no edge there.
  double open_length = 0;

  [[nodiscard]] std::int64_t euler_characteristic() const {
    return static_cast<std::int64_t>(points + faces) - static_cast<std::int64_t>(edges);
  }
};

[[nodiscard]] ARRIS_API Topology topology(const Mesh& mesh);

/// The points that `Topology::pinched_points` counts.
[[nodiscard]] ARRIS_API std::vector<Point> pinched_points(const Mesh& mesh);

/// Whether no border is open. Cut borders do not count.
[[nodiscard]] ARRIS_API bool is_closed(const Mesh& mesh);

/// The open border half-edges, in runs where each ends at the point that the next leaves. A run
/// crosses cuts, and closes into a loop unless it meets a branch or a change of winding.
[[nodiscard]] ARRIS_API std::vector<std::vector<HalfEdge>> open_borders(const Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
