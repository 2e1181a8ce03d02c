#include "formats/gltf/read_mesh.h"

#include <arris/buffers.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>

#include "files/input_limits.h"
#include "scene/stand_ins.h"

namespace arris::io::gltf {
namespace {

// Roughly what links and maps take for each corner while a mesh is built.
constexpr std::size_t kBytesPerCorner = 48;

void check_format(const Field& attribute, const Semantic& semantic, const Format& format) {
  const bool is_skin = semantic.role == Role::joints || semantic.role == Role::weights;
  const bool is_rgb = semantic.role == Role::color && format.rows == 3;
  const bool shape_suits =
      semantic.role == Role::custom ||
      (format.columns == 1 && (format.rows == semantic.components() || is_rgb));
  if (!shape_suits) {
    attribute.refuse("cannot be a " + format.type_name());
  }
  if (semantic.role == Role::joints &&
      (format.normalized ||
       (format.component != Component::uint8 && format.component != Component::uint16))) {
    attribute.refuse("must be unsigned bytes or shorts");
  }
  if (is_skin && semantic.target) {
    attribute.refuse("cannot be morphed");
  }
  if (semantic.set >= kMaxSets) {
    attribute.refuse("is past the limit of " + std::to_string(kMaxSets) + " sets");
  }
}

void add_attributes(const Field& attributes, std::optional<std::size_t> target,
                    const Document& document, VertexLayout& layout) {
  for (const auto& [name, attribute] : attributes.members()) {
    const Semantic semantic = Semantic::of_attribute(name, target);
    const std::size_t number = attribute.index(document.accessors.size());
    const Accessor& accessor = document.accessors[number];
    check_format(attribute, semantic, accessor.format);
    if (!layout.empty() && document.accessors[layout.begin()->second].count != accessor.count) {
      attribute.refuse("differs in count from the primitive's other attributes");
    }
    layout.emplace(semantic, number);
  }
}

VertexLayout read_vertex_layout(const Field& primitive, const Document& document) {
  VertexLayout layout;
  add_attributes(primitive["attributes"], std::nullopt, document, layout);
  const Field targets = primitive["targets"];
  for (std::size_t target = 0; target < targets.size(); ++target) {
    add_attributes(targets.at(target), target, document, layout);
  }
  for (const auto& [semantic, accessor] : layout) {
    const Role partner = semantic.role == Role::joints ? Role::weights : Role::joints;
    if ((semantic.role == Role::joints || semantic.role == Role::weights) &&
        !layout.contains(semantic_for(partner, semantic.set))) {
      primitive.refuse("has " + semantic.attribute_name() + " without " +
                       semantic_for(partner, semantic.set).attribute_name());
    }
  }
  return layout;
}

AttributeRules rules_for(const Semantic& semantic, const Format& format) {
  const bool is_offset = semantic.target.has_value();
  switch (semantic.role) {
    case Role::position:
      return {Interpolation::linear, Meaning::offset};
    case Role::normal:
      return is_offset ? AttributeRules{Interpolation::linear, Meaning::normal_offset}
                       : attributes::kNormal.rules;
    case Role::tangent:
      return is_offset ? AttributeRules{Interpolation::linear, Meaning::offset}
                       : attributes::kTangent.rules;
    case Role::joints:
      return attributes::kJoints.rules;
    case Role::weights:
      return attributes::kWeights.rules;
    case Role::custom:
      // The mean of two identifiers identifies nothing.
      if (format.is_integer() || semantic.custom == "_BATCHID" ||
          semantic.custom.starts_with("_FEATURE_ID")) {
        return {Interpolation::copy};
      }
      return {};
    default:
      return {};
  }
}

// One vertex's value, by the mesh's conventions.
std::array<float, 4> read_value(const Accessor& accessor, std::size_t vertex,
                                const Semantic& semantic) {
  std::array<float, 4> value = accessor.vector(vertex);
  if (semantic.role == Role::uv) {
    value[1] = (semantic.target ? 0.0F : 1.0F) - value[1];
  } else if (semantic.target) {
    return value;
  } else if (semantic.role == Role::color && accessor.format.rows == 3) {
    value[3] = 1;
  } else if ((semantic.role == Role::normal || semantic.role == Role::tangent) &&
             accessor.format.component != Component::float32) {
    const Vec3f unit = normalized(Vec3f::from(value));
    value = {unit.x, unit.y, unit.z, value[3]};
  }
  return value;
}

template <class T>
T to_column_type(const std::array<float, 4>& value) {
  if constexpr (std::is_same_v<T, Joints>) {
    Joints joints;
    std::transform(value.begin(), value.end(), joints.begin(),
                   [](float joint) { return static_cast<std::uint16_t>(joint); });
    return joints;
  } else if constexpr (std::is_same_v<T, float>) {
    return value[0];
  } else {
    std::array<float, sizeof(T) / sizeof(float)> leading;
    std::copy_n(value.begin(), leading.size(), leading.begin());
    return std::bit_cast<T>(leading);
  }
}

class FaceReader {
 public:
  FaceReader(const Field& field, const MeshLayout& layout, const Document& document, Budget& budget,
             const Source& source)
      : field_(field),
        layout_(layout),
        document_(document),
        budget_(budget),
        source_(source),
        blocks_(layout.vertices.size()) {}

