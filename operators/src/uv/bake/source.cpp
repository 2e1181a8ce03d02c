#include "uv/bake/source.h"

#include <arris/material_look.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/pack_uv.h>
#include <arris/operators/tangents.h>
#include <arris/srgb.h>
#include <arris/surface_bounds.h>
#include <arris/uv_layout.h>

#include "face_normals.h"

namespace arris::uv {
namespace {

/// The mean of `value(corner)` at a place.
template <class Value>
auto blend(const SurfacePoint& at, const Value& value) {
  decltype(value(CornerIndex{})) sum{};
  for (const auto [row, weight] : at.corners) {
    sum = sum + (static_cast<float>(weight) * value(CornerIndex{row}));
  }
  return sum;
}

Vec3f product(Vec3f a, Vec3f b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// Beside a steep fold, a smooth normal may point behind a face, which then has no sound frame.
void lift_opposed_normals(Mesh& mesh) {
  constexpr float kLeastRise = 0.1F;
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
  for (const FaceIndex face : raw.faces()) {
    const Vec3f facing = Vec3f::from(normalized(vector_area(raw, face)));
    for (const CornerIndex corner : raw.corners(face)) {
      if (const float lack = kLeastRise - dot(normals[corner], facing); lack > 0) {
        normals[corner] = normalized(normals[corner] + (lack * facing));
      }
    }
  }
}

}  // namespace

absl::Status supply_normals(Mesh& mesh, const std::function<bool(FaceIndex)>& is_crisp,
                            const Context& context) {
  if (mesh.find_attribute(attributes::kNormal)) {
    return absl::OkStatus();
  }
  Mesh marked = mesh;
  if (!mesh.find_attribute(attributes::kSharp) &&
      !mesh.find_attribute(attributes::kSmoothingGroup)) {
    ARRIS_TRY(mark_sharp(marked, {}, context));
    const RawMesh raw = marked.raw();
    const auto flags = marked.raw_values(marked.add_attribute(attributes::kSharp));
    for (const CornerIndex corner : raw.corners()) {
      flags[edge_of(corner)] = flags[edge_of(corner)] && is_crisp(raw.face(corner));
    }
  }
  ARRIS_TRY(normals(marked, {.purpose = NormalsFor::shading, .as_shown = true}, context));
  lift_opposed_normals(marked);
  if (!mesh.find_attribute(attributes::kSharp)) {
    marked.attributes<Edge>().remove(attributes::kSharp.name);
  }
  mesh = std::move(marked);
  return absl::OkStatus();
}

absl::StatusOr<BakeSource> BakeSource::create(const BakeOptions& options, double distance,
                                              double reach, const Context& context) {
  std::shared_ptr<const Mesh> mesh = options.from;
  const bool lacks_tangents = options.maps.normal && !mesh->find_attribute(attributes::kTangent) &&
                              std::ranges::any_of(options.looks, [](const MaterialLook& look) {
                                return !!look.map(Slot::normal).image;
                              });
  if (lacks_tangents || !mesh->find_attribute(attributes::kNormal)) {
    Mesh shaded = *mesh;
    ARRIS_TRY(supply_normals(shaded, [](FaceIndex /*face*/) { return true; }, context));
    if (lacks_tangents) {
      ARRIS_TRY(tangents(shaded, {}, context));
    }
    mesh = std::make_shared<const Mesh>(std::move(shaded));
  }
  return BakeSource(options, std::move(mesh), distance, reach);
}

BakeSource::BakeSource(const BakeOptions& options, std::shared_ptr<const Mesh> mesh,
                       double distance, double reach)
    : options_(&options),
      mesh_(std::move(mesh)),
      search_(*mesh_),
      occluders_(search_),
      distance_(distance),
      reach_(reach),
      slack_(1e-6 * surface_bounds(*mesh_).diagonal()),
      face_normals_(face_normals(mesh_->raw())),
      normals_(mesh_->raw_values(attributes::kNormal)),
      tangents_(mesh_->raw_values(attributes::kTangent)),
      colors_(mesh_->raw_values(attributes::kColor)),
      face_colors_(mesh_->raw_values(attributes::kFaceColor)),
      materials_(mesh_->raw_values(attributes::kMaterial)) {
  std::vector<FaceIndex> opaque;
  for (const FaceIndex face : mesh_->raw().faces()) {
    if (look(face).alpha == MaterialLook::Alpha::opaque) {
      opaque.push_back(face);
    }
  }
  if (options.maps.occlusion && opaque.size() < mesh_->face_count()) {
    occluders_ = SurfaceSearch(*mesh_, opaque);
  }
  for (std::uint32_t set = 0; set <= PackUvOptions::kLastSet; ++set) {
    uvs_.push_back(raw_uvs(*mesh_, set));
  }
}

const MaterialLook& BakeSource::look(FaceIndex face) const {
  static const MaterialLook kPlain;
  const auto material = static_cast<std::size_t>(materials_.empty() ? -1 : materials_[face]);
  return material < options_->looks.size() ? options_->looks[material] : kPlain;
}

MaterialLook BakeSource::merged_look() const {
  const MaterialLook& first = look(*mesh_->raw().faces().begin());
  MaterialLook merged{.metallic = first.metallic, .roughness = first.roughness, .unlit = true};
  const auto needed = std::make_shared<const Image>();
  float brightest = 0;
  for (const FaceIndex face : mesh_->raw().faces()) {
    const MaterialLook& own = look(face);
    brightest = std::max({brightest, own.emissive.x, own.emissive.y, own.emissive.z});
    merged.alpha = std::max(merged.alpha, own.alpha);
    merged.double_sided = merged.double_sided || own.double_sided;
    merged.unlit = merged.unlit && own.unlit;
    if (!merged.map(Slot::metallic_roughness).image &&
        (own.metallic != first.metallic || own.roughness != first.roughness ||
         own.map(Slot::metallic_roughness).image)) {
      merged.map(Slot::metallic_roughness).image = needed;
      merged.metallic = 1;
      merged.roughness = 1;
    }
  }
  merged.emissive = {brightest, brightest, brightest};
  merged.map(Slot::emissive).image = brightest > 0 ? needed : nullptr;
  merged.map(Slot::color).image = needed;
  return merged;
}

Find BakeSource::find(Vec3 origin, Vec3 direction) const {
  const std::function<bool(FaceIndex)> faces_along = [&](FaceIndex face) {
    return dot(face_normals_[face], direction) > 0;
  };
  SurfacePoint place = search_.first_hit({origin, direction, -slack_, distance_}, faces_along);
  if (place.distance > slack_) {
    const SurfacePoint behind = search_.first_hit(
        {origin, -direction, 0, std::min(distance_, place.distance)}, faces_along);
    place = behind.face ? behind : place;
  }
  place = place.face ? place : search_.nearest(origin, faces_along, distance_);
  const bool is_found = bool{place.face};
  place = is_found ? place : search_.nearest(origin);
  const bool is_in_reach = place.distance <= distance_;
  return {place, dot(place.position - origin, direction), is_in_reach, is_in_reach && !is_found};
}

Vec2f BakeSource::uv(const SurfacePoint& at, Slot slot) const {
  const MaterialLook::Map& map = look(at.face).map(slot);
  if (!map.image || map.uv_set >= uvs_.size() || uvs_[map.uv_set].empty()) {
    return {};
  }
  return blend(at, [&](CornerIndex c) { return uvs_[map.uv_set][c]; });
}

Vec4f BakeSource::sample(const SurfacePoint& at, Slot slot) const {
  return look(at.face).sample(slot, uv(at, slot));
}

Vec4f BakeSource::color(const SurfacePoint& at) const {
  const MaterialLook& own = look(at.face);
  const auto painted = [&](CornerIndex corner) {
    return !colors_.empty() ? colors_[corner]
                            : (face_colors_.empty() ? Vec4f{1, 1, 1, 1} : face_colors_[at.face]);
  };
  const Vec3f paint = blend(at, [&](CornerIndex corner) {
    const Vec3f rgb = painted(corner).xyz();
    return options_->has_linear_colors || rgb == Vec3f{1, 1, 1}
               ? rgb
               : Vec3f{srgb_to_linear(rgb.x), srgb_to_linear(rgb.y), srgb_to_linear(rgb.z)};
  });
  const Vec4f texel = sample(at, Slot::color);
  const auto [r, g, b] = product(product(paint, texel.xyz()), own.base_color.xyz());
  const float alpha =
      texel.w * own.base_color.w * blend(at, [&](CornerIndex c) { return painted(c).w; });
  return {r, g, b,
          own.alpha == MaterialLook::Alpha::opaque
              ? 1
              : alpha + (own.alpha == MaterialLook::Alpha::mask ? 0.5F - own.alpha_cutoff : 0)};
}

Vec3f BakeSource::emissive(const SurfacePoint& at) const {
  return product(look(at.face).emissive, sample(at, Slot::emissive).xyz());
}

Vec3f BakeSource::metallic_roughness(const SurfacePoint& at) const {
  const Vec4f texel = sample(at, Slot::metallic_roughness);
  return {1, texel.y * look(at.face).roughness, texel.z * look(at.face).metallic};
}

Vec3 BakeSource::smooth_normal(const SurfacePoint& at) const {
  return Vec3::from(blend(at, [&](CornerIndex c) { return normals_[c]; }));
}

Vec3 BakeSource::normal(const SurfacePoint& at) const {
  Vec3 normal = smooth_normal(at);
  if (!tangents_.empty()) {
    const Vec3f tangent = blend(at, [&](CornerIndex c) { return tangents_[c].xyz(); });
    normal = look(at.face).bent_normal(uv(at, Slot::normal), normal, Vec3::from(tangent),
                                       tangents_[CornerIndex{at.corners[0].row}].w);
  }
  return normalized(normal, face_normals_[at.face]);
}

float BakeSource::openness(const SurfacePoint& at, std::span<const Vec3> rays) const {
  const Vec3 facing = face_normals_[at.face];
  const Vec3 up = normalized(smooth_normal(at), facing);
  const Vec3 right = perpendicular(up);
  const Vec3 ahead = cross(up, right);
  const auto is_open = [&](Vec3 ray) {
    // A ray that smooth shading sends below the face is mirrored in it.
    const Vec3 way = (ray.x * right) + (ray.y * ahead) + (ray.z * up);
    return !occluders_.any_hit({at.position + (10 * slack_ * facing),
                                way - (2 * std::min(dot(way, facing), 0.0) * facing), 0, reach_});
  };
  const float open =
      static_cast<float>(std::ranges::count_if(rays, is_open)) / static_cast<float>(rays.size());
  return open * look(at.face).openness(uv(at, Slot::occlusion));
}

}  // namespace arris::uv
