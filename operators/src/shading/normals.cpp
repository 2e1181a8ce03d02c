// Each corner brings its face's normal and a weight. A point's displacement normal is the sum of
// them all, and a smooth fan's shading normal the sum of its own.

#include <arris/detail/differing_bits.h>
#include <arris/measure.h>
#include <arris/operators/normals.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "shading/corner_rings.h"
#include "shading/corner_weights.h"
#include "shading/morph_shading.h"
#include "shading/smooth_fans.h"
#include "shading/triangle_sums.h"

namespace arris {
namespace detail {
namespace {

/// A batch of rings, with each corner's unit normal and its term of a sum.
class WeighedRings {
 public:
  WeighedRings(const Weighting& weighting, const Crossings& crossings)
      : batch(weighting.raw, crossings), weighting_(weighting) {}

  bool gather(std::size_t& begin, std::size_t end, std::span<const std::uint8_t> is_wanted) {
    if (!batch.gather(begin, end, is_wanted)) {
      return false;
    }
    for (std::size_t first = 0; first < batch.size(); first += kBatchSize) {
      weigh(batch.sides[first / kBatchSize], first);
    }
    return true;
  }

  [[nodiscard]] auto normals() const {
    return [x = x_.data(), y = y_.data(), z = z_.data()](std::size_t n) {
      return Vec3f{x[n], y[n], z[n]};
    };
  }

  void end_fans_at_bends(BendLimit limit) {
    const auto is_blank = [&](std::size_t n) { return terms_[n].w == 0; };
    for (const Ring& ring : std::span(batch.rings).first(has_blanks_ ? batch.rings.size() : 0)) {
      ring.fill_blanks(is_blank, [&](std::size_t to, std::size_t from) {
        std::tie(x_[to], y_[to], z_[to]) = std::tuple(x_[from], y_[from], z_[from]);
      });
    }
    batch.end_fans(
        [limit, at = normals()](auto a, auto b) { return limit.is_exceeded(at(a), at(b)); });
  }

  /// Makes unit vectors of the batch's sums, or zeros. A point's last ring stands for them all.
  std::size_t find_normals() {
    const std::size_t count = batch.sum_fans(terms_.data());
    for (std::size_t n = 1; n < batch.rings.size(); ++n) {
      if (batch.rings[n].point == batch.rings[n - 1].point) [[unlikely]] {
        add_to(batch.sums[n], batch.sums[n - 1]);
      }
    }
    some_cancel = !find_directions(batch.sums);
    return count;
  }

  void set_at_points(Column<PointIndex, Vec3f> out) const {
    for (std::size_t n = 0, first = 0; n < batch.rings.size(); ++n) {
      const Ring& ring = batch.rings[n];
      if (n + 1 == batch.rings.size() || batch.rings[n + 1].point != ring.point) {
        const Vec3f normal = batch.sums[n].xyz();
        out[ring.point] =
            some_cancel && normal == Vec3f{} ? one_sided_normal(first, ring.end) : normal;
        first = ring.end;
      }
    }
  }

  RingBatch batch;
  bool some_cancel = false;

 private:
  void weigh(const SideLanes& sides, std::size_t first) {
    const std::size_t count = std::min(kBatchSize, batch.size() - first);
    weigh_by_angle(sides, count, 1, lanes_);
    if (weighting_.kind != NormalWeight::angle || !weighting_.polygons.empty()) {
      for (std::size_t i = 0; i < count; ++i) {
        weighting_.adjust(batch.corners[first + i], sides, i, lanes_);
      }
    }
    has_blanks_ = (first > 0 && has_blanks_) ||
                  std::count(&lanes_.weights[0][0], lanes_.weights[0].data() + count, 0.0F) > 0;
    const std::size_t rows = batch.corners.size();
    terms_.resize(rows);
    weigh_normals(lanes_, 0, &terms_[first]);
    for (const auto& [all, own] :
         {std::pair{&x_, &lanes_.normals.x}, {&y_, &lanes_.normals.y}, {&z_, &lanes_.normals.z}}) {
      all->resize(rows);
      std::ranges::copy(*own, &(*all)[first]);
    }
  }

  /// Where a point's faces cancel out: the mean of those that face the way its first face does. On
  /// a double-sided sheet that picks the same side at every point.
  [[nodiscard]] Vec3f one_sided_normal(std::size_t begin, std::size_t end) const {
    FaceIndex first;
    Vec3f side = kFallbackNormal;
    for (std::size_t n = begin; n < end; ++n) {
      if (const FaceIndex face = weighting_.raw.face(batch.corners[n]);
          terms_[n].w > 0 && face < first) {
        first = face;
        side = normals()(n);
      }
    }
    Vec3f sum;
    for (std::size_t n = begin; n < end; ++n) {
      sum += terms_[n].w > 0 && dot(normals()(n), side) > 0 ? normals()(n) : Vec3f{};
    }
    return normalized(sum, side);
  }

