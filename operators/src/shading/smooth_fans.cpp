#include "shading/smooth_fans.h"

#include "shading/corner_rings.h"
#include "shading/face_weights.h"
#include "shading/point_sums.h"
#include "shading/whole_fans.h"

namespace arris::detail {
namespace {

struct Wedge {
  CornerIndex corner;
  Vec3f normal;
  float weight = 0;
  FaceIndex face;
  bool is_flagged = false;
};

Vec3f normal_of(std::span<const Wedge> fan) {
  NormalSum total;
  for (const Wedge& wedge : fan) {
    total.add(wedge.normal, wedge.weight);
  }
  const Vec3f direction = total.direction();
  return direction == Vec3f{} ? normalized(fan.front().normal, kFallbackNormal) : direction;
}

}  // namespace

absl::StatusOr<BendLimit> BendLimit::of(Angle angle) {
  if (!(angle.degrees() >= 0 && angle.degrees() <= 180)) {
    return absl::InvalidArgumentError("the angle must be from 0 to 180 degrees");
  }
  // The slack treats alike all the sides of a prism that meet at just the angle, rounding aside.
  constexpr Angle kSlack = degrees(0.01);
  const double chord = 2 * std::sin((angle.radians() + kSlack.radians()) / 2);
  BendLimit limit;
  limit.chord_ = std::min(limit.chord_, static_cast<float>(chord * chord));
  return limit;
}

absl::StatusOr<std::size_t> shade_fans(Mesh& mesh, const FanRule& rule, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  const RawMesh raw = mesh.raw();
  const StoredWeights weights(mesh, rule.weight, context);
  ARRIS_TRY(context.checkpoint(0.5));

  const bool reads_old = rule.keeps_old_breaks && mesh.find_attribute(attributes::kNormal);
  const auto sharp = mesh.raw_values(attributes::kSharp);
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal, context));
  const auto was_broken = [&](HalfEdgeIndex h) {
    return normals_break(normals[h], normals[raw.next(twin(h))]);
  };
  const auto is_kept_sharp = [&](HalfEdgeIndex h) {
    return (!sharp.empty() && sharp[edge_of(h)]) ||
           (reads_old && (was_broken(h) || was_broken(twin(h))));
  };
  const WholeFans whole(raw, weights, rule.bend, is_kept_sharp, context);
  const std::size_t whole_count = whole.shade(normals, context);

  const MateTable mates(mesh, MateTable::Scope::borders);
  const auto is_left = [&](VertexIndex v) { return !whole.contains(raw.point(v)); };
  const auto describe = [&](std::span<Wedge> wedges) {
    for (Wedge& wedge : wedges) {
      wedge.face = raw.face(wedge.corner);
      wedge.weight = weights.corners[wedge.corner];
      wedge.is_flagged = false;
    }
    for (Wedge& wedge : wedges) {
      wedge.normal = weights.normals[wedge.face];
      ARRIS_PREFETCH(&normals[wedge.corner]);
    }
    for (Wedge& wedge : sharp.empty() ? std::span<Wedge>{} : wedges) {
      const EdgeIndex e = edge_of(wedge.corner);
      wedge.is_flagged =
          sharp[e] || (!mates.empty() && raw.is_border(twin(wedge.corner)) && sharp[mates.next(e)]);
    }
  };
  const auto ends = [&, bend = rule.bend](const Wedge& a, const Wedge& b) {
    return bend.is_exceeded(a.normal, b.normal) || a.is_flagged ||
           (reads_old && normals_break(normals[a.corner], normals[b.corner]));
  };
  const auto across = [&](HalfEdgeIndex h) { return mates.across(h); };
  const auto shade_ring = [&](std::span<Wedge> ring, bool closed) {
    fill_blanks(
        ring, closed, [](const Wedge& wedge) { return wedge.weight == 0; },
        [](Wedge& to, const Wedge& from) { to.normal = from.normal; });
    std::size_t fans = 0;
    for_each_fan(ring, closed, ends, [&](std::span<Wedge> fan) {
      const Vec3f normal = normal_of(fan);
      for (const Wedge& wedge : fan) {
        normals[wedge.corner] = normal;
      }
      ++fans;
    });
    return fans;
  };
  return whole_count + visit_rings<Wedge>(raw, context, is_left, across, describe, shade_ring);
}

Array<Vec3f> fan_normals(Mesh& mesh, const Context& context) {
  const auto normals = mesh.raw_values(mesh.find_attribute(attributes::kNormal));
  Array<Vec3f> other(normals.begin(), normals.end());
  shade_fans(mesh, {.keeps_old_breaks = true}, context.unstoppable()).IgnoreError();
  std::ranges::swap_ranges(other, normals);
  return other;
}

void square_tangents(Mesh& mesh, const Context& context) {
  const auto attribute = mesh.find_attribute(attributes::kTangent);
  const auto normals = mesh.raw_values(attributes::kNormal);
  if (!attribute || normals.empty()) {
    return;
  }
  const RawMesh raw = mesh.raw();
  const auto tangents = mesh.raw_values(attribute);
  parallel_for_each<CornerIndex>(context, raw, [&](CornerIndex c) {
    if (!raw.is_border(c)) {
      const Vec3f along = cross(normals[c], cross(tangents[c].xyz(), normals[c]));
      const Vec3f unit =
          squared_length(along) > 1e-8F ? normalized(along) : perpendicular(normals[c]);
      tangents[c] = {unit.x, unit.y, unit.z, tangents[c].w < 0 ? -1.0F : 1.0F};
    }
  });
}

IndexedArray<EdgeIndex, std::uint8_t> bent_edges(const Mesh& mesh, BendLimit limit,
                                                 const Context& context) {
  const RawMesh raw = mesh.raw();
  const StoredWeights weights(mesh, NormalWeight::angle, context);
  return test_edges(raw, MateTable(mesh, MateTable::Scope::borders), context,
                    [&](HalfEdgeIndex h, HalfEdgeIndex other) {
                      const Vec3f a = weights.normals[raw.face(h)];
                      const Vec3f b = weights.normals[raw.face(other)];
                      return limit.is_exceeded(a, b) && a != Vec3f{} && b != Vec3f{};
                    });
}

}  // namespace arris::detail
