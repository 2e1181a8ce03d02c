#include <arris/detail/operator_parts.h>
#include <arris/operators/authored_normals.h>
#include <arris/operators/normals.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>

#include "shading/morph_shading.h"
#include "shading/smooth_fans.h"

namespace arris {
namespace {

constexpr AttributeKey<Corner, Vec3f> kFacing{"arris.facing", attributes::kNormal.rules};

/// Calls `visitor(corner, face_normal)`, on any thread, where a normal points behind its face.
template <class Visitor>
void for_each_opposed(const Mesh& mesh, const Context& context, const Visitor& visitor) {
  const RawMesh raw = mesh.raw();
  if (const auto normals = mesh.raw_values(attributes::kNormal); !normals.empty()) {
    parallel_for_each<FaceIndex>(context, raw, [&](FaceIndex face) {
      const Vec3f facing = detail::unit_normal(raw, face);
      for (const CornerIndex c : raw.corners(face)) {
        if (dot(normals[c], facing) < -1e-3F) {
          visitor(c, facing);
        }
      }
    });
  }
}

}  // namespace

bool detail::has_opposed_normals(const Mesh& mesh, const Context& context) {
  std::atomic<bool> has_any = false;
  for_each_opposed(mesh, context,
                   [&](CornerIndex /*corner*/, Vec3f /*facing*/) { has_any = true; });
  return has_any;
}

void detail::lift_opposed_normals(Mesh& mesh, const Context& context) {
  // Enough to stay in front when a file rounds it to bytes.
  constexpr float kLean = 0.03F;
  const auto attribute = mesh.find_attribute(attributes::kNormal);
  if (!attribute) {
    return;
  }
  const auto normals = mesh.raw_values(attribute);
  std::atomic<bool> has_lifted = false;
  for_each_opposed(mesh, context, [&](CornerIndex c, Vec3f facing) {
    normals[c] = normalized(normals[c] + (kLean - dot(normals[c], facing)) * facing, facing);
    has_lifted = true;
  });
  if (has_lifted) {
    square_tangents(mesh, context);
  }
}

void note_facing(Mesh& mesh, const Context& context) {
  if (mesh.find_attribute(attributes::kNormal)) {
    const Array<Vec3f> facing = detail::fan_normals(mesh, context);
    std::ranges::copy(facing, mesh.raw_values(mesh.add_attribute(kFacing, context)).begin());
  }
}

void forget_facing(Mesh& mesh) { mesh.attributes<Corner>().remove(kFacing.name); }

absl::Status tilt_shading(Mesh& mesh, const Context& context) {
  const auto before = std::as_const(mesh).raw_values(kFacing);
  const auto attribute = mesh.find_attribute(attributes::kNormal);
  if (before.empty() || !attribute) {
    forget_facing(mesh);
    return refresh_shading(mesh, context);
  }
  const Array<Vec3f> after = detail::fan_normals(mesh, context);
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(attribute);
  parallel_for_each<CornerIndex>(context, raw, [&](CornerIndex c) {
    if (raw.is_border(c)) {
      return;
    }
    // A face that was made from nothing has no note, and a computed normal has nothing to keep.
    const bool is_authored = before[c] != Vec3f{} && normals[c] != Vec3f{} &&
                             detail::normals_break(normals[c], before[c]);
    normals[c] =
        is_authored ? detail::turned(normals[c], before[c], after[c.value]) : after[c.value];
  });
  forget_facing(mesh);
  detail::follow_normals(mesh, context);
  return absl::OkStatus();
}

bool is_flat_shaded(const Mesh& mesh) {
  constexpr float kOneDegree = 0.9998F;
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(attributes::kNormal);
  return !normals.empty() && std::ranges::all_of(raw.faces(), [&](FaceIndex face) {
    const Vec3f own = detail::unit_normal(raw, face);
    return own == Vec3f{} || std::ranges::all_of(raw.corners(face), [&](CornerIndex c) {
             return dot(normalized(normals[c]), own) > kOneDegree;
           });
  });
}

void renew_facets(Mesh& mesh, const Context& context) {
  const auto attribute = mesh.find_attribute(attributes::kNormal);
  if (!attribute) {
    return;
  }
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(attribute);
  const auto is_uniform = [&](FaceIndex face) {
    return std::ranges::none_of(raw.corners(face), [&](CornerIndex c) {
      return detail::normals_break(normals[c], normals[raw.next(c)]);
    });
  };
  // Facets meet where every face has one normal throughout, but not all have the same.
  std::vector<PointIndex> between_facets;
  for (const PointIndex p : raw.points()) {
    const auto corners = raw.corners(p);
    if (std::ranges::any_of(corners,
                            [&](CornerIndex c) {
                              return detail::normals_break(normals[c], normals[*corners.begin()]);
                            }) &&
        std::ranges::all_of(raw.faces(p), is_uniform)) {
      between_facets.push_back(p);
    }
  }
  if (!between_facets.empty()) {
    const Array<Vec3f> facing = detail::fan_normals(mesh, context);
    for (const PointIndex p : between_facets) {
      for (const CornerIndex c : raw.corners(p)) {
        normals[c] = facing[c.value];
      }
    }
  }
  detail::square_tangents(mesh, context);
}

}  // namespace arris