  absl::StatusOr<Mesh> read() && {
    for (std::size_t primitive = 0; primitive < layout_.primitives.size(); ++primitive) {
      if (layout_.primitives[primitive].has_faces) {
        add_triangles(primitive);
      }
    }
    if (indices_.empty()) {
      return Mesh();
    }
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      add_points(block);
    }
    absl::StatusOr<Mesh> built =
        from_buffers({.float_positions = positions_, .indices = indices_}, &map_, source_.context);
    if (absl::IsInvalidArgument(built.status())) {
      field_.refuse("cannot be built: " + std::string(built.status().message()));
    }
    ARRIS_ASSIGN(mesh_, std::move(built));
    source_.report.add("faces_dropped", map_.dropped_faces);
    if (mesh_.face_count() == 0) {
      return Mesh();
    }
    add_columns();
    label_faces();
    return std::move(mesh_);
  }

 private:
  // A primitive's range in `indices_`.
  struct Part {
    std::size_t primitive;
    std::size_t begin;
    std::size_t end;
  };

  // The primitives that share a vertex layout, and the vertices of it that became points.
  struct Block {
    std::vector<Part> parts;
    std::vector<std::uint32_t> vertices;
    std::uint32_t first_point = 0;
  };

  const Accessor& open(std::size_t number) {
    const Accessor& accessor = document_.accessors[number];
    budget_.spend(accessor.sparse ? accessor.sparse->indices.count : 0, 1);
    if (!accessor.has_ordered_indices()) {
      document_.root()["accessors"].at(number).refuse(
          "has sparse indices that are out of order or out of range");
    }
    return accessor;
  }

  void add_triangles(std::size_t number) {
    const PrimitiveLayout& primitive = layout_.primitives[number];
    const Field field = field_["primitives"].at(number);
    const std::size_t vertices =
        document_.accessors[layout_.vertices[primitive.vertices].begin()->second].count;
    const Accessor* indices = primitive.indices ? &open(*primitive.indices) : nullptr;
    const std::size_t count = indices != nullptr ? indices->count : vertices;
    const bool is_list = primitive.mode == Mode::triangles;
    const std::size_t triangles = is_list ? count / 3 : std::max<std::size_t>(count, 2) - 2;
    if (is_list ? count % 3 != 0 : count < 3) {
      source_.report.warn("a primitive ends with part of a triangle, which is left out");
    }
    const std::size_t begin = indices_.size();
    if (vertices > kMaxElements || begin + (3 * triangles) > kMaxCorners) {
      field.refuse("takes the mesh past the limit on its size");
    }
    indices_.resize(begin + (3 * triangles));
    for (std::size_t i = 0; i < triangles; ++i) {
      std::array<std::size_t, 3> corners = {3 * i, (3 * i) + 1, (3 * i) + 2};
      if (primitive.mode == Mode::strip) {
        corners = {i, i + 1 + (i % 2), i + 2 - (i % 2)};
      } else if (primitive.mode == Mode::fan) {
        corners = {i + 1, i + 2, 0};
      }
      for (std::size_t k = 0; k < 3; ++k) {
        const std::size_t vertex = indices != nullptr ? indices->index(corners[k]) : corners[k];
        if (vertex >= vertices) {
          field.refuse("has the index " + std::to_string(vertex) + ", but only " +
                       std::to_string(vertices) + " vertices");
        }
        indices_[begin + (3 * i) + k] = static_cast<std::uint32_t>(vertex);
      }
    }
    if (triangles > 0) {
      blocks_[primitive.vertices].parts.push_back({number, begin, indices_.size()});
    }
  }

