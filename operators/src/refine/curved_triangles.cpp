#include "refine/curved_triangles.h"

#include <arris/nearest.h>
#include <arris/parallel.h>

#include <algorithm>
#include <tuple>

#include "shading/morph_shading.h"
#include "unwelded.h"

namespace arris::detail {
namespace {

constexpr AttributeKey<Face, std::int32_t> kPatch{"arris.patch", {Interpolation::copy}, -1};

/// One end of one side of a face.
struct SideEnd {
  /// The places of this end and of the other.
  std::pair<PointIndex, PointIndex> places;
  CornerIndex own;
  CornerIndex other;
  /// Six times the patch, and which of its control points this is; -1 for a face that has none.
  std::int64_t control;
};

/// What to add to a third of an edge for it to leave its end at right angles to the normals there.
/// At a hard edge, it runs along the crease. Where two normals differ only a little, that direction
/// means nothing, so their mean takes over.
Vec3 bend_of(Vec3 third, const std::vector<Vec3>& normals) {
  const Vec3 first = normals.front();
  const Vec3 furthest =
      std::ranges::max(normals, {}, [&](Vec3 n) { return squared_length(n - first); });
  constexpr double kBackToBack = 1e-3;
  const Vec3 mean = length(first + furthest) > kBackToBack ? normalized(first + furthest) : Vec3{};
  const Vec3 apart = normalized(first - furthest);
  // From about 5 to 20 degrees.
  const double hardness = std::clamp((length(first - furthest) - 0.09) / 0.26, 0.0, 1.0);
  return -(dot(third, mean) * mean) - (hardness * dot(third, apart) * apart);
}

/// `ends` is sorted by places.
template <class Bulge, class PositionOf, class NormalOf>
std::vector<Bulge> bulges_of(const std::vector<SideEnd>& ends, std::size_t count,
                             const PositionOf& position_of, const NormalOf& normal_of) {
  std::vector<Bulge> bulges(count);
  std::vector<Vec3> normals;
  for (auto first = ends.begin(), last = first; first != ends.end(); first = last) {
    normals.clear();
    bool is_straight = false;
    for (; last != ends.end() && last->places == first->places; ++last) {
      normals.push_back(normalized(normal_of(last->own)));
      is_straight = is_straight || last->control < 0;
    }
    const Vec3f bend =
        Vec3f::from(bend_of((position_of(first->other) - position_of(first->own)) / 3.0, normals));
    for (auto end = first; end != last && !is_straight; ++end) {
      bulges[end->control / 6][end->control % 6] = bend;
    }
  }
  return bulges;
}

Vec3 offset_at(const std::array<Vec3f, 6>& bulge, const std::array<double, 3>& shares) {
  Vec3 sum;
  Vec3 on_sides;
  for (std::size_t n = 0; n < 3; ++n) {
    const Vec3 to_next = Vec3::from(bulge[2 * n]);
    const Vec3 to_last = Vec3::from(bulge[(2 * n) + 1]);
    sum += to_next + to_last;
    on_sides += 3 * shares[n] * shares[n] *
                ((shares[(n + 1) % 3] * to_next) + (shares[(n + 2) % 3] * to_last));
  }
  // The middle control point lies half as far out again as the mean of the six.
  return on_sides + (6 * shares[0] * shares[1] * shares[2] * sum / 4.0);
}

}  // namespace

CurvedTriangles::CurvedTriangles(Mesh& mesh,
                                 const IndexedArray<FaceIndex, std::uint8_t>& is_chosen) {
  const RawMesh raw = mesh.raw();
  const IndexedArray<PointIndex, PointIndex> places = places_of_points(raw);
  const auto patches = mesh.raw_values(mesh.add_attribute(kPatch));
  std::vector<SideEnd> ends;
  for (const FaceIndex face : raw.faces()) {
    const bool is_patch = is_chosen[face] != 0 && raw.is_triangle(face);
    if (is_patch) {
      patches[face] = static_cast<std::int32_t>(triangles_.size());
      triangles_.emplace_back();
    }
    for (std::int64_t n = 0; const CornerIndex c : raw.corners(face)) {
      const CornerIndex next = raw.next(c);
      const std::int64_t first = std::int64_t{6} * patches[face];
      ends.push_back({{places[raw.point(c)], places[raw.point(next)]},
                      c,
                      next,
                      is_patch ? first + (2 * n) : -1});
      ends.push_back({{places[raw.point(next)], places[raw.point(c)]},
                      next,
                      c,
                      is_patch ? first + (2 * ((n + 1) % 3)) + 1 : -1});
      if (is_patch) {
        triangles_.back()[n++] = raw.position(c);
      }
    }
  }
  std::ranges::sort(ends, {},
                    [](const SideEnd& end) { return std::tuple(end.places, end.own, end.other); });
  const auto normals = std::as_const(mesh).raw_values(attributes::kNormal);
  bulges_ = bulges_of<Bulge>(
      ends, triangles_.size(), [&](CornerIndex c) { return raw.position(c); },
      [&](CornerIndex c) { return Vec3::from(normals[c]); });
  for (const std::string& target : morph_targets(mesh)) {
    const auto moves =
        std::as_const(mesh).raw_values(AttributeKey<Point, Vec3f>{target + ".position"});
    if (const auto turns =
            std::as_const(mesh).raw_values(AttributeKey<Corner, Vec3f>{target + ".normal"});
        !turns.empty()) {
      morphed_.emplace_back(
          target + ".position",
          bulges_of<Bulge>(
              ends, triangles_.size(),
              [&](CornerIndex c) { return raw.position(c) + Vec3::from(moves[raw.point(c)]); },
              [&](CornerIndex c) { return Vec3::from(normals[c] + turns[c]); }));
    }
  }
}

void CurvedTriangles::lift(Mesh& mesh, double amount,
                           const IndexedArray<PointIndex, float>& weights,
                           const Context& context) const {
  const RawMesh raw = mesh.raw();
  const auto patches = std::as_const(mesh).raw_values(kPatch);
  std::vector<Column<PointIndex, Vec3f>> moves;
  moves.reserve(morphed_.size());
  for (const auto& [name, bulges] : morphed_) {
    moves.push_back(mesh.raw_values(mesh.find_attribute(AttributeKey<Point, Vec3f>{name})));
  }
  const auto positions = mesh.raw_positions();
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    // On an edge, every face gives the same.
    const std::int32_t patch = raw.vertex(p) ? patches[*raw.faces(p).begin()] : -1;
    if (patch < 0 || std::ranges::count(triangles_[patch], positions[p]) > 0) {
      return;
    }
    const std::array<double, 3> shares =
        nearest_on_triangle(positions[p], triangles_[patch]).weights;
    const double share = amount * (weights.empty() ? 1 : weights[p]);
    const Vec3 offset = offset_at(bulges_[patch], shares);
    positions[p] += share * offset;
    for (std::size_t n = 0; n < moves.size(); ++n) {
      moves[n][p] += Vec3f::from(share * (offset_at(morphed_[n].second[patch], shares) - offset));
    }
  });
  mesh.attributes<Face>().remove(kPatch.name);
}

}  // namespace arris::detail
