#include <absl/container/flat_hash_map.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/fill_holes.h>
#include <arris/polygon.h>
#include <arris/raw_edit.h>

#include <algorithm>
#include <ranges>

#include "repair/nested_rims.h"
#include "shading/morph_shading.h"
#include "unwelded.h"

namespace arris {
namespace {

/// The search for the best triangles takes cubic time, so larger holes have their ears clipped.
constexpr std::size_t kLargestSearched = 128;
/// A patch that leans further than 30 degrees from the rim's normal is shaded apart from it.
constexpr double kSmoothCosine = 0.866;

using detail::Rim;

/// Finds the triangles of least total cost by dynamic programming (Barequet and Sharir, 1995).
class PatchSearch {
 public:
  PatchSearch(RawMesh raw, const Rim& rim, std::span<const Vec3> outline)
      : outline_(outline), size_(rim.size()), spans_(size_ * size_) {
    for (std::size_t i = 1; i + 1 < size_; ++i) {
      normal_ += cross(outline[i] - outline[0], outline[i + 1] - outline[0]);
    }
    for (std::size_t gap = 2; gap < size_; ++gap) {
      for (std::size_t first = 0, last = gap; last < size_; ++first, ++last) {
        Span& best = span(first, last);
        best.cost = Bounds::kInfinity;
        if (gap + 1 < size_ && find_half_edge(raw, rim[first], rim[last])) {
          continue;
        }
        for (std::size_t tip = first + 1; tip < last; ++tip) {
          const double rest = span(first, tip).cost + span(tip, last).cost;
          if (const double total = rest < best.cost ? rest + cost(first, tip, last) : rest;
              total < best.cost) {
            best = {total, tip};
          }
        }
      }
    }
  }

  /// As ears, in the order of `triangulate_polygon`. None if every way repeats an edge.
  std::vector<CornerTriple> triangles() {
    std::vector<CornerTriple> found;
    if (span(0, size_ - 1).cost < Bounds::kInfinity) {
      collect(0, size_ - 1, found);
    }
    return found;
  }

 private:
  struct Span {
    double cost = 0;
    std::size_t tip = 0;
  };

  Span& span(std::size_t first, std::size_t last) { return spans_[(first * size_) + last]; }

  /// Area, with a little for long sides, and much for a triangle that is flat or faces backwards.
  [[nodiscard]] double cost(std::size_t a, std::size_t b, std::size_t c) const {
    const Vec3 u = outline_[b] - outline_[a];
    const Vec3 v = outline_[c] - outline_[a];
    const Vec3 normal = cross(u, v);
    const double doubled_area = length(normal);
    const double sides = squared_length(u) + squared_length(v) + squared_length(u - v);
    const bool is_sound = doubled_area > 1e-7 * sides && dot(normal, normal_) > 0;
    return doubled_area + ((is_sound ? 0.05 : 1e4) * sides);
  }

  void collect(std::size_t first, std::size_t last, std::vector<CornerTriple>& found) {
    if (last - first >= 2) {
      const std::size_t tip = span(first, last).tip;
      collect(first, tip, found);
      collect(tip, last, found);
      found.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(tip),
                       static_cast<std::uint32_t>(last)});
    }
  }

  std::span<const Vec3> outline_;
  std::size_t size_;
  std::vector<Span> spans_;
  Vec3 normal_;
};

/// None where the patch would repeat an edge of the mesh, and so make the surface branch.
std::vector<CornerTriple> plan_patch(RawMesh raw, const Rim& rim) {
  std::vector<Vec3> outline(rim.size());
  std::ranges::transform(rim, outline.begin(), [&](PointIndex p) { return raw.position(p); });
  if (rim.size() <= kLargestSearched) {
    return PatchSearch(raw, rim, outline).triangles();
  }
  std::vector<CornerTriple> ears;
  triangulate_polygon(outline, ears);
  if (std::any_of(ears.begin(), ears.end() - 1, [&](const CornerTriple& ear) {
        return static_cast<bool>(find_half_edge(raw, rim[ear[0]], rim[ear[2]]));
      })) {
    ears.clear();
  }
  return ears;
}

