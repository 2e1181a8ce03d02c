#include <absl/container/flat_hash_map.h>
#include <arris/buffers.h>
#include <arris/operators/normals.h>
#include <arris/operators/tangents.h>
#include <arris/polygon.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "corner_rings.h"
#include "fast_angle.h"
#include "smooth_fans.h"
#include "triangle_batch.h"
#include "unwelded.h"

namespace arris {
namespace {

using detail::kBatchSize;
using detail::Lanes;
using detail::VectorLanes;

struct Columns {
  explicit Columns(Mesh& mesh)
      : raw(mesh.raw()),
        uvs(mesh.raw_values(attributes::kUv)),
        normals(mesh.raw_values(attributes::kNormal)),
        tangents(mesh.raw_values(mesh.add_attribute(attributes::kTangent))) {}

  [[nodiscard]] bool alike(CornerIndex a, CornerIndex b) const {
    return uvs[a] == uvs[b] && normals[a] == normals[b];
  }

  RawMesh raw;
  Column<CornerIndex, const Vec2f> uvs;
  Column<CornerIndex, const Vec3f> normals;
  Column<CornerIndex, Vec4f> tangents;
};

float uv_area(Vec2f a, Vec2f b) { return (a.x * b.y) - (a.y * b.x); }

/// The sign of a triangle's UV area; 0 if it has none, or a side of no length.
float uv_sign(Vec3f a, Vec3f b, Vec2f uv_a, Vec2f uv_b) {
  const float area = uv_area(uv_a, uv_b);
  const float shortest = std::min({dot(a, a), dot(b, b), squared_length(a - b)});
  const float sign = (area > 0 ? 1.0F : 0.0F) - (area < 0 ? 1.0F : 0.0F);
  return shortest > 0 ? sign : 0;
}

/// What a triangle adds at the corner between two of its sides: the direction of increasing u, off
/// the normal, as long as the corner's angle seen along the normal.
inline Vec3f corner_term(Vec3f direction, Vec3f a, Vec3f b, Vec3f normal) {
  const Vec3f along = direction - dot(normal, direction) * normal;
  const float angle = detail::fast_angle(std::abs(dot(normal, cross(a, b))),
                                         dot(a, b) - (dot(normal, a) * dot(normal, b)));
  const float size = length(along);
  return (size > 0 ? angle / size : 0) * along;
}

/// Writes each corner's term in the place of its tangent, with the sign of its face in w.
class TermWriter {
 public:
  explicit TermWriter(const Columns& columns) : in_(columns) {}

  void write(std::size_t begin, std::size_t end) {
    for (; begin < end; begin += kBatchSize) {
      batch_.gather(in_.raw, begin, std::min(end, begin + kBatchSize),
                    [&](FaceIndex face) { write_polygon(face); });
      write_triangles();
    }
  }

