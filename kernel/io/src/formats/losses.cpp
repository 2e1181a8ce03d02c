#include "formats/losses.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <arris/measure.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "text/words.h"

namespace arris::io {
namespace {

std::string describe(Element element, std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kNouns = {{
      {"normal", "normals"},
      {"tangent", "tangents"},
      {"uv", "UVs"},
      {"color", "colours"},
      {"sharp", "sharp edges"},
      {"material", "materials"},
      {"group", "groups"},
      {"object", "objects"},
      {"smoothing_group", "smoothing groups"},
      {"joints", "skin weights"},
      {"weights", "skin weights"},
  }};
  if (name.starts_with("morph") && name.find('.') != std::string_view::npos) {
    return "morph targets";
  }
  if (element == Element::face && name == "color") {
    return "face colours";
  }
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (const auto& [known, noun] : kNouns) {
    if (known == stem) {
      return (stem == name || noun == "skin weights" ? "" : "further sets of ") + std::string(noun);
    }
  }
  return "the " + std::string(name_of(element)) + " attribute " + excerpt(name);
}

/// What a mesh holds only to guide operators, and a file is no poorer without.
bool is_working_data(const Mesh& mesh, const AttributeColumn& column) {
  const std::string& name = column.name();
  if (name == attributes::kSmoothingGroup.name) {
    const auto groups = mesh.raw_values(attributes::kSmoothingGroup);
    return !groups.empty() && std::ranges::all_of(mesh.raw().faces(), [&](FaceIndex face) {
      return groups[face] == 0;
    });
  }
  return name.starts_with("arris.") || name == attributes::kDisplacementNormal.name ||
         name == attributes::kFlatByDefault.name || name == attributes::kTangentUvSet.name ||
         name == "gltf_primitive";
}

}  // namespace

void Losses::add(std::string_view what) {
  if (std::find(lost_.begin(), lost_.end(), what) == lost_.end()) {
    lost_.emplace_back(what);
  }
}

void Losses::add_attributes(const Mesh& mesh,
                            const std::function<bool(Element, const AttributeColumn&)>& is_held) {
  for (const Element element : kAllElements) {
    for (const AttributeColumn& column : mesh.attributes(element).columns()) {
      if (!is_working_data(mesh, column) && !is_held(element, column)) {
        add(describe(element, column.name()));
      }
    }
  }
}

void Losses::warn(std::string_view format, Report& report) const {
  if (!lost_.empty()) {
    report.warn(std::string(format) + " cannot hold: " + absl::StrJoin(lost_, ", "));
  }
}

absl::Status check_float_positions(const Mesh& mesh, Report& report) {
  // Near the origin, rounding is under 1e-7 of the mesh's size.
  constexpr double kTolerableShare = 1e-5;
  const RawMesh raw = mesh.raw();
  double moved = 0;
  for (const PointIndex point : raw.points()) {
    for (int axis = 0; axis < 3; ++axis) {
      const double coordinate = raw.position(point)[axis];
      if (!(std::abs(coordinate) <= std::numeric_limits<float>::max())) {
        return absl::OutOfRangeError("a coordinate does not fit the format's 32-bit floats");
      }
      moved = std::max(moved, std::abs(coordinate - static_cast<float>(coordinate)));
    }
  }
  if (moved > 0 && moved > kTolerableShare * surface_bounds(mesh).diagonal()) {
    report.warn(absl::StrFormat(
        "the mesh is far from the origin, so 32-bit floats move its points by up to %.3g; move it "
        "nearer, or write OBJ, PLY or OFF, which keep every digit",
        moved));
  }
  return absl::OkStatus();
}

}  // namespace arris::io
