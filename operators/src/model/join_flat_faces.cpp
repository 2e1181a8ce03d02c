#include <absl/container/flat_hash_set.h>
#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/dissolve.h>
#include <arris/region_edit.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include "model/join_flat_faces.h"
#include "model/linear_values.h"

namespace arris {
namespace {

/// The largest triangle of a patch's largest face, which the others are held against.
class PatchPlane {
 public:
  PatchPlane(const Mesh& mesh, std::span<const FaceTriangles::Corners> triangles, Angle angle)
      : mesh_(mesh), raw_(mesh.raw()), angle_(angle) {
    corners_ = std::ranges::max(triangles, {},
                                [&](const auto& each) { return squared_length(normal_of(each)); });
    normal_ = normal_of(corners_);
    is_faceted_ = has_one_normal(raw_.face(corners_[0]));
  }

  [[nodiscard]] bool holds(FaceIndex face) const {
    const Vec3 area = vector_area(raw_, face);
    // The normal of a sliver is mostly rounding, so its distance decides.
    const auto is_in_plane = [&](CornerIndex c) {
      const Vec3 offset = raw_.position(c) - raw_.position(corners_[0]);
      return std::abs(dot(offset, normalized(normal_))) <=
             std::min(angle_.radians(), 1e-6) * (length(offset) + std::sqrt(length(normal_)));
    };
    const bool is_coplanar =
        (area != Vec3{} && angle_between(area, normal_) <= angle_.radians()) ||
        (dot(area, normal_) >= 0 && std::ranges::all_of(raw_.corners(face), is_in_plane));
    return normal_ != Vec3{} && is_coplanar && has_one_normal(face) == is_faceted_ &&
           mesh_.attributes<Face>().equal(face.value, raw_.face(corners_[0]).value) &&
           std::ranges::all_of(raw_.corners(face),
                               [&](CornerIndex c) { return continues_values(c); });
  }

 private:
  [[nodiscard]] Vec3 normal_of(const FaceTriangles::Corners& c) const {
    return cross(raw_.position(c[1]) - raw_.position(c[0]),
                 raw_.position(c[2]) - raw_.position(c[0]));
  }

  /// A flat-shaded middle stays apart from a border that rounds the shading off.
  [[nodiscard]] bool has_one_normal(FaceIndex face) const {
    const auto normals = mesh_.raw_values(attributes::kNormal);
    return normals.empty() || std::ranges::all_of(raw_.corners(face), [&](CornerIndex c) {
             return length(normals[c] - normals[raw_.next(c)]) < 0.01F;
           });
  }

  [[nodiscard]] bool continues_values(CornerIndex c) const {
    std::array<WeightedRow, 3> shares;
    for (std::size_t i = 0; i < 3; ++i) {
      shares[i] = {corners_[i].value,
                   dot(normal_of({c, corners_[(i + 1) % 3], corners_[(i + 2) % 3]}), normal_) /
                       squared_length(normal_)};
    }
    return detail::values_are_linear(mesh_, c, shares);
  }

  const Mesh& mesh_;
  RawMesh raw_;
  Angle angle_;
  FaceTriangles::Corners corners_{};
  Vec3 normal_;
  bool is_faceted_ = false;
};

/// Finds flat patches, and divides each into as few discs as it can.
class FlatPatches {
 public:
  FlatPatches(const Mesh& mesh, std::span<const Face> faces, Angle angle)
      : mesh_(mesh),
        raw_(mesh.raw()),
        mates_(mesh, MateTable::Scope::borders),
        triangles_(raw_),
        angle_(angle),
        is_free_(raw_.face_slots()),
        numbers_(raw_.face_slots()) {
    std::ranges::for_each(faces, [&](Face face) { is_free_[mesh.index(face).value] = true; });
  }

  /// Empty if the seed is in an earlier patch.
  std::vector<FaceIndex> grow(FaceIndex seed) {
    if (!is_free_[seed.value]) {
      return {};
    }
    const PatchPlane plane(mesh_, triangles_.of(seed), angle_);
    std::vector<FaceIndex> patch = {seed};
    is_free_[seed.value] = false;
    for (std::uint32_t n = 0; n < patch.size(); ++n) {
      numbers_[patch[n].value] = n;
      for (const HalfEdgeIndex h : raw_.corners(patch[n])) {
        if (const FaceIndex next = smooth_neighbor(h);
            next && is_free_[next.value] && plane.holds(next)) {
          is_free_[next.value] = false;
          patch.push_back(next);
        }
      }
    }
    return patch;
  }

