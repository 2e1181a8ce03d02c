// A mesh as plain bytes, for pickling. Points, faces and corners keep their rows, and cuts stay.

#include <arris/buffers.h>
#include <arris/edit.h>

#include <cstring>

#include "bindings.h"
#include "columns.h"
#include "rows.h"

namespace arris::python {
namespace {

/// The element, name, type, interpolation, meaning and values.
using ColumnState = std::tuple<int, Text, int, int, int, nb::bytes>;
/// The positions; each face's size; each corner's point, and the corner that it is sewn to.
using MeshState = std::tuple<nb::bytes, nb::bytes, nb::bytes, nb::bytes, std::vector<ColumnState>>;

constexpr std::uint32_t kNoTwin = CornerIndex::kNull;

template <class T>
nb::bytes packed(const std::vector<T>& values) {
  return nb::bytes(values.data(), values.size() * sizeof(T));
}

template <class T>
std::vector<T> unpacked(const nb::bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy_n(static_cast<const std::byte*>(bytes.data()), values.size() * sizeof(T),
              reinterpret_cast<std::byte*>(values.data()));
  return values;
}

/// Vertices and edges are numbered anew by building, so their values are kept at their corners.
std::vector<std::uint32_t> stored_slots(const Mesh& mesh, Element kind) {
  if (kind == Element::point || kind == Element::face || kind == Element::corner) {
    return slots_by_row(mesh, kind);
  }
  std::vector<std::uint32_t> slots;
  for (const std::uint32_t slot : slots_by_row(mesh, Element::corner)) {
    const CornerIndex corner{slot};
    if (kind == Element::half_edge) {
      slots.insert(slots.end(), {slot, twin(corner).value});
    } else {
      slots.push_back(kind == Element::edge ? edge_of(corner).value
                                            : mesh.raw().origin(corner).value);
    }
  }
  return slots;
}

std::vector<std::uint32_t> twins_of(const Mesh& mesh) {
  const std::vector<Row> rows = rows_by_slot(mesh, Element::corner);
  return gathered<std::uint32_t>(mesh, Element::corner, [&](std::uint32_t slot) {
    const HalfEdgeIndex other = twin(CornerIndex{slot});
    return mesh.raw().is_border(other) ? kNoTwin : static_cast<std::uint32_t>(rows[other.value]);
  });
}

MeshState state_of(const MeshRef& self) {
  const Mesh& mesh = self.read();
  const RawMesh raw = mesh.raw();
  std::vector<ColumnState> columns;
  for (const Element on : kAllElements) {
    const std::vector<std::uint32_t> slots =
        mesh.attributes(on).empty() ? std::vector<std::uint32_t>{} : stored_slots(mesh, on);
    for (const AttributeColumn& column : mesh.attributes(on).columns()) {
      columns.emplace_back(static_cast<int>(on), column.name(), static_cast<int>(column.type()),
                           static_cast<int>(column.rules().interpolation),
                           static_cast<int>(column.rules().meaning),
                           packed(bytes_in(column, slots)));
    }
  }
  const std::vector<Row> points = rows_by_slot(mesh, Element::point);
  return {packed(gathered<Vec3>(mesh, Element::point,
                                [&](std::uint32_t n) { return raw.position(PointIndex{n}); })),
          packed(gathered<std::uint32_t>(mesh, Element::face,
                                         [&](std::uint32_t n) {
                                           return static_cast<std::uint32_t>(
                                               std::ranges::distance(raw.corners(FaceIndex{n})));
                                         })),
          packed(gathered<std::uint32_t>(mesh, Element::corner,
                                         [&](std::uint32_t n) {
                                           return static_cast<std::uint32_t>(
                                               points[raw.point(CornerIndex{n}).value]);
                                         })),
          packed(twins_of(mesh)), std::move(columns)};
}

/// Building sews every edge that has just two faces, and no other.
void sew_as_before(Mesh& mesh, const std::vector<std::uint32_t>& wanted) {
  const auto edges_by_corner = [&] {
    return gathered<Edge>(mesh, Element::corner, [&](std::uint32_t slot) {
      return mesh.handle(edge_of(CornerIndex{slot}));
    });
  };
  const std::vector<std::uint32_t> built = twins_of(mesh);
  if (built == wanted) {
    return;
  }
  std::vector<Edge> edges = edges_by_corner();
  std::vector<Edge> cuts;
  for (std::size_t row = 0; row < built.size(); ++row) {
    if (built[row] != wanted.at(row)) {
      cuts.push_back(edges[row]);
    }
  }
  cut_edges(mesh, cuts);
  edges = edges_by_corner();
  for (std::size_t row = 0; row < built.size(); ++row) {
    if (built[row] != wanted[row] && wanted[row] < row) {
      take(sew_edges(mesh, edges[wanted[row]], edges[row]));
    }
  }
}

template <class Enum>
Enum enumerator(int number, Enum last) {
  if (number < 0 || number > static_cast<int>(last)) {
    throw Failure(kBadValue, "the pickle is damaged");
  }
  return static_cast<Enum>(number);
}

MeshRef from_state(const MeshState& state) {
  const auto& [positions, sizes, points, twins, columns] = state;
  Mesh mesh = take(from_buffers({.positions = unpacked<Vec3>(positions),
                                 .indices = unpacked<std::uint32_t>(points),
                                 .face_sizes = unpacked<std::uint32_t>(sizes),
                                 .points_only = points.size() == 0}));
  sew_as_before(mesh, unpacked<std::uint32_t>(twins));
  for (const auto& [element, name, type, interpolation, meaning, bytes] : columns) {
    const Element on = enumerator(element, Element::corner);
    const ColumnKind kind = {enumerator(type, ValueType::joints),
                             {enumerator(interpolation, Interpolation::weights),
                              enumerator(meaning, Meaning::tangent_offset)}};
    set_bytes_in(add_column(mesh, on, name, kind), stored_slots(mesh, on),
                 {static_cast<const std::byte*>(bytes.data()), bytes.size()});
  }
  return MeshRef::holding(std::move(mesh));
}

}  // namespace

void bind_mesh_state(MeshClass& mesh) {
  mesh.def("_state", state_of).def_static("_from_state", from_state);
}

}  // namespace arris::python
