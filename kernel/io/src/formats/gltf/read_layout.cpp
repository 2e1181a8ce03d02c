#include <algorithm>
#include <map>

#include "formats/gltf/read_mesh.h"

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

// Points alone, which one primitive could hold again.
bool is_cloud(const Field& mesh, const MeshLayout& layout) {
  return std::ranges::all_of(
             layout.primitives,
             [&](const PrimitiveLayout& each) {
               return each.mode == Mode::points && each.material == layout.primitives[0].material &&
                      layout.vertices[each.vertices].contains(semantic_for(Role::position));
             }) &&
         std::ranges::none_of(mesh["primitives"].items(),
                              [](const Field& each) { return bool{each["extensions"]}; });
}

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
    const bool is_read =
        mode >= Mode::triangles && vertices->first.contains(semantic_for(Role::position));
    if (is_read) {
      budget.spend(document.accessors[indices.value_or(vertices->first.begin()->second)].count,
                   (mode == Mode::triangles ? 1 : 3) * kBytesPerCorner);
    }
    layout.primitives.push_back({is_read, mode, vertices->second, indices,
                                 material ? static_cast<std::int32_t>(*material) : -1});
    layout.targets = std::max(layout.targets, primitive["targets"].size());
  }
  if (is_cloud(mesh, layout)) {
    for (PrimitiveLayout& primitive : layout.primitives) {
      primitive.is_read = true;
    }
  }
  if (layout.targets > kMaxColumns) {
    mesh.refuse("is past the limit of " + std::to_string(kMaxColumns) + " morph targets");
  }
  // Each primitive is written with every morph target.
  budget.spend(layout.primitives.size() * layout.targets, 1024);
  return layout;
}

void keep_accessors_without_faces(const MeshLayout& layout, Document& document) {
  for (const PrimitiveLayout& primitive : layout.primitives) {
    if (primitive.is_read) {
      continue;
    }
    for (const auto& [semantic, accessor] : layout.vertices[primitive.vertices]) {
      document.kept_accessors.push_back(accessor);
    }
    if (primitive.indices) {
      document.kept_accessors.push_back(*primitive.indices);
    }
  }
}

}  // namespace

void read_layouts(Document& document, std::size_t input_size, Budget& budget) {
  document.accessors.reserve(document.root()["accessors"].size());
  for (const Field& accessor : document.root()["accessors"].items()) {
    document.accessors.emplace_back(accessor, document.views, input_size);
  }
  for (const Field& mesh : document.root()["meshes"].items()) {
    document.meshes.push_back(read_layout(mesh, document, budget));
    keep_accessors_without_faces(document.meshes.back(), document);
  }
}

}  // namespace arris::io::gltf
