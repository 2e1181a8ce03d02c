#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/textures.h"
#include "formats/block_output.h"
#include "formats/losses.h"
#include "formats/ply/ply.h"
#include "formats/ply/ply_types.h"
#include "formats/point_tables.h"
#include "text/words.h"

namespace arris::io {
namespace {

/// A value by point number, face slot or corner slot, and for a list by component too.
using ValueOf = std::function<double(std::uint32_t row, std::uint32_t component)>;

struct Property {
  std::string name;
  PlyType type;
  ValueOf value_of;
  /// For a face list, the values that each corner has; otherwise 0.
  std::uint32_t width = 0;
};

template <class Vector>
float component_of(const Vector& vector, std::uint32_t n) {
  return std::bit_cast<std::array<float, sizeof(Vector) / sizeof(float)>>(vector)[n];
}

std::optional<PlyType> scalar_type(ValueType type) {
  switch (type) {
    case ValueType::flag:
      return PlyType::uint8;
    case ValueType::int32:
      return PlyType::int32;
    case ValueType::uint32:
      return PlyType::uint32;
    case ValueType::float32:
      return PlyType::float32;
    case ValueType::float64:
      return PlyType::float64;
    default:
      return std::nullopt;
  }
}

ValueOf scalars_of(const AttributeColumn& column) {
  return visit(column.type(), [&]<class T>(T /*zero*/) -> ValueOf {
    if constexpr (std::is_arithmetic_v<T>) {
      return [values = column.values<T>()](std::uint32_t row, std::uint32_t /*component*/) {
        return static_cast<double>(values[row]);
      };
    } else {
      return {};
    }
  });
}

class PlyWriter {
 public:
  PlyWriter(const Mesh& mesh, const Asset& asset, const Target& target)
      : mesh_(mesh),
        raw_(mesh.raw()),
        asset_(asset),
        target_(target),
        tables_(mesh, target.context) {}

  absl::Status write() {
    ARRIS_ASSIGN(BlockOutput file,
                 BlockOutput::open(target_, mesh_.point_count() + raw_.face_slots()));
    add_geometry();
    add_standard_attributes();
    ARRIS_TRY(add_textures());
    target_.losses.add_attributes(mesh_, [&](Element element, const AttributeColumn& column) {
      return add(element, column);
    });
    file.write(header());
    ARRIS_TRY(file.write_rows(mesh_.point_count(), [&](auto begin, auto end, Block& out) {
      for (std::uint32_t n = begin; n < end; ++n) {
        for (const Property& property : vertex_) {
          put(property.value_of(n, 0), property.type, &property == vertex_.data(), out);
        }
        out << (target_.options.text ? "\n" : "");
      }
    }));
    return file.write_rows(raw_.face_slots(),
                           [&](auto begin, auto end, Block& out) { write_faces(begin, end, out); });
  }

 private:
  /// Positions are floats only where that loses nothing, since more programs read floats.
  void add_geometry() {
    bool is_float = !target_.options.text;
    for (const PointIndex point : raw_.points()) {
      const Vec3 p = raw_.position(point);
      is_float = is_float && length(p) < 1e38 && p.rounded_to_floats() == p;
    }
    for (int axis = 0; axis < 3; ++axis) {
      vertex_.push_back({std::string(1, "xyz"[axis]),
                         is_float ? PlyType::float32 : PlyType::float64,
                         [this, axis](std::uint32_t n, std::uint32_t /*component*/) {
                           return raw_.position(tables_.numbers.point(n))[axis];
                         }});
    }
    face_.push_back({"vertex_indices", PlyType::int32,
                     [this](std::uint32_t corner, std::uint32_t /*component*/) {
                       return tables_.numbers.of(CornerIndex{corner});
                     },
                     1});
    for (const FaceIndex face : raw_.faces()) {
      most_corners_ = std::max(most_corners_, corner_count(raw_, face));
    }
  }

  /// As vertex properties, or, if the values differ round a point, as a face list.
  template <class T>
  void add_table(const CornerTable<T>& table, std::initializer_list<const char*> names,
                 const std::string& list_name) {
    if (table.has_seams()) {
      add_list(table, list_name, static_cast<std::uint32_t>(names.size()));
    } else if (!table.empty()) {
      std::uint32_t i = 0;
      for (const char* name : names) {
        vertex_.push_back(
            {name, PlyType::float32, [&table, i](std::uint32_t n, std::uint32_t /*component*/) {
               return component_of(table.values[n], i);
             }});
        ++i;
      }
    }
  }

  template <class T>
  void add_list(const CornerTable<T>& table, const std::string& name, std::uint32_t width,
                std::uint32_t first = 0) {
    face_.push_back({name, PlyType::float32,
                     [this, &table, first](std::uint32_t row, std::uint32_t i) {
                       const CornerIndex corner{row};
                       return component_of(
                           table.values[table.position({corner, tables_.numbers.of(corner)})],
                           first + i);
                     },
                     width});
  }

