#include "shared_borders.h"

#include <arris/edit.h>
#include <arris/equal_positions.h>
#include <arris/mates.h>
#include <arris/nearest.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace arris::detail {
namespace {

constexpr AttributeKey<Point, Vec3> kPlaceBefore{"arris.border_start"};

struct OpenEdge {
  SegmentSearch::Ends ends;
  /// The shading normal halfway along, or zero.
  Vec3 normal;
  bool is_shared = false;
  bool is_pinned = false;
  bool is_smooth = false;
};

/// Those that would still be open after an exact weld.
std::vector<OpenEdge> open_edges_of(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  std::vector<HalfEdgeIndex> sides;
  Array<Vec3> ends;
  for (const HalfEdgeIndex h : raw.half_edges()) {
    if (raw.is_border(h)) {
      sides.push_back(twin(h));
      ends.insert(ends.end(), {raw.position(twin(h)), raw.position(h)});
    }
  }
  const Array<std::uint32_t> first = first_equal_positions(ends);
  std::vector<std::pair<std::pair<std::uint32_t, std::uint32_t>, std::size_t>> keys;
  keys.reserve(sides.size());
  for (std::size_t n = 0; n < sides.size(); ++n) {
    keys.emplace_back(std::minmax(first[2 * n], first[(2 * n) + 1]), n);
  }
  std::ranges::sort(keys);
  const auto normals = mesh.raw_values(attributes::kNormal);
  std::vector<OpenEdge> open;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    if ((k == 0 || keys[k - 1].first != keys[k].first) &&
        (k + 1 == keys.size() || keys[k + 1].first != keys[k].first)) {
      const std::size_t n = keys[k].second;
      open.push_back({{ends[2 * n], ends[(2 * n) + 1]},
                      normals.empty() ? Vec3{}
                                      : Vec3::from(normalized(normals[sides[n]] +
                                                              normals[raw.next(sides[n])]))});
    }
  }
  return open;
}

void mark_shared_edges(std::vector<std::vector<OpenEdge>>& edges, const SceneSpace& scene,
                       double tolerance) {
  constexpr std::size_t kMostPlacedEdges = 1'000'000;
  struct Owner {
    OpenEdge* edge;
    const Transform* copy;
    bool is_repeated;
  };
  std::vector<Owner> owners;
  std::vector<SegmentSearch::Ends> placed;
  for (std::size_t mesh = 0; mesh < edges.size(); ++mesh) {
    const std::vector<Transform>& copies = scene.copies_of(mesh);
    for (const Transform& copy : copies) {
      if (copy != Transform{} && placed.size() > kMostPlacedEdges) {
        continue;
      }
      for (OpenEdge& edge : edges[mesh]) {
        owners.push_back({&edge, &copy, copies.size() > 1});
        placed.push_back({copy.map_position(edge.ends[0]), copy.map_position(edge.ends[1])});
      }
    }
  }
  const SegmentSearch search(std::move(placed));
  for (std::size_t n = 0; n < owners.size(); ++n) {
    const auto [a, b] = search.segments()[n];
    for (const std::size_t other : search.within((a + b) / 2.0, tolerance)) {
      const auto [c, d] = search.segments()[other];
      // Edges that merely cross share no length.
      if (owners[other].copy == owners[n].copy ||
          length(cross(b - a, normalized(d - c))) > 4 * tolerance) {
        continue;
      }
      for (OpenEdge* edge : {owners[n].edge, owners[other].edge}) {
        edge->is_shared = true;
        edge->is_pinned = edge->is_pinned || owners[n].is_repeated || owners[other].is_repeated;
        edge->is_smooth = dot(owners[n].edge->normal, owners[other].edge->normal) > 0.999;
      }
    }
  }
}

}  // namespace

/// A point on a shared border.
struct SharedBorders::Member {
  std::size_t mesh;
  PointIndex point;
  Vec3 start;
  bool is_pinned;
  bool is_smooth;
  /// It was added only to match another mesh's point, and has no say in where they go.
  bool follows = false;
};

