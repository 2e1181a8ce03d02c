#include <arris/buffers.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <set>

#include "formats/gltf/draft.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/vertex_data.h"
#include "formats/losses.h"
#include "scene/stand_ins.h"

namespace arris::io::gltf {
namespace {

class PrimitiveWriter {
 public:
  PrimitiveWriter(const Mesh& mesh, std::size_t number, Vec3 origin,
                  std::span<const std::size_t> uv_sets, Draft& draft)
      : mesh_(mesh),
        number_(number),
        origin_(origin),
        uv_sets_(uv_sets),
        draft_(draft),
        layout_(number < draft.document.meshes.size() ? draft.document.meshes[number] : kNoLayout),
        columns_(find_vertex_columns(mesh)),
        buffers_(to_buffers(mesh, {origin}, draft.target.context)),
        numbers_(buffers_.source_corners.size(), kUnnumbered),
        targets_(layout_.targets) {
    for (const auto& [semantic, column] : columns_) {
      targets_ = std::max(targets_, semantic.target ? *semantic.target + 1 : 0);
    }
    for (const VertexLayout& vertices : layout_.vertices) {
      for (const auto& [semantic, accessor] : vertices) {
        in_source_.insert(semantic);
      }
    }
  }

  void write(const Slot& out) {
    add_losses();
    group_faces();
    // Primitives that shared their vertices go on doing so.
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Primitive*>> blocks;
    for (auto& [key, primitive] : primitives_) {
      const bool is_new = primitive.source == kNone;
      blocks[{is_new ? kNone : layout_.primitives[primitive.source].vertices,
              is_new || !decoders_of(primitive).empty() ? primitive.material : kNone}]
          .push_back(&primitive);
    }
    for (const auto& [key, block] : blocks) {
      write_block(block, key.first != kNone ? layout_.vertices[key.first] : kNoVertices);
    }
    list_primitives(out["primitives"]);
    if (!primitives_.empty()) {
      remove_stale_extensions_of_mesh(out, draft_.target.losses);
    }
  }

 private:
  static constexpr std::uint32_t kUnnumbered = std::numeric_limits<std::uint32_t>::max();
  static inline const MeshLayout kNoLayout;
  static inline const VertexLayout kNoVertices;

  struct Primitive {
    std::size_t source = kNone;
    std::size_t material = kNone;
    // Positions in `buffers_`.
    std::vector<std::uint32_t> triangles = {};
    std::shared_ptr<const VertexLayout> accessors = {};
    std::optional<std::size_t> indices = {};
    bool has_old_indices = false;
  };

  [[nodiscard]] const UvDecoders& decoders_of(const Primitive& primitive) const {
    return draft_.document.decoders_of(primitive.material);
  }

  void add_losses() const {
    std::set<const AttributeColumn*> held;
    for (const auto& [semantic, source] : columns_) {
      held.insert(source.column);
    }
    const bool has_normals = columns_.contains(semantic_for(Role::normal));
    draft_.target.losses.add_attributes(mesh_, [&](Element kind, const AttributeColumn& column) {
      const auto is = [&]<class On, class T>(const AttributeKey<On, T>& key) {
        return kind == On::kElement && column.name() == key.name;
      };
      const bool has_no_rows = mesh_.face_count() == 0 && kind != Element::point;
      return has_no_rows || held.contains(&column) || is(attributes::kMaterial) ||
             (has_normals && (is(attributes::kSharp) || is(attributes::kSmoothingGroup)));
    });
    const RawMesh raw = mesh_.raw();
    if (layout_.primitives.empty() && mesh_.face_count() > 0 &&
        !std::ranges::all_of(raw.points(), [&](PointIndex p) { return bool{raw.vertex(p)}; })) {
      draft_.target.losses.add("points that no face uses");
    }
  }

