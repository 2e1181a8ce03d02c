#include <absl/container/flat_hash_set.h>
#include <arris/polygon.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "shading/corner_rings.h"
#include "shading/mikktspace.h"
#include "shading/tangent_lanes.h"
#include "shading/triangle_batch.h"

namespace arris {
namespace {

using detail::kBatchSize;

/// Each corner's UV in the set that its face's tangents follow. Empty if all follow the first.
Array<Vec2f> mix_uv_sets(const Mesh& mesh) {
  const auto sets = mesh.raw_values(attributes::kTangentUvSet);
  if (sets.empty()) {
    return {};
  }
  const auto first = mesh.raw_values(attributes::kUv);
  Array<Vec2f> mixed(first.begin(), first.end());
  std::uint32_t set = 0;
  Column<CornerIndex, const Vec2f> uvs;
  for (const FaceIndex face : mesh.raw().faces()) {
    if (std::exchange(set, sets[face]) != sets[face]) {
      uvs = mesh.raw_values(AttributeKey<Corner, Vec2f>{"uv" + std::to_string(set)});
    }
    for (const CornerIndex corner : mesh.raw().corners(face)) {
      mixed[corner.value] = uvs.empty() ? first[corner] : uvs[corner];
    }
  }
  return mixed;
}

struct Columns {
  Columns(Mesh& mesh, const Context& context)
      : raw(mesh.raw()),
        mixed_uvs(mix_uv_sets(mesh)),
        uvs(mixed_uvs.empty() ? mesh.raw_values(attributes::kUv)
                              : decltype(uvs)(mixed_uvs.data(), mixed_uvs.size())),
        normals(mesh.raw_values(attributes::kNormal)),
        tangents(mesh.raw_values(mesh.add_attribute(attributes::kTangent, context))) {}

  [[nodiscard]] bool alike(CornerIndex a, CornerIndex b) const {
    return uvs[a] == uvs[b] && normals[a] == normals[b];
  }

  RawMesh raw;
  Array<Vec2f> mixed_uvs;
  Column<CornerIndex, const Vec2f> uvs;
  Column<CornerIndex, const Vec3f> normals;
  Column<CornerIndex, Vec4f> tangents;
};

/// Writes each corner's term in the place of its tangent, with the sign of its face in w.
class TermWriter {
 public:
  explicit TermWriter(const Columns& columns) : in_(columns) {}

  void write(std::size_t begin, std::size_t end) {
    std::vector<FaceIndex> polygons;
    for (; begin < end; begin += kBatchSize) {
      batch_.gather(in_.raw, begin, std::min(end, begin + kBatchSize), polygons);
      find_terms();
      for (std::size_t i = 0; i < batch_.size; ++i) {
        for (std::size_t k = 0; k < 3; ++k) {
          const Vec3f term = lanes_.corners[k][i];
          in_.tangents[batch_.corners[k][i]] = {term.x, term.y, term.z, lanes_.signs[i]};
        }
      }
    }
    batch_.size = 0;
    for (const FaceIndex face : polygons) {
      queue_polygon(face);
    }
    add_queued_terms();
  }

 private:
  void find_terms() {
    for (std::size_t i = 0; i < batch_.size; ++i) {
      const Vec3& base = in_.raw.position(batch_.points[0][i]);
      lanes_.sides[0].set(i, (in_.raw.position(batch_.points[1][i]) - base).as<Vec3f>());
      lanes_.sides[1].set(i, (in_.raw.position(batch_.points[2][i]) - base).as<Vec3f>());
    }
    for (std::size_t k = 0; k < 3; ++k) {
      for (std::size_t i = 0; i < batch_.size; ++i) {
        lanes_.corners[k].set(i, in_.normals[batch_.corners[k][i]]);
      }
    }
    for (std::size_t k = 0; k < 2; ++k) {
      for (std::size_t i = 0; i < batch_.size; ++i) {
        const Vec2f side = in_.uvs[batch_.corners[k + 1][i]] - in_.uvs[batch_.corners[0][i]];
        lanes_.u[k][i] = side.x;
        lanes_.v[k][i] = side.y;
      }
    }
    if (batch_.size > 0) {
      find_tangent_terms(lanes_);
    }
  }

