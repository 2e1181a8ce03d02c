#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "files/companions.h"
#include "formats/ply/ply.h"
#include "formats/ply/ply_file.h"
#include "formats/polygons.h"
#include "text/words.h"

namespace arris::io {
namespace {

using Check = PlyProperty::Check;
using Names = std::initializer_list<std::string_view>;

/// A vertex property is spread over six corners in a usual mesh. A file that would be spread much
/// further than that is built to exhaust memory.
constexpr std::size_t kMostValuesPerByte = 64;

/// Properties that make up one vector. All are null unless the needed ones are all there.
using Group = std::array<const PlyProperty*, 4>;

Group claim_group(PlyElement& element, std::initializer_list<Names> components, std::size_t needed,
                  Check check) {
  std::array<PlyProperty*, 4> found{};
  std::transform(components.begin(), components.end(), found.begin(),
                 [&](Names names) { return element.claim(names, false, check); });
  if (std::find(found.begin(), found.begin() + needed, nullptr) == found.begin() + needed) {
    return {found[0], found[1], found[2], found[3]};
  }
  for (PlyProperty* property : found) {
    if (property != nullptr) {
      property->is_used = false;
      property->check = Check::none;
    }
  }
  return {};
}

Group claim_color(PlyElement& element) {
  return claim_group(element,
                     {{"red", "r", "diffuse_red"},
                      {"green", "g", "diffuse_green"},
                      {"blue", "b", "diffuse_blue"},
                      {"alpha", "a", "diffuse_alpha"}},
                     3, Check::narrow);
}

float channel(const PlyProperty& property, std::size_t n) {
  const float full = property.type == PlyType::uint16 ? 65535 : 255;
  return static_cast<float>(property[n]) / (is_integer(property.type) ? full : 1);
}

Array<Vec4f> colors_of(const Group& group, std::size_t count) {
  Array<Vec4f> colors(count);
  const bool is_scaled = is_integer(group[0]->type);
  for (std::size_t n = 0; n < count; ++n) {
    colors[n] = {channel(*group[0], n), channel(*group[1], n), channel(*group[2], n),
                 group[3] != nullptr ? channel(*group[3], n) : (is_scaled ? 1 : kNoAlpha)};
  }
  if (!is_scaled) {
    scale_colors(colors);
  }
  return colors;
}

/// Calls `visitor` with the key of the attribute that holds an extra property.
template <class On, class Visitor>
void visit_extra(const PlyProperty& property, const Visitor& visitor) {
  const std::string name = attribute_for(property.name);
  if (property.type == PlyType::float64) {
    visitor(AttributeKey<On, double>{name});
  } else if (property.type == PlyType::float32) {
    visitor(AttributeKey<On, float>{name});
  } else if (property.type == PlyType::uint32) {
    visitor(AttributeKey<On, std::uint32_t>{name, {Interpolation::copy}});
  } else {
    visitor(AttributeKey<On, std::int32_t>{name, {Interpolation::copy}});
  }
}

class PlyReader {
 public:
  explicit PlyReader(const Source& source) : source_(source), file_(source) {}

  absl::StatusOr<Asset> read() {
    claim_properties();
    ARRIS_TRY(file_.read_body(vertices_->count));
    gather_polygons();
    if (const auto unplaced = polygons_.find_unplaced_in_use()) {
      file_.refuse_position(unplaced->first);
    }
    const std::size_t columns = vertices_->properties.size() + faces_->properties.size();
    if (columns * polygons_.indices.size() > kMostValuesPerByte * (source_.bytes.size() + 65536)) {
      return absl::ResourceExhaustedError("the file has too many properties for so many corners");
    }
    const bool is_bare = columns <= 4 && corners_ != nullptr && file_.texture_files.empty();
    ARRIS_ASSIGN(BuiltMesh built, BuiltMesh::from(polygons_, !is_bare, source_));
    store_corner_lists(built);
    store_vertex_properties(built);
    store_face_properties(built);

    store_textures(built);
    warn_of_the_rest();
    return std::move(built).into_asset(source_, std::move(asset_));
  }