  void group_faces() {
    // A face that an operator made joins the first primitive with its material.
    std::map<std::size_t, std::size_t> first_with;
    std::vector<std::size_t> with_faces;
    for (std::size_t number = 0; number < layout_.primitives.size(); ++number) {
      if (const PrimitiveLayout& each = layout_.primitives[number]; each.is_read) {
        first_with.try_emplace(each.material >= 0 ? each.material : kNone, number);
        with_faces.push_back(number);
      }
    }
    const auto materials = mesh_.raw_values(attributes::kMaterial);
    const std::vector<std::size_t>& material_numbers = draft_.pairing.materials.number_of;
    const auto sources = mesh_.raw_values(kPrimitive);
    const auto label = [](const auto& column, FaceIndex face, std::size_t count) {
      const auto value = column.empty() ? kNone : static_cast<std::size_t>(column[face]);
      return value < count ? value : kNone;
    };
    for (std::uint32_t triangle = 0; triangle < buffers_.source_faces.size(); ++triangle) {
      const FaceIndex face = buffers_.source_faces[triangle];
      const std::size_t position = label(materials, face, material_numbers.size());
      const std::size_t material = position != kNone ? material_numbers[position] : kNone;
      std::size_t source = label(sources, face, layout_.primitives.size());
      if (source == kNone || !layout_.primitives[source].is_read) {
        const auto match = first_with.find(material);
        source = with_faces.size() == 1 ? with_faces[0] : kNone;
        source = match != first_with.end() ? match->second : source;
      }
      primitives_.try_emplace({source, material}, source, material)
          .first->second.triangles.push_back(triangle);
    }
    // Points alone, or else a triangle with no area where nodes need a mesh to refer to.
    if (primitives_.empty() &&
        (mesh_.point_count() > 0 || with_faces.size() == layout_.primitives.size())) {
      const std::size_t source = with_faces.empty() ? kNone : with_faces[0];
      const bool keeps_material = layout_.is_cloud() && layout_.primitives[0].material >= 0;
      primitives_.try_emplace(
          {source, kNone}, source,
          keeps_material ? static_cast<std::size_t>(layout_.primitives[0].material) : kNone);
    }
  }

  // Whether the values are just those that reading gave to faces which lacked the attribute.
  [[nodiscard]] bool is_filler(const Semantic& semantic, std::span<Primitive* const> block,
                               std::span<const FileVertex> vertices) const {
    const bool is_normal = semantic == semantic_for(Role::normal);
    if (is_normal || semantic == semantic_for(Role::tangent)) {
      if (is_normal ? !mesh_.find_attribute(attributes::kNormal)
                    : !mesh_.find_attribute(attributes::kTangent)) {
        return false;
      }
      const auto is_stand_in = is_normal ? has_stand_in_normals : has_stand_in_tangents;
      return std::ranges::all_of(block, [&](const Primitive* primitive) {
        return std::ranges::all_of(primitive->triangles, [&](std::uint32_t triangle) {
          return is_stand_in(mesh_, buffers_.source_faces[triangle]);
        });
      });
    }
    const Semantic judged =
        semantic.role == Role::joints ? semantic_for(Role::weights, semantic.set) : semantic;
    const float neutral = semantic.role == Role::color && !semantic.target ? 1 : 0;
    return std::ranges::all_of(
        gather(judged, columns_.at(judged), vertices, draft_.target.losses).numbers,
        [&](float number) { return number == neutral; });
  }

  [[nodiscard]] VertexColumns choose_columns(std::span<Primitive* const> block,
                                             const VertexLayout& old,
                                             std::span<const FileVertex> vertices) const {
    VertexColumns chosen;
    const auto require = [&](const Semantic& semantic) {
      const auto found = columns_.find(semantic);
      chosen.try_emplace(semantic, found != columns_.end() ? found->second : VertexColumn{});
    };
    const auto require_sets = [&](Role role, std::size_t count) {
      for (std::size_t set = 0; set < count; ++set) {
        require(semantic_for(role, set));
      }
    };
    for (const auto& [semantic, column] : columns_) {
      if (!old.empty() && !old.contains(semantic) && in_source_.contains(semantic) &&
          is_filler(semantic, block, vertices)) {
        continue;
      }
      require(semantic);
      require(semantic.base());
      require_sets(semantic.role, semantic.set);
      if (semantic.role == Role::tangent && columns_.contains(semantic_for(Role::normal))) {
        require(semantic_for(Role::normal));
      }
    }
    require(semantic_for(Role::position));
    for (const Primitive* primitive : block) {
      require_sets(Role::uv, primitive->material != kNone ? uv_sets_[primitive->material] : 0);
    }
    if (old.contains(semantic_for(Role::joints)) && !chosen.contains(semantic_for(Role::joints))) {
      require_sets(Role::joints, 1);
      require_sets(Role::weights, 1);
      if (mesh_.point_count() > 0) {
        draft_.target.report.warn(
            "it is skinned but has lost its weights, so it follows one joint");
      }
    }
    for (std::size_t target = 0; target < targets_; ++target) {
      const auto first = chosen.lower_bound({target});
      if (first == chosen.end() || first->first.target != target) {
        require({target});
      }
    }
    return chosen;
  }

