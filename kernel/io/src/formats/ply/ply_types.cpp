#include "formats/ply/ply_types.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "text/numbers.h"
#include "text/words.h"

namespace arris::io {
namespace {

constexpr std::array<std::string_view, 8> kOldNames = {"char", "uchar", "short", "ushort",
                                                       "int",  "uint",  "float", "double"};
constexpr std::array<std::string_view, 8> kNewNames = {"int8",  "uint8",  "int16",   "uint16",
                                                       "int32", "uint32", "float32", "float64"};
constexpr std::string_view kEscape = "ply_";

bool has_meaning(std::string_view name) {
  static constexpr std::array<std::string_view, 14> kStems = {
      "normal",          "tangent",         "uv",
      "color",           "joints",          "displacement_normal",
      "weights",         "material",        "group",
      "object",          "smoothing_group", "gltf_primitive",
      "flat_by_default", "tangent_uv_set"};
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return std::find(kStems.begin(), kStems.end(), stem) != kStems.end() ||
         (name.starts_with("morph") && name.find('.') != std::string_view::npos);
}

/// Names that only look escaped are escaped too, so that no two properties share an attribute.
bool needs_escape(std::string_view name) {
  while (name.starts_with(kEscape)) {
    name.remove_prefix(kEscape.size());
  }
  return has_meaning(name);
}

}  // namespace

std::string_view name_of(PlyType type) { return kOldNames[static_cast<std::size_t>(type)]; }

std::optional<PlyType> ply_type_named(std::string_view name) {
  for (std::size_t i = 0; i < kOldNames.size(); ++i) {
    if (same_word(name, kOldNames[i]) || same_word(name, kNewNames[i])) {
      return static_cast<PlyType>(i);
    }
  }
  return std::nullopt;
}

bool fits(double value, PlyType type) {
  return visit(type, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_integral_v<T>) {
      return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max() &&
             value == static_cast<T>(value);
    } else {
      return sizeof(T) == sizeof(double) || !std::isfinite(value) || fits_float(value);
    }
  });
}

std::string attribute_for(std::string_view property) {
  return std::string(needs_escape(property) ? kEscape : "").append(property);
}

std::string property_for(std::string_view attribute) {
  if (has_meaning(attribute)) {
    return {};
  }
  return std::string(attribute.substr(needs_escape(attribute) ? kEscape.size() : 0));
}

}  // namespace arris::io
