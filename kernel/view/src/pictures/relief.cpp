#include "pictures/relief.h"

#include <arris/io/materials.h>
#include <arris/material_look.h>
#include <arris/uv_layout.h>

#include "formats/gltf/semantic.h"

namespace arris::view {

std::vector<MaterialLook> read_reliefs(const Asset& asset, const Log& log) {
  constexpr std::array kSlots = {MaterialLook::Slot::normal, MaterialLook::Slot::occlusion};
  Report report;
  std::vector<MaterialLook> looks =
      looks_of(asset, kSlots, &report).value_or(std::vector<MaterialLook>{});
  for (const std::string& warning : report.warnings) {
    log.write(LogLevel::warning, warning);
  }
  const bool has_maps = std::ranges::any_of(looks, [&](const MaterialLook& look) {
    return look.map(kSlots[0]).image || look.map(kSlots[1]).image;
  });
  return has_maps ? looks : std::vector<MaterialLook>{};
}

Relief::Relief(const Part& part, std::span<const MaterialLook> looks)
    : part_(&part),
      looks_(looks),
      materials_(part.mesh().raw_values(attributes::kMaterial)),
      normals_(part.mesh().raw_values(attributes::kNormal)),
      tangents_(part.mesh().raw_values(attributes::kTangent)) {
  for (std::uint32_t set = 0; set < io::gltf::kMaxSets; ++set) {
    uvs_.push_back(raw_uvs(part.mesh(), set));
  }
}

const MaterialLook* Relief::look_with(const Triangle& triangle, MaterialLook::Slot slot) const {
  const auto material =
      static_cast<std::size_t>(materials_.empty() ? -1 : materials_[triangle.face]);
  if (material >= looks_.size()) {
    return nullptr;
  }
  const MaterialLook::Map& map = looks_[material].map(slot);
  return map.image && map.uv_set < uvs_.size() && !uvs_[map.uv_set].empty() ? &looks_[material]
                                                                            : nullptr;
}

Vec2f Relief::uv(const Triangle& triangle, Vec3f shares, const MaterialLook::Map& map) const {
  const auto& uvs = uvs_[map.uv_set];
  const auto [a, b, c] = triangle.corners;
  return uvs[a] + (shares.y * (uvs[b] - uvs[a])) + (shares.z * (uvs[c] - uvs[a]));
}

Vec3 Relief::bend(const Triangle& triangle, Vec3f shares, Vec3 normal) const {
  const MaterialLook* const look = look_with(triangle, MaterialLook::Slot::normal);
  if (look == nullptr) {
    return normal;
  }
  const MaterialLook::Map& map = look->map(MaterialLook::Slot::normal);
  const auto [a, b, c] = triangle.corners;
  Vec3 tangent;
  double sign = 1;
  if (!tangents_.empty() && !normals_.empty()) {
    normal = {};
    for (int n = 0; n < 3; ++n) {
      const CornerIndex corner = triangle.corners[n];
      normal += shares[n] * part_->map_normal(normals_[corner]);
      tangent +=
          shares[n] * normalized(part_->transform.map_offset(Vec3::from(tangents_[corner].xyz())));
    }
    sign = tangents_[a].w;
  } else {
    const Vec2f s = uvs_[map.uv_set][b] - uvs_[map.uv_set][a];
    const Vec2f t = uvs_[map.uv_set][c] - uvs_[map.uv_set][a];
    sign = s.x * t.y < s.y * t.x ? -1 : 1;
    const Vec3 along = sign * ((t.y * (part_->position(b) - part_->position(a))) -
                               (s.y * (part_->position(c) - part_->position(a))));
    tangent = normalized(along - (dot(along, normal) * normal));
  }
  return normalized(look->bent_normal(uv(triangle, shares, map), normal, tangent,
                                      part_->is_mirrored ? -sign : sign));
}

float Relief::openness(const Triangle& triangle, Vec3f shares) const {
  const MaterialLook* const look = look_with(triangle, MaterialLook::Slot::occlusion);
  return look != nullptr
             ? look->openness(uv(triangle, shares, look->map(MaterialLook::Slot::occlusion)))
             : 1;
}

}  // namespace arris::view
