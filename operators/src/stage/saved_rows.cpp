#include "stage/saved_rows.h"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace arris::detail {

SavedRows::SavedRows(const Mesh& mesh, Element kind, std::vector<std::uint32_t> rows)
    : kind_(kind), rows_(std::move(rows)) {
  for (const AttributeColumn& column : mesh.attributes(kind).columns()) {
    visit(column.type(), [&]<class T>(T /*zero*/) {
      columns_.push_back(
          {column.name(), column.type(), std::vector<std::byte>(rows_.size() * sizeof(T))});
      for (std::size_t n = 0; n < rows_.size(); ++n) {
        std::memcpy(columns_.back().bytes.data() + (n * sizeof(T)), column.bytes(rows_[n]).data(),
                    sizeof(T));
      }
    });
  }
}

void SavedRows::restore(Mesh& mesh) const {
  for (const SavedColumn& saved : columns_) {
    if (AttributeColumn* const column = mesh.attributes(kind_).find(saved.name);
        column != nullptr && column->type() == saved.type) {
      visit(saved.type, [&]<class T>(T /*zero*/) {
        const std::span<T> values = column->values<T>();
        for (std::size_t n = 0; n < rows_.size(); ++n) {
          std::memcpy(static_cast<void*>(&values[rows_[n]]), saved.bytes.data() + (n * sizeof(T)),
                      sizeof(T));
        }
      });
    }
  }
}

void SavedRows::clear_and_restore(Mesh& mesh) const {
  for (const std::uint32_t row : rows_) {
    mesh.attributes(kind_).reset(row);
  }
  restore(mesh);
}

std::vector<SavedRows> save_rows_of_faces(const Mesh& mesh, std::span<const FaceIndex> faces,
                                          std::span<const PointIndex> unused_points) {
  const RawMesh raw = mesh.raw();
  std::vector<bool> is_listed(raw.face_slots());
  std::ranges::for_each(faces, [&](FaceIndex face) { is_listed[face.value] = true; });
  const auto is_theirs = [&](HalfEdgeIndex h) {
    return raw.is_border(h) || is_listed[raw.face(h).value];
  };
  std::vector<std::uint32_t> points;
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint32_t> edges;
  std::vector<std::uint32_t> half_edges;
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> face_rows;

  std::ranges::transform(unused_points, std::back_inserter(points), &PointIndex::value);
  // A vertex is met through its own half-edge, and a point through its own vertex: once each.
  const auto add_side = [&](HalfEdgeIndex h) {
    half_edges.push_back(h.value);
    if (h.value % 2 == 0 && is_theirs(twin(h))) {
      edges.push_back(edge_of(h).value);
    }
    const VertexIndex v = raw.origin(h);
    if (raw.half_edge(v) == h && std::ranges::all_of(raw.outgoing(v), is_theirs)) {
      vertices.push_back(v.value);
      if (const PointIndex p = raw.point(v);
          raw.vertex(p) == v && std::ranges::all_of(raw.outgoing(p), is_theirs)) {
        points.push_back(p.value);
      }
    }
  };
  for (const FaceIndex face : faces) {
    face_rows.push_back(face.value);
    for (const CornerIndex c : raw.corners(face)) {
      corners.push_back(c.value);
      add_side(c);
      if (raw.is_border(twin(c))) {
        add_side(twin(c));
      }
    }
  }
  std::vector<SavedRows> saved;
  saved.emplace_back(mesh, Element::point, std::move(points));
  saved.emplace_back(mesh, Element::vertex, std::move(vertices));
  saved.emplace_back(mesh, Element::edge, std::move(edges));
  saved.emplace_back(mesh, Element::half_edge, std::move(half_edges));
  saved.emplace_back(mesh, Element::corner, std::move(corners));
  saved.emplace_back(mesh, Element::face, std::move(face_rows));
  return saved;
}

}  // namespace arris::detail
