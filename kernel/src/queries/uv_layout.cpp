#include <arris/equal_positions.h>
#include <arris/face_triangles.h>
#include <arris/parallel.h>
#include <arris/predicates.h>
#include <arris/standard_attributes.h>
#include <arris/uv_layout.h>

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>
#include <tuple>

#include "queries/box_tree.h"

namespace arris {
namespace {

Vec3 in_plane(Vec2f uv) { return {uv.x, uv.y, 0}; }

int winding_of(const std::array<Vec3, 3>& uvs) {
  return is_finite(uvs[0] + uvs[1] + uvs[2]) ? side_of_line(uvs[0], uvs[1], uvs[2], 2) : 0;
}

struct MappedTriangle {
  FaceIndex face;
  /// From the first corner to the others.
  std::array<Vec3, 2> sides;
  std::array<Vec2f, 3> uvs;

  [[nodiscard]] double area() const { return length(cross(sides[0], sides[1])) / 2; }
  [[nodiscard]] Vec3 uv_side(std::size_t n) const {
    return in_plane(uvs[n + 1]) - in_plane(uvs[0]);
  }
};

Vec2f uv_at(Column<CornerIndex, const Vec2f> uvs, CornerIndex corner) {
  return uvs.empty() ? Vec2f{} : uvs[corner];
}

template <class Visit>
void for_each_mapped_triangle(const Mesh& mesh, std::uint32_t set, const Visit& visit) {
  const RawMesh raw = mesh.raw();
  const auto uvs = raw_uvs(mesh, set);
  FaceTriangles triangles(raw);
  for (const FaceIndex face : raw.faces()) {
    for (const auto [a, b, c] : triangles.of(face)) {
      visit(MappedTriangle{face,
                           {raw.position(b) - raw.position(a), raw.position(c) - raw.position(a)},
                           {uv_at(uvs, a), uv_at(uvs, b), uv_at(uvs, c)}});
    }
  }
}

void measure_seams(const Mesh& mesh, std::uint32_t set, const Transform& placement,
                   UvFigures& figures) {
  const RawMesh raw = mesh.raw();
  const auto uvs = raw_uvs(mesh, set);
  Array<Vec3> positions(raw.point_slots(), Vec3{});
  std::ranges::for_each(raw.points(), [&](PointIndex p) { positions[p.value] = raw.position(p); });
  const Array<std::uint32_t> places = first_equal_positions(std::span<const Vec3>(positions));
  const auto corner_uvs = [&](CornerIndex c) { return uv_at(uvs, c); };

  // An edge's two places, its two UVs as bits, and a face on it.
  std::vector<std::tuple<std::array<std::uint32_t, 2>, std::array<std::uint32_t, 4>, FaceIndex>>
      sides;
  boost::disjoint_sets_with_storage<> charts(raw.face_slots());
  for (const CornerIndex c : raw.corners()) {
    std::array ends = {c, raw.next(c)};
    if (!raw.is_border(twin(c)) && corner_uvs(c) == corner_uvs(raw.next(twin(c))) &&
        corner_uvs(ends[1]) == corner_uvs(twin(c))) {
      charts.union_set(raw.face(c).value, raw.face(twin(c)).value);
      continue;
    }
    std::ranges::sort(ends, {}, [&](CornerIndex end) { return places[raw.point(end).value]; });
    sides.emplace_back(
        std::array{places[raw.point(ends[0]).value], places[raw.point(ends[1]).value]},
        std::bit_cast<std::array<std::uint32_t, 4>>(
            std::array{corner_uvs(ends[0]) + Vec2f{}, corner_uvs(ends[1]) + Vec2f{}}),
        raw.face(c));
  }
  std::ranges::sort(sides);
  bool is_counted = false;
  for (std::size_t n = 1; n < sides.size(); ++n) {
    const auto& [edge, mapping, face] = sides[n];
    const auto& [last_edge, last_mapping, last_face] = sides[n - 1];
    if (edge != last_edge) {
      is_counted = false;
    } else if (mapping == last_mapping) {
      charts.union_set(face.value, last_face.value);
    } else if (!std::exchange(is_counted, true)) {
      figures.seam_length += length(placement.map_offset(positions[edge[0]] - positions[edge[1]]));
    }
  }
  figures.charts = std::ranges::count_if(
      raw.faces(), [&](FaceIndex face) { return charts.find_set(face.value) == face.value; });
}

/// Of counter-clockwise triangles: whether a side of the first has all of the second outside it.
bool has_parting_side(const std::array<Vec3, 3>& own, const std::array<Vec3, 3>& other) {
  for (std::size_t n = 0; n < 3; ++n) {
    const Vec3 a = own[n];
    const Vec3 b = own[(n + 1) % 3];
    if (std::ranges::all_of(
            other, [&](Vec3 p) { return p == a || p == b || side_of_line(a, b, p, 2) <= 0; })) {
      return true;
    }
  }
  return false;
}

bool share_area(const Bounds& a, const Bounds& b) {
  return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

}  // namespace

std::string uv_set_name(std::uint32_t set) {
  return std::string(attributes::kUv.name) + (set == 0 ? "" : std::to_string(set));
}

Column<CornerIndex, const Vec2f> raw_uvs(const Mesh& mesh, std::uint32_t set) {
  const std::string name = uv_set_name(set);
  const AttributeColumn* const column = mesh.attributes<Corner>().find(name);
  return column != nullptr && column->type() == ValueType::vec2f
             ? mesh.raw_values(AttributeKey<Corner, Vec2f>{name})
             : Column<CornerIndex, const Vec2f>{};
}

UvFigures measure_uvs(const Mesh& mesh, std::uint32_t set, const Transform& placement) {
  UvFigures figures;
  measure_seams(mesh, set, placement, figures);
  double area = 0;
  double squares = 0;
  for_each_mapped_triangle(mesh, set, [&](MappedTriangle triangle) {
    triangle.sides = {placement.map_offset(triangle.sides[0]),
                      placement.map_offset(triangle.sides[1])};
    const Vec3 s = triangle.uv_side(0);
    const Vec3 t = triangle.uv_side(1);
    if (const double uv_area = std::abs(cross(s, t).z) / 2; std::isnormal(uv_area)) {
      const Vec3 along_u = ((t.y * triangle.sides[0]) - (s.y * triangle.sides[1])) / (2 * uv_area);
      const Vec3 along_v = ((s.x * triangle.sides[1]) - (t.x * triangle.sides[0])) / (2 * uv_area);
      squares += triangle.area() * (squared_length(along_u) + squared_length(along_v)) / 2;
      area += triangle.area();
      figures.coverage += uv_area;
    }
  });
  figures.stretch = area > 0 ? std::sqrt(squares / area * (figures.coverage / area)) : 1;
  return figures;
}

std::vector<FaceIndex> flipped_uv_faces(const Mesh& mesh, std::uint32_t set) {
  std::vector<FaceIndex> faces;
  for_each_mapped_triangle(mesh, set, [&](const MappedTriangle& triangle) {
    const auto [a, b, c] = triangle.uvs;
    if (winding_of({in_plane(a), in_plane(b), in_plane(c)}) <= 0 && triangle.area() > 0 &&
        (faces.empty() || faces.back() != triangle.face)) {
      faces.push_back(triangle.face);
    }
  });
  return faces;
}

absl::StatusOr<std::vector<std::uint32_t>> overlapping_triangles(
    std::span<const std::array<Vec2f, 3>> triangles, const Context& context) {
  std::vector<std::array<Vec3, 3>> corners(triangles.size());
  std::vector<detail::BoxTree::Item> items;
  for (std::uint32_t n = 0; n < triangles.size(); ++n) {
    std::ranges::transform(triangles[n], corners[n].begin(), in_plane);
    if (const int winding = winding_of(corners[n]); winding != 0) {
      std::swap(corners[n][1], corners[n][winding < 0 ? 2 : 1]);
      items.push_back({{}, n});
      std::ranges::for_each(corners[n], [&](Vec3 uv) { items.back().box.add(uv); });
    }
  }
  ARRIS_TRY(context.checkpoint(0.1));
  const detail::BoxTree tree(items);
  const auto overlaps_another = [&](const detail::BoxTree::Item& item) {
    const std::array<Vec3, 3>& own = corners[item.number];
    double reach = 0;
    tree.search(
        reach,
        [&](const detail::BoxTree::Node& node) {
          detail::BoxTree::Four costs;
          for (std::size_t lane = 0; lane < costs.size(); ++lane) {
            costs[lane] = share_area(node.box(lane), item.box) ? 0 : 1;
          }
          return costs;
        },
        [&](std::uint32_t n) {
          if (items[n].number != item.number && share_area(items[n].box, item.box)) {
            const std::array<Vec3, 3>& other = corners[items[n].number];
            reach = has_parting_side(own, other) || has_parting_side(other, own) ? reach : -1;
          }
        });
    return reach < 0;
  };
  constexpr std::uint32_t kClear = UINT32_MAX;
  std::vector<std::uint32_t> found(triangles.size(), kClear);
  parallel_for(
      context, items.size(),
      [&](std::size_t begin, std::size_t end) {
        for (std::size_t n = begin; n < end && !context.cancelled(); ++n) {
          if (overlaps_another(items[n])) {
            found[items[n].number] = items[n].number;
          }
        }
      },
      kDefaultBlockSize / 8);
  ARRIS_TRY(context.checkpoint(1));
  std::erase(found, kClear);
  return found;
}

absl::StatusOr<std::vector<FaceIndex>> overlapping_uv_faces(const Mesh& mesh, std::uint32_t set,
                                                            const Context& context) {
  std::vector<std::array<Vec2f, 3>> triangles;
  std::vector<FaceIndex> owners;
  for_each_mapped_triangle(mesh, set, [&](const MappedTriangle& triangle) {
    triangles.push_back(triangle.uvs);
    owners.push_back(triangle.face);
  });
  ARRIS_ASSIGN(const std::vector<std::uint32_t> found, overlapping_triangles(triangles, context));
  std::vector<FaceIndex> faces(found.size());
  std::ranges::transform(found, faces.begin(), [&](std::uint32_t n) { return owners[n]; });
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
  return faces;
}

}  // namespace arris
