#include <arris/detail/indexed_triangles.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <set>

#include "formats/gltf/draft.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/vertex_data.h"
#include "formats/gltf/vertex_streams.h"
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
        buffers_(mesh, draft.target.context),
        numbers_(buffers_.points.size()),
        is_used_(numbers_.size() + kWord, 0),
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
  static constexpr std::size_t kWord = sizeof(std::uint64_t);
  static inline const MeshLayout kNoLayout;
  static inline const VertexLayout kNoVertices;

  struct Primitive {
    std::size_t source = kNone;
    std::size_t material = kNone;
    // Runs of the triangles in `buffers_`, from the first to past the last.
    std::vector<std::pair<std::size_t, std::size_t>> runs = {};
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
    const auto differ = [&](FaceIndex a, FaceIndex b) {
      return (!materials.empty() && materials[a] != materials[b]) ||
             (!sources.empty() && sources[a] != sources[b]);
    };
    const Array<FaceIndex>& faces = buffers_.faces;
    for (std::size_t first = 0, end = 0; first < faces.size(); first = end) {
      const FaceIndex face = faces[first];
      for (++end; end < faces.size() && !differ(face, faces[end]); ++end) {
      }
      const std::size_t position = label(materials, face, material_numbers.size());
      const std::size_t material = position != kNone ? material_numbers[position] : kNone;
      std::size_t source = label(sources, face, layout_.primitives.size());
      if (source == kNone || !layout_.primitives[source].is_read) {
        const auto match = first_with.find(material);
        source = with_faces.size() == 1 ? with_faces[0] : kNone;
        source = match != first_with.end() ? match->second : source;
      }
      primitives_.try_emplace({source, material}, source, material)
          .first->second.runs.emplace_back(first, end);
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
        return std::ranges::all_of(primitive->runs, [&](const auto& run) {
          return std::all_of(&buffers_.faces[run.first], buffers_.faces.data() + run.second,
                             [&](FaceIndex face) { return is_stand_in(mesh_, face); });
        });
      });
    }
    const Semantic judged =
        semantic.role == Role::joints ? semantic_for(Role::weights, semantic.set) : semantic;
    const float neutral = semantic.role == Role::color && !semantic.target ? 1 : 0;
    const Values values = gather(judged, columns_.at(judged), vertices);
    note_losses(values, columns_.at(judged), draft_.target.losses);
    return std::ranges::all_of(values.numbers, [&](float number) { return number == neutral; });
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

  [[nodiscard]] std::span<const std::uint32_t> indices_of(
      std::pair<std::size_t, std::size_t> run) const {
    return std::span(buffers_.indices).subspan(3 * run.first, 3 * (run.second - run.first));
  }

  /// In the order of their points, which keeps a file's own indexing.
  Array<std::uint32_t> find_used_vertices(std::span<Primitive* const> block) {
    std::size_t corners = 0;
    for (const Primitive* primitive : block) {
      for (const auto& run : primitive->runs) {
        corners += indices_of(run).size();
        std::ranges::for_each(indices_of(run), [marks = is_used_.data()](auto n) { marks[n] = 1; });
      }
    }
    Array<std::uint32_t> used(std::min(corners, numbers_.size()) + 1);
    std::size_t count = 0;
    for (std::uint32_t first = 0; first < numbers_.size(); first += kWord) {
      std::uint64_t any = 0;
      std::memcpy(&any, &is_used_[first], kWord);
      for (std::uint32_t n = first; any != 0 && n < first + kWord; ++n) {
        used[count] = n;
        count += std::exchange(is_used_[n], 0);
      }
    }
    used.resize(count);
    return used;
  }

  // Sets the `numbers_` of the used vertices, and joins those that differ only in what is not
  // written.
  void join_vertices(std::span<std::uint32_t> used, const VertexColumns& chosen,
                     Array<FileVertex>& vertices) {
    std::vector<const AttributeColumn*> on_corners;
    for (const auto& [semantic, source] : chosen) {
      if (source.column != nullptr && !source.is_on_points) {
        on_corners.push_back(source.column);
      }
    }
    const auto is_before = [&](std::uint32_t a, std::uint32_t b) {
      int order = 0;
      for (std::size_t i = 0; order == 0 && i < on_corners.size(); ++i) {
        const auto first = on_corners[i]->bytes(buffers_.corners[a].value);
        const auto second = on_corners[i]->bytes(buffers_.corners[b].value);
        order = std::memcmp(first.data(), second.data(), first.size());
      }
      return order < 0;
    };
    const bool are_distinct = on_corners.size() == mesh_.attributes<Corner>().columns().size();
    std::uint32_t count = 0;
    for (std::size_t first = 0, end = 0; first < used.size(); first = end) {
      const PointIndex point = vertices[first].point;
      for (++end; end < used.size() && !are_distinct && vertices[end].point == point; ++end) {
      }
      if (end - first > 1) {
        std::sort(&used[first], used.data() + end, is_before);
      }
      for (std::size_t n = first; n < end; ++n) {
        if (n == first || is_before(used[n - 1], used[n])) {
          vertices[count++] = {point, buffers_.corners[used[n]]};
        }
        numbers_[used[n]] = count - 1;
      }
    }
    vertices.resize(count);
  }

  [[nodiscard]] Elements encode_triangles(Primitive& primitive, std::size_t vertex_count) const {
    std::size_t count = 0;
    std::ranges::for_each(primitive.runs,
                          [&](const auto& run) { count += indices_of(run).size(); });
    Array<std::uint32_t> indices(count);
    std::uint32_t* out = indices.data();
    for (const auto& run : primitive.runs) {
      out = std::ranges::transform(indices_of(run), out, [&](auto n) { return numbers_[n]; }).out;
    }
    indices.resize(mesh_.point_count() == 0 ? 3 : count, 0);
    if (const auto old = old_indices(primitive);
        old && draft_.document.accessors[*old].count == indices.size()) {
      const Accessor& accessor = draft_.document.accessors[*old];
      primitive.has_old_indices = std::ranges::all_of(indices, [&](const std::uint32_t& n) {
        return accessor.index(&n - indices.data()) == n;
      });
    }
    return encode_indices(std::move(indices), vertex_count);
  }

  [[nodiscard]] std::optional<std::size_t> old_indices(const Primitive& primitive) const {
    return primitive.source != kNone ? layout_.primitives[primitive.source].indices : std::nullopt;
  }

  void write_accessors(std::span<Primitive* const> block, std::size_t vertex_count,
                       VertexStreams streams) {
    std::vector<Elements> indices(block.size());
    for_each_accessor(block.size() + streams.size(), vertex_count, draft_.target.context,
                      [&](std::size_t n) {
                        if (n < block.size()) {
                          indices[n] = encode_triangles(*block[n], vertex_count);
                        } else {
                          streams.encode(n - block.size(), decoders_of(*block.front()));
                        }
                      });
    const auto accessors = std::make_shared<const VertexLayout>(streams.store());
    for (std::size_t n = 0; n < block.size(); ++n) {
      block[n]->accessors = accessors;
      if (indices[n].count > 0) {
        block[n]->indices =
            draft_.storage.add_accessor(std::move(indices[n]), old_indices(*block[n]));
      }
    }
  }

  void write_block(std::span<Primitive* const> block, const VertexLayout& old) {
    Array<std::uint32_t> used = find_used_vertices(block);
    Array<FileVertex> vertices(used.size());
    std::ranges::transform(used, vertices.begin(), [&](std::uint32_t n) {
      return FileVertex{buffers_.points[n], buffers_.corners[n]};
    });
    const VertexColumns chosen = choose_columns(block, old, vertices);
    join_vertices(used, chosen, vertices);
    if (used.empty()) {
      for (const PointIndex point : mesh_.raw().points()) {
        vertices.push_back({point, {}});
      }
      vertices.resize(std::max<std::size_t>(vertices.size(), 1), {PointIndex{}, CornerIndex{}});
    }
    VertexStreams streams(chosen, old, draft_);
    streams.gather(mesh_.raw(), origin_, vertices);
    write_accessors(block, vertices.size(), std::move(streams));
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
  detail::IndexedTriangles buffers_;
  // Each buffer vertex's number in the block being written.
  Array<std::uint32_t> numbers_;
  Array<std::uint8_t> is_used_;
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
