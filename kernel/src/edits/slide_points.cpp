#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/nearest.h>
#include <arris/region_edit.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <functional>

#include "attributes/corner_shares.h"
#include "attributes/table_access.h"

namespace arris {
namespace {

/// Finds places by spreading over the surface, so that none lies beyond a seam or on another sheet.
class SurfaceWalker {
 public:
  explicit SurfaceWalker(const Mesh& mesh) : mesh_(mesh), raw_(mesh.raw()), triangles_(raw_) {}

  /// Finds nothing from a face with no area.
  SurfacePoint nearest(Vec3 target, CornerIndex start) {
    const double near_enough = 1e-9 * length(target - raw_.position(start));
    SurfacePoint best;
    frontier_.assign(1, {0, raw_.face(start)});
    seen_.clear();
    while (!frontier_.empty() && best.distance > near_enough &&
           frontier_.front().first <= best.distance + near_enough) {
      std::ranges::pop_heap(frontier_, std::greater{});
      const FaceIndex face = frontier_.back().second;
      frontier_.pop_back();
      const SurfacePoint place =
          seen_.insert(face.value).second ? on_face(target, face) : SurfacePoint{};
      best = place.distance < best.distance ? place : best;
      if (place.face && best.distance > near_enough) {
        spread_from(face, target);
      }
    }
    return best;
  }

 private:
  void spread_from(FaceIndex face, Vec3 target) {
    const AttributeTable& values = mesh_.attributes<Corner>();
    for (const HalfEdgeIndex h : raw_.corners(face)) {
      if (const HalfEdgeIndex other = across(raw_, h);
          other && values.equal(h.value, raw_.next(other).value) &&
          values.equal(other.value, raw_.next(h).value)) {
        frontier_.emplace_back(
            std::sqrt(squared_distance_to_segment(target, raw_.position(h), raw_.position(other))),
            raw_.face(other));
        std::ranges::push_heap(frontier_, std::greater{});
      }
    }
  }

  SurfacePoint on_face(Vec3 target, FaceIndex face) {
    constexpr std::ptrdiff_t kFewCorners = 16;
    const auto corners = raw_.corners(face);
    if (std::ranges::next(corners.begin(), kFewCorners, corners.end()) != corners.end()) {
      return large_faces_.try_emplace(face.value, mesh_, std::span(&face, 1))
          .first->second.nearest(target);
    }
    SurfacePoint best;
    for (const auto [a, b, c] : triangles_.of(face)) {
      const std::array p = {raw_.position(a), raw_.position(b), raw_.position(c)};
      const TrianglePlace place = nearest_on_triangle(target, p);
      if (const double distance = std::sqrt(place.squared_distance);
          distance < best.distance && cross(p[1] - p[0], p[2] - p[0]) != Vec3{}) {
        const auto& [u, v, w] = place.weights;
        best = {face, {{{a.value, u}, {b.value, v}, {c.value, w}}}, place.position, distance};
      }
    }
    return best;
  }

  const Mesh& mesh_;
  RawMesh raw_;
  FaceTriangles triangles_;
  absl::flat_hash_map<std::uint32_t, SurfaceSearch> large_faces_;
  absl::flat_hash_set<std::uint32_t> seen_;
  std::vector<std::pair<double, FaceIndex>> frontier_;
};

/// Two corners at a point with an edge between them, by their numbers there, and their faces'
/// corners at its far end.
struct FanLink {
  std::size_t own;
  std::size_t other;
  CornerIndex own_far;
  CornerIndex other_far;
};

std::vector<FanLink> links_round(RawMesh raw, PointIndex point) {
  const std::vector<CornerIndex> corners = snapshot(raw.corners(point));
  std::vector<FanLink> links;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (const HalfEdgeIndex other = across(raw, corners[i])) {
      const std::size_t j = std::ranges::find(corners, raw.next(other)) - corners.begin();
      links.insert(links.end(),
                   {{i, j, raw.next(corners[i]), other}, {j, i, other, raw.next(corners[i])}});
    }
  }
  return links;
}

/// New values for some rows of a table, held back until all have been read.
class PendingRows {
 public:
  PendingRows(AttributeTable& table, std::vector<std::uint32_t> rows)
      : table_(table),
        rows_(std::move(rows)),
        values_(detail::TableAccess::gather(table, rows_)),
        transfer_(values_, table) {}