 private:
  void claim_properties() {
    vertices_ = file_.find("vertex");
    if (vertices_ != nullptr) {
      position_ = claim_group(*vertices_, {{"x"}, {"y"}, {"z"}}, 3, Check::coordinate);
    }
    if (position_[0] == nullptr) {
      throw BadInput("the header declares no \"vertex\" element with x, y and z");
    }
    normal_ = claim_group(*vertices_, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}},
                          3, Check::none);
    uv_ = claim_group(*vertices_,
                      {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}},
                      2, Check::narrow);
    color_ = claim_color(*vertices_);
    if (PlyElement* const faces = file_.find("face"); faces != nullptr && faces->count != 0) {
      faces_ = faces;
      corners_ = &claim_indices(*faces, Check::face);
      face_color_ = claim_color(*faces);
      uv_list_ = faces->claim({"texcoord"}, true, Check::narrow);
      color_list_ = faces->claim({"color"}, true, Check::narrow);
      alpha_list_ =
          color_list_ != nullptr ? faces->claim({"color_alpha"}, true, Check::narrow) : nullptr;
      normal_list_ = faces->claim({"normal"}, true, Check::none);
      if (!file_.texture_files.empty()) {
        texture_number_ = faces->claim({"texnumber"}, false, Check::narrow);
      }
    }
    if (PlyElement* const strips = file_.find("tristrips");
        strips != nullptr && strips->count != 0) {
      strips_ = &claim_indices(*strips, Check::strip);
    }
  }

  static PlyProperty& claim_indices(PlyElement& element, Check check) {
    PlyProperty* const list = element.claim({"vertex_indices", "vertex_index"}, true, check);
    if (list == nullptr) {
      throw BadInput("the element " + excerpt(element.name) + " has no list \"vertex_indices\"");
    }
    return *list;
  }

  void gather_polygons() {
    polygons_.positions.resize(vertices_->count);
    for (std::size_t n = 0; n < vertices_->count; ++n) {
      polygons_.positions[n] = {(*position_[0])[n], (*position_[1])[n], (*position_[2])[n]};
      polygons_.check_position(n, 0);
    }
    if (corners_ != nullptr) {
      polygons_.indices.reserve(corners_->bytes.size() / size_of(corners_->type));
      std::size_t next = 0;
      for (const std::uint32_t length : corners_->lengths) {
        for (std::uint32_t i = 0; i < length; ++i) {
          polygons_.indices.push_back(static_cast<std::uint32_t>((*corners_)[next++]));
        }
        polygons_.end_face(length);
      }
    }
    if (strips_ != nullptr) {
      std::size_t begin = 0;
      for (const std::uint32_t length : strips_->lengths) {
        add_strips(begin, begin + length);
        begin += length;
      }
    }
  }

  /// -1 starts a new strip. A triangle that repeats a position only stitches two strips together.
  void add_strips(std::size_t begin, std::size_t end) {
    const auto index = [&](std::size_t n) { return static_cast<std::uint32_t>((*strips_)[n]); };
    for (std::size_t n = begin; n < end; ++n) {
      if ((*strips_)[n] < 0) {
        begin = n + 1;
      } else if (n >= begin + 2) {
        const std::size_t turn = (n - begin) % 2;
        const std::uint32_t a = index(n - 2 + turn);
        const std::uint32_t b = index(n - 1 - turn);
        const std::uint32_t c = index(n);
        if (a != b && b != c && c != a) {
          polygons_.indices.insert(polygons_.indices.end(), {a, b, c});
          polygons_.end_face(3);
        }
      }
    }
  }

  /// How many values a face list has for each corner, where faces with none are allowed; 0 if that
  /// varies.
  [[nodiscard]] std::size_t width_of(const PlyProperty& list) const {
    std::size_t width = 0;
    for (std::size_t face = 0; face < list.lengths.size(); ++face) {
      const std::size_t corners = corners_->lengths[face];
      if (list.lengths[face] != 0) {
        width = width == 0 && corners != 0 ? list.lengths[face] / corners : width;
        if (list.lengths[face] != width * corners) {
          return 0;
        }
      }
    }
    return width;
  }

  /// Stores a face list on the corners. `value_at` gets the position of a corner's first value.
  template <class T, class ValueAt>
  void store_list(BuiltMesh& built, const AttributeKey<Corner, T>& key, const PlyProperty& list,
                  const ValueAt& value_at) const {
    const std::size_t width = width_of(list);
    Array<T> values(polygons_.indices.size(), key.initial);
    for (std::size_t face = 0, corner = 0, at = 0; face < list.lengths.size(); ++face) {
      for (std::size_t i = 0; i * width < list.lengths[face]; ++i, at += width) {
        values[corner + i] = value_at(at);
      }
      corner += std::max<std::size_t>(corners_->lengths[face], 3);
    }
    built.set(key, [&](std::size_t n) { return values[n]; });
  }

  /// A list's width if it is in a range; otherwise 0, and the list counts as left out.
  std::size_t accept(PlyProperty* list, std::size_t least, std::size_t most) const {
    if (list == nullptr) {
      return 0;
    }
    const std::size_t width = width_of(*list);
    list->is_used = width >= least && width <= most;
    return list->is_used ? width : 0;
  }

  void store_color_list(BuiltMesh& built) {
    const std::size_t width = accept(color_list_, 3, 4);
    const bool has_alphas = accept(alpha_list_, 1, 1) != 0 &&
                            alpha_list_->bytes.size() / size_of(alpha_list_->type) * width ==
                                color_list_->bytes.size() / size_of(color_list_->type);
    if (width == 0) {
      return;
    }
    const PlyProperty& list = *color_list_;
    Array<Vec4f> colors(list.bytes.size() / size_of(list.type) / width);
    for (std::size_t n = 0, at = 0; n < colors.size(); ++n, at += width) {
      const float alpha = has_alphas ? channel(*alpha_list_, n) : 1;
      colors[n] = {channel(list, at), channel(list, at + 1), channel(list, at + 2),
                   width == 4 ? channel(list, at + 3) : alpha};
    }
    scale_colors(colors);
    store_list(built, attributes::kColor, list, [&](std::size_t at) { return colors[at / width]; });
  }

  void store_corner_lists(BuiltMesh& built) {
    if (accept(uv_list_, 2, 2) != 0) {
      store_list(built, attributes::kUv, *uv_list_, [&](std::size_t at) {
        return Vec2f{static_cast<float>((*uv_list_)[at]), static_cast<float>((*uv_list_)[at + 1])};
      });
    }
    if (accept(normal_list_, 3, 3) != 0) {
      store_list(built, attributes::kNormal, *normal_list_, [&](std::size_t at) {
        return unit_normal({(*normal_list_)[at], (*normal_list_)[at + 1], (*normal_list_)[at + 2]});
      });
    }
    store_color_list(built);
    for (PlyProperty& list : faces_->properties) {
      if (list.length_type && !list.is_used && accept(&list, 1, 1) != 0) {
        keep_type("vertex", list);
        visit_extra<Corner>(list, [&]<class T>(const AttributeKey<Corner, T>& key) {
          store_list(built, key, list, [&](std::size_t at) { return static_cast<T>(list[at]); });
        });
      }
    }
  }

  /// A face list of the same meaning is the more exact, and wins.
  void store_vertex_properties(BuiltMesh& built) {
    const auto store = [&](const auto& key, const auto& value_of) {
      if (built.mesh().attributes<Corner>().find(key.name) == nullptr) {
        built.set_by_position(key, value_of);
      }
    };
    if (uv_[0] != nullptr) {
      store(attributes::kUv, [&](std::size_t n) {
        return Vec2f{static_cast<float>((*uv_[0])[n]), static_cast<float>((*uv_[1])[n])};
      });
    }
    if (normal_[0] != nullptr) {
      store(attributes::kNormal, [&](std::size_t n) {
        return unit_normal({(*normal_[0])[n], (*normal_[1])[n], (*normal_[2])[n]});
      });
    }
    if (color_[0] != nullptr) {
      asset_.ply_types.push_back({"vertex", "red", std::string(name_of(color_[0]->type))});
      const Array<Vec4f> colors = colors_of(color_, vertices_->count);
      store(attributes::kColor, [&](std::size_t n) { return colors[n]; });
    }
    for (PlyProperty& extra : vertices_->properties) {
      if (!extra.length_type && !std::exchange(extra.is_used, true)) {
        keep_type("vertex", extra);
        visit_extra<Corner>(extra, [&]<class T>(const AttributeKey<Corner, T>& key) {
          store(key, [&](std::size_t n) { return static_cast<T>(extra[n]); });
        });
      }
    }
  }

  void store_face_properties(BuiltMesh& built) {
    if (face_color_[0] != nullptr) {
      asset_.ply_types.push_back({"face", "red", std::string(name_of(face_color_[0]->type))});
      Array<Vec4f> colors = colors_of(face_color_, faces_->count);
      colors.resize(polygons_.face_count, attributes::kFaceColor.initial);
      built.set(attributes::kFaceColor, [&](std::size_t n) { return colors[n]; });
    }
    for (PlyProperty& extra : faces_->properties) {
      if (!extra.length_type && !std::exchange(extra.is_used, true)) {
        keep_type("face", extra);
        visit_extra<Face>(extra, [&]<class T>(const AttributeKey<Face, T>& key) {
          built.set(
              key, [&](std::size_t n) { return static_cast<T>(n < faces_->count ? extra[n] : 0); });
        });
      }
    }
  }

  void keep_type(const std::string& element, const PlyProperty& property) {
    asset_.ply_types.push_back({element, property.name, std::string(name_of(property.type))});
  }

  /// Each texture becomes a material.
  void store_textures(BuiltMesh& built) {
    if (file_.texture_files.empty()) {
      return;
    }
    Companions companions(source_);
    std::vector<std::size_t> textures;
    textures.reserve(file_.texture_files.size());
    for (const std::string& name : file_.texture_files) {
      textures.push_back(companions.add_texture(name, companions.folder(), asset_.textures));
    }
    for (std::size_t n = 0; n < asset_.textures.size(); ++n) {
      asset_.materials.push_back({.name = asset_.textures[n].name, .base_color_texture = n});
    }
    const auto count = static_cast<double>(textures.size());
    built.set(attributes::kMaterial, [&](std::size_t n) {
      const double number =
          texture_number_ != nullptr && n < faces_->count ? (*texture_number_)[n] : 0;
      return number >= 0 && number < count
                 ? static_cast<std::int32_t>(textures[static_cast<std::size_t>(number)])
                 : -1;
    });
  }

  void warn_of_the_rest() const {
    std::vector<std::string> left_out;
    for (const PlyElement& element : file_.elements) {
      const std::vector<PlyProperty>& properties = element.properties;
      if (std::none_of(properties.begin(), properties.end(), std::mem_fn(&PlyProperty::is_used))) {
        if (element.count != 0) {
          left_out.push_back(count_of(element.count, "row") + " of " + excerpt(element.name));
        }
        continue;
      }
      for (const PlyProperty& property : properties) {
        if (!property.is_used && !property.bytes.empty()) {
          left_out.push_back(excerpt(property.name) + " of " + excerpt(element.name));
        }
      }
    }
    if (!left_out.empty()) {
      source_.report.warn("left out " + absl::StrJoin(left_out, ", "));
    }
  }

  const Source& source_;
  PlyFile file_;
  Asset asset_;
  Polygons polygons_;

  PlyElement no_faces_;
  PlyElement* vertices_ = nullptr;
  PlyElement* faces_ = &no_faces_;
  Group position_{};
  Group normal_{};
  Group uv_{};
  Group color_{};
  Group face_color_{};
  const PlyProperty* corners_ = nullptr;
  const PlyProperty* strips_ = nullptr;
  const PlyProperty* texture_number_ = nullptr;
  PlyProperty* uv_list_ = nullptr;
  PlyProperty* color_list_ = nullptr;
  PlyProperty* alpha_list_ = nullptr;
  PlyProperty* normal_list_ = nullptr;
};

}  // namespace

absl::StatusOr<Asset> read_ply(const Source& source) { return PlyReader(source).read(); }

}  // namespace arris::io
