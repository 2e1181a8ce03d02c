#include "repair/nesting.h"

#include <absl/container/flat_hash_map.h>
#include <arris/measure.h>

#include <algorithm>
#include <numeric>

namespace arris::detail {
namespace {

/// A shell's furthest point in one of the six directions.
struct Probe {
  Vec3 position;
  std::uint32_t shell = 0;
};
constexpr std::size_t kProbes = 6;

bool encloses(const Bounds& outer, const Bounds& inner) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(outer.min[axis] < inner.min[axis] && inner.max[axis] < outer.max[axis])) {
      return false;
    }
  }
  return true;
}

/// Seen along x, twice the area of the triangle. Swapping `a` and `b` negates it exactly.
double side_of(Vec3 place, Vec3 a, Vec3 b) {
  return ((a.y - place.y) * (b.z - place.z)) - ((a.z - place.z) * (b.y - place.y));
}

/// Whether a ray along +x meets a triangle. One through an edge meets just one of its two faces.
bool ray_meets(Vec3 from, const std::array<Vec3, 3>& corners) {
  double weighed = 0;
  int left = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 a = corners[(i + 1) % 3];
    const Vec3 b = corners[(i + 2) % 3];
    const double side = side_of(from, a, b);
    const double tie = a.z != b.z ? a.z - b.z : b.y - a.y;
    const double sign = side != 0 ? side : tie;
    left += sign > 0 ? 1 : (sign < 0 ? -1 : 0);
    weighed += side * (corners[i].x - from.x);
  }
  return std::abs(left) == 3 && left * weighed > 0;
}

std::vector<Probe> find_probes(RawMesh raw, const Shells& shells, std::vector<Bounds>& boxes) {
  std::vector<Probe> probes(kProbes * shells.count);
  for (const CornerIndex corner : raw.corners()) {
    const std::uint32_t shell = shells.of_face[raw.face(corner)];
    if (shell == Shells::kNone) {
      continue;
    }
    const Vec3 p = raw.position(corner);
    for (int axis = 0; axis < 3; ++axis) {
      if (p[axis] < boxes[shell].min[axis]) {
        probes[(kProbes * shell) + axis] = {p, shell};
      }
      if (p[axis] > boxes[shell].max[axis]) {
        probes[(kProbes * shell) + axis + 3] = {p, shell};
      }
    }
    boxes[shell].add(p);
  }
  std::ranges::sort(probes, {}, [](const Probe& probe) { return probe.position.y; });
  return probes;
}

}  // namespace

Nesting find_nesting(const Mesh& mesh, const Shells& shells) {
  const RawMesh raw = mesh.raw();
  std::vector<Bounds> boxes(shells.count);
  const std::vector<Probe> probes = find_probes(raw, shells, boxes);

  // By probe and shell: whether a ray from the one crosses the other an odd number of times.
  absl::flat_hash_map<std::pair<std::size_t, std::uint32_t>, bool> is_inside;
  for (const FaceIndex face : raw.faces()) {
    const std::uint32_t shell = shells.of_face[face];
    const HalfEdgeIndex first = raw.half_edge(face);
    for (HalfEdgeIndex h = raw.next(first); shell != Shells::kNone && raw.next(h) != first;
         h = raw.next(h)) {
      const std::array corners = {raw.position(first), raw.position(h), raw.position(twin(h))};
      const auto [low, high] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
      for (auto probe = std::ranges::lower_bound(probes, low, {},
                                                 [](const Probe& each) { return each.position.y; });
           probe != probes.end() && probe->position.y <= high; ++probe) {
        if (encloses(boxes[shell], boxes[probe->shell]) && ray_meets(probe->position, corners)) {
          is_inside[{probe - probes.begin(), shell}] ^= true;
        }
      }
    }
  }
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> probes_inside;
  for (const auto& [key, inside] : is_inside) {
    probes_inside[{probes[key.first].shell, key.second}] += inside ? 1 : 0;
  }

  Nesting nesting{std::vector(shells.count, Shells::kNone),
                  std::vector<std::uint32_t>(shells.count)};
  const auto size_of = [&](std::uint32_t shell) {
    return std::pair(boxes[shell].diagonal(), shell);
  };
  for (const auto& [pair, count] : probes_inside) {
    std::uint32_t& container = nesting.container[pair.first];
    if (count == kProbes &&
        (container == Shells::kNone || size_of(pair.second) < size_of(container))) {
      container = pair.second;
    }
  }
  std::iota(nesting.outermost_first.begin(), nesting.outermost_first.end(), 0);
  std::ranges::sort(nesting.outermost_first, std::greater{}, size_of);
  return nesting;
}

}  // namespace arris::detail
