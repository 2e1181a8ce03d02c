#include <absl/container/flat_hash_map.h>
#include <arris/detail/differing_bits.h>
#include <arris/parallel.h>
#include <arris/polygon.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "shading/corner_rings.h"
#include "shading/mikktspace.h"

namespace arris {
namespace {

using detail::differing_bits;
using detail::kBatchSize;
using detail::Ring;
using detail::RingBatch;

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

void set_texture(const Columns& in, CornerIndex corner, CornerIndex ahead, CornerIndex behind,
                 std::size_t lane, detail::TextureLanes& texture) {
  texture.normals.set(lane, in.normals[corner]);
  texture.uvs[0][lane] = in.uvs[corner];
  texture.uvs[1][lane] = in.uvs[ahead];
  texture.uvs[2][lane] = in.uvs[behind];
}

/// A polygon's corner sums the terms of its triangles. They wait in the place of its tangent.
class PolygonTerms {
 public:
  explicit PolygonTerms(const Columns& columns) : in_(columns) {}

  /// The whole face takes the sign of its largest triangle in UV space.
  void add(FaceIndex face) {
    divide(face);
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
    for (const auto& [a, b, c] : triangles_) {
      for (const auto& [own, ahead, behind] : {CornerTriple{a, b, c}, {b, c, a}, {c, a, b}}) {
        sides_.ahead.set(queued_.size(), outline_[ahead] - outline_[own]);
        sides_.behind.set(queued_.size(), outline_[behind] - outline_[own]);
        set_texture(in_, corners_[own], corners_[ahead], corners_[behind], queued_.size(),
                    texture_);
        queued_.push_back(corners_[own]);
        if (queued_.size() == kBatchSize) {
          finish();
        }
      }
    }
  }

  void finish() {
    detail::find_tangent_terms(sides_, texture_, terms_.data());
    for (std::size_t i = 0; i < queued_.size(); ++i) {
      Vec4f& total = in_.tangents[queued_[i]];
      total = {total.x + terms_[i].x, total.y + terms_[i].y, total.z + terms_[i].z, total.w};
    }
    queued_.clear();
  }

 private:
  void divide(FaceIndex face) {
    corners_.clear();
    outline_.clear();
    triangles_.clear();
    for (const CornerIndex corner : in_.raw.corners(face)) {
      corners_.push_back(corner);
      outline_.push_back(in_.raw.position(corner));
    }
    const auto diagonal = [&](std::size_t from) {
      const Vec2f uv = in_.uvs[corners_[from + 2]] - in_.uvs[corners_[from]];
      return std::pair((uv.x * uv.x) + (uv.y * uv.y),
                       squared_length((outline_[from + 2] - outline_[from]).as<Vec3f>()));
    };
    if (corners_.size() != 4) {
      triangulate_polygon(outline_, triangles_);
    } else if (diagonal(0) <= diagonal(1)) {
      triangles_ = {{0, 1, 2}, {0, 2, 3}};
    } else {
      triangles_ = {{0, 1, 3}, {1, 2, 3}};
    }
  }