  const Weighting& weighting_;
  WeightLanes lanes_;
  Array<float> x_;
  Array<float> y_;
  Array<float> z_;
  Array<Vec4f> terms_;
  bool has_blanks_ = false;
};

template <class Visitor>
void for_each_batch(const Weighting& weighting, const Crossings& crossings,
                    std::span<const std::uint8_t> is_wanted, const Context& context,
                    const Visitor& visitor) {
  parallel_for(context, weighting.raw.point_slots(), [&](std::size_t begin, std::size_t end) {
    for (WeighedRings rings(weighting, crossings); rings.gather(begin, end, is_wanted);) {
      visitor(rings);
    }
  });
}

/// Rings go on wherever `across` finds a face.
struct Cuts {
  explicit Cuts(const Mesh& mesh)
      : mates(mesh, MateTable::Scope::borders),
        borders(mates.empty() ? std::vector<HalfEdgeIndex>{} : mesh.raw().borders()),
        crossings(mesh.raw(), borders, [&](HalfEdgeIndex h) { return mates.across(h); }) {}

  MateTable mates;
  /// Empty if none has a mate.
  std::vector<HalfEdgeIndex> borders;
  Crossings crossings;
};

/// Any but the first may be empty.
struct ShadingColumns {
  Column<CornerIndex, Vec3f> normals;
  Column<CornerIndex, Vec4f> tangents = {};
  Column<PointIndex, Vec3f> at_points = {};
};

std::size_t shade(const Mesh& mesh, const FanRule& rule, Column<CornerIndex, const Vec3f> old,
                  const ShadingColumns& out, const Context& context) {
  const Cuts cuts(mesh);
  const auto flags = mesh.raw_values(attributes::kSharp);
  Array<std::uint8_t> sharp(flags.begin(), flags.end());
  for (const HalfEdgeIndex h :
       std::span(cuts.borders).first(sharp.empty() ? 0 : cuts.borders.size())) {
    sharp[edge_of(h).value] = flags[edge_of(h)] || flags[cuts.mates.next(edge_of(h))] ? 1 : 0;
  }
  std::atomic<std::size_t> total = 0;
  const auto shade_batch = [&](WeighedRings& rings) {
    RingBatch& batch = rings.batch;
    const std::span<const CornerIndex> corners(batch.corners.data(), batch.size());
    for (const CornerIndex c : corners) {
      ARRIS_PREFETCH(&out.normals[c]);
      ARRIS_PREFETCH(out.tangents.empty() ? nullptr : &out.tangents[c]);
    }
    rings.end_fans_at_bends(rule.bend);
    if (!sharp.empty()) {
      batch.end_fans([=, at = sharp.data()](auto a, auto /*b*/) {
        return at[edge_of(corners[a]).value] != 0;
      });
    }
    if (!old.empty()) {
      batch.end_fans([=](auto a, auto b) {
        return differing_bits(old[corners[a]], old[corners[b]]) != 0 &&
               normals_break(old[corners[a]], old[corners[b]]);
      });
    }
    total += rings.find_normals();
    for (std::size_t n = 0; n < corners.size() && rings.some_cancel; ++n) {
      if (Vec4f& sum = batch.sums[batch.fans[n]]; sum.xyz() == Vec3f{}) {
        const auto [x, y, z] = normalized(rings.normals()(n), kFallbackNormal);
        sum = {x, y, z, 0};
      }
    }
    const auto normal_at = [sums = batch.sums.data(), fans = batch.fans.data()](
                               std::size_t n) -> const Vec4f& { return sums[fans[n]]; };
    for (std::size_t n = 0; n < corners.size(); ++n) {
      out.normals[corners[n]] = normal_at(n).xyz();
    }
    if (!out.tangents.empty()) {
      square_corners(corners, normal_at, out.tangents);
    }
    if (!out.at_points.empty()) {
      rings.set_at_points(out.at_points);
    }
  };
  for_each_batch(Weighting(mesh, rule.weight, context), cuts.crossings, {}, context, shade_batch);
  return total;
}

void give_unused_points_normals(RawMesh raw, Column<PointIndex, Vec3f> normals,
                                const Context& context) {
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    if (!raw.vertex(p)) [[unlikely]] {
      normals[p] = kFallbackNormal;
    }
  });
}

void set_displacement_normals(Mesh& mesh, NormalWeight weight, const Context& context) {
  const auto out = mesh.raw_values(mesh.add_attribute(attributes::kDisplacementNormal, context));
  const Weighting weighting(mesh, weight, context);
  const auto is_left = weight == NormalWeight::angle ? sum_triangles(weighting, out, context)
                                                     : Array<std::uint8_t>{};
  if (!is_left.empty() && std::memchr(is_left.data(), 1, is_left.size()) == nullptr) {
    return;
  }
  for_each_batch(weighting, {}, is_left, context, [&](WeighedRings& rings) {
    rings.find_normals();
    rings.set_at_points(out);
  });
  give_unused_points_normals(mesh.raw(), out, context);
}

/// Gives flat faces their own normals, whose breaks will then end the fans round them.
void seed_flat_faces(Mesh& mesh, bool as_shown) {
  const RawMesh raw = mesh.raw();
  const auto groups = std::as_const(mesh).raw_values(attributes::kSmoothingGroup);
  const auto by_default = as_shown ? std::as_const(mesh).raw_values(attributes::kFlatByDefault)
                                   : Column<FaceIndex, const bool>{};
  if (groups.empty() && by_default.empty()) {
    return;
  }
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
  for (const FaceIndex face : raw.faces()) {
    if ((!groups.empty() && groups[face] == 0) || (!by_default.empty() && by_default[face])) {
      const Vec3f normal = unit_normal(raw, face);
      for (const CornerIndex corner : raw.corners(face)) {
        normals[corner] = normal;
      }
    }
  }
}

}  // namespace

