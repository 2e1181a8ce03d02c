// What transforming and reversing do to positions, links and each Meaning of attribute.

#include <arris/raw_edit.h>
#include <arris/transform.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {
namespace {

Vec3f direction_of(Vec3f normal) { return normal; }
Vec3f direction_of(Vec4f tangent) { return tangent.xyz(); }

using detail::Surgeon;

/// Calls `change(row, xyz, w)` on a column's values, which are three- or four-component.
template <class Change>
void change_vectors(AttributeColumn& column, const std::vector<bool>& rows, const Change& change) {
  visit(column.type(), [&]<class T>(T /*zero*/) {
    const std::span<T> values = column.values<T>();
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      float w = 0;
      if (!rows[row]) {
        continue;
      }
      if constexpr (std::is_same_v<T, Vec4f>) {
        w = values[row].w;
        const auto xyz = change(row, values[row].xyz().template as<Vec3>(), w).template as<Vec3f>();
        values[row] = {xyz.x, xyz.y, xyz.z, w};
      } else if constexpr (std::is_same_v<T, Vec3f> || std::is_same_v<T, Vec3>) {
        values[row] = change(row, Vec3::from(values[row]), w).template as<T>();
      }
    }
  });
}

/// A flag per slot of a kind: whether it is live, and every face of it is among `faces`.
std::vector<bool> rows_of(RawMesh raw, Element kind, const std::vector<bool>& faces) {
  const auto flagged = [&](FaceIndex f) { return !f || faces[f.value]; };
  std::vector<bool> rows;
  const auto mark = [&](auto elements, const auto& holds) {
    rows.resize(raw.slots<decltype(*elements.begin())>());
    for (const auto element : elements) {
      rows[element.value] = holds(element);
    }
  };
  const auto all_round = [&](auto place) { return std::ranges::all_of(raw.faces(place), flagged); };
  const auto on_left = [&](HalfEdgeIndex h) { return flagged(raw.face(h)); };
  if (kind == Element::point) {
    mark(raw.points(), all_round);
  } else if (kind == Element::vertex) {
    mark(raw.vertices(), all_round);
  } else if (kind == Element::edge) {
    mark(raw.edges(),
         [&](EdgeIndex e) { return on_left(half_edge_of(e, 0)) && on_left(half_edge_of(e, 1)); });
  } else if (kind == Element::face) {
    mark(raw.faces(), flagged);
  } else {
    mark(raw.corners(), on_left);
  }
  return rows;
}

/// Calls `visitor(kind, column, rows)` for each column that has one of some meanings.
template <class Visitor>
void for_each_column(Mesh& mesh, std::initializer_list<Meaning> meanings,
                     const std::vector<bool>& faces, const Visitor& visitor) {
  for (const Element kind : kAllElements) {
    std::vector<bool> rows;
    for (AttributeColumn& column : mesh.attributes(kind).columns()) {
      if (std::ranges::find(meanings, column.rules().meaning) != meanings.end()) {
        rows = rows.empty() ? rows_of(mesh.raw(), kind, faces) : std::move(rows);
        visitor(kind, column, rows);
      }
    }
  }
}

/// An offset to a unit vector shrinks as that vector does when it is normalised.
template <class T>
void map_unit_offsets(Mesh& mesh, Meaning meaning, const AttributeKey<Corner, T>& base,
                      const Transform& map, const std::vector<bool>& faces) {
  const auto bases = std::as_const(mesh).raw_values(base);
  for_each_column(mesh, {meaning}, faces,
                  [&](Element kind, AttributeColumn& column, const std::vector<bool>& rows) {
                    change_vectors(column, rows, [&](std::uint32_t row, Vec3 offset, float& /*w*/) {
                      const bool has_base = kind == Element::corner && !bases.empty();
                      const double stretch = length(map.map_offset(
                          normalized(has_base ? Vec3::from(direction_of(bases[{row}])) : offset)));
                      return stretch > 0 ? map.map_offset(offset) / stretch : offset;
                    });
                  });
}