  void divide_polygon() {
    triangles_.clear();
    if (corners_.size() != 4) {
      triangulate_polygon(outline_, triangles_);
      return;
    }
    const auto diagonal = [&](std::size_t from) {
      const Vec2f uv = in_.uvs[corners_[from + 2]] - in_.uvs[corners_[from]];
      return std::pair((uv.x * uv.x) + (uv.y * uv.y),
                       squared_length((outline_[from + 2] - outline_[from]).as<Vec3f>()));
    };
    if (diagonal(0) <= diagonal(1)) {
      triangles_ = {{0, 1, 2}, {0, 2, 3}};
    } else {
      triangles_ = {{0, 1, 3}, {1, 2, 3}};
    }
  }

  /// The whole face takes the sign of its largest triangle in UV space.
  void queue_polygon(FaceIndex face) {
    corners_.clear();
    outline_.clear();
    for (const CornerIndex corner : in_.raw.corners(face)) {
      corners_.push_back(corner);
      outline_.push_back(in_.raw.position(corner));
    }
    divide_polygon();
    float largest = 0;
    for (const auto& [first, second, third] : triangles_) {
      const Vec2f a = in_.uvs[corners_[second]] - in_.uvs[corners_[first]];
      const Vec2f b = in_.uvs[corners_[third]] - in_.uvs[corners_[first]];
      const float area = (a.x * b.y) - (a.y * b.x);
      largest = std::abs(area) > std::abs(largest) ? area : largest;
    }
    for (const CornerIndex corner : corners_) {
      in_.tangents[corner] = {0, 0, 0, largest == 0 ? 0 : std::copysign(1.0F, largest)};
    }
    for (const CornerTriple& triangle : triangles_) {
      for (std::size_t k = 0; k < 3; ++k) {
        batch_.corners[k][batch_.size] = corners_[triangle[k]];
        batch_.points[k][batch_.size] = in_.raw.point(corners_[triangle[k]]);
      }
      if (++batch_.size == kBatchSize) {
        add_queued_terms();
      }
    }
  }

  void add_queued_terms() {
    find_terms();
    for (std::size_t i = 0; i < batch_.size; ++i) {
      for (std::size_t k = 0; k < 3; ++k) {
        Vec4f& total = in_.tangents[batch_.corners[k][i]];
        const Vec3f sum = total.xyz() + lanes_.corners[k][i];
        total = {sum.x, sum.y, sum.z, total.w};
      }
    }
    batch_.size = 0;
  }

  detail::TangentLanes lanes_;
  const Columns& in_;
  detail::TriangleBatch batch_;
  std::vector<CornerIndex> corners_;
  std::vector<Vec3> outline_;
  std::vector<CornerTriple> triangles_;
};

struct Term {
  CornerIndex corner;
  Vec4f value;
};

/// Sets a group's tangent, and says whether its faces gave it a direction.
bool set_group(const Columns& columns, std::span<const Term> group) {
  Vec3f sum;
  for (const Term& term : group) {
    sum += term.value.xyz();
  }
  const Vec3f normal = columns.normals[group.front().corner];
  const Vec3f along = cross(normal, cross(sum, normal));
  const float size = length(along);
  const bool has_direction = size > 1e-15F && std::isfinite(size);
  const Vec3f unit = has_direction ? (1 / size) * along : perpendicular(normal);
  const Vec4f tangent = {unit.x, unit.y, unit.z, group.front().value.w < 0 ? -1.0F : 1.0F};
  for (const Term& term : group) {
    columns.tangents[term.corner] = tangent;
  }
  return has_direction;
}

/// Lets the corners of degenerate faces take the tangent of a like corner beside them.
void inherit_round(const Columns& columns, std::span<Term> ring) {
  const auto pass_on = [&](const Term& from, Term& to) {
    if (to.value.xyz() == Vec3f{} && from.value.xyz() != Vec3f{} &&
        columns.alike(from.corner, to.corner)) {
      to.value = columns.tangents[to.corner] = columns.tangents[from.corner];
    }
  };
  const std::size_t size = ring.size();
  for (std::size_t i = 0; i < size; ++i) {
    pass_on(ring[(i + size - 1) % size], ring[i]);
  }
  for (std::size_t i = size; i-- > 0;) {
    pass_on(ring[(i + 1) % size], ring[i]);
  }
}

/// MikkTSpace joins faces by value, so two borders meet wherever the corners at both their ends are
/// equal, whether or not they share points.
class Joins {
 public:
  Joins(const Columns& columns, const Context& context) : joined_(columns.raw.edge_slots()) {
    const RawMesh raw = columns.raw;
    std::atomic<bool> has_border = false;
    parallel_for_each<EdgeIndex>(context, raw, [&](EdgeIndex e) {
      const HalfEdgeIndex h = half_edge_of(e);
      const bool is_border = raw.is_border(e);
      const bool joins =
          is_border || (columns.alike(h, raw.next(twin(h))) && columns.alike(twin(h), raw.next(h)));
      joined_[e] = joins ? 1 : 0;
      if (is_border) [[unlikely]] {
        has_border.store(true, std::memory_order_relaxed);
      }
    });
    if (has_border) {
      pair_borders(columns);
    }
  }