  /// Bytes, unless the asset came from a PLY file with finer colours.
  void add_colors(std::vector<Property>& to, std::string_view element, const Vec4f* colors) const {
    const PlyType given = given_type(element, "red").value_or(PlyType::uint8);
    const PlyType type = given == PlyType::uint16 || !is_integer(given) ? given : PlyType::uint8;
    std::uint32_t i = 0;
    for (const char* name : {"red", "green", "blue", "alpha"}) {
      to.push_back({name, type, [colors, type, i](std::uint32_t row, std::uint32_t /*component*/) {
                      const float value = component_of(colors[row], i);
                      if (type == PlyType::uint16) {
                        return std::round(65535.0 * (value > 0 ? std::min(value, 1.0F) : 0));
                      }
                      return is_integer(type) ? channel_byte(value) : double{value};
                    }});
      ++i;
    }
  }

  void add_standard_attributes() {
    add_table(tables_.normals, {"nx", "ny", "nz"}, "normal");
    add_table(tables_.uvs, {"s", "t"}, "texcoord");
    const Array<Vec4f>& colors = tables_.colors.values;
    if (!colors.empty()) {
      add_colors(vertex_, "vertex", colors.data());
    }
    if (tables_.colors.has_seams()) {
      const bool is_opaque =
          std::all_of(colors.begin(), colors.end(), [](const Vec4f& c) { return c.w == 1; });
      // MeshLab steps through this list by three, whatever its length.
      add_list(tables_.colors, "color", 3);
      if (!is_opaque) {
        add_list(tables_.colors, "color_alpha", 1, 3);
      }
    }
    if (const auto face_colors = mesh_.raw_values(attributes::kFaceColor); !face_colors.empty()) {
      add_colors(face_, "face", face_colors.data());
    }
  }

  absl::Status add_textures() {
    const auto materials = mesh_.raw_values(attributes::kMaterial);
    std::vector<std::int32_t> numbers;
    std::vector<std::int32_t> texture_numbers(asset_.textures.size(), -1);
    for (const Material& material : asset_.materials) {
      const std::optional<std::size_t> texture = material.base_color_texture;
      if (texture && texture_numbers[*texture] < 0) {
        ARRIS_ASSIGN(const std::string path, place_texture(asset_.textures[*texture], target_));
        texture_numbers[*texture] = static_cast<std::int32_t>(texture_files_.size());
        texture_files_.push_back(single_line(path));
      }
      numbers.push_back(texture ? texture_numbers[*texture] : -1);
      if (!material.base_color_texture ||
          material !=
              Material{.name = material.name, .base_color_texture = material.base_color_texture}) {
        target_.losses.add(material.base_color_texture ? "all of a material but its colour texture"
                                                       : "materials");
      }
    }
    ValueOf number_of = [materials, numbers](std::uint32_t face, std::uint32_t /*component*/) {
      const std::size_t material = materials.empty() ? -1 : materials[FaceIndex{face}];
      return material < numbers.size() ? numbers[material] : -1;
    };
    if (!texture_files_.empty() &&
        !all_rows(raw_.faces(), [&](std::uint32_t face) { return number_of(face, 0) == 0; })) {
      face_.push_back({"texnumber", PlyType::int32, std::move(number_of)});
    }
    return absl::OkStatus();
  }

  /// Adds any other column that it can, and says whether the file holds the column.
  bool add(Element element, const AttributeColumn& column) {
    const std::string& name = column.name();
    if (element == Element::edge && name == attributes::kSharp.name) {
      return !tables_.normals.empty();
    }
    if (element == Element::face && name == attributes::kMaterial.name) {
      return !texture_files_.empty();
    }
    return StandardTables::covers(element, column) ||
           (element == Element::face && name == attributes::kFaceColor.name) ||
           add_extra(element, column);
  }

  bool add_extra(Element element, const AttributeColumn& column) {
    const std::optional<PlyType> own_type = scalar_type(column.type());
    std::string name = property_for(column.name());
    std::replace_if(
        name.begin(), name.end(),
        [](char c) { return absl::ascii_iscntrl(c) || c == ' ' || c == '#' || c == '\\'; }, '_');
    const bool on_faces = element == Element::face;
    if (!own_type || name.empty() || is_taken(on_faces ? face_ : vertex_, name)) {
      return false;
    }
    Property extra{name, *own_type, scalars_of(column)};
    const auto narrow = [&](auto rows) {
      const PlyType given = given_type(on_faces ? "face" : "vertex", name).value_or(extra.type);
      if (is_integer(given) &&
          all_rows(rows, [&](std::uint32_t row) { return fits(extra.value_of(row, 0), given); })) {
        extra.type = given;
      }
    };
    if (on_faces) {
      narrow(raw_.faces());
      face_.push_back(std::move(extra));
    } else if (element == Element::point) {
      narrow(raw_.points());
      vertex_.push_back({name, extra.type, [this, by_slot = extra.value_of](auto n, auto i) {
                           return by_slot(tables_.numbers.point(n).value, i);
                         }});
    } else if (element == Element::corner) {
      narrow(raw_.corners());
      return add_corner_extra(std::move(extra));
    }
    return on_faces || element == Element::point;
  }

