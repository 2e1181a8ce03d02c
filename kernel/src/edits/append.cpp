#include <arris/transform.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::Surgeon;

absl::Status check_fit(const Mesh& mesh, const Mesh& other) {
  for (const Element kind : kAllElements) {
    if (std::size_t{detail::arena_of(Surgeon::read(mesh), kind).slots()} +
            detail::arena_of(Surgeon::read(other), kind).slots() >
        kMaxElements) {
      return absl::ResourceExhaustedError("the combined mesh would have more than " +
                                          std::to_string(kMaxElements) + " elements of a kind");
    }
    for (const AttributeColumn& column : other.attributes(kind).columns()) {
      const AttributeColumn* own = mesh.attributes(kind).find(column.name());
      if (own != nullptr && own->type() != column.type()) {
        return absl::InvalidArgumentError("the meshes have different types for the " +
                                          std::string(name_of(kind)) + " attribute \"" +
                                          column.name() + '"');
      }
    }
  }
  return absl::OkStatus();
}

/// With `share_points`, `other` must have the mesh's own point slots, and its vertices go on those.
void append_sheets(Mesh& mesh, const Mesh& other, bool share_points) {
  Surgeon surgeon(mesh);
  detail::MeshData& to = surgeon.data;
  const detail::MeshData& from = Surgeon::read(other);
  std::array<std::uint32_t, kAllElements.size()> offsets{};
  const auto offset_of = [&](Element kind) -> std::uint32_t& {
    return offsets[static_cast<std::size_t>(kind)];
  };
  const auto is_copied = [&](Element kind) { return kind != Element::point || !share_points; };
  for (const Element kind : kAllElements) {
    offset_of(kind) =
        is_copied(kind) ? detail::rows_per_slot(kind) * detail::arena_of(to, kind).slots() : 0;
  }
  for (const Element kind : detail::kArenaKinds) {
    if (is_copied(kind)) {
      surgeon.resize(kind, offset_of(kind) + detail::arena_of(from, kind).slots());
      detail::arena_of(to, kind).append(detail::arena_of(from, kind), to.clock);
    }
  }
  for (const Element kind : kAllElements) {
    const AttributeTransfer transfer(to.table(kind), from.table(kind));
    const std::uint32_t rows =
        is_copied(kind) ? detail::rows_per_slot(kind) * detail::arena_of(from, kind).slots() : 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
      transfer.copy(offset_of(kind) + row, row);
    }
  }

  const auto moved = [&]<Element Kind>(Index<Kind> index) {
    return index ? Index<Kind>{index.value + offset_of(Kind)} : index;
  };
  const RawMesh raw = other.raw();
  if (!share_points) {
    for (const PointIndex p : raw.points()) {
      to.position[moved(p)] = raw.position(p);
      to.point_vertex[moved(p)] = {};
    }
  }
  for (const VertexIndex v : raw.vertices()) {
    surgeon.attach(moved(v), moved(raw.point(v)));
    to.vertex_half_edge[moved(v)] = moved(raw.half_edge(v));
  }
  for (const FaceIndex f : raw.faces()) {
    to.face_half_edge[moved(f)] = moved(raw.half_edge(f));
  }
  for (const HalfEdgeIndex h : raw.half_edges()) {
    to.next[moved(h)] = moved(raw.next(h));
    to.origin[moved(h)] = moved(raw.origin(h));
    to.face[moved(h)] = moved(raw.face(h));
  }
}

}  // namespace

absl::Status append(Mesh& mesh, const Mesh& other) {
  ARRIS_TRY(check_fit(mesh, other));
  if (&mesh == &other) {
    append_sheets(mesh, Mesh(other), false);
  } else {
    append_sheets(mesh, other, false);
  }
  return absl::OkStatus();
}

absl::Status append_back_faces(Mesh& mesh) {
  ARRIS_TRY(check_fit(mesh, mesh));
  Mesh back = mesh;
  reverse_faces(back);
  append_sheets(mesh, back, true);
  return absl::OkStatus();
}

}  // namespace arris
