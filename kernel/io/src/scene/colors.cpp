#include "scene/colors.h"

#include <arris/srgb.h>

#include <algorithm>

namespace arris::io {
namespace {

template <class SomeMesh>
auto* colors_on(SomeMesh& mesh, Element kind) {
  auto* const column = mesh.attributes(kind).find(attributes::kColor.name);
  return column != nullptr && column->type() == ValueType::vec4f ? column : nullptr;
}

}  // namespace

bool needs_color_conversion(const Asset& asset, Asset::Colors wanted) {
  return asset.colors != wanted && asset.colors != Asset::Colors::unspecified &&
         wanted != Asset::Colors::unspecified &&
         std::ranges::any_of(asset.meshes, [](const NamedMesh& each) {
           return std::ranges::any_of(
               kAllElements, [&](Element kind) { return colors_on(each.mesh, kind) != nullptr; });
         });
}

void convert_colors(Asset& asset, Asset::Colors wanted) {
  if (!needs_color_conversion(asset, wanted)) {
    return;
  }
  const auto convert = wanted == Asset::Colors::linear ? srgb_to_linear : linear_to_srgb;
  for (NamedMesh& each : asset.meshes) {
    for (const Element kind : kAllElements) {
      if (AttributeColumn* const column = colors_on(each.mesh, kind)) {
        for (Vec4f& color : column->values<Vec4f>()) {
          color = {convert(color.x), convert(color.y), convert(color.z), color.w};
        }
      }
    }
  }
  asset.colors = wanted;
}

}  // namespace arris::io