SharedBorders::SharedBorders(Asset& asset, const SceneSpace& scene, double diagonal)
    : tolerance_(1e-5 * diagonal) {
  std::vector<std::vector<OpenEdge>> edges(asset.meshes.size());
  for (std::size_t n = 0;
       n < edges.size() && std::max(asset.meshes.size(), asset.instances.size()) > 1; ++n) {
    edges[n] = open_edges_of(asset.meshes[n].mesh);
  }
  mark_shared_edges(edges, scene, tolerance_);
  for (std::size_t n = 0; n < edges.size(); ++n) {
    std::erase_if(edges[n], [](const OpenEdge& edge) { return !edge.is_shared; });
    if (edges[n].empty()) {
      continue;
    }
    Side& side = sides_.emplace_back(Side{n, {}, {}, {}});
    std::vector<SegmentSearch::Ends> segments;
    for (const OpenEdge& edge : edges[n]) {
      segments.push_back(edge.ends);
      side.is_pinned.push_back(edge.is_pinned);
      side.is_smooth.push_back(edge.is_smooth);
    }
    side.edges = SegmentSearch(std::move(segments));
    Mesh& mesh = asset.meshes[n].mesh;
    std::ranges::copy(mesh.raw_positions(),
                      mesh.raw_values(mesh.add_attribute(kPlaceBefore)).begin());
    mesh.add_attribute(attributes::kHeld);
  }
  for (const Member& member : list_members(asset)) {
    Mesh& mesh = asset.meshes[member.mesh].mesh;
    mesh.raw_values(mesh.find_attribute(attributes::kHeld))[member.point] = true;
  }
}

std::vector<SharedBorders::Member> SharedBorders::list_members(const Asset& asset) const {
  std::vector<Member> members;
  for (const Side& side : sides_) {
    const RawMesh raw = asset.meshes[side.mesh].mesh.raw();
    const auto starts = asset.meshes[side.mesh].mesh.raw_values(kPlaceBefore);
    std::vector<bool> is_seen(raw.point_slots(), starts.empty());
    for (const HalfEdgeIndex h : raw.half_edges()) {
      if (!raw.is_border(h) || is_seen[raw.point(h).value]) {
        continue;
      }
      const PointIndex p = raw.point(h);
      is_seen[p.value] = true;
      if (const std::vector<std::size_t> on = side.edges.within(starts[p], tolerance_);
          !on.empty()) {
        members.push_back(
            {side.mesh, p, starts[p],
             std::ranges::any_of(on, [&](std::size_t n) { return side.is_pinned[n]; }),
             std::ranges::all_of(on, [&](std::size_t n) { return side.is_smooth[n]; })});
      }
    }
  }
  return members;
}

/// Splits each side's edges at the points that only another side has.
void SharedBorders::match_points(Asset& asset, std::vector<Member>& members) const {
  std::set<std::pair<std::size_t, PointIndex>> is_member;
  for (const Member& member : members) {
    is_member.emplace(member.mesh, member.point);
  }
  std::vector<std::pair<std::size_t, std::array<PointIndex, 2>>> owners;
  std::vector<SegmentSearch::Ends> segments;
  for (const Member& member : members) {
    const Mesh& mesh = asset.meshes[member.mesh].mesh;
    for (const HalfEdgeIndex h : mesh.raw().outgoing(member.point)) {
      if (const PointIndex to = mesh.raw().point(twin(h));
          mesh.raw().is_border(h) && is_member.contains({member.mesh, to})) {
        owners.push_back({member.mesh, {member.point, to}});
        segments.push_back({member.start, mesh.raw_values(kPlaceBefore)[to]});
      }
    }
  }
  const SegmentSearch search(std::move(segments));
  std::map<std::size_t, std::map<double, Member>> splits;
  for (const Member& member : members) {
    for (const std::size_t n :
         member.is_pinned ? std::vector<std::size_t>{} : search.within(member.start, tolerance_)) {
      const auto [a, b] = search.segments()[n];
      if (owners[n].first != member.mesh &&
          std::min(length(member.start - a), length(member.start - b)) > tolerance_) {
        splits[n].emplace(nearest_share(member.start, a, b), member);
      }
    }
  }
  for (const auto& [n, places] : splits) {
    Mesh& mesh = asset.meshes[owners[n].first].mesh;
    auto [from, to] = owners[n].second;
    double done = 0;
    for (const auto& [share, other] : places) {
      const HalfEdgeIndex h = find_half_edge(mesh.raw(), from, to);
      if (h && share < 1 &&
          length(other.start - mesh.raw_values(kPlaceBefore)[from]) > tolerance_) {
        from = split_edge(mesh, mesh.handle(h), (share - done) / (1 - done)).index();
        done = share;
        members.push_back({owners[n].first, from, mesh.raw_values(kPlaceBefore)[from], false,
                           other.is_smooth, true});
      }
    }
  }
}

