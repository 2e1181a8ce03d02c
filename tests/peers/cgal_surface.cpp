#include "peers/cgal_surface.h"

#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_tree.h>
#include <CGAL/AABB_triangle_primitive.h>
#include <CGAL/Polygon_mesh_processing/distance.h>
#include <CGAL/Polygon_mesh_processing/remesh.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Subdivision_method_3/subdivision_methods_3.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/Bounded_normal_change_placement.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/GarlandHeckbert_plane_policies.h>
#include <CGAL/Surface_mesh_simplification/edge_collapse.h>

#include <stdexcept>

namespace arris::peers {
namespace {

using Kernel = CGAL::Simple_cartesian<double>;
using Surface = CGAL::Surface_mesh<Kernel::Point_3>;
namespace processing = CGAL::Polygon_mesh_processing;
namespace simplification = CGAL::Surface_mesh_simplification;

}  // namespace

std::size_t cast_rays_by_cgal(const Polygons& triangles,
                              const std::vector<std::array<double, 6>>& rays) {
  const auto corner = [&](std::size_t n) {
    const auto [x, y, z] = triangles.positions[triangles.indices[n]];
    return Kernel::Point_3(x, y, z);
  };
  std::vector<Kernel::Triangle_3> soup;
  for (std::size_t n = 0; n < triangles.indices.size(); n += 3) {
    soup.emplace_back(corner(n), corner(n + 1), corner(n + 2));
  }
  using Primitive = CGAL::AABB_triangle_primitive<Kernel, decltype(soup)::iterator>;
  const CGAL::AABB_tree<CGAL::AABB_traits<Kernel, Primitive>> tree(soup.begin(), soup.end());
  return std::ranges::count_if(rays, [&](const std::array<double, 6>& r) {
    return tree
        .first_intersection(Kernel::Ray_3({r[0], r[1], r[2]}, Kernel::Vector_3(r[3], r[4], r[5])))
        .has_value();
  });
}

struct CgalSurface::Data {
  Surface surface;
};

CgalSurface::CgalSurface(const Polygons& polygons) : data_(std::make_unique<Data>()) {
  for (const auto& [x, y, z] : polygons.positions) {
    data_->surface.add_vertex({x, y, z});
  }
  std::vector<Surface::Vertex_index> face;
  auto index = polygons.indices.begin();
  for (const std::uint32_t size : polygons.face_sizes) {
    for (face.clear(); face.size() < size;) {
      face.emplace_back(*index++);
    }
    if (data_->surface.add_face(face) == Surface::null_face()) {
      throw std::invalid_argument("CGAL refuses a face: the mesh is not an oriented manifold");
    }
  }
}

CgalSurface::CgalSurface(const CgalSurface& other) : data_(std::make_unique<Data>(*other.data_)) {}

CgalSurface& CgalSurface::operator=(const CgalSurface& other) {
  if (this != &other) {
    *data_ = *other.data_;
  }
  return *this;
}

CgalSurface::~CgalSurface() = default;

Polygons CgalSurface::polygons() const {
  const Surface& surface = data_->surface;
  Polygons polygons;
  std::vector<std::uint32_t> number(surface.num_vertices());
  for (const Surface::Vertex_index v : surface.vertices()) {
    const Kernel::Point_3& point = surface.point(v);
    number[v] = static_cast<std::uint32_t>(polygons.positions.size());
    polygons.positions.push_back({point.x(), point.y(), point.z()});
  }
  for (const Surface::Face_index face : surface.faces()) {
    polygons.face_sizes.push_back(surface.degree(face));
    for (const Surface::Vertex_index v : vertices_around_face(surface.halfedge(face), surface)) {
      polygons.indices.push_back(number[v]);
    }
  }
  return polygons;
}

std::size_t CgalSurface::face_count() const { return data_->surface.number_of_faces(); }

void CgalSurface::simplify(std::size_t faces) {
  using Policies = simplification::GarlandHeckbert_plane_policies<Surface, Kernel>;
  Surface& surface = data_->surface;
  const Policies policies(surface);
  const simplification::Bounded_normal_change_placement<Policies> placement(policies);
  const auto is_done = [&](const auto&... /*progress*/) {
    return surface.number_of_faces() <= faces;
  };
  simplification::edge_collapse(surface, is_done,
                                CGAL::parameters::get_cost(policies).get_placement(placement));
}

void CgalSurface::remesh(double edge, int iterations) {
  processing::isotropic_remeshing(data_->surface.faces(), edge, data_->surface,
                                  CGAL::parameters::number_of_iterations(iterations));
}

void CgalSurface::loop(int levels) {
  CGAL::Subdivision_method_3::Loop_subdivision(data_->surface,
                                               CGAL::parameters::number_of_iterations(levels));
}

void CgalSurface::catmull_clark(int levels) {
  CGAL::Subdivision_method_3::CatmullClark_subdivision(
      data_->surface, CGAL::parameters::number_of_iterations(levels));
}

double CgalSurface::distance_to(const CgalSurface& other, double spacing) const {
  const auto sampling = CGAL::parameters::use_grid_sampling(true).grid_spacing(spacing);
  return processing::approximate_symmetric_Hausdorff_distance<CGAL::Sequential_tag>(
      data_->surface, other.data_->surface, sampling, sampling);
}

}  // namespace arris::peers