  /// Joins across long edges first, so that the edges that must stay, as to a hole, are short.
  std::vector<std::vector<FaceIndex>> discs_of(const std::vector<FaceIndex>& patch) {
    std::vector<Disc> discs(patch.size());
    std::vector<Link> links;
    for (std::uint32_t n = 0; n < patch.size(); ++n) {
      discs[n].faces = {patch[n]};
      for (const HalfEdgeIndex h : raw_.corners(patch[n])) {
        const FaceIndex next = smooth_neighbor(h);
        const std::uint32_t beyond =
            next && numbers_[next.value] < patch.size() && patch[numbers_[next.value]] == next
                ? numbers_[next.value]
                : kNone;
        discs[n].sides.push_back({raw_.point(h), beyond});
        discs[n].points.insert(raw_.point(h).value);
        if (beyond != kNone && beyond > n) {
          links.push_back({-squared_length(raw_.position(h) - raw_.position(twin(h))), n, beyond});
        }
      }
    }
    std::ranges::sort(links);
    boost::disjoint_sets_with_storage<> sets(patch.size());
    for (std::size_t before = links.size() + 1; links.size() < before;) {
      before = links.size();
      absl::flat_hash_set<std::pair<std::size_t, std::size_t>> refused;
      std::erase_if(links, [&](const Link& link) {
        const std::size_t a = sets.find_set(std::get<1>(link));
        const std::size_t b = sets.find_set(std::get<2>(link));
        return a == b || (!refused.contains(std::pair(a, b)) &&
                          (join(discs, sets, a, b) || !refused.emplace(a, b).second));
      });
    }
    std::vector<std::vector<FaceIndex>> joined;
    for (Disc& disc : discs) {
      if (disc.faces.size() > 1) {
        joined.push_back(std::move(disc.faces));
      }
    }
    return joined;
  }

 private:
  static constexpr std::uint32_t kNone = FaceIndex::kNull;
  using Link = std::tuple<double, std::uint32_t, std::uint32_t>;
  struct Side {
    PointIndex from;
    std::uint32_t beyond;
  };
  struct Disc {
    std::vector<FaceIndex> faces;
    /// Those round it, and some that have since come to lie inside.
    std::vector<Side> sides;
    absl::flat_hash_set<std::uint32_t> points;
  };

  /// Two discs make a disc if all that they share is one run of edges.
  static bool join(std::vector<Disc>& discs, boost::disjoint_sets_with_storage<>& sets,
                   std::size_t a, std::size_t b) {
    if (discs[a].faces.size() > discs[b].faces.size()) {
      std::swap(a, b);
    }
    const auto leads_to = [&](const Side& side, std::size_t disc) {
      return side.beyond != kNone && sets.find_set(side.beyond) == disc;
    };
    std::erase_if(discs[a].sides, [&](const Side& side) { return leads_to(side, a); });
    int points_less_edges = 0;
    for (const Side& side : discs[a].sides) {
      points_less_edges +=
          (discs[b].points.contains(side.from.value) ? 1 : 0) - (leads_to(side, b) ? 1 : 0);
    }
    if (points_less_edges != 1) {
      return false;
    }
    const Disc lesser = std::exchange(discs[a], {});
    discs[b].faces.insert(discs[b].faces.end(), lesser.faces.begin(), lesser.faces.end());
    for (const Side& side : lesser.sides) {
      discs[b].sides.push_back(side);
      discs[b].points.insert(side.from.value);
    }
    sets.link(a, b);
    std::swap(discs[b], discs[sets.find_set(b)]);
    return true;
  }

  [[nodiscard]] FaceIndex smooth_neighbor(HalfEdgeIndex h) const {
    const auto sharp = mesh_.raw_values(attributes::kSharp);
    const HalfEdgeIndex other = mates_.across(h);
    return other && (sharp.empty() || (!sharp[edge_of(h)] && !sharp[edge_of(other)])) &&
                   agree(h, raw_.next(other)) && agree(other, raw_.next(h))
               ? raw_.face(other)
               : FaceIndex{};
  }
  [[nodiscard]] bool agree(CornerIndex a, CornerIndex b) const {
    return detail::corners_agree(mesh_, std::min(a, b), std::max(a, b));
  }

  const Mesh& mesh_;
  RawMesh raw_;
  MateTable mates_;
  FaceTriangles triangles_;
  Angle angle_;
  std::vector<bool> is_free_;
  /// Each face's position in its patch.
  std::vector<std::uint32_t> numbers_;
};

}  // namespace

void join_flat_faces(Mesh& mesh, std::span<const Face> faces, Angle angle,
                     const std::function<bool(FaceIndex)>& wants) {
  std::vector<std::pair<double, FaceIndex>> largest_first(faces.size());
  std::ranges::transform(faces, largest_first.begin(), [&](Face face) {
    return std::pair(-face_area(mesh, face), face.index());
  });
  std::ranges::sort(largest_first);
  std::vector<std::vector<Face>> polygons;
  FlatPatches patches(mesh, faces, angle);
  for (const auto& [size, seed] : largest_first) {
    const std::vector<FaceIndex> patch = patches.grow(seed);
    if (patch.size() > 1 && (!wants || std::ranges::any_of(patch, wants))) {
      for (const std::vector<FaceIndex>& disc : patches.discs_of(patch)) {
        std::ranges::transform(disc, std::back_inserter(polygons.emplace_back()),
                               [&](FaceIndex face) { return mesh.handle(face); });
      }
    }
  }
  for (const std::vector<Face>& polygon : polygons) {
    // It refuses only where a face visits a point twice, and those may stay as they are.
    dissolve_faces(mesh, polygon).IgnoreError();
  }
}

}  // namespace arris