/// Some sides of a polygon in a row, which may pass its first corner.
struct Stretch {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// The longest stretch with no break, where `breaks_at(i)` parts side i from the one before it.
template <class BreaksAt>
Stretch longest_stretch(std::size_t sides, const BreaksAt& breaks_at) {
  std::vector<std::size_t> breaks;
  for (std::size_t i = 0; i < sides; ++i) {
    if (breaks_at(i)) {
      breaks.push_back(i);
    }
  }
  Stretch best{0, breaks.empty() ? sides : 0};
  for (std::size_t i = 0; i < breaks.size(); ++i) {
    const std::size_t end = i + 1 < breaks.size() ? breaks[i + 1] : breaks.front() + sides;
    if (end - breaks[i] > best.count) {
      best = {breaks[i], end - breaks[i]};
    }
  }
  return best;
}

/// Gives a new face the values of the faces round it. Its material and UVs come from the longest
/// stretch of the rim that has no seam, since a face that joined two islands would show all that
/// lies between them in the texture.
void inherit_values(Mesh& mesh, const std::vector<HalfEdgeIndex>& sides) {
  const RawMesh raw = mesh.raw();
  const std::size_t size = sides.size();
  const auto outside = [&](std::size_t i) { return twin(sides[i % size]); };
  AttributeTable& faces = mesh.attributes<Face>();
  AttributeTable& corners = mesh.attributes<Corner>();
  const auto is_uv = [](const AttributeColumn& column) {
    return column.type() == ValueType::vec2f;
  };
  const Stretch kept = longest_stretch(size, [&](std::size_t i) {
    const HalfEdgeIndex before = outside(i + size - 1);
    return !faces.equal(raw.face(before).value, raw.face(outside(i)).value) ||
           std::ranges::any_of(corners.columns(), [&](const AttributeColumn& column) {
             return is_uv(column) && !column.equal(before.value, raw.next(outside(i)).value);
           });
  });
  faces.copy(raw.face(sides.front()).value, raw.face(outside(kept.first)).value);
  const CornerIndex at_start = raw.next(outside(kept.first));
  const CornerIndex at_end = outside(kept.first + kept.count - 1);
  for (std::size_t step = 0; step < size; ++step) {
    const CornerIndex corner = sides[(kept.first + step) % size];
    corners.copy(corner.value, raw.next(twin(corner)).value);
    for (AttributeColumn& column : corners.columns()) {
      if (step >= kept.count && is_uv(column)) {
        const std::span<Vec2f> uvs = column.values<Vec2f>();
        uvs[corner.value] = uvs[(step - kept.count < size - step ? at_end : at_start).value];
      }
    }
  }
}

/// Replaces the rim's normals in a patch where they do not suit it.
void shade_patch(Mesh& mesh, const std::vector<FaceIndex>& patch) {
  const auto normal_attribute = mesh.find_attribute(attributes::kNormal);
  if (!normal_attribute) {
    return;
  }
  const RawMesh raw = mesh.raw();
  absl::flat_hash_map<std::uint32_t, Vec3> sums;
  for (const FaceIndex face : patch) {
    for (const PointIndex p : raw.points(face)) {
      sums[p.value] += vector_area(raw, face);
    }
  }
  const auto tangent_attribute = mesh.find_attribute(attributes::kTangent);
  for (const FaceIndex face : patch) {
    for (const CornerIndex corner : raw.corners(face)) {
      Vec3f& normal = mesh.raw_values(normal_attribute)[corner];
      const auto own = normalized(sums[raw.point(corner).value]).as<Vec3f>();
      if (own == Vec3f{} || dot(own, normal) >= kSmoothCosine) {
        continue;
      }
      normal = own;
      if (tangent_attribute) {
        Vec4f& tangent = mesh.raw_values(tangent_attribute)[corner];
        const Vec3f flat = tangent.xyz() - dot(tangent.xyz(), own) * own;
        const Vec3f unit = length(flat) > 1e-3F ? normalized(flat) : perpendicular(own);
        tangent = {unit.x, unit.y, unit.z, tangent.w};
      }
    }
  }
}

/// Returns the new faces.
absl::StatusOr<std::vector<FaceIndex>> fill(Mesh& mesh, const Rim& rim) {
  const RawMesh raw = mesh.raw();
  const std::vector<CornerTriple> ears = plan_patch(raw, rim);
  std::vector<Point> points(rim.size());
  std::ranges::transform(rim, points.begin(), [&](PointIndex p) { return mesh.handle(p); });
  ARRIS_ASSIGN(const Face face, add_face(mesh, points));
  std::vector<HalfEdgeIndex> sides = snapshot(raw.corners(face.index()));
  inherit_values(mesh, sides);

  std::vector<FaceIndex> patch = {face.index()};
  if (ears.empty()) {
    patch = snapshot(raw.faces(poke_face(mesh, face).index()));
  } else {
    std::vector<HalfEdgeIndex>& arriving = sides;
    std::rotate(arriving.begin(), arriving.end() - 1, arriving.end());
    for (const auto& [before, tip, after] : std::span(ears).first(ears.size() - 1)) {
      arriving[after] = raw_split_face(mesh, arriving[before], arriving[after]);
      patch.push_back(raw.face(twin(arriving[after])));
    }
  }
  return patch;
}

std::vector<HalfEdgeIndex> sides_along(RawMesh raw, const Rim& rim) {
  std::vector<HalfEdgeIndex> sides(rim.size());
  for (std::size_t i = 0; i < rim.size(); ++i) {
    sides[i] = find_half_edge(raw, rim[i], rim[(i + 1) % rim.size()]);
  }
  return sides;
}

/// Caps the space between a rim and those inside it, or else adds nothing. Its UVs all come from
/// the outer rim.
absl::StatusOr<std::vector<FaceIndex>> fill_ring(Mesh& mesh, const Rim& outer,
                                                 const std::vector<Rim>& inner) {
  const RawMesh raw = mesh.raw();
  std::vector<FaceIndex> patch;
  for (const auto& [a, b, c] : detail::plan_ring(raw, outer, inner)) {
    ARRIS_ASSIGN(const Face face, add_face(mesh, {mesh.handle(a), mesh.handle(b), mesh.handle(c)}));
    patch.push_back(face.index());
  }
  if (patch.empty()) {
    return patch;
  }

  AttributeTable& corners = mesh.attributes<Corner>();
  const std::vector<HalfEdgeIndex> outer_sides = sides_along(raw, outer);
  inherit_values(mesh, outer_sides);
  absl::flat_hash_map<std::uint32_t, CornerIndex> model_at;
  for (const CornerIndex side : outer_sides) {
    model_at[raw.point(side).value] = side;
  }
  for (const Rim& rim : inner) {
    for (const CornerIndex side : sides_along(raw, rim)) {
      model_at[raw.point(side).value] = side;
      corners.copy(side.value, raw.next(twin(side)).value);
      for (AttributeColumn& column : corners.columns()) {
        if (column.type() == ValueType::vec2f) {
          const CornerIndex nearest = std::ranges::min(outer_sides, {}, [&](CornerIndex c) {
            return squared_length(raw.position(c) - raw.position(side));
          });
          column.values<Vec2f>()[side.value] = column.values<Vec2f>()[nearest.value];
        }
      }
    }
  }
  for (const FaceIndex face : patch) {
    mesh.attributes<Face>().copy(face.value, raw.face(outer_sides.front()).value);
    for (const CornerIndex corner : raw.corners(face)) {
      corners.copy(corner.value, model_at[raw.point(corner).value].value);
    }
  }
  return patch;
}

/// As a ring if that can be done, and otherwise each by itself.
absl::StatusOr<std::vector<FaceIndex>> fill_with_inner(Mesh& mesh, const Rim& outer,
                                                       std::vector<Rim> inner) {
  std::vector<FaceIndex> all;
  if (!inner.empty()) {
    ARRIS_ASSIGN(all, fill_ring(mesh, outer, inner));
    shade_patch(mesh, all);
  }
  if (all.empty()) {
    inner.insert(inner.begin(), outer);
    for (const Rim& rim : inner) {
      ARRIS_ASSIGN(const std::vector<FaceIndex> patch, fill(mesh, rim));
      shade_patch(mesh, patch);
      all.insert(all.end(), patch.begin(), patch.end());
    }
  }
  return all;
}

}  // namespace