/// Reverses every loop in place. Each half-edge keeps its face, and runs the other way.
void rewind(Mesh& mesh) {
  Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  const auto old_next = data.next;
  Array<std::uint32_t> corner_sources(old_next.size(), detail::TableAccess::kNoRow);
  for (const HalfEdgeIndex h : surgeon.raw.half_edges()) {
    data.next[old_next[h]] = h;
    corner_sources[h.value] = old_next[h].value;
  }
  for (const VertexIndex v : surgeon.raw.vertices()) {
    data.vertex_half_edge[v] = data.next[data.vertex_half_edge[v]];
  }
  for (const FaceIndex f : surgeon.raw.faces()) {
    data.face_half_edge[f] = data.next[data.face_half_edge[f]];
  }
  for (const EdgeIndex e : surgeon.raw.edges()) {
    std::swap(data.origin[half_edge_of(e, 0)], data.origin[half_edge_of(e, 1)]);
  }
  surgeon.table(Element::corner) =
      detail::TableAccess::gather(surgeon.table(Element::corner), corner_sources);
  data.clock.advance();
  data.edges.restamp(data.clock);
}

}  // namespace

Transform Transform::rotate(Vec3 axis, Angle angle) {
  const bool is_quarter = std::fmod(angle.degrees(), 90) == 0;
  const double c = is_quarter ? std::round(std::cos(angle.radians())) : std::cos(angle.radians());
  const double s = is_quarter ? std::round(std::sin(angle.radians())) : std::sin(angle.radians());
  const Vec3 unit = normalized(axis, {0, 0, 1});
  const auto turn = [&](Vec3 v) {
    return dot(unit, v) * unit + c * (v - dot(unit, v) * unit) + s * cross(unit, v);
  };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

void apply_transform(Mesh& mesh, const Transform& transform) {
  const auto positions = mesh.raw_positions();
  for (const PointIndex p : mesh.raw().points()) {
    positions[p] = transform.map_position(positions[p]);
  }
  const bool mirrors = transform.determinant() < 0;
  // The inverse transpose, up to a positive factor. It exists for a flattening map too.
  const Transform for_normals =
      Transform{cross(transform.y, transform.z), cross(transform.z, transform.x),
                cross(transform.x, transform.y)} *
      Transform::scale((mirrors ? -1 : 1) * Vec3{1, 1, 1});
  const std::vector<bool> all_faces(mesh.raw().face_slots(), true);

  // Offsets to unit vectors need those vectors as they were, so they go first.
  map_unit_offsets(mesh, Meaning::normal_offset, attributes::kNormal, for_normals, all_faces);
  map_unit_offsets(mesh, Meaning::tangent_offset, attributes::kTangent, transform, all_faces);
  for_each_column(mesh, {Meaning::position, Meaning::offset, Meaning::normal, Meaning::tangent},
                  all_faces,
                  [&](Element /*kind*/, AttributeColumn& column, const std::vector<bool>& rows) {
                    const Meaning meaning = column.rules().meaning;
                    change_vectors(column, rows, [&](std::uint32_t /*row*/, Vec3 v, float& w) {
                      if (meaning == Meaning::position || meaning == Meaning::offset) {
                        return meaning == Meaning::position ? transform.map_position(v)
                                                            : transform.map_offset(v);
                      }
                      w = meaning == Meaning::tangent && mirrors ? -w : w;
                      return normalized(
                          (meaning == Meaning::normal ? for_normals : transform).map_offset(v), v);
                    });
                  });
  if (mirrors) {
    rewind(mesh);
  }
}

void raw_reverse_values(Mesh& mesh, const std::vector<bool>& reversed) {
  for_each_column(mesh, {Meaning::normal, Meaning::normal_offset, Meaning::tangent}, reversed,
                  [](Element /*kind*/, AttributeColumn& column, const std::vector<bool>& rows) {
                    const bool is_tangent = column.rules().meaning == Meaning::tangent;
                    change_vectors(column, rows, [&](std::uint32_t /*row*/, Vec3 v, float& w) {
                      w = is_tangent ? -w : w;
                      return is_tangent ? v : Vec3{} - v;
                    });
                  });
}

void reverse_faces(Mesh& mesh) {
  raw_reverse_values(mesh, std::vector<bool>(mesh.raw().face_slots(), true));
  rewind(mesh);
}

}  // namespace arris