  /// For an edge that a ring crosses: whether the corners at both its ends are equal.
  [[nodiscard]] bool is_joined(EdgeIndex e) const { return joined_[e] != 0; }
  [[nodiscard]] HalfEdgeIndex across(HalfEdgeIndex side) const { return across_[edge_of(side)]; }

 private:
  using Side = std::pair<CornerIndex, CornerIndex>;

  void pair_borders(const Columns& columns) {
    const RawMesh raw = columns.raw;
    const auto value = [&](CornerIndex c) {
      const Vec3 p = raw.position(c);
      const Vec3f n = columns.normals[c];
      return std::tuple(p.x, p.y, p.z, n.x, n.y, n.z, columns.uvs[c].x, columns.uvs[c].y);
    };
    const auto ends = [&](Side side) { return std::pair(value(side.first), value(side.second)); };
    const auto hash = [&](Side side) { return absl::HashOf(ends(side)); };
    const auto equal = [&](Side a, Side b) { return a == b || ends(a) == ends(b); };
    absl::flat_hash_set<Side, decltype(hash), decltype(equal)> waiting(0, hash, equal);
    across_.assign(raw.edge_slots(), {});
    for (const CornerIndex h : raw.corners()) {
      if (!raw.is_border(twin(h))) {
        continue;
      }
      if (const auto mate = waiting.extract(Side{raw.next(h), h})) {
        across_[edge_of(h)] = mate.value().first;
        across_[edge_of(mate.value().first)] = h;
      } else {
        waiting.emplace(h, raw.next(h));
      }
    }
  }

  IndexedArray<EdgeIndex, std::uint8_t> joined_;
  IndexedArray<EdgeIndex, HalfEdgeIndex> across_;
};

}  // namespace

void detail::set_tangents(Mesh& mesh, const Context& context) {
  const Columns columns(mesh, context);
  const Joins joins(columns, context);
  parallel_for(context, columns.raw.face_slots(),
               [&](std::size_t begin, std::size_t end) { TermWriter(columns).write(begin, end); });

  const auto everywhere = [](VertexIndex /*v*/) { return true; };
  const auto across = [&](HalfEdgeIndex side) { return joins.across(side); };
  const auto describe = [&](std::span<Term> terms) {
    for (Term& term : terms) {
      term.value = columns.tangents[term.corner];
    }
  };
  const auto ends = [&](const Term& a, const Term& b) {
    return !joins.is_joined(edge_of(a.corner)) || a.value.w != b.value.w;
  };
  detail::visit_rings<Term>(
      columns.raw, context, everywhere, across, describe, [&](std::span<Term> ring, bool closed) {
        detail::fill_blanks(
            ring, closed, [](const Term& term) { return term.value.w == 0; },
            [](Term& to, const Term& from) { to.value.w = from.value.w; });
        bool all_set = true;
        detail::for_each_fan(ring, closed, ends,
                             [&](std::span<Term> group) { all_set &= set_group(columns, group); });
        if (!all_set) [[unlikely]] {
          inherit_round(columns, ring);
        }
        return 0;
      });
}

}  // namespace arris