absl::StatusOr<Report> fill_holes(Mesh& mesh, const FillHolesOptions& options,
                                  const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  Report report = warn_if_unwelded(mesh);
  const auto [rims, unclosed] = detail::find_rims(mesh);
  const std::size_t faces = mesh.face_count();
  std::size_t filled = 0;
  auto inner_of = options.rings ? detail::find_inner_rims(mesh.raw(), rims)
                                : std::vector<std::vector<std::size_t>>(rims.size());
  std::vector<bool> is_inner(rims.size());
  for (const std::size_t inner : std::views::join(inner_of)) {
    is_inner[inner] = true;
  }
  std::vector<FaceIndex> added;
  for (std::size_t i = 0; i < rims.size(); ++i) {
    ARRIS_TRY(context.checkpoint(static_cast<double>(i) / static_cast<double>(rims.size())));
    if (is_inner[i] || rims[i].size() > options.max_edges.value_or(kMaxElements)) {
      continue;
    }
    std::vector<Rim> inner;
    for (const std::size_t each : inner_of[i]) {
      inner.push_back(rims[each]);
    }
    ARRIS_ASSIGN(const std::vector<FaceIndex> patch, fill_with_inner(mesh, rims[i], inner));
    added.insert(added.end(), patch.begin(), patch.end());
    filled += 1 + inner.size();
  }
  if (!added.empty()) {
    detail::renew_morph_shading(mesh, {.faces = added}, context);
  }
  report.add("holes_filled", filled);
  report.add("holes_left", rims.size() - filled + unclosed);
  report.add("faces_added", mesh.face_count() - faces);
  if (unclosed > 0) {
    report.warn(
        "some borders stay open, as they end where the surface branches or changes its "
        "winding; put orient and split-sheets before this step");
  }
  return report;
}

}  // namespace arris
