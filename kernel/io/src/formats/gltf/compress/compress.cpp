#include "formats/gltf/compress/compress.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/mesh_nodes.h"
#include "formats/gltf/node_transform.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/read_mesh.h"
#include "formats/gltf/read_scene.h"

namespace arris::io::gltf {
namespace {

/// The draft as a reader would find it.
void read_back(const Draft& draft, Document& plain) {
  plain.json = copy_json(draft.root.field().json());
  const Field root = plain.root();
  for (const std::optional<std::string_view> bytes : draft.storage.views()) {
    plain.views.push_back(
        {bytes.value_or(""), root["bufferViews"].at(plain.views.size())["byteStride"].count_or(0)});
  }
  constexpr std::size_t kAnySize = std::size_t{1} << 48U;
  Budget budget(kAnySize);
  read_layouts(plain, kAnySize, budget);
  Report unheard;
  std::vector<std::filesystem::path> unsought;
  read_scene(
      plain, budget,
      {"", draft.target.path, {.hidden_nodes = true}, unheard, draft.target.context, unsought});
}

void write_binds(std::size_t skin, const Transform& decoder, Compaction& job) {
  std::vector<float> numbers;
  for (const Transform& bind : job.plain.skins[skin].binds) {
    const auto [x, y, z, translation] = bind * decoder;
    for (const Vec3 column : {x, y, z, translation}) {
      const Vec3f rounded = Vec3f::from(column);
      numbers.insert(numbers.end(),
                     {rounded.x, rounded.y, rounded.z, numbers.size() % 16 == 12 ? 1.0F : 0.0F});
    }
  }
  job.repack.replace(job.root["skins"].at(skin)["inverseBindMatrices"],
                     {{.rows = 4, .columns = 4}, numbers.size() / 16, Usage::other, Bytes(numbers)},
                     "binds");
}

/// In a mesh's nodes, or if it is skinned, in its bind matrices.
void place_position_decoders(Compaction& job) {
  MeshNodes nodes(job.root);
  std::vector<Transform> of_skins(job.plain.skins.size());
  for (std::size_t number = 0; number < job.plain.nodes.size(); ++number) {
    const Field node = job.plain.root()["nodes"].at(number);
    for (const auto& [name, reference] : instancing_of(node).members()) {
      job.repack.keep(reference);
    }
    const auto grid =
        node["mesh"] && !job.uses_draco ? job.position_grids[node["mesh"].count()] : std::nullopt;
    if (grid && node["skin"]) {
      of_skins[node["skin"].count()] = grid->decoder();
    } else if (grid) {
      const Slot holder = job.root["nodes"].at(nodes.isolate(number));
      set_transform(holder, local_transform(holder.field()) * grid->decoder());
    }
  }
  for (std::size_t skin = 0; skin < of_skins.size(); ++skin) {
    write_binds(skin, of_skins[skin], job);
  }
}

void place_uv_decoders(Compaction& job) {
  for (const auto& [key, grid] : job.uv_grids) {
    const double scale = grid.step * std::numeric_limits<std::uint16_t>::max();
    for (const Slot& reference :
         texture_references(job.root["materials"].at(key.first), job.root["textures"].size())) {
      if (uv_set_of(reference.field()) == key.second) {
        const Slot slot = reference["extensions"][kTextureTransform];
        const UvTransform both = UvTransform{slot["scale"].field().numbers_or<2>({1, 1}),
                                             slot["offset"].field().numbers_or<2>({})} *
                                 UvTransform{{scale, scale}, {grid.origin.x, grid.origin.y}};
        slot["offset"].set_numbers(both.offset);
        slot["scale"].set_numbers(both.scale);
        require_extension(job.root, kTextureTransform);
      }
    }
  }
}

}  // namespace

absl::StatusOr<std::string> compress(Draft& draft) {
  const WriteOptions& options = draft.target.options;
  const bool uses_draco = options.compress == WriteOptions::Compression::draco;
  Document plain;
  read_back(draft, plain);
  Compaction job{
      plain,
      draft.root,
      draft.target,
      uses_draco,
      Repack(plain, draft.root, draft.storage.lead(),
             options.compress == WriteOptions::Compression::meshopt),
      choose_position_grids(plain, options.position_bits, !uses_draco, draft.target.report),
      choose_uv_grids(plain, options.uv_bits, !uses_draco)};
  for (std::size_t mesh = 0; mesh < plain.meshes.size(); ++mesh) {
    for (std::size_t n = 0; n < plain.meshes[mesh].primitives.size(); ++n) {
      ARRIS_TRY(draft.target.context.checkpoint(1));
      compress_primitive(mesh, n, job);
    }
  }
  for (std::size_t n = 0; n < plain.root()["animations"].size(); ++n) {
    compress_animation(n, job);
  }
  place_position_decoders(job);
  if (!uses_draco) {
    place_uv_decoders(job);
  }
  remove_stale_extensions_of_root(draft.root, draft.target.losses);
  return job.repack.finish();
}

}  // namespace arris::io::gltf
