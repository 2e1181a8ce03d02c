#include "model/chamfer.h"

#include <arris/copy_attributes.h>
#include <arris/mates.h>
#include <arris/region_edit.h>

#include <algorithm>

namespace arris::detail {
namespace {

class ChamferPlan {
 public:
  ChamferPlan(Mesh& mesh, Attribute<Edge, bool> is_chosen)
      : mesh_(mesh),
        raw_(mesh.raw()),
        is_chosen_(is_chosen),
        arriving_(raw_.half_edge_slots()),
        leaving_(raw_.half_edge_slots()),
        strips_(raw_.half_edge_slots()),
        has_patch_(raw_.point_slots()) {}

  /// Gives each run of faces between two chosen edges a point of its own.
  void part_point(Point point) {
    std::vector<CornerIndex> fan = single_fan(raw_, point.index());
    const auto starts_run = [&](CornerIndex c) { return chosen(c) || !across(raw_, c); };
    std::ranges::rotate(fan, std::ranges::find_if(fan, starts_run));
    FaceOutline patch;
    const auto add_sector = [&] {
      const Point copy = patch.points.emplace_back(add_point(mesh_, mesh_.position(point)));
      copy_attributes(mesh_, copy, point);
      patch.like.push_back(corner(fan.front()));
    };
    for (const CornerIndex c : fan) {
      if (starts_run(c)) {
        add_sector();
      }
      arriving_[c.value] = leaving_[c.value] = patch.points.back();
    }
    if (patch.points.size() == 1) {
      // The strip ends in the middle one of three faces, which gains a side.
      add_sector();
      arriving_[fan[1].value] = arriving_[fan[2].value] = leaving_[fan[2].value] =
          patch.points.back();
    }
    if (patch.points.size() > 2) {
      const auto uvs = std::as_const(mesh_).raw_values(attributes::kUv);
      has_patch_[point.index().value] = true;
      patches_.push_back(
          {std::move(patch), *std::ranges::find_if(fan, [&](CornerIndex c) { return chosen(c); }),
           !uvs.empty() && std::ranges::any_of(fan, [&](CornerIndex c) {
             const HalfEdgeIndex other = across(raw_, c);
             return other && (uvs[c] != uvs[raw_.next(other)] || uvs[other] != uvs[raw_.next(c)]);
           })});
    }
    parted_.push_back(point);
  }

  absl::StatusOr<Chamfer> build() {
    Chamfer chamfer;
    std::vector<Face> old_faces;
    std::vector<FaceOutline> outlines;
    for (const Face face : mesh_.faces()) {
      if (std::ranges::any_of(raw_.corners(face.index()),
                              [&](CornerIndex c) { return bool{leaving_[c.value]}; })) {
        outlines.push_back(drawn_back(old_faces.emplace_back(face)));
      }
    }
    for (const HalfEdgeIndex h : raw_.corners()) {
      if (const HalfEdgeIndex other = chosen(h) ? across(raw_, h) : HalfEdgeIndex{};
          other && h < other) {
        strips_[h.value] = strips_[other.value] = chamfer.strips.size();
        chamfer.strips.push_back({{}, {end_of(h, other), end_of(other, h)}});
        outlines.push_back(outline_of(chamfer.strips.back(), h));
      }
    }
    for (const PatchPlan& patch : patches_) {
      chamfer.patches.push_back({{}, strips_[patch.side.value], patch.has_seam});
      outlines.push_back(patch.outline);
    }
    ARRIS_ASSIGN(const std::vector<Face> faces, replace_faces(mesh_, old_faces, outlines));
    std::ranges::for_each(parted_, [&](Point point) { remove_point(mesh_, point); });
    std::size_t n = old_faces.size();
    for (Chamfer::Strip& strip : chamfer.strips) {
      strip.face = faces[n++];
      const auto& [first, second] = strip.ends;
      for (const HalfEdge side : mesh_.half_edges(strip.face)) {
        const std::pair ends(mesh_.point(mesh_.origin(side)), mesh_.point(mesh_.target(side)));
        if (ends == std::pair(second.right, first.left) ||
            ends == std::pair(first.right, second.left)) {
          chamfer.sides.push_back(side);
        }
      }
    }
    std::ranges::for_each(chamfer.patches, [&](Chamfer::Patch& patch) { patch.face = faces[n++]; });
    return chamfer;
  }

