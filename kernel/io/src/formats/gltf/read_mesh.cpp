#include "formats/gltf/read_mesh.h"

#include <arris/buffers.h>

#include <algorithm>
#include <limits>

#include "files/input_limits.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/vertex_values.h"
#include "scene/stand_ins.h"

namespace arris::io::gltf {
namespace {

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
      if (layout_.primitives[primitive].is_read) {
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

  const Accessor& open(std::size_t number) { return open_accessor(number, document_, budget_); }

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
    const bool is_on_points = semantic.role == Role::position || semantic.role == Role::joints ||
                              semantic.role == Role::weights;
    with_column_type(semantic, components, [&]<class T>(T /*zero*/) {
      is_on_points ? fill<Point, T>(semantic, holders) : fill<Corner, T>(semantic, holders);
    });
    if (semantic.role == Role::uv) {
      decode_uvs(semantic, holders);
    }
  }

  void decode_uvs(const Semantic& semantic, const Holders& holders) {
    const std::span<Vec2f> uvs =
        mesh_.attributes<Corner>().find(semantic.column_name())->values<Vec2f>();
    for (const auto& [block, accessor] : holders) {
      for (const Part& part : block->parts) {
        const UvDecoders& decoders =
            document_.decoders_of(layout_.primitives[part.primitive].material);
        const auto found = decoders.find(semantic.set);
        for (std::size_t input = part.begin; found != decoders.end() && input < part.end; ++input) {
          const UvTransform decoder =
              semantic.target ? UvTransform{found->second.scale} : found->second.flipped();
          if (const CornerIndex corner = map_.corners[input]) {
            Vec2f& uv = uvs[corner.value];
            uv = {static_cast<float>(decoder.map(uv.x, 0)),
                  static_cast<float>(decoder.map(uv.y, 1))};
          }
        }
      }
    }
  }

  template <class On, class T>
  void fill(const Semantic& semantic, const Holders& holders) {
    const auto column = add_column_for<On, T>(mesh_, semantic, holders.front().second->format);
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

  template <class T>
  void label(const Part& part, const AttributeKey<Face, T>& key, T value) {
    const auto column = mesh_.raw_values(mesh_.add_attribute(key));
    for_each_face(part, [&](FaceIndex face) { column[face] = value; });
  }

  // Gives faces their material and primitive, and whatever shading only other primitives had.
  void label_faces() {
    const bool has_several = std::count_if(layout_.primitives.begin(), layout_.primitives.end(),
                                           [](const auto& each) { return each.is_read; }) > 1;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      const auto lacks = [&](Role role, const auto& key) {
        return mesh_.find_attribute(key) && !layout_.vertices[block].contains(semantic_for(role));
      };
      for (const Part& part : blocks_[block].parts) {
        if (const std::int32_t material = layout_.primitives[part.primitive].material;
            material >= 0) {
          label(part, attributes::kMaterial, material);
          if (const std::size_t set =
                  uv_set_of(document_.root()["materials"].at(material)["normalTexture"]);
              set != 0 && set < kMaxSets) {
            label(part, attributes::kTangentUvSet, static_cast<std::uint32_t>(set));
          }
        }
        if (has_several) {
          label(part, kPrimitive, static_cast<std::int32_t>(part.primitive));
        }
        if (!mesh_.find_attribute(attributes::kNormal)) {
          label(part, attributes::kFlatByDefault, true);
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

absl::StatusOr<Mesh> read_faces(const Field& mesh, const MeshLayout& layout,
                                const Document& document, Budget& budget, const Source& source) {
  return FaceReader(mesh, layout, document, budget, source).read();
}

}  // namespace arris::io::gltf
