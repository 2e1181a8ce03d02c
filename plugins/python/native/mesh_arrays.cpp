// A mesh's positions and faces, to and from arrays.

#include <absl/strings/str_cat.h>
#include <arris/buffers.h>
#include <arris/face_triangles.h>

#include "arrays.h"
#include "bindings.h"
#include "long_call.h"
#include "rows.h"

namespace arris::python {
namespace {

std::vector<std::uint32_t> checked_indices(const std::vector<std::int32_t>& given,
                                           std::size_t points) {
  const auto bad = std::ranges::find_if(
      given, [&](Row index) { return index < 0 || static_cast<std::size_t>(index) >= points; });
  if (bad != given.end()) {
    throw Failure(kBadIndex, absl::StrCat("faces has the index ", *bad, ", but there are ", points,
                                          " points, numbered from 0"));
  }
  return {given.begin(), given.end()};
}

/// Returns the mesh, and how many faces it drops.
std::pair<MeshRef, std::size_t> build_mesh(const ArrayLike& points, const ArrayLike& corners,
                                           const ArrayLike& sizes) {
  const std::vector<Vec3> positions = Numbers(points, "points").rows<Vec3>();
  const std::vector<std::uint32_t> indices =
      checked_indices(Numbers(corners, "faces").rows<std::int32_t>(), positions.size());
  const std::vector<std::uint32_t> face_sizes =
      sizes.is_none() ? std::vector<std::uint32_t>{}
                      : Numbers(sizes, "face_sizes").rows<std::uint32_t>();
  if (!sizes.is_none() && face_sizes.empty() && !indices.empty()) {
    throw Failure(kBadValue, "face_sizes is empty, but faces is not");
  }
  MeshRef mesh = MeshRef::holding(long_call([&](const Context& context) {
    return from_buffers({.positions = positions,
                         .indices = indices,
                         .face_sizes = face_sizes,
                         .points_only = indices.empty()},
                        nullptr, context);
  }));
  const std::size_t faces = face_sizes.empty() ? indices.size() / 3 : face_sizes.size();
  return {mesh, faces - mesh.read().face_count()};
}

NumpyArray<const double> get_points(const MeshRef& self) {
  const Mesh& mesh = self.read();
  return to_read_only(gathered<Vec3>(mesh, Element::point, [&](std::uint32_t slot) {
    return mesh.raw().position(PointIndex{slot});
  }));
}

void set_points(const MeshRef& self, const ArrayLike& points) {
  const Numbers numbers(points, "points");
  Mesh& mesh = self.edit();
  const std::vector<Vec3> positions = numbers.rows<Vec3>(mesh.point_count());
  for (std::size_t row = 0; const PointIndex point : mesh.raw().points()) {
    mesh.raw_positions()[point] = positions[row++];
  }
}

/// For each triangle of each face, `row_of(corner)` at its three corners.
template <class RowOf>
std::vector<std::array<Row, 3>> by_triangle(const Mesh& mesh, const RowOf& row_of) {
  std::vector<std::array<Row, 3>> rows;
  rows.reserve(mesh.face_count());
  FaceTriangles triangles(mesh.raw());
  for (const FaceIndex face : mesh.raw().faces()) {
    for (const auto [a, b, c] : triangles.of(face)) {
      rows.push_back({row_of(a), row_of(b), row_of(c)});
    }
  }
  return rows;
}

/// A function from a corner to its point's row.
auto point_rows_in(const Mesh& mesh) {
  return [raw = mesh.raw(), rows = rows_by_slot(mesh, Element::point)](CornerIndex corner) {
    return rows[raw.point(corner).value];
  };
}

NumpyArray<const Row> get_triangles(const MeshRef& self) {
  return to_read_only(by_triangle(self.read(), point_rows_in(self.read())));
}

NumpyArray<const Row> get_triangle_corners(const MeshRef& self) {
  const std::vector<Row> rows = rows_by_slot(self.read(), Element::corner);
  return to_read_only(by_triangle(self.read(), [&](CornerIndex c) { return rows[c.value]; }));
}

NumpyArray<const Row> get_corner_points(const MeshRef& self) {
  const auto point_row = point_rows_in(self.read());
  return to_read_only(gathered<Row>(self.read(), Element::corner, [&](std::uint32_t slot) {
    return point_row(CornerIndex{slot});
  }));
}

NumpyArray<const Row> get_face_sizes(const MeshRef& self) {
  const Mesh& mesh = self.read();
  return to_read_only(gathered<Row>(mesh, Element::face, [&](std::uint32_t slot) {
    return std::ranges::distance(mesh.raw().corners(FaceIndex{slot}));
  }));
}

NumpyArray<const Row> get_edge_points(const MeshRef& self) {
  const auto point_row = point_rows_in(self.read());
  return to_read_only(
      gathered<std::array<Row, 2>>(self.read(), Element::edge, [&](std::uint32_t slot) {
        const HalfEdgeIndex side = half_edge_of(EdgeIndex{slot});
        return std::array{point_row(side), point_row(twin(side))};
      }));
}

std::map<std::string, nb::object> buffers_of(const MeshRef& self) {
  Buffers buffers = long_measure(self, [](const Mesh& mesh) { return to_buffers(mesh); });
  const auto or_none = [](auto& values) {
    return values.empty() ? nb::none() : nb::cast(to_numpy(std::move(values)));
  };
  const std::size_t triangles = buffers.indices.size() / 3;
  return {
      {"positions", nb::cast(to_numpy(std::move(buffers.positions)))},
      {"triangles", nb::cast(array_of<std::uint32_t>(std::move(buffers.indices), {triangles, 3}))},
      {"normals", or_none(buffers.normals)},
      {"uvs", or_none(buffers.uvs)},
      {"tangents", or_none(buffers.tangents)},
      {"colors", or_none(buffers.colors)}};
}

}  // namespace

void bind_mesh_arrays(MeshClass& mesh) {
  // The arrays own their memory, and need not keep the mesh alive.
  constexpr auto kOwned = nb::rv_policy::automatic;
  mesh.def("__init__", [](MeshRef* self) { new (self) MeshRef(MeshRef::holding({})); })
      .def(nb::init<const MeshRef&>(), "same"_a)
      .def_static("_build", build_mesh, "points"_a.none(), "corners"_a, "sizes"_a.none())
      .def("_copy", [](const MeshRef& self) { return MeshRef::holding(self.read()); })
      .def("_buffers", buffers_of, nb::sig("def _buffers(self) -> dict[str, typing.Any]"))
      .def_prop_rw("points", get_points, set_points, kOwned,
                   "The position of each point, as a read-only copy. Assign to it to move them.")
      .def_prop_ro("triangles", get_triangles, kOwned,
                   "Three rows of `points` for each triangle. Polygons are divided.")
      .def_prop_ro("triangle_corners", get_triangle_corners, kOwned,
                   "The same triangles, as rows of the corners' arrays.")
      .def_prop_ro("corner_points", get_corner_points, kOwned,
                   "The row of `points` at each corner, face by face.")
      .def_prop_ro("face_sizes", get_face_sizes, kOwned, "The number of corners in each face.")
      .def_prop_ro("edge_points", get_edge_points, kOwned, "Two rows of `points` for each edge.")
      .def_prop_ro("point_count", [](const MeshRef& self) { return self.read().point_count(); })
      .def_prop_ro("vertex_count", [](const MeshRef& self) { return self.read().vertex_count(); })
      .def_prop_ro("edge_count", [](const MeshRef& self) { return self.read().edge_count(); })
      .def_prop_ro("face_count", [](const MeshRef& self) { return self.read().face_count(); });
}

}  // namespace arris::python