 private:
  struct PatchPlan {
    FaceOutline outline;
    HalfEdgeIndex side;
    bool has_seam;
  };

  [[nodiscard]] bool chosen(HalfEdgeIndex h) const {
    return mesh_.raw_values(is_chosen_)[edge_of(h)];
  }
  [[nodiscard]] Corner corner(CornerIndex c) const { return mesh_.corner(mesh_.handle(c)); }
  [[nodiscard]] Point or_own(Point point, CornerIndex c) const {
    return point ? point : mesh_.handle(raw_.point(c));
  }

  [[nodiscard]] FaceOutline drawn_back(Face face) const {
    FaceOutline outline;
    for (const CornerIndex c : raw_.corners(face.index())) {
      if (arriving_[c.value] != leaving_[c.value]) {
        outline.points.push_back(arriving_[c.value]);
      }
      outline.points.push_back(or_own(leaving_[c.value], c));
      outline.like.resize(outline.points.size(), corner(c));
    }
    return outline;
  }

  [[nodiscard]] Chamfer::End end_of(HalfEdgeIndex h, HalfEdgeIndex other) const {
    return {or_own(leaving_[h.value], h), or_own(arriving_[raw_.next(other).value], h),
            raw_.position(h),
            has_patch_[raw_.point(h).value] ? normalized(raw_.position(other) - raw_.position(h))
                                            : Vec3{}};
  }

  /// All its values are from one face, so that it never straddles a seam.
  [[nodiscard]] FaceOutline outline_of(const Chamfer::Strip& strip, HalfEdgeIndex h) const {
    FaceOutline outline;
    for (CornerIndex c = h; const Chamfer::End& end : strip.ends) {
      outline.points.push_back(end.left);
      if (end.right != end.left) {
        outline.points.push_back(end.right);
      }
      outline.like.resize(outline.points.size(), corner(c));
      c = raw_.next(c);
    }
    return outline;
  }

  Mesh& mesh_;
  RawMesh raw_;
  Attribute<Edge, bool> is_chosen_;
  /// Per corner, the new point of the side that arrives there and of the one that leaves.
  std::vector<Point> arriving_;
  std::vector<Point> leaving_;
  /// Per side of a chosen edge, the number of its strip.
  std::vector<std::size_t> strips_;
  std::vector<bool> has_patch_;
  std::vector<PatchPlan> patches_;
  std::vector<Point> parted_;
};

}  // namespace

std::vector<CornerIndex> single_fan(RawMesh raw, PointIndex point) {
  const std::vector<CornerIndex> all = snapshot(raw.corners(point));
  const auto first = std::ranges::find_if(all, [&](CornerIndex c) { return !across(raw, c); });
  std::vector<CornerIndex> fan;
  for (CornerIndex c = first != all.end() ? *first : all.front();
       c && fan.size() < all.size() && (fan.empty() || c != fan.front());
       c = across(raw, raw.prev(c))) {
    fan.push_back(c);
  }
  // No two of its edges may be mates, but for the two sides of a cut.
  std::vector<PointIndex> neighbors(fan.size());
  std::ranges::transform(fan, neighbors.begin(), [&](CornerIndex c) { return raw.point(twin(c)); });
  if (first != all.end()) {
    neighbors.push_back(raw.point(raw.prev(fan.back())));
  }
  std::ranges::sort(neighbors);
  return fan.size() == all.size() && std::ranges::adjacent_find(neighbors) == neighbors.end()
             ? fan
             : std::vector<CornerIndex>{};
}

absl::StatusOr<Chamfer> make_chamfer(Mesh& mesh, Attribute<Edge, bool> is_chosen,
                                     const std::vector<bool>& is_held) {
  ChamferPlan plan(mesh, is_chosen);
  for (const Point point : snapshot(mesh.points())) {
    if (!is_held[point.index().value] && std::ranges::any_of(mesh.outgoing(point), [&](HalfEdge h) {
          return mesh.value(is_chosen, mesh.edge(h));
        })) {
      plan.part_point(point);
    }
  }
  return plan.build();
}

}  // namespace arris::detail