  detail::SideLanes sides_;
  detail::TextureLanes texture_;
  detail::Lanes<Vec4f> terms_;
  const Columns& in_;
  std::vector<CornerIndex> queued_;
  std::vector<CornerIndex> corners_;
  std::vector<Vec3> outline_;
  std::vector<CornerTriple> triangles_;
};

/// MikkTSpace joins faces by value, so two borders meet wherever the corners at both their ends are
/// equal, whether or not they share points.
detail::Crossings pair_borders(const Columns& in, const Context& context) {
  const RawMesh raw = in.raw;
  const std::vector<HalfEdgeIndex> borders = raw.borders();
  const auto are_equal = [&](CornerIndex a, CornerIndex b) {
    return raw.position(a) == raw.position(b) && in.alike(a, b);
  };
  const auto hash_of = [&](CornerIndex c) {
    // Adding zero turns -0 into 0.
    const Vec3 p = raw.position(c) + Vec3{};
    const Vec3f n = in.normals[c] + Vec3f{};
    const std::array rest = {n.x, n.y, n.z, in.uvs[c].x + 0.0F, in.uvs[c].y + 0.0F, 0.0F};
    const auto [x, y, z] = std::bit_cast<std::array<std::uint64_t, 3>>(p);
    const auto [u, v, w] = std::bit_cast<std::array<std::uint64_t, 3>>(rest);
    return absl::HashOf(x, y, z, u, v, w);
  };
  std::vector<std::pair<std::size_t, std::size_t>> hashes(borders.size());
  const auto hash_ends = [&](std::size_t begin, std::size_t end) {
    for (std::size_t n = begin; n < end; ++n) {
      const HalfEdgeIndex soon = twin(borders[std::min(n + 16, end - 1)]);
      raw.prefetch(twin(borders[std::min(n + 32, end - 1)]));
      for (const CornerIndex c : {soon, raw.next(soon)}) {
        ARRIS_PREFETCH(&in.normals[c]);
        ARRIS_PREFETCH(&in.uvs[c]);
      }
      const HalfEdgeIndex h = twin(borders[n]);
      hashes[n] = {hash_of(h), hash_of(raw.next(h))};
    }
  };
  parallel_for(context, borders.size(), hash_ends, 1024);
  absl::flat_hash_map<std::pair<std::size_t, std::size_t>, HalfEdgeIndex> waiting(borders.size());
  absl::flat_hash_map<std::uint32_t, HalfEdgeIndex> across;
  for (std::size_t n = 0; n < borders.size(); ++n) {
    const HalfEdgeIndex h = twin(borders[n]);
    const auto mate = waiting.extract(std::pair(hashes[n].second, hashes[n].first));
    if (mate && are_equal(mate.mapped(), raw.next(h)) && are_equal(raw.next(mate.mapped()), h)) {
      across[h.value] = mate.mapped();
      across[mate.mapped().value] = h;
    } else {
      waiting.emplace(hashes[n], h);
    }
  }
  return {raw, borders, [&](HalfEdgeIndex h) {
            const auto found = across.find(h.value);
            return found != across.end() ? found->second : HalfEdgeIndex{};
          }};
}

/// Sets the tangents of one batch of rings after another.
class RingTangents {
 public:
  RingTangents(const Columns& columns, const detail::Crossings& crossings, bool has_polygons)
      : batch_(columns.raw, crossings), in_(columns), has_polygons_(has_polygons) {}

  void set(std::size_t begin, std::size_t end) {
    while (batch_.gather(begin, end)) {
      fetch_values();
      for (std::size_t first = 0; first < batch_.size(); first += kBatchSize) {
        find_terms(batch_.sides[first / kBatchSize], first);
      }
      find_groups();
      const std::span<const CornerIndex> corners(batch_.corners.data(), batch_.size());
      const std::span<Vec4f> sums = std::span(batch_.sums).subspan(batch_.rings.size());
      // Some sums belong to no corner, and must not count as failures.
      normals_.assign(batch_.sums.size(), {0.6F, 0.48F, 0.64F, 0});
      for (std::size_t n = 0; n < corners.size(); ++n) {
        normals_[batch_.fans[n]] = values_[n].normal;
      }
      const bool all_hold =
          detail::square_to_normals(normals_.data() + batch_.rings.size(), sums, 1e-15F);
      for (std::size_t n = 0; n < corners.size(); ++n) {
        in_.tangents[corners[n]] = batch_.sums[batch_.fans[n]];
      }
      for (const Ring& ring : std::span(batch_.rings).first(all_hold ? 0 : batch_.rings.size())) {
        mend(ring);
      }
    }
  }

 private:
  /// Nearly all neighbouring corners have the very same bytes, which these are enough to see.
  struct Values {
    Vec4f normal;
    Vec2f uv;
    /// Between the corners on either side of the far end of its side.
    std::uint64_t far_differences;
  };

  ARRIS_NEVER_INLINE void fetch_values() {
    terms_.resize(batch_.corners.size());
    afters_.resize(batch_.corners.size());
    values_.resize(batch_.corners.size());
    const auto uvs = in_.uvs;
    const auto normals = in_.normals;
    for (std::size_t n = 0, count = batch_.size(); n < count; ++n) {
      const CornerIndex own = batch_.corners[n];
      const CornerIndex after = afters_[n] = in_.raw.next(own);
      ARRIS_PREFETCH(&uvs[own]);
      ARRIS_PREFETCH(&normals[half_edge_of(edge_of(own), 0)].x);
      ARRIS_PREFETCH(&normals[half_edge_of(edge_of(own), 1)].z);
      ARRIS_PREFETCH(&uvs[after]);
      ARRIS_PREFETCH(&normals[after].x);
      ARRIS_PREFETCH(&normals[after].z);
    }
  }