Vec3f unit_normal(RawMesh raw, FaceIndex face) {
  const Vec3 base = raw.position(raw.half_edge(face));
  double size = 0;
  for (const PointIndex p : raw.points(face)) {
    size += squared_length(raw.position(p) - base);
  }
  const Vec3 area = vector_area(raw, face);
  return 2 * length(area) > kFlatShare * size ? normalized(area).as<Vec3f>() : Vec3f{};
}

std::size_t shade_fans(Mesh& mesh, const FanRule& rule, const Context& context) {
  const auto old = rule.keeps_old_breaks ? std::as_const(mesh).raw_values(attributes::kNormal)
                                         : Column<CornerIndex, const Vec3f>{};
  ShadingColumns out{mesh.raw_values(mesh.add_attribute(attributes::kNormal, context))};
  if (const auto tangents = mesh.find_attribute(attributes::kTangent);
      tangents && rule.squares_tangents) {
    out.tangents = mesh.raw_values(tangents);
  }
  if (rule.sets_points) {
    out.at_points = mesh.raw_values(mesh.add_attribute(attributes::kDisplacementNormal, context));
    give_unused_points_normals(mesh.raw(), out.at_points, context);
  }
  return shade(mesh, rule, old, out, context);
}

Array<Vec3f> fan_normals(const Mesh& mesh, const Context& context) {
  Array<Vec3f> normals(mesh.raw().half_edge_slots(), Vec3f{});
  shade(mesh, {}, mesh.raw_values(attributes::kNormal), {{normals.data(), normals.size()}},
        context);
  return normals;
}

void renew_displacement_normals(Mesh& mesh, PointIndex first, const Context& context) {
  const auto normals = mesh.raw_values(mesh.find_attribute(attributes::kDisplacementNormal));
  const auto renew = [&](WeighedRings& rings) {
    rings.find_normals();
    const Array<Ring>& all = rings.batch.rings;
    for (std::size_t n = 0; n < all.size(); ++n) {
      const Vec3f normal = rings.batch.sums[n].xyz();
      if (all[n].point >= first && normal != Vec3f{} &&
          (n + 1 == all.size() || all[n + 1].point != all[n].point)) {
        normals[all[n].point] = normal;
      }
    }
  };
  for_each_batch(Weighting(mesh, NormalWeight::angle, context), {}, {}, context, renew);
}

IndexedArray<HalfEdgeIndex, std::uint8_t> bent_sides(const Mesh& mesh, BendLimit limit,
                                                     const Context& context) {
  IndexedArray<HalfEdgeIndex, std::uint8_t> is_bent(mesh.raw().half_edge_slots(), 0);
  const auto mark = [&](const WeighedRings& rings) {
    for (const Ring& ring : rings.batch.rings) {
      for (std::uint32_t n = ring.first; n < ring.end - (ring.is_closed ? 0 : 1); ++n) {
        const Vec3f a = rings.normals()(n);
        const Vec3f b = rings.normals()(n + 1 < ring.end ? n + 1 : ring.first);
        is_bent[rings.batch.corners[n]] =
            limit.is_exceeded(a, b) && a != Vec3f{} && b != Vec3f{} ? 1 : 0;
      }
    }
  };
  for_each_batch(Weighting(mesh, NormalWeight::angle, context), Cuts(mesh).crossings, {}, context,
                 mark);
  return is_bent;
}

}  // namespace detail

absl::StatusOr<Report> normals(Mesh& mesh, const NormalsOptions& options, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (options.purpose == NormalsFor::displacement) {
    detail::set_displacement_normals(mesh, options.weight, context);
    return Report{};
  }
  const bool are_new = !mesh.find_attribute(attributes::kNormal);
  if (are_new) {
    detail::seed_flat_faces(mesh, options.as_shown);
  }
  detail::shade_fans(mesh,
                     {.weight = options.weight,
                      .keeps_old_breaks = true,
                      .sets_points = options.purpose == NormalsFor::both},
                     context);
  detail::renew_morph_shading(mesh, {.adds_normals = are_new}, context);
  return Report{};
}

absl::Status refresh_shading(Mesh& mesh, const Context& context) {
  const bool needs_normals =
      mesh.find_attribute(attributes::kTangent) && mesh.find_attribute(attributes::kUv);
  if (needs_normals || mesh.find_attribute(attributes::kNormal)) {
    ARRIS_TRY(context.checkpoint(0));
    detail::shade_fans(mesh, {.keeps_old_breaks = true, .squares_tangents = false}, context);
  }
  detail::follow_normals(mesh, context);
  return absl::OkStatus();
}

}  // namespace arris
