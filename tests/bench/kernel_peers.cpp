#include "kernel_peers.h"

#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>
#include <meshoptimizer.h>

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <OpenMesh/Tools/Subdivider/Uniform/LongestEdgeT.hh>
#include <nanoflann.hpp>
#include <numbers>

namespace arris::bench {
namespace {

using CgalPoint = CGAL::Simple_cartesian<double>::Point_3;

struct DoubleTraits : OpenMesh::DefaultTraits {
  using Point = OpenMesh::Vec3d;
  using Normal = OpenMesh::Vec3d;
};
using TriMesh = OpenMesh::TriMesh_ArrayKernelT<DoubleTraits>;

TriMesh openmesh_of(const Input& input) {
  TriMesh mesh;
  for (const Vec3 position : input.positions) {
    mesh.add_vertex({position.x, position.y, position.z});
  }
  const auto vertex = [&](std::size_t c) { return mesh.vertex_handle(input.indices[c]); };
  for (std::size_t c = 0; c < input.indices.size(); c += 3) {
    mesh.add_face(vertex(c), vertex(c + 1), vertex(c + 2));
  }
  return mesh;
}

struct Cloud {
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t axis) const {
    return (&points[i].x)[axis];
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*unknown*/) const {
    return false;
  }

  std::span<const Vec3> points;
};

}  // namespace

struct CgalMesh::Surface : CGAL::Surface_mesh<CgalPoint> {};

CgalMesh::CgalMesh(const Input& input) : surface_(std::make_unique<Surface>()) {
  const auto faces = static_cast<std::uint32_t>(input.triangle_count());
  surface_->reserve(static_cast<std::uint32_t>(input.positions.size()), 3 * faces / 2, faces);
  for (const Vec3 position : input.positions) {
    surface_->add_vertex({position.x, position.y, position.z});
  }
  const auto vertex = [&](std::size_t c) { return Surface::Vertex_index(input.indices[c]); };
  for (std::size_t c = 0; c < input.indices.size(); c += 3) {
    surface_->add_face(vertex(c), vertex(c + 1), vertex(c + 2));
  }
}

CgalMesh::~CgalMesh() = default;

std::size_t CgalMesh::point_count() const { return surface_->number_of_vertices(); }

std::size_t CgalMesh::edge_count() const { return surface_->number_of_edges(); }

void CgalMesh::sum_neighbors(std::span<Vec3> sums) const {
  const Surface& surface = *surface_;
  for (const Surface::Vertex_index v : surface.vertices()) {
    Vec3 sum;
    for (const Surface::Vertex_index neighbor :
         surface.vertices_around_target(surface.halfedge(v))) {
      const CgalPoint& point = surface.point(neighbor);
      sum += {point.x(), point.y(), point.z()};
    }
    sums[v] = sum;
  }
}

std::function<std::vector<Vec3>()> openmesh_normals(const Input& input, bool with_corners) {
  return [mesh = openmesh_of(input), with_corners]() mutable {
    std::vector<Vec3> normals(mesh.n_vertices());
    if (with_corners) {
      mesh.request_face_normals();
      mesh.request_halfedge_normals();
    }
    for (const OpenMesh::FaceHandle face : mesh.faces()) {
      const Vec3 normal = Vec3::from(mesh.calc_face_normal(face));
      if (with_corners) {
        mesh.set_normal(face, normal.as<TriMesh::Normal>());
      }
      for (const OpenMesh::HalfedgeHandle h : mesh.fh_range(face)) {
        normals[mesh.to_vertex_handle(h).idx()] += mesh.calc_sector_angle(h) * normal;
      }
    }
    for (Vec3& normal : normals) {
      normal = normalized(normal);
    }
    if (with_corners) {
      mesh.update_halfedge_normals(std::numbers::pi);
    }
    return normals;
  };
}

std::vector<std::uint32_t> openmesh_edit(Timer& timer, const Input& input, EdgeEdit edit,
                                         std::span<const std::array<std::uint32_t, 2>> edges) {
  TriMesh mesh = openmesh_of(input);
  std::vector<OpenMesh::EdgeHandle> handles;
  for (const auto [from, to] : edges) {
    handles.push_back(mesh.find_halfedge(mesh.vertex_handle(from), mesh.vertex_handle(to)).edge());
  }
  timer.time([&] {
    for (const OpenMesh::EdgeHandle edge : handles) {
      if (edit == EdgeEdit::split) {
        mesh.split(edge, mesh.calc_edge_midpoint(edge));
      } else if (mesh.is_flip_ok(edge)) {
        mesh.flip(edge);
      }
    }
  });
  std::vector<std::uint32_t> valences;
  for (const OpenMesh::VertexHandle v : mesh.vertices()) {
    valences.push_back(mesh.valence(v));
  }
  return valences;
}

std::size_t openmesh_subdivide(Timer& timer, const Input& input, double max_edge) {
  TriMesh mesh = openmesh_of(input);
  OpenMesh::Subdivider::Uniform::LongestEdgeT<TriMesh, double> subdivider;
  subdivider.set_max_edge_length(max_edge);
  timer.time([&] { subdivider(mesh, 1); });
  return mesh.n_faces();
}

Input meshoptimizer_weld(std::span<const Vec3> soup) {
  Input welded{{}, std::vector<std::uint32_t>(soup.size())};
  welded.positions.resize(meshopt_generateVertexRemap(welded.indices.data(), nullptr, soup.size(),
                                                      soup.data(), soup.size(), sizeof(Vec3)));
  meshopt_remapVertexBuffer(welded.positions.data(), soup.data(), soup.size(), sizeof(Vec3),
                            welded.indices.data());
  return welded;
}

Input nanoflann_weld(std::span<const Vec3> soup, double distance) {
  const Cloud cloud{soup};
  const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3>
      tree(3, cloud, {16});
  Input welded{{}, std::vector<std::uint32_t>(soup.size())};
  std::vector<bool> kept(soup.size());
  std::vector<std::pair<std::uint32_t, double>> found;
  for (std::uint32_t i = 0; i < soup.size(); ++i) {
    tree.radiusSearch(&soup[i].x, distance * distance, found, {0, 0, false});
    std::uint32_t first = i;
    for (const auto& [other, squared_distance] : found) {
      first = kept[other] ? std::min(first, other) : first;
    }
    kept[i] = first == i;
    welded.indices[i] =
        kept[i] ? static_cast<std::uint32_t>(welded.positions.size()) : welded.indices[first];
    if (kept[i]) {
      welded.positions.push_back(soup[i]);
    }
  }
  return welded;
}

}  // namespace arris::bench