  template <class Body>
  static void for_each_corner(const Block& block, const Body& body) {
    for (const Part& part : block.parts) {
      for (std::size_t corner = part.begin; corner < part.end; ++corner) {
        body(corner);
      }
    }
  }

  // Many meshes may draw on one vast accessor, so only the vertices in use become points.
  void add_points(std::size_t number) {
    Block& block = blocks_[number];
    if (block.parts.empty()) {
      return;
    }
    std::uint32_t low = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t high = 0;
    for_each_corner(block, [&](std::size_t corner) {
      low = std::min(low, indices_[corner]);
      high = std::max(high, indices_[corner]);
    });
    budget_.spend(high - low + 1, 1);
    std::vector<std::uint32_t> point_of(high - low + 1);
    for_each_corner(block, [&](std::size_t corner) { point_of[indices_[corner] - low] = 1; });

    const Accessor& positions = open(layout_.vertices[number].at(semantic_for(Role::position)));
    block.first_point = static_cast<std::uint32_t>(positions_.size());
    for (std::uint32_t vertex = low; vertex <= high; ++vertex) {
      if (point_of[vertex - low] != 0) {
        point_of[vertex - low] = static_cast<std::uint32_t>(positions_.size());
        positions_.push_back(Vec3f::from(positions.vector(vertex)));
        block.vertices.push_back(vertex);
      }
    }
    for_each_corner(
        block, [&](std::size_t corner) { indices_[corner] = point_of[indices_[corner] - low]; });
  }

  // The blocks that have an attribute, each with its accessor.
  using Holders = std::vector<std::pair<const Block*, const Accessor*>>;

  void add_columns() {
    // In this order the n-th joints column pairs with the n-th weights column.
    std::map<Semantic, Holders> columns;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      for (const auto& [semantic, number] : layout_.vertices[block]) {
        if (blocks_[block].parts.empty() || semantic == semantic_for(Role::position)) {
          continue;
        }
        if (document_.accessors[number].format.columns > 1) {
          source_.report.warn("vertex attributes that are matrices are left out");
        } else {
          columns[semantic].emplace_back(&blocks_[block], &open(number));
        }
      }
    }
    if (columns.size() > kMaxColumns) {
      field_.refuse("is past the limit of " + std::to_string(kMaxColumns) + " attributes");
    }
    budget_.spend(std::max(columns.size(), layout_.targets) * indices_.size(), sizeof(Vec3f));
    for (const auto& [semantic, holders] : columns) {
      add_column(semantic, holders);
    }
  }

  void add_column(const Semantic& semantic, const Holders& holders) {
    std::size_t components = semantic.components();
    for (const auto& [block, accessor] : holders) {
      components = std::max(components, accessor->format.rows);
    }
    if (semantic.role == Role::position) {
      fill<Point, Vec3f>(semantic, holders);
    } else if (semantic.role == Role::joints) {
      fill<Point, Joints>(semantic, holders);
    } else if (semantic.role == Role::weights) {
      fill<Point, Vec4f>(semantic, holders);
    } else if (components == 1) {
      fill<Corner, float>(semantic, holders);
    } else if (components == 2) {
      fill<Corner, Vec2f>(semantic, holders);
    } else if (components == 3) {
      fill<Corner, Vec3f>(semantic, holders);
    } else {
      fill<Corner, Vec4f>(semantic, holders);
    }
  }

  template <class On, class T>
  void fill(const Semantic& semantic, const Holders& holders) {
    const std::string name = semantic.column_name();
    const float initial = semantic.role == Role::color && !semantic.target ? 1 : 0;
    const auto column = mesh_.raw_values(mesh_.add_attribute(
        AttributeKey<On, T>{name, rules_for(semantic, holders.front().second->format),
                            to_column_type<T>({initial, initial, initial, initial})}));
    Array<T> values;
    for (const auto& holder : holders) {
      const Block& block = *holder.first;
      values.resize(block.vertices.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = to_column_type<T>(read_value(*holder.second, block.vertices[i], semantic));
      }
      if constexpr (std::is_same_v<On, Point>) {
        std::copy(values.begin(), values.end(), column.begin() + block.first_point);
      } else {
        for_each_corner(block, [&](std::size_t input) {
          if (const CornerIndex corner = map_.corners[input]) {
            column[corner] = values[indices_[input] - block.first_point];
          }
        });
      }
    }
  }