  // Puts the buffer vertices in the order of their points, which keeps a file's own indexing, and
  // joins those that differ only in what is not written. Sets their `numbers_`.
  std::vector<FileVertex> number_vertices(std::span<const std::uint32_t> used,
                                          const VertexColumns& chosen) {
    std::vector<const AttributeColumn*> on_corners;
    for (const auto& [semantic, source] : chosen) {
      if (source.column != nullptr && !source.is_on_points) {
        on_corners.push_back(source.column);
      }
    }
    using Entry = std::pair<std::uint32_t, std::uint32_t>;
    const auto is_before = [&](Entry a, Entry b) {
      int order = a.first < b.first ? -1 : int{a.first > b.first};
      for (std::size_t i = 0; order == 0 && i < on_corners.size(); ++i) {
        const auto first = on_corners[i]->bytes(buffers_.source_corners[a.second].value);
        const auto second = on_corners[i]->bytes(buffers_.source_corners[b.second].value);
        order = std::memcmp(first.data(), second.data(), first.size());
      }
      return order < 0;
    };
    std::vector<Entry> entries;
    entries.reserve(used.size());
    for (const std::uint32_t vertex : used) {
      entries.emplace_back(buffers_.source_points[vertex].value, vertex);
    }
    std::sort(entries.begin(), entries.end(), is_before);
    std::vector<FileVertex> vertices;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const auto [point, vertex] = entries[i];
      if (i == 0 || is_before(entries[i - 1], entries[i])) {
        vertices.push_back({PointIndex{point}, buffers_.source_corners[vertex]});
      }
      numbers_[vertex] = static_cast<std::uint32_t>(vertices.size() - 1);
    }
    return vertices;
  }

  [[nodiscard]] Values positions_of(std::span<const FileVertex> vertices) const {
    Values values{3};
    values.numbers.reserve(3 * vertices.size());
    for (const FileVertex& vertex : vertices) {
      const Vec3f p =
          vertex.point ? Vec3f::from(mesh_.raw().position(vertex.point) - origin_) : Vec3f{};
      values.numbers.insert(values.numbers.end(), {p.x, p.y, p.z});
    }
    return values;
  }

  VertexLayout write_vertices(std::span<const FileVertex> vertices, const VertexColumns& chosen,
                              const VertexLayout& old, const UvDecoders& decoders) {
    VertexLayout written;
    const auto add = [&](const Semantic& semantic, Values values) {
      const auto found = old.find(semantic);
      const auto replaced = found != old.end() ? std::optional(found->second) : std::nullopt;
      const Accessor* accessor = replaced ? &draft_.document.accessors[*replaced] : nullptr;
      if (const auto decoder = decoders.find(semantic.set);
          semantic.role == Role::uv && decoder != decoders.end()) {
        undo_decoding(semantic, decoder->second, accessor, values);
      }
      written[semantic] =
          draft_.storage.add_accessor(encode(semantic, std::move(values), accessor), replaced);
    };
    std::vector<Values> joints;
    std::vector<Values> weights;
    for (const auto& [semantic, source] : chosen) {
      if (semantic == semantic_for(Role::position)) {
        add(semantic, positions_of(vertices));
        continue;
      }
      Values values = gather(semantic, vertices[0].point ? source : VertexColumn{}, vertices,
                             draft_.target.losses);
      if (semantic.role == Role::joints || semantic.role == Role::weights) {
        (semantic.role == Role::joints ? joints : weights).push_back(std::move(values));
      } else if (values.components > 0) {
        conform(semantic, values);
        add(semantic, std::move(values));
      }
    }
    conform_skin(joints, weights);
    for (std::size_t set = 0; set < joints.size(); ++set) {
      add(semantic_for(Role::joints, set), std::move(joints[set]));
      add(semantic_for(Role::weights, set), std::move(weights[set]));
    }
    return written;
  }

  void write_indices(Primitive& primitive, std::size_t vertex_count) {
    std::vector<std::uint32_t> indices(mesh_.point_count() == 0 ? 3 : 0);
    indices.reserve(3 * primitive.triangles.size());
    for (const std::size_t triangle : primitive.triangles) {
      for (std::size_t corner = 3 * triangle; corner < 3 * (triangle + 1); ++corner) {
        indices.push_back(numbers_[buffers_.indices[corner]]);
      }
    }
    if (indices.empty()) {
      return;
    }
    const auto replaced =
        primitive.source != kNone ? layout_.primitives[primitive.source].indices : std::nullopt;
    if (replaced && draft_.document.accessors[*replaced].count == indices.size()) {
      const Accessor& old = draft_.document.accessors[*replaced];
      primitive.has_old_indices = std::ranges::all_of(
          indices, [&](const std::uint32_t& n) { return old.index(&n - indices.data()) == n; });
    }
    primitive.indices =
        draft_.storage.add_accessor(encode_indices(indices, vertex_count), replaced);
  }

