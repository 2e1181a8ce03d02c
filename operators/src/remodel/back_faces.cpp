#include "remodel/back_faces.h"

#include <absl/container/flat_hash_map.h>
#include <arris/edit.h>
#include <arris/mates.h>

#include <algorithm>
#include <string>
#include <vector>

namespace arris::remodel {
namespace {

constexpr std::string_view kBack = "arris.back.";
constexpr AttributeKey<Face, bool> kHasBack{"arris.has_back", {Interpolation::copy}};

/// For each triangle, the one on the same points that is wound the other way, or null.
IndexedArray<FaceIndex, FaceIndex> pair_faces(RawMesh raw) {
  IndexedArray<FaceIndex, FaceIndex> partners(raw.face_slots(), FaceIndex{});
  absl::flat_hash_map<std::array<std::uint32_t, 3>, FaceIndex> waiting;
  // The edges inside a double-sided sheet are cut, so each of its faces is at a point with two
  // fans.
  std::vector<FaceIndex> faces;
  for (const VertexIndex v : raw.vertices()) {
    if (raw.sibling(v) != v) {
      std::ranges::copy(raw.faces(v), std::back_inserter(faces));
    }
  }
  std::ranges::sort(faces);
  faces.erase(std::ranges::unique(faces).begin(), faces.end());
  for (const FaceIndex face : faces) {
    std::array<std::uint32_t, 3> points{};
    std::ranges::transform(raw.points(face), points.begin(), &PointIndex::value);
    std::ranges::rotate(points, std::ranges::min_element(points));
    if (const auto other = waiting.extract(std::array{points[0], points[2], points[1]})) {
      partners[face] = other.mapped();
      partners[other.mapped()] = face;
    } else {
      waiting.try_emplace(points, face);
    }
  }
  return partners;
}

/// One of each pair, so that neighbours are wound alike.
std::vector<FaceIndex> choose_fronts(RawMesh raw,
                                     const IndexedArray<FaceIndex, FaceIndex>& partners) {
  std::vector<FaceIndex> fronts;
  std::vector<bool> is_decided(raw.face_slots());
  const auto offer = [&](FaceIndex face) {
    if (face && partners[face] && !is_decided[face.value]) {
      is_decided[face.value] = is_decided[partners[face].value] = true;
      fronts.push_back(face);
    }
  };
  std::size_t next = 0;
  std::vector<HalfEdgeIndex> facing;
  for (const FaceIndex seed : raw.faces()) {
    for (offer(seed); next < fronts.size(); ++next) {
      for (const HalfEdgeIndex h : raw.corners(fronts[next])) {
        facing.clear();
        find_half_edges(raw, raw.point(twin(h)), raw.point(h), facing);
        for (const HalfEdgeIndex other : facing) {
          offer(raw.face(other));
        }
      }
    }
  }
  return fronts;
}

template <class On>
std::vector<std::string> column_names(const Mesh& mesh) {
  std::vector<std::string> names;
  for (const AttributeColumn& column : mesh.attributes<On>().columns()) {
    if (!column.name().starts_with(kBack) && column.name() != kHasBack.name) {
      names.push_back(column.name());
    }
  }
  return names;
}

/// Rows of a front and of its back.
using RowPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Calls `visitor(own, kept)` with each column and the one that keeps the backs' values of it.
template <class On, class Visitor>
void for_each_column(Mesh& mesh, const Visitor& visitor) {
  for (const std::string& name : column_names<On>(mesh)) {
    const AttributeColumn& column = *mesh.attributes<On>().find(name);
    const AttributeRules rules = column.rules();
    visit(column.type(), [&]<class T>(T /*zero*/) {
      const auto kept = mesh.add_attribute(AttributeKey<On, T>{std::string(kBack) + name, rules});
      visitor(mesh.attributes<On>().find(name)->template values<T>(),
              std::span<T>(mesh.raw_values(kept)));
    });
  }
}

template <class On>
void keep_values(Mesh& mesh, const RowPairs& rows) {
  for_each_column<On>(mesh, [&](auto own, auto kept) {
    for (const auto& [front, back] : rows) {
      kept[front] = own[back];
    }
  });
}

template <class On>
void return_values(Mesh& mesh, const RowPairs& rows) {
  for_each_column<On>(mesh, [&](auto own, auto kept) {
    for (const auto& [front, back] : rows) {
      own[back] = kept[front];
    }
  });
  for (const std::string& name : column_names<On>(mesh)) {
    mesh.attributes<On>().remove(std::string(kBack) + name);
  }
}

RowPairs corners_of(RawMesh raw, const RowPairs& faces) {
  RowPairs corners;
  for (const auto& [front, back] : faces) {
    for (const CornerIndex own : raw.corners(FaceIndex{front})) {
      for (const CornerIndex other : raw.corners(FaceIndex{back})) {
        if (raw.point(own) == raw.point(other)) {
          corners.emplace_back(own.value, other.value);
        }
      }
    }
  }
  return corners;
}

}  // namespace

BackFaces::BackFaces(Mesh& mesh) : mesh_(mesh) {
  // The inner edges of a double-sided sheet have mates.
  if (std::ranges::all_of(mesh.raw().vertices(),
                          [raw = mesh.raw()](VertexIndex v) { return raw.sibling(v) == v; })) {
    return;
  }
  const RawMesh raw = mesh.raw();
  const auto partners = pair_faces(raw);
  RowPairs faces;
  for (const FaceIndex front : choose_fronts(raw, partners)) {
    faces.emplace_back(front.value, partners[front].value);
  }
  if (faces.empty()) {
    return;
  }
  keep_values<Face>(mesh, faces);
  keep_values<Corner>(mesh, corners_of(raw, faces));
  flags_ = mesh.add_attribute(kHasBack);
  for (const auto& [front, back] : faces) {
    mesh.raw_values(flags_)[{front}] = true;
    remove_face(mesh, mesh.handle(FaceIndex{back}));
  }
  for (const auto& [front, back] : faces) {
    for (const HalfEdgeIndex h : snapshot(raw.corners(FaceIndex{front}))) {
      const HalfEdgeIndex other =
          raw.is_live(h) && raw.is_border(twin(h)) ? across(raw, h) : HalfEdgeIndex{};
      if (other) {
        sew_edges(mesh, mesh.handle(edge_of(h)), mesh.handle(edge_of(other))).IgnoreError();
      }
    }
  }
}

absl::Status BackFaces::restore() {
  if (!flags_) {
    return absl::OkStatus();
  }
  RowPairs faces;
  for (const Face front : snapshot(mesh_.faces())) {
    if (has_back(front.index())) {
      std::vector<Point> points = snapshot(mesh_.points(front));
      std::ranges::reverse(points);
      ARRIS_ASSIGN(const Face back, add_face(mesh_, points));
      faces.emplace_back(front.index().value, back.index().value);
    }
  }
  return_values<Face>(mesh_, faces);
  return_values<Corner>(mesh_, corners_of(mesh_.raw(), faces));
  mesh_.remove_attribute(std::exchange(flags_, {}));
  return absl::OkStatus();
}

}  // namespace arris::remodel