  void blend(std::size_t n, const detail::CornerShares& shares) const {
    transfer_.blend(static_cast<std::uint32_t>(n), shares);
  }

  /// Makes the rows from `begin` on agree, column by column, wherever they did before. The one with
  /// the nearest place wins. One with no place follows its neighbour, unless a seam parts them.
  void agree(std::size_t begin, std::span<const SurfacePoint> places,
             std::span<const FanLink> links) {
    std::vector<std::size_t> leaders(places.size());
    for (std::size_t k = 0; AttributeColumn & column : values_.columns()) {
      const AttributeColumn& old = table_.columns()[k++];
      const auto were_equal = [&](std::size_t i, std::size_t j) {
        return old.equal(rows_[begin + i], rows_[begin + j]);
      };
      for (std::size_t i = 0; i < places.size(); ++i) {
        leaders[i] = i;
        for (std::size_t j = 0; j < places.size() && (places[i].face || links.empty()); ++j) {
          if (std::pair(places[j].distance, j) <
                  std::pair(places[leaders[i]].distance, leaders[i]) &&
              were_equal(i, j)) {
            leaders[i] = j;
          }
        }
      }
      for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (const auto& [i, j, far_i, far_j] : links) {
          if (!places[leaders[i]].face && places[leaders[j]].face && were_equal(i, j) &&
              old.equal(far_i.value, far_j.value)) {
            leaders[i] = leaders[j];
            has_changed = true;
          }
        }
      }
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto row = [&](std::size_t n) {
          return detail::TableAccess::row(column, static_cast<std::uint32_t>(begin + n));
        };
        if (leaders[i] != i) {
          detail::copy_value(column.type(), row(i), row(leaders[i]));
        }
      }
    }
  }

  void write() {
    const AttributeTransfer back(table_, values_);
    for (std::uint32_t n = 0; n < rows_.size(); ++n) {
      back.copy(rows_[n], n);
    }
  }

 private:
  AttributeTable& table_;
  std::vector<std::uint32_t> rows_;
  AttributeTable values_;
  AttributeTransfer transfer_;
};

}  // namespace

void slide_points(Mesh& mesh, std::span<const std::pair<Point, Vec3>> moves) {
  const RawMesh raw = mesh.raw();
  std::vector<std::uint32_t> point_rows;
  std::vector<std::uint32_t> vertex_rows;
  std::vector<std::uint32_t> corner_rows;
  for (const auto& [point, target] : moves) {
    point_rows.push_back(mesh.index(point).value);
    for (const CornerIndex c : raw.corners(point.index())) {
      vertex_rows.push_back(raw.origin(c).value);
      corner_rows.push_back(c.value);
    }
  }
  PendingRows points(mesh.attributes<Point>(), std::move(point_rows));
  PendingRows vertices(mesh.attributes<Vertex>(), std::move(vertex_rows));
  PendingRows corners(mesh.attributes<Corner>(), std::move(corner_rows));

  SurfaceWalker walker(mesh);
  std::vector<SurfacePoint> places;
  std::size_t first_corner = 0;
  for (std::size_t n = 0; n < moves.size(); ++n) {
    places.clear();
    for (const CornerIndex c : raw.corners(moves[n].first.index())) {
      const std::size_t row = first_corner + places.size();
      if (const SurfacePoint& place = places.emplace_back(walker.nearest(moves[n].second, c));
          place.face) {
        corners.blend(row, place.corners);
        vertices.blend(row, detail::on_vertices(raw, place.corners));
      }
    }
    corners.agree(first_corner, places, links_round(raw, moves[n].first.index()));
    vertices.agree(first_corner, places, {});
    first_corner += places.size();
    if (const auto best = std::ranges::min_element(places, {}, &SurfacePoint::distance);
        best != places.end() && best->face) {
      points.blend(n, detail::on_points(raw, best->corners));
    }
  }
  points.write();
  vertices.write();
  corners.write();
  for (const auto& [point, target] : moves) {
    mesh.position(point) = target;
  }
}

}  // namespace arris