  void write_block(std::span<Primitive* const> block, const VertexLayout& old) {
    std::vector<std::uint32_t> used;
    std::vector<FileVertex> vertices;
    for (const Primitive* primitive : block) {
      for (const std::size_t triangle : primitive->triangles) {
        for (const std::uint32_t vertex : std::span(buffers_.indices).subspan(3 * triangle, 3)) {
          if (std::exchange(numbers_[vertex], 0) == kUnnumbered) {
            used.push_back(vertex);
            vertices.push_back({buffers_.source_points[vertex], buffers_.source_corners[vertex]});
          }
        }
      }
    }
    const VertexColumns chosen = choose_columns(block, old, vertices);
    vertices = number_vertices(used, chosen);
    if (used.empty()) {
      for (const PointIndex point : mesh_.raw().points()) {
        vertices.push_back({point, {}});
      }
      vertices.resize(std::max<std::size_t>(vertices.size(), 1), {PointIndex{}, CornerIndex{}});
    }
    const auto accessors = std::make_shared<VertexLayout>(
        write_vertices(vertices, chosen, old, decoders_of(*block.front())));
    for (Primitive* primitive : block) {
      primitive->accessors = accessors;
      write_indices(*primitive, vertices.size());
    }
    for (const std::uint32_t vertex : used) {
      numbers_[vertex] = kUnnumbered;
    }
  }

  void describe(const Primitive& primitive, const Field& source, const Slot& out) const {
    out.set_copy(source);
    out["attributes"].set_copy({});
    out["targets"].erase();
    primitive.indices ? out["indices"].set_count(*primitive.indices) : out["indices"].erase();
    primitive.material != kNone ? out["material"].set_count(primitive.material)
                                : out["material"].erase();
    if (!primitive.indices || source["mode"]) {
      out["mode"].set_count(
          static_cast<std::size_t>(primitive.indices ? Mode::triangles : Mode::points));
    }
    for (const auto& [semantic, accessor] : *primitive.accessors) {
      const Slot holder = semantic.target ? out["targets"].at(*semantic.target) : out["attributes"];
      holder[semantic.attribute_name()].set_count(accessor);
    }
    if (!decoders_of(primitive).empty() && (!source["extras"] || source["extras"].is_object())) {
      out["extras"][kEncodedUvs].set_flag(true);
    }
    if (!primitive.has_old_indices) {
      remove_stale_extensions_of_primitive(out, draft_.target.losses);
    }
  }

  void list_primitives(const Slot& out) const {
    const Field sources = draft_.document.root()["meshes"].at(number_)["primitives"];
    out.erase();
    auto next = primitives_.begin();
    for (std::size_t source = 0; source < layout_.primitives.size(); ++source) {
      if (!layout_.primitives[source].is_read) {
        out.next().set_copy(sources.at(source));
      }
      for (; next != primitives_.end() && next->second.source == source; ++next) {
        describe(next->second, sources.at(source), out.next());
      }
    }
    for (; next != primitives_.end(); ++next) {
      describe(next->second, {}, out.next());
    }
  }

  const Mesh& mesh_;
  std::size_t number_;
  Vec3 origin_;
  std::span<const std::size_t> uv_sets_;
  Draft& draft_;
  const MeshLayout& layout_;
  VertexColumns columns_;
  Buffers buffers_;
  // Each buffer vertex's number in the block being written.
  std::vector<std::uint32_t> numbers_;
  std::size_t targets_;
  std::set<Semantic> in_source_;
  // By source and material.
  std::map<std::pair<std::size_t, std::size_t>, Primitive> primitives_;
};

}  // namespace

void write_primitives(const Mesh& mesh, std::size_t layout, const WrittenMesh& written,
                      std::span<const std::size_t> uv_sets, Draft& draft) {
  PrimitiveWriter(mesh, layout, written.origin, uv_sets, draft)
      .write(draft.root["meshes"].at(written.number.value_or(layout)));
}

}  // namespace arris::io::gltf
