#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/region_edit.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <optional>

#include "attributes/corner_shares.h"
#include "edits/face_set.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

/// Makes the new faces beside the old, and then swaps them.
class FaceReplacer {
 public:
  FaceReplacer(Mesh& mesh, const detail::FaceSet& old, std::span<const FaceOutline> outlines)
      : mesh_(mesh), surgeon_(mesh), raw_(surgeon_.raw), old_(old) {
    for (const FaceOutline& outline : outlines) {
      for (const Corner corner : outline.like) {
        echoed_points_.insert(raw_.point(corner.index()).value);
      }
    }
  }

  FaceIndex add(const FaceOutline& outline) {
    std::vector<PointIndex> points(outline.points.size());
    std::ranges::transform(outline.points, points.begin(), &Point::index);
    std::vector<bool> was_unused(points.size());
    std::transform(points.begin(), points.end(), was_unused.begin(),
                   [&](PointIndex p) { return !raw_.vertex(p); });
    const FaceIndex face = surgeon_.add_loose_face(points);
    if (outline.like.empty()) {
      fill_by_place(face, was_unused);
    } else {
      fill_by_corners(face, outline.like);
    }
    return face;
  }

  void swap_in(std::span<const FaceIndex> added) {
    std::vector<std::pair<HalfEdgeIndex, HalfEdgeIndex>> seams;
    // A side that is sewn on gives up its edge, so those with no values to lose go first.
    std::vector<HalfEdgeIndex> others;
    std::vector<HalfEdgeIndex> later;
    const auto heir_of = [&](HalfEdgeIndex h) {
      const auto heir = heirs_.find(h.value);
      return !old_.contains(raw_.face(h)) ? h
                                          : (heir == heirs_.end() ? HalfEdgeIndex{} : heir->second);
    };
    for (const FaceIndex face : added) {
      for (const HalfEdgeIndex h : raw_.corners(face)) {
        const auto entry = forebears_.find(h.value);
        const HalfEdgeIndex old = entry == forebears_.end() ? HalfEdgeIndex{} : entry->second;
        const HalfEdgeIndex other =
            old && raw_.face(twin(old)) ? heir_of(twin(old)) : HalfEdgeIndex{};
        if (other && raw_.face(other) != face && joins(other, raw_.point(twin(h)), raw_.point(h))) {
          if (other == twin(old) || other < h) {
            seams.emplace_back(other, h);
          }
        } else if (!old || raw_.face(twin(old)) ||
                   !joins(old, raw_.point(h), raw_.point(twin(h)))) {
          (old ? later : others).push_back(h);
        }
      }
    }
    for (const FaceIndex face : old_.faces()) {
      surgeon_.remove_face(face);
    }
    for (const auto& [other, h] : seams) {
      surgeon_.sew(twin(other), h);
    }
    others.insert(others.end(), later.begin(), later.end());
    for (const HalfEdgeIndex h : others) {
      const HalfEdgeIndex other = raw_.is_live(h) ? across(raw_, h) : HalfEdgeIndex{};
      if (other && other != twin(h) && raw_.face(other) != raw_.face(h)) {
        surgeon_.sew(twin(other), h);
      }
    }
  }

 private:
  [[nodiscard]] bool joins(HalfEdgeIndex h, PointIndex from, PointIndex to) const {
    return raw_.point(h) == from && raw_.point(twin(h)) == to;
  }

  void copy_corner(CornerIndex to, CornerIndex from) {
    surgeon_.table(Element::corner).copy(to.value, from.value);
    surgeon_.table(Element::vertex).copy(raw_.origin(to).value, raw_.origin(from).value);
  }

  void copy_side(HalfEdgeIndex to, HalfEdgeIndex from) {
    surgeon_.table(Element::half_edge).copy(to.value, from.value);
    surgeon_.table(Element::edge).copy(edge_of(to).value, edge_of(from).value);
  }

  void inherit_side(HalfEdgeIndex to, HalfEdgeIndex from) {
    copy_side(to, from);
    if (heirs_.emplace(from.value, to).second) {
      forebears_.emplace(to.value, from);
    }
  }

  void fill_by_corners(FaceIndex face, std::span<const Corner> like) {
    surgeon_.table(Element::face).copy(face.value, raw_.face(like.front().index()).value);
    for (std::size_t i = 0; const HalfEdgeIndex h : raw_.corners(face)) {
      const CornerIndex own = like[i].index();
      const CornerIndex following = like[++i % like.size()].index();
      copy_corner(h, own);
      if (own != following && raw_.point(twin(own)) == raw_.point(following)) {
        inherit_side(h, own);
      } else if (!echoed_points_.contains(raw_.point(twin(own)).value) &&
                 raw_.point(twin(raw_.next(own))) == raw_.point(following)) {
        copy_side(h, own);  // It stands for the two sides of a point that goes.
      }
    }
  }