  template <class Body>
  void for_each_face(const Part& part, const Body& body) const {
    for (std::size_t input = part.begin / 3; input < part.end / 3; ++input) {
      if (const FaceIndex face = map_.faces[input]) {
        body(face);
      }
    }
  }

  void label(const Part& part, const AttributeKey<Face, std::int32_t>& key, std::int32_t value) {
    const auto column = mesh_.raw_values(mesh_.add_attribute(key));
    for_each_face(part, [&](FaceIndex face) { column[face] = value; });
  }

  // Gives faces their material and primitive, and whatever shading only other primitives had.
  void label_faces() {
    const bool has_several = std::count_if(layout_.primitives.begin(), layout_.primitives.end(),
                                           [](const auto& each) { return each.has_faces; }) > 1;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      const auto lacks = [&](Role role, const auto& key) {
        return mesh_.find_attribute(key) && !layout_.vertices[block].contains(semantic_for(role));
      };
      for (const Part& part : blocks_[block].parts) {
        if (const std::int32_t material = layout_.primitives[part.primitive].material;
            material >= 0) {
          label(part, attributes::kMaterial, material);
        }
        if (has_several) {
          label(part, kPrimitive, static_cast<std::int32_t>(part.primitive));
        }
        if (lacks(Role::normal, attributes::kNormal)) {
          for_each_face(part, [&](FaceIndex face) { give_stand_in_normals(mesh_, face); });
        }
        if (lacks(Role::tangent, attributes::kTangent)) {
          for_each_face(part, [&](FaceIndex face) { give_stand_in_tangents(mesh_, face); });
        }
      }
    }
  }

  const Field& field_;
  const MeshLayout& layout_;
  const Document& document_;
  Budget& budget_;
  const Source& source_;
  std::vector<Block> blocks_;
  // Each corner's vertex in its accessor, and after `add_points` its point.
  Array<std::uint32_t> indices_;
  Array<Vec3f> positions_;
  BufferMap map_;
  Mesh mesh_;
};

}  // namespace

MeshLayout read_layout(const Field& mesh, const Document& document, Budget& budget) {
  MeshLayout layout;
  std::map<VertexLayout, std::size_t> known;
  const std::size_t materials = document.root()["materials"].size();
  for (const Field& primitive : mesh["primitives"].items()) {
    const auto [vertices, is_new] =
        known.try_emplace(read_vertex_layout(primitive, document), known.size());
    if (is_new) {
      layout.vertices.push_back(vertices->first);
    }
    const auto mode = static_cast<Mode>(primitive["mode"].optional_index(7).value_or(4));
    const auto indices = primitive["indices"].optional_index(document.accessors.size());
    if (indices && !document.accessors[*indices].format.is_index()) {
      primitive["indices"].refuse("must be scalars of an unsigned integer type");
    }
    const auto material = primitive["material"].optional_index(materials);
    const bool has_faces =
        mode >= Mode::triangles && vertices->first.contains(semantic_for(Role::position));
    if (has_faces) {
      budget.spend(document.accessors[indices.value_or(vertices->first.begin()->second)].count,
                   (mode == Mode::triangles ? 1 : 3) * kBytesPerCorner);
    }
    layout.primitives.push_back({has_faces, mode, vertices->second, indices,
                                 material ? static_cast<std::int32_t>(*material) : -1});
    layout.targets = std::max(layout.targets, primitive["targets"].size());
  }
  if (layout.targets > kMaxColumns) {
    mesh.refuse("is past the limit of " + std::to_string(kMaxColumns) + " morph targets");
  }
  // Each primitive is written with every morph target.
  budget.spend(layout.primitives.size() * layout.targets, 1024);
  return layout;
}

absl::StatusOr<Mesh> read_faces(const Field& mesh, const MeshLayout& layout,
                                const Document& document, Budget& budget, const Source& source) {
  return FaceReader(mesh, layout, document, budget, source).read();
}

}  // namespace arris::io::gltf