  ARRIS_NEVER_INLINE ARRIS_FLATTEN void find_terms(const detail::SideLanes& sides,
                                                   std::size_t first) {
    const Columns& in = in_;
    const auto uvs = in.uvs;
    const auto normals = in.normals;
    const std::size_t count = std::min(kBatchSize, batch_.size() - first);
    const CornerIndex* const corners = batch_.corners.data();
    const CornerIndex* const befores = batch_.befores.data();
    const CornerIndex* const afters = afters_.data();
    for (std::size_t n = first; n < first + count; ++n) {
      ARRIS_PREFETCH(&in.tangents[corners[n]]);
      set_texture(in, corners[n], afters[n], befores[n], n - first, texture_);
    }
    for (std::size_t n = first; Values & values : std::span(values_).subspan(first, count)) {
      const CornerIndex own = corners[n];
      const CornerIndex after = afters[n++];
      std::memcpy(&values.normal.x, &normals[own], sizeof(Vec3f));
      values.normal.w = 0;
      values.uv = uvs[own];
      values.far_differences = differing_bits(uvs[after], uvs[twin(own)]) |
                               differing_bits(normals[after], normals[twin(own)]);
    }
    detail::find_tangent_terms(sides, texture_, &terms_[first]);
    for (std::size_t n = first; n < first + count && has_polygons_; ++n) {
      if (in.raw.next(afters_[n]) != batch_.befores[n]) {
        terms_[n] = in.tangents[batch_.corners[n]];
      }
    }
  }

  /// Two faces join if they have one sign, and equal corners at both ends of their edge.
  void find_groups() {
    const auto is_blank = [&](std::size_t n) { return terms_[n].w == 0; };
    if (std::ranges::count(std::span(terms_).first(batch_.size()), 0.0F, &Vec4f::w) > 0) {
      for (const Ring& ring : batch_.rings) {
        ring.fill_blanks(is_blank, [&](auto to, auto from) { terms_[to].w = terms_[from].w; });
      }
    }
    batch_.end_fans([this, terms = terms_.data(), values = values_.data()](auto a, auto b) {
      return terms[a].w != terms[b].w ||
             ((values[a].far_differences | differing_bits(values[a].uv, values[b].uv) |
               differing_bits(values[a].normal, values[b].normal)) != 0 &&
              !are_joined(a, b));
    });
    batch_.sum_fans(terms_.data());
  }

  [[nodiscard]] ARRIS_NEVER_INLINE bool are_joined(std::size_t a, std::size_t b) const {
    return in_.alike(batch_.corners[a], batch_.corners[b]) &&
           in_.alike(afters_[a], batch_.befores[b]);
  }

  /// Where a group has no direction, the corners of degenerate faces take the tangent of a like
  /// corner beside them.
  void mend(const Ring& ring) {
    const auto tangent = [&](std::size_t n) -> Vec4f& { return in_.tangents[batch_.corners[n]]; };
    bool all_hold = true;
    for (std::uint32_t n = ring.first; n < ring.end; ++n) {
      if (tangent(n).xyz() == Vec3f{}) {
        all_hold = false;
        tangent(n) = detail::or_perpendicular(tangent(n), in_.normals[batch_.corners[n]]);
      }
    }
    const auto pass_on = [&](std::uint32_t from, std::uint32_t to) {
      if (terms_[to].xyz() == Vec3f{} && terms_[from].xyz() != Vec3f{} &&
          in_.alike(batch_.corners[from], batch_.corners[to])) {
        terms_[to] = tangent(to) = tangent(from);
      }
    };
    for (std::uint32_t n = ring.first, last = ring.end - 1; n < ring.end && !all_hold; last = n++) {
      pass_on(last, n);
    }
    for (std::uint32_t n = ring.end, last = ring.first; n-- > ring.first && !all_hold; last = n) {
      pass_on(last, n);
    }
  }

  detail::TextureLanes texture_;
  RingBatch batch_;
  const Columns& in_;
  bool has_polygons_;
  Array<CornerIndex> afters_;
  Array<Values> values_;
  Array<Vec4f> terms_;
  Array<Vec4f> normals_;
};

}  // namespace

void detail::set_tangents(Mesh& mesh, const Context& context) {
  const Columns columns(mesh, context);
  const RawMesh raw = mesh.raw();
  const bool has_polygons = raw.has_polygons();
  parallel_for(
      context, has_polygons ? raw.face_slots() : 0, [&](std::size_t begin, std::size_t end) {
        PolygonTerms terms(columns);
        for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
          if (raw.is_live(face) && !raw.is_triangle(face)) {
            terms.add(face);
          }
        }
        terms.finish();
      });
  const Crossings crossings = pair_borders(columns, context);
  parallel_for(context, raw.point_slots(), [&](std::size_t begin, std::size_t end) {
    RingTangents(columns, crossings, has_polygons).set(begin, end);
  });
}

}  // namespace arris
