#pragma once

#include <functional>
#include <memory>
#include <span>

#include "harness.h"

/// The peers of the core jobs, behind plain types, since their headers take long to compile.
namespace arris::bench {

/// A `CGAL::Surface_mesh` of doubles, reserved and then built face by face.
class CgalMesh {
 public:
  explicit CgalMesh(const Input& input);
  ~CgalMesh();

  [[nodiscard]] std::size_t point_count() const;
  [[nodiscard]] std::size_t edge_count() const;
  void sum_neighbors(std::span<Vec3> sums) const;

 private:
  struct Surface;
  std::unique_ptr<Surface> surface_;
};

/// Builds an OpenMesh, and returns what finds its points' angle-weighted normals by
/// `calc_sector_angle`, and perhaps its corners' too by `update_halfedge_normals`.
std::function<std::vector<Vec3>()> openmesh_normals(const Input& input, bool with_corners);

enum class EdgeEdit : std::uint8_t { flip, split };
/// Edits the edges between these pairs of points, and returns each point's valence.
std::vector<std::uint32_t> openmesh_edit(Timer& timer, const Input& input, EdgeEdit edit,
                                         std::span<const std::array<std::uint32_t, 2>> edges);
/// The face count after OpenMesh's `LongestEdgeT`.
std::size_t openmesh_subdivide(Timer& timer, const Input& input, double max_edge);

Input meshoptimizer_weld(std::span<const Vec3> soup);
/// A tree of all the positions, and a search round each for the first kept one.
Input nanoflann_weld(std::span<const Vec3> soup, double distance);

}  // namespace arris::bench
