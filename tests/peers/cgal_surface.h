#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace arris::peers {

/// Indexed polygons, as plain arrays.
struct Polygons {
  std::vector<std::array<double, 3>> positions;
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> face_sizes;
};

/// Builds CGAL's `AABB_tree` over triangles, and finds the first hit of each ray, which is an
/// origin and a direction. Returns how many hit.
std::size_t cast_rays_by_cgal(const Polygons& triangles,
                              const std::vector<std::array<double, 6>>& rays);

/// A CGAL `Surface_mesh` of doubles, behind a header that costs nothing to compile.
class CgalSurface {
 public:
  /// Throws `std::invalid_argument` if CGAL refuses a face.
  explicit CgalSurface(const Polygons& polygons);
  CgalSurface(const CgalSurface& other);
  CgalSurface& operator=(const CgalSurface& other);
  ~CgalSurface();

  [[nodiscard]] Polygons polygons() const;
  [[nodiscard]] std::size_t face_count() const;

  /// Garland and Heckbert's plane quadrics, refusing to turn faces over, as CGAL's example does.
  void simplify(std::size_t faces);
  void remesh(double edge, int iterations);
  void loop(int levels);
  void catmull_clark(int levels);

  /// The symmetric Hausdorff distance between triangle meshes, sampled at their vertices and at
  /// this spacing along their edges and across their faces.
  [[nodiscard]] double distance_to(const CgalSurface& other, double spacing) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace arris::peers