 private:
  void write_triangles() {
    for (std::size_t i = 0; i < batch_.size; ++i) {
      const Vec3 base = in_.raw.position(batch_.points[0][i]);
      const Vec2f uv = in_.uvs[batch_.corners[0][i]];
      const Vec3f a = (in_.raw.position(batch_.points[1][i]) - base).as<Vec3f>();
      const Vec3f b = (in_.raw.position(batch_.points[2][i]) - base).as<Vec3f>();
      const Vec2f uv_a = in_.uvs[batch_.corners[1][i]] - uv;
      const Vec2f uv_b = in_.uvs[batch_.corners[2][i]] - uv;
      sides_[0].set(i, a);
      sides_[1].set(i, b - a);
      sides_[2].set(i, -b);
      signs_[i] = uv_sign(a, b, uv_a, uv_b);
      directions_.set(i, signs_[i] * (uv_b.y * a - uv_a.y * b));
    }
    for (std::size_t k = 0; k < 3; ++k) {
      for (std::size_t i = 0; i < batch_.size; ++i) {
        values_.set(i, in_.normals[batch_.corners[k][i]]);
      }
      ahead_ = sides_[k];
      behind_ = sides_[(k + 2) % 3];
      for (std::size_t i = 0; i < kBatchSize; ++i) {
        values_.set(i, corner_term(directions_[i], ahead_[i], -behind_[i], values_[i]));
      }
      for (std::size_t i = 0; i < batch_.size; ++i) {
        in_.tangents[batch_.corners[k][i]] = {values_.x[i], values_.y[i], values_.z[i], signs_[i]};
      }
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
  void write_polygon(FaceIndex face) {
    corners_.clear();
    outline_.clear();
    for (const CornerIndex corner : in_.raw.corners(face)) {
      corners_.push_back(corner);
      outline_.push_back(in_.raw.position(corner));
      in_.tangents[corner] = {};
    }
    divide_polygon();
    float largest = 0;
    float face_sign = 0;
    for (const CornerTriple& triangle : triangles_) {
      const auto side = [&](std::size_t from, std::size_t to) {
        return (outline_[triangle[to % 3]] - outline_[triangle[from]]).as<Vec3f>();
      };
      const Vec2f uv_a = in_.uvs[corners_[triangle[1]]] - in_.uvs[corners_[triangle[0]]];
      const Vec2f uv_b = in_.uvs[corners_[triangle[2]]] - in_.uvs[corners_[triangle[0]]];
      const float sign = uv_sign(side(0, 1), side(0, 2), uv_a, uv_b);
      if (const float area = sign * uv_area(uv_a, uv_b); area > largest) {
        largest = area;
        face_sign = sign;
      }
      const Vec3f direction = sign * (uv_b.y * side(0, 1) - uv_a.y * side(0, 2));
      for (std::size_t k = 0; k < 3; ++k) {
        const CornerIndex corner = corners_[triangle[k]];
        const Vec3f sum =
            in_.tangents[corner].xyz() +
            corner_term(direction, side(k, k + 1), side(k, k + 2), in_.normals[corner]);
        in_.tangents[corner] = {sum.x, sum.y, sum.z};
      }
    }
    for (const CornerIndex corner : corners_) {
      in_.tangents[corner].w = face_sign;
    }
  }

  const Columns& in_;
  detail::TriangleBatch batch_;
  std::array<VectorLanes<float>, 3> sides_;
  VectorLanes<float> ahead_;
  VectorLanes<float> behind_;
  VectorLanes<float> directions_;
  VectorLanes<float> values_;  // A corner's normal, and then its term.
  Lanes<float> signs_{};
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

void set_tangents(Mesh& mesh, detail::CornerRings& rings, const Context& context) {
  const Columns columns(mesh);
  const RawMesh raw = columns.raw;
  const auto joined =
      detail::test_edges(raw, rings.mates, context, [&](HalfEdgeIndex h, HalfEdgeIndex other) {
        return columns.alike(h, raw.next(other)) && columns.alike(other, raw.next(h));
      });
  parallel_for(context, raw.face_slots(),
               [&](std::size_t begin, std::size_t end) { TermWriter(columns).write(begin, end); });

  const auto describe = [&](CornerIndex c) { return Term{c, columns.tangents[c]}; };
  const auto ends = [&](const Term& a, const Term& b) {
    return joined[edge_of(a.corner)] == 0 || a.value.w != b.value.w;
  };
  parallel_for(context, raw.point_slots(), [&](std::size_t begin, std::size_t end) {
    rings.visit(begin, end, describe, [&](std::span<Term> ring, bool closed) {
      detail::fill_blanks(
          ring, closed, [](const Term& term) { return term.value.w == 0; },
          [](Term& to, const Term& from) { to.value.w = from.value.w; });
      bool all_set = true;
      detail::for_each_fan(ring, closed, ends,
                           [&](std::span<Term> group) { all_set &= set_group(columns, group); });
      if (!all_set) [[unlikely]] {
        inherit_round(columns, ring);
      }
    });
  });
}

/// Whether faces might meet where the mesh's own links do not lead from one to the other.
bool has_hidden_neighbors(RawMesh raw, const MateTable& mates) {
  const auto branches = [&](HalfEdgeIndex h) {
    return raw.is_border(h) && !mates.is_open(edge_of(h)) && !mates.across(twin(h));
  };
  return (!mates.empty() && std::ranges::any_of(raw.half_edges(), branches)) ||
         detail::count_unwelded_points(raw) > 0;
}

/// MikkTSpace joins corners by value, so this works on a copy whose points are the distinct values.
absl::Status set_tangents_by_value(Mesh& mesh, const Context& context) {
  const Columns columns(mesh);
  absl::flat_hash_map<std::array<std::uint32_t, 11>, std::uint32_t> numbers;
  std::vector<Vec3> positions;
  Buffers buffers;
  std::vector<std::uint32_t> sizes;
  for (const FaceIndex face : columns.raw.faces()) {
    sizes.push_back(0);
    for (const CornerIndex c : columns.raw.corners(face)) {
      // Adding zero turns -0 into 0.
      const auto place =
          std::bit_cast<std::array<std::uint32_t, 6>>(columns.raw.position(c) + Vec3{});
      const auto normal = std::bit_cast<std::array<std::uint32_t, 3>>(columns.normals[c] + Vec3f{});
      const auto uv = std::bit_cast<std::array<std::uint32_t, 2>>(columns.uvs[c] + Vec2f{});
      std::array<std::uint32_t, 11> key{};
      std::ranges::copy(uv,
                        std::ranges::copy(normal, std::ranges::copy(place, key.begin()).out).out);
      const auto [entry, is_new] = numbers.try_emplace(key, positions.size());
      if (is_new) {
        positions.push_back(columns.raw.position(c));
        buffers.normals.push_back(columns.normals[c]);
        buffers.uvs.push_back(columns.uvs[c]);
      }
      buffers.indices.push_back(entry->second);
      buffers.source_corners.push_back(c);
      ++sizes.back();
    }
  }
  BufferView view = buffers.view();
  view.positions = positions;
  view.face_sizes = sizes;
  BufferMap map;
  ARRIS_ASSIGN(Mesh copy, from_buffers(view, &map, context));
  detail::CornerRings rings(copy);
  set_tangents(copy, rings, context);

  const auto found = copy.raw_values(attributes::kTangent);
  for (std::size_t i = 0; i < map.corners.size(); ++i) {
    const CornerIndex c = buffers.source_corners[i];
    const Point point = copy.handle(PointIndex{buffers.indices[i]});
    if (map.corners[i]) {
      columns.tangents[c] = found[map.corners[i]];
    } else if (copy.vertex(point)) {
      columns.tangents[c] = found[*copy.raw().corners(point.index()).begin()];
    } else {
      set_group(columns, std::array{Term{c, {}}});
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Report> tangents(Mesh& mesh, const TangentsOptions& /*options*/,
                                const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (!mesh.find_attribute(attributes::kUv)) {
    return Report{{}, {"the mesh has no UVs, so it gets no tangents"}};
  }
  if (!mesh.find_attribute(attributes::kNormal)) {
    ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::shading}, context));
  }
  detail::CornerRings rings(mesh);
  if (has_hidden_neighbors(mesh.raw(), rings.mates)) {
    ARRIS_TRY(set_tangents_by_value(mesh, context));
  } else {
    set_tangents(mesh, rings, context);
  }
  return Report{};
}

}  // namespace arris