  /// A vertex property, and a face list as well if the values differ round a point.
  bool add_corner_extra(Property extra) {
    const auto values = std::make_shared<Array<double>>(mesh_.point_count(), 0.0);
    const auto at_point = [&](std::uint32_t corner) -> double& {
      return (*values)[tables_.numbers.of(CornerIndex{corner})];
    };
    for (const CornerIndex corner : raw_.corners()) {
      at_point(corner.value) = extra.value_of(corner.value, 0);
    }
    const bool is_even = all_rows(raw_.corners(), [&](std::uint32_t corner) {
      return std::bit_cast<std::uint64_t>(at_point(corner)) ==
             std::bit_cast<std::uint64_t>(extra.value_of(corner, 0));
    });
    vertex_.push_back(
        {extra.name, extra.type, [values](auto n, auto /*i*/) { return (*values)[n]; }});
    if (is_even || is_taken(face_, extra.name)) {
      return is_even;
    }
    extra.width = 1;
    face_.push_back(std::move(extra));
    return true;
  }

  template <class Range, class Predicate>
  static bool all_rows(Range rows, const Predicate& holds) {
    for (const auto row : rows) {
      if (!holds(row.value)) {
        return false;
      }
    }
    return true;
  }

  static bool is_taken(const std::vector<Property>& properties, const std::string& name) {
    return std::any_of(properties.begin(), properties.end(),
                       [&](const Property& property) { return property.name == name; });
  }

  [[nodiscard]] std::optional<PlyType> given_type(std::string_view element,
                                                  std::string_view property) const {
    for (const PlyPropertyType& given : asset_.ply_types) {
      if (given.element == element && given.property == property) {
        return ply_type_named(given.type);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] PlyType length_type(const Property& list) const {
    return std::size_t{most_corners_} * list.width <= 255 ? PlyType::uint8 : PlyType::int32;
  }

  [[nodiscard]] std::string header() const {
    const WriteOptions& options = target_.options;
    Block out;
    out << "ply\nformat "
        << (options.text         ? "ascii"
            : options.big_endian ? "binary_big_endian"
                                 : "binary_little_endian")
        << " 1.0\ncomment Written by arris\n";
    for (const std::string& path : texture_files_) {
      out << "comment TextureFile " << path << '\n';
    }
    const auto declare = [&](const std::vector<Property>& properties) {
      for (const Property& property : properties) {
        out << "property ";
        if (property.width != 0) {
          out << "list " << name_of(length_type(property)) << ' ';
        }
        out << name_of(property.type) << ' ' << property.name << '\n';
      }
    };
    out << "element vertex " << mesh_.point_count() << '\n';
    declare(vertex_);
    out << "element face " << mesh_.face_count() << '\n';
    declare(face_);
    return std::string((out << "end_header\n").view());
  }

  void write_faces(std::uint32_t begin, std::uint32_t end, Block& out) const {
    std::vector<FaceIndex> faces;
    for (FaceIndex face{begin}; face.value < end; ++face.value) {
      if (raw_.is_live(face)) {
        faces.push_back(face);
      }
    }
    const FaceCorners gathered(raw_, tables_.numbers, faces);
    for (std::size_t n = 0; n < faces.size(); ++n) {
      write_face(faces[n], gathered.of(n), out);
    }
  }

  void write_face(FaceIndex face, std::span<const NumberedCorner> corners, Block& out) const {
    for (const Property& property : face_) {
      if (property.width == 0) {
        put(property.value_of(face.value, 0), property.type, false, out);
        continue;
      }
      put(static_cast<double>(corners.size() * property.width), length_type(property),
          &property == face_.data(), out);
      for (const NumberedCorner c : corners) {
        for (std::uint32_t i = 0; i < property.width; ++i) {
          put(property.value_of(c.corner.value, i), property.type, false, out);
        }
      }
    }
    out << (target_.options.text ? "\n" : "");
  }

  void put(double value, PlyType type, bool starts_row, Block& out) const {
    visit(type, [&]<class T>(T /*zero*/) {
      if (target_.options.text) {
        (starts_row ? out : out << ' ') << static_cast<T>(value);
      } else {
        out.put_binary(static_cast<T>(value),
                       target_.options.big_endian ? std::endian::big : std::endian::little);
      }
    });
  }

  const Mesh& mesh_;
  RawMesh raw_;
  const Asset& asset_;
  const Target& target_;
  StandardTables tables_;
  std::vector<Property> vertex_;
  std::vector<Property> face_;
  std::vector<std::string> texture_files_;
  std::uint32_t most_corners_ = 0;
};

}  // namespace

absl::Status write_ply(const Mesh& mesh, const Asset& asset, const Target& target) {
  return PlyWriter(mesh, asset, target).write();
}

}  // namespace arris::io
