#include "model/caps.h"

#include <arris/copy_attributes.h>
#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/operators/new_faces.h>
#include <arris/polygon_holes.h>

#include <algorithm>
#include <map>

namespace arris::detail {
namespace {

struct CutLoop {
  std::vector<CutSide> sides = {};
  /// In the plane, as x and y.
  std::vector<Vec3> flat = {};
  Bounds box = {};
  double area = 0;
  std::vector<const CutLoop*> holes = {};
  bool is_hole = false;

  [[nodiscard]] bool surrounds(Vec3 p) const {
    bool is_inside = false;
    for (Vec3 a = flat.back(); const Vec3 b : flat) {
      is_inside ^= (a.y > p.y) != (b.y > p.y) && (cross(b - a, p - a).z > 0) == (b.y > a.y);
      a = b;
    }
    return is_inside;
  }

  /// Judged by the middle of a side, since a hole may touch its outline at a point.
  [[nodiscard]] bool holds(const CutLoop& other) const {
    return box.min.x <= other.box.min.x && box.max.x >= other.box.max.x &&
           box.min.y <= other.box.min.y && box.max.y >= other.box.max.y &&
           surrounds((other.flat[0] + other.flat[1]) / 2);
  }
};

/// Each loop visits a point once. Runs that lead nowhere are left out.
std::vector<CutLoop> chain_loops(std::span<const CutSide> sides) {
  std::multimap<Point, CutSide> leaving;
  std::ranges::for_each(sides, [&](const CutSide& side) { leaving.emplace(side.from, side); });
  std::vector<CutLoop> loops;
  std::vector<CutSide> path;
  std::map<Point, std::size_t> on_path;
  while (!leaving.empty()) {
    const auto next = path.empty() ? leaving.begin() : leaving.lower_bound(path.back().to);
    if (!path.empty() && (next == leaving.end() || next->first != path.back().to)) {
      on_path.erase(path.back().from);
      path.pop_back();
      continue;
    }
    on_path[next->first] = path.size();
    path.push_back(leaving.extract(next).mapped());
    if (const auto start = on_path.find(path.back().to); start != on_path.end()) {
      const std::size_t first = start->second;
      CutLoop loop{{path.begin() + static_cast<std::ptrdiff_t>(first), path.end()}};
      std::ranges::for_each(loop.sides, [&](const CutSide& side) { on_path.erase(side.from); });
      path.resize(first);
      if (loop.sides.size() > 2) {
        loops.push_back(std::move(loop));
      }
    }
  }
  return loops;
}

/// A hole belongs to the smallest outline round it that runs the other way.
void nest_loops(const Mesh& mesh, std::vector<CutLoop>& loops, Vec3 normal) {
  const Vec3 u = perpendicular(normal);
  for (CutLoop& loop : loops) {
    for (const CutSide& side : loop.sides) {
      const Vec3 p = mesh.position(side.from);
      loop.box.add(loop.flat.emplace_back(Vec3{dot(p, u), dot(p, cross(normal, u)), 0}));
    }
    for (std::size_t i = 2; i < loop.flat.size(); ++i) {
      loop.area += cross(loop.flat[i - 1] - loop.flat[0], loop.flat[i] - loop.flat[0]).z;
    }
  }
  std::ranges::sort(loops, {}, [](const CutLoop& loop) {
    return std::pair(std::abs(loop.area), loop.sides.front().side.index());
  });
  for (auto loop = loops.end(); loop != loops.begin();) {
    --loop;
    const auto outer = std::find_if(loop + 1, loops.end(), [&](const CutLoop& other) {
      return (other.area > 0) != (loop->area > 0) && other.holds(*loop);
    });
    if (outer != loops.end() && !outer->is_hole) {
      outer->holes.push_back(&*loop);
      loop->is_hole = true;
    }
  }
}

FlatPatch fill_loop(Mesh& mesh, const CutLoop& loop) {
  std::vector<CutSide> sides = loop.sides;
  std::vector<std::uint32_t> sizes = {static_cast<std::uint32_t>(sides.size())};
  for (const CutLoop* hole : loop.holes) {
    sides.insert(sides.end(), hole->sides.begin(), hole->sides.end());
    sizes.push_back(static_cast<std::uint32_t>(hole->sides.size()));
  }
  FlatPatch patch{.from = std::ranges::max(loop.sides, {}, [&](const CutSide& each) {
                            return edge_length(mesh, mesh.edge(each.side));
                          }).side};
  const auto add = [&](std::span<const CutSide> corners) {
    std::vector<Point> points(corners.size());
    std::ranges::transform(corners, points.begin(), &CutSide::from);
    if (const absl::StatusOr<Face> face = add_face(mesh, points); face.ok()) {
      copy_attributes(mesh, patch.faces.emplace_back(*face), mesh.face(patch.from));
      for (std::size_t i = 0; const Corner corner : mesh.corners(*face)) {
        copy_attributes(mesh, corner, mesh.corner(mesh.next(corners[i++].side)));
      }
    }
  };
  if (loop.holes.empty()) {
    add(sides);
    return patch;
  }
  std::vector<Vec3> positions(sides.size());
  std::ranges::transform(sides, positions.begin(),
                         [&](const CutSide& each) { return mesh.position(each.from); });
  for (const auto [a, b, c] : triangulate_with_holes(positions, sizes)) {
    add(std::array{sides[a], sides[b], sides[c]});
  }
  return patch;
}

}  // namespace

CapCounts add_caps(Mesh& mesh, std::span<const CutSide> sides, Vec3 normal) {
  std::vector<CutLoop> loops = chain_loops(sides);
  nest_loops(mesh, loops, normal);
  std::vector<FlatPatch> patches;
  std::vector<Face> faces;
  std::size_t open_sides = sides.size();
  for (const CutLoop& loop : loops) {
    open_sides -= loop.sides.size();
    if (!loop.is_hole) {
      std::ranges::copy(patches.emplace_back(fill_loop(mesh, loop)).faces,
                        std::back_inserter(faces));
    }
  }
  map_new_faces(mesh, patches);
  shade_new_faces(mesh, faces, degrees(1));
  return {patches.size(), open_sides};
}

}  // namespace arris::detail
