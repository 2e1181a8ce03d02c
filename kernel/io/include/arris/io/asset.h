#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/material_slots.h>
#include <arris/mesh.h>
#include <arris/transform.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace arris {
namespace detail {
struct GltfDocument;

/// Which item of which glTF document something was read from, so that it is known again wherever
/// it has moved to in its list. It takes no part in comparisons.
struct Origin {
  std::uint64_t document = 0;
  std::size_t number = 0;

  friend bool operator==(const Origin& /*a*/, const Origin& /*b*/) { return true; }
};
}  // namespace detail

/// An encoded image, such as a PNG: a file on disk, or bytes that the asset holds.
struct Texture {
  std::string name = {};
  /// An absolute path; empty if `bytes` holds the image.
  std::filesystem::path file = {};
  std::vector<std::byte> bytes = {};
  /// Such as "image/png"; empty if unknown.
  std::string mime_type = {};
  /// The file lies outside the asset's folder, and `ReadOptions` did not allow that. Outputs may
  /// refer to it, but it is never opened.
  bool off_limits = false;
  detail::Origin origin = {};

  friend bool operator==(const Texture&, const Texture&) = default;
};

/// A line of an MTL material, kept to be written back. Where a field of `Material` no longer agrees
/// with it, the field wins.
struct MtlStatement {
  std::string keyword = {};
  /// What follows the keyword, less any texture's file name.
  std::string arguments = {};
  std::optional<std::size_t> texture = {};

  friend bool operator==(const MtlStatement&, const MtlStatement&) = default;
};

/// What materials have in common across formats. Textures are positions in `Asset::textures`.
struct Material {
  /// For writing: a texture that takes the place of whatever a material has in one slot.
  struct Map {
    /// A `MaterialLook::Slot`.
    detail::MaterialSlot slot = detail::MaterialSlot::color;
    /// A position in `Asset::textures`.
    std::size_t texture = 0;
    std::uint32_t uv_set = 0;
    /// Of a colour map, a `MaterialLook::Alpha`. A mask cuts at a half.
    detail::MaterialAlpha alpha = detail::MaterialAlpha::opaque;
    /// Of a height map: white stands this far above the surface, and black as far below.
    double range = 0;

    friend bool operator==(const Map&, const Map&) = default;
  };

  std::string name = {};
  Vec4f base_color = {1, 1, 1, 1};
  Vec3f emissive = {};
  float metallic = 0;
  float roughness = 1;
  bool double_sided = false;
  std::optional<std::size_t> base_color_texture = {};
  std::optional<std::size_t> normal_texture = {};
  std::optional<std::size_t> emissive_texture = {};
  std::vector<MtlStatement> mtl_statements = {};
  /// Shows its base colour as it is, whatever the light.
  bool unlit = false;
  detail::Origin origin = {};
  /// Add to these with `set_map`. Where a texture's field above no longer agrees, the field wins.
  std::vector<Map> maps = {};

  friend bool operator==(const Material&, const Material&) = default;
};

struct NamedMesh {
  std::string name = {};
  Mesh mesh = {};
  detail::Origin origin = {};

  /// Keeps `auto& [name, mesh]` to those two.
  template <std::size_t N>
  [[nodiscard]] auto& get() & {
    return std::get<N>(std::tie(name, mesh));
  }
  template <std::size_t N>
  [[nodiscard]] auto&& get() && {
    return std::move(get<N>());
  }
  template <std::size_t N>
  [[nodiscard]] const auto& get() const& {
    return std::get<N>(std::tie(name, mesh));
  }
};

/// One place where a mesh stands in the scene.
struct Instance {
  /// A position in `Asset::meshes`.
  std::size_t mesh = 0;
  /// From the mesh's space to the scene's.
  Transform transform = {};
  std::string name = {};
};

/// The type that a PLY file gave a property, such as "uchar". It is written back with that type if
/// its values still fit.
struct PlyPropertyType {
  /// "vertex" or "face".
  std::string element = {};
  std::string property = {};
  std::string type = {};
};

/// Unlit lines or dots in the scene's space, such as the marks of an overlay. Only glTF holds them.
struct LineSet {
  std::string name = {};
  /// Two for each line.
  std::vector<Vec3> positions = {};
  /// Empty, or one for each position.
  std::vector<Vec4f> colors = {};
  /// Makes each position a dot of its own.
  bool dots = false;
};

/// All that a file holds.
struct Asset {
  /// How the values of the attribute "color" are encoded.
  enum class Colors : std::uint8_t {
    unspecified,  ///< Written as they are, to any format.
    srgb,         ///< As OBJ, PLY and OFF have them.
    linear,       ///< As glTF has them.
  };

  /// Meshes that stand in for one at a distance, wherever it is placed. Only glTF holds them.
  struct Levels {
    /// Positions in `meshes`. The coarser come after the finest, and have no instances.
    std::size_t mesh = 0;
    std::vector<std::size_t> coarser = {};
    /// Writes nodes named NAME_LOD0, NAME_LOD1 and so on, in place of `MSFT_lod`.
    bool as_nodes = false;
  };

  std::vector<NamedMesh> meshes = {};
  /// Empty means that each mesh stands once, where it is.
  std::vector<Instance> instances = {};
  /// What the face attributes "material", "group" and "object" count into.
  std::vector<Material> materials = {};
  std::vector<std::string> groups = {};
  std::vector<std::string> objects = {};
  std::vector<Texture> textures = {};
  /// The rest of a glTF file: nodes, skins, animations, extensions. The writer patches it to match
  /// the lists above.
  std::shared_ptr<const detail::GltfDocument> gltf = {};
  std::vector<PlyPropertyType> ply_types = {};
  /// For writing. The lines and points of a glTF file that was read stay in `gltf`.
  std::vector<LineSet> lines = {};
  /// Writers convert the colours if their format has the other encoding.
  Colors colors = Colors::unspecified;
  /// The files that it was read from, or that were sought for it. A writer never gives one of
  /// these names to a file that goes with its output.
  std::vector<std::filesystem::path> sources = {};
  /// Moves the whole of the scene in `gltf`: rigs, animations, cameras and lights too. The
  /// instances include it.
  Transform gltf_transform = {};
  /// For writing. The levels of a glTF file that was read stay in `gltf`.
  std::vector<Levels> levels = {};
};

}  // namespace arris

template <>
struct std::tuple_size<arris::NamedMesh> : std::integral_constant<std::size_t, 2> {};
template <std::size_t N>
struct std::tuple_element<N, arris::NamedMesh>
    : std::conditional<N == 0, std::string, arris::Mesh> {};

#include <arris/detail/restore_macros.h>