void SharedBorders::settle(Asset& asset, const std::vector<const Member*>& group) {
  const auto mesh_of = [&](const Member* member) -> Mesh& {
    return asset.meshes[member->mesh].mesh;
  };
  const auto position_of = [&](const Member* member) -> Vec3& {
    return mesh_of(member).raw_positions()[member->point];
  };
  const auto has_stayed = [&](const Member* member) {
    return length(position_of(member) - member->start) <= 1e-14 * length(member->start);
  };
  if (std::ranges::any_of(
          group, [&](const Member* member) { return member->is_pinned || has_stayed(member); })) {
    std::ranges::for_each(group,
                          [&](const Member* member) { position_of(member) = member->start; });
    return;
  }
  Vec3 move;
  Vec3f normal;
  double count = 0;
  for (const Member* member : group) {
    move += member->follows ? Vec3{} : position_of(member) - member->start;
    count += member->follows ? 0 : 1;
    const auto normals = std::as_const(mesh_of(member)).raw_values(attributes::kNormal);
    normal +=
        normals.empty() ? Vec3f{} : normals[*mesh_of(member).raw().corners(member->point).begin()];
  }
  normal = normalized(normal);
  const Vec3 place = group.front()->start + (move / std::max(count, 1.0));
  for (const Member* member : group) {
    position_of(member) = place;
    const auto attribute = mesh_of(member).find_attribute(attributes::kNormal);
    const auto corners = mesh_of(member).raw().corners(member->point);
    if (!attribute || !member->is_smooth || normal == Vec3f{}) {
      continue;
    }
    // A hard edge that ends here stays one.
    const auto normals = mesh_of(member).raw_values(attribute);
    if (std::ranges::all_of(corners, [&](CornerIndex c) {
          return dot(normals[c], normals[*corners.begin()]) > 0.999F;
        })) {
      std::ranges::for_each(corners, [&](CornerIndex c) { normals[c] = normal; });
    }
  }
}

void SharedBorders::close(Asset& asset) const {
  std::vector<Member> members = list_members(asset);
  match_points(asset, members);
  std::vector<SegmentSearch::Ends> places;
  places.reserve(members.size());
  for (const Member& member : members) {
    places.push_back({member.start, member.start});
  }
  const SegmentSearch search(std::move(places));
  std::vector<bool> is_settled(members.size());
  for (std::size_t first = 0; first < members.size(); ++first) {
    std::vector<const Member*> group;
    for (const std::size_t n : is_settled[first]
                                   ? std::vector<std::size_t>{}
                                   : search.within(members[first].start, 2 * tolerance_)) {
      if (!is_settled[n]) {
        is_settled[n] = true;
        group.push_back(&members[n]);
      }
    }
    if (!group.empty()) {
      settle(asset, group);
    }
  }
  for (const Side& side : sides_) {
    asset.meshes[side.mesh].mesh.attributes<Point>().remove(kPlaceBefore.name);
    asset.meshes[side.mesh].mesh.attributes<Point>().remove(attributes::kHeld.name);
  }
}

}  // namespace arris::detail