  /// The old face under a new one's largest triangle, which faces its way if any near it does.
  [[nodiscard]] FaceIndex face_under(FaceIndex face) {
    Vec3 area;
    Vec3 center = raw_.position(raw_.half_edge(face));
    for (const auto [a, b, c] : triangles_.of(face)) {
      const Vec3 own =
          cross(raw_.position(b) - raw_.position(a), raw_.position(c) - raw_.position(a));
      if (squared_length(own) > squared_length(area)) {
        area = own;
        center = (raw_.position(a) + raw_.position(b) + raw_.position(c)) / 3;
      }
    }
    const SurfacePoint any = search_->nearest(center);
    const SurfacePoint facing = search_->nearest(
        center, [&](FaceIndex old) { return dot(vector_area(raw_, old), area) > 0; },
        any.distance + (1e-6 * std::sqrt(length(area))));
    return facing.face ? facing.face : (any.face ? any.face : old_.faces().front());
  }

  void fill_by_place(FaceIndex face, const std::vector<bool>& was_unused) {
    if (!search_) {
      search_.emplace(mesh_, old_.faces());
      for (const FaceIndex old : old_.faces()) {
        for (const CornerIndex c : raw_.corners(old)) {
          corners_at_[raw_.point(c).value].push_back(c);
        }
      }
    }
    const FaceIndex under = face_under(face);
    surgeon_.table(Element::face).copy(face.value, under.value);
    for (std::size_t i = 0; const HalfEdgeIndex h : raw_.corners(face)) {
      const std::vector<CornerIndex>& there = corners_at_[raw_.point(h).value];
      const auto best = [&](const auto& fits) {
        CornerIndex found;
        for (const CornerIndex c : there) {
          found = fits(c) && (!found || raw_.face(c) == under) ? c : found;
        }
        return found;
      };
      const CornerIndex side =
          best([&](CornerIndex c) { return raw_.point(twin(c)) == raw_.point(twin(h)); });
      const CornerIndex own = best([&](CornerIndex c) { return raw_.face(c) == under; });
      if (own || side) {
        copy_corner(h, own ? own : side);
      } else {
        blend_corner(h, under, was_unused[i]);
      }
      if (side) {
        inherit_side(h, side);
      }
      ++i;
    }
  }

  /// A place on a seam has two values; a step into the old face underneath picks the side.
  void blend_corner(CornerIndex corner, FaceIndex under, bool sets_point) {
    const Vec3 position = raw_.position(corner);
    const Vec3 inward = raw_.position(raw_.half_edge(under)) +
                        raw_.position(twin(raw_.half_edge(under))) +
                        raw_.position(twin(raw_.next(raw_.half_edge(under)))) - (3 * position);
    const SurfacePoint rough = search_->nearest(position + (1e-6 * inward));
    const SurfacePoint place = search_->nearest(
        position, [&](FaceIndex face) { return face == rough.face; },
        rough.distance + (2e-6 * length(inward)));
    if (!place.face) {
      copy_corner(corner, raw_.half_edge(under));
      return;
    }
    surgeon_.table(Element::corner).blend(corner.value, place.corners);
    surgeon_.table(Element::vertex)
        .blend(raw_.origin(corner).value, detail::on_vertices(raw_, place.corners));
    if (sets_point) {
      surgeon_.table(Element::point)
          .blend(raw_.point(corner).value, detail::on_points(raw_, place.corners));
    }
  }

  Mesh& mesh_;
  detail::Surgeon surgeon_;
  RawMesh raw_;
  const detail::FaceSet& old_;
  FaceTriangles triangles_{raw_};
  std::optional<SurfaceSearch> search_;
  absl::flat_hash_map<std::uint32_t, std::vector<CornerIndex>> corners_at_;
  /// The old points that some new corner takes values from.
  absl::flat_hash_set<std::uint32_t> echoed_points_;
  /// The new side for an old one, and the old for a new.
  absl::flat_hash_map<std::uint32_t, HalfEdgeIndex> heirs_;
  absl::flat_hash_map<std::uint32_t, HalfEdgeIndex> forebears_;
};

}  // namespace

absl::StatusOr<std::vector<Face>> replace_faces(Mesh& mesh, std::span<const Face> old_faces,
                                                std::span<const FaceOutline> outlines) {
  const detail::FaceSet old(mesh, old_faces);
  for (const FaceOutline& outline : outlines) {
    std::ranges::for_each(outline.points, [&](Point p) { static_cast<void>(mesh.index(p)); });
    ARRIS_TRY(detail::check_outline(outline.points));
    if (old_faces.empty() ||
        (!outline.like.empty() && outline.like.size() != outline.points.size()) ||
        !std::ranges::all_of(outline.like,
                             [&](Corner c) { return old.contains(mesh.face(c).index()); })) {
      return absl::InvalidArgumentError(
          "a new face needs old ones to take values from, and one of their corners for each of its "
          "points or for none");
    }
  }
  FaceReplacer replacer(mesh, old, outlines);
  std::vector<FaceIndex> added(outlines.size());
  std::ranges::transform(outlines, added.begin(),
                         [&](const FaceOutline& each) { return replacer.add(each); });
  replacer.swap_in(added);
  std::vector<Face> faces(added.size());
  std::ranges::transform(added, faces.begin(), [&](FaceIndex face) { return mesh.handle(face); });
  return faces;
}

}  // namespace arris
