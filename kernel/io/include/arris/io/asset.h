#pragma once

#include <arris/mesh.h>
#include <arris/transform.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace arris {
namespace detail {
struct GltfDocument;
}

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

  friend bool operator==(const Material&, const Material&) = default;
};

struct NamedMesh {
  std::string name = {};
  Mesh mesh = {};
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
  std::vector<NamedMesh> meshes = {};
  /// Empty means that each mesh stands once, where it is.
  std::vector<Instance> instances = {};
  /// What the face attributes "material", "group" and "object" count into.
  std::vector<Material> materials = {};
  std::vector<std::string> groups = {};
  std::vector<std::string> objects = {};
  std::vector<Texture> textures = {};
  /// The rest of a glTF file: nodes, skins, animations, extensions. It refers to meshes, materials
  /// and textures by position, so while it is set, add to those lists only at the end.
  std::shared_ptr<const detail::GltfDocument> gltf = {};
  std::vector<PlyPropertyType> ply_types = {};
  /// For writing. The lines and points of a glTF file that was read stay in `gltf`.
  std::vector<LineSet> lines = {};
};

}  // namespace arris
