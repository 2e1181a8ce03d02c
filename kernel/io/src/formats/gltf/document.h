#pragma once

#include <arris/io/asset.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/input_files.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/json.h"
#include "formats/gltf/semantic.h"
#include "formats/gltf/uv_transform.h"

namespace arris::io::gltf {

/// In place of a number or a position.
inline constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

enum class Mode : std::uint8_t { points = 0, lines = 1, triangles = 4, strip = 5, fan = 6 };

/// The accessor of each attribute of a primitive, morph targets included.
using VertexLayout = std::map<Semantic, std::size_t>;

struct PrimitiveLayout {
  /// False for those that pass through: lines, points beside anything else, and those without
  /// positions.
  bool is_read = false;
  Mode mode = Mode::triangles;
  /// A position in `MeshLayout::vertices`.
  std::size_t vertices = 0;
  std::optional<std::size_t> indices = {};
  std::int32_t material = -1;
};

/// How a document stores one mesh.
struct MeshLayout {
  /// Primitives whose attributes all have the same accessors share one.
  std::vector<VertexLayout> vertices = {};
  std::vector<PrimitiveLayout> primitives = {};
  std::size_t targets = 0;

  [[nodiscard]] bool is_cloud() const {
    return !primitives.empty() && primitives[0].is_read && primitives[0].mode == Mode::points;
  }
};

struct Node {
  std::size_t parent = kNone;
  Transform local = {};
  Transform world = {};
};

struct Skin {
  std::vector<std::size_t> joints = {};
  /// For each joint, from the space of a skinned mesh to the scene's, with no animation playing.
  std::vector<Transform> matrices = {};
  /// From that space to the joint's own.
  std::vector<Transform> binds = {};
};

/// By UV set. Quantised UVs mean nothing until a material's texture transform has been applied, so
/// the reader applies it, and the writer undoes it.
using UvDecoders = std::map<std::size_t, UvTransform>;

/// An instance, and the node that makes it.
struct Placement {
  Instance instance = {};
  std::size_t node = 0;
};

}  // namespace arris::io::gltf

/// A file as it was read. The writer patches a copy of the JSON where the asset differs from it.
struct arris::detail::GltfDocument {
  GltfDocument();
  GltfDocument(const GltfDocument&) = delete;
  GltfDocument& operator=(const GltfDocument&) = delete;

  [[nodiscard]] io::gltf::Field root() const { return io::gltf::Field(*json); }
  [[nodiscard]] const io::gltf::UvDecoders& decoders_of(std::size_t material) const;

  /// What `Origin::document` holds.
  std::uint64_t serial;
  bool keeps_bind_pose = false;
  bool has_hidden_meshes = false;
  /// `json` and the views are those of a plain file all the same.
  bool was_compressed = false;

  std::shared_ptr<const io::gltf::Json> json;
  std::string extension_chunks;
  /// What the buffers, views and accessors point into.
  std::deque<io::FileBytes> contents;
  std::vector<std::string_view> buffers;
  /// Those that held compressed views.
  std::vector<std::size_t> packed_buffers;
  /// The files that extensions name, by their URIs.
  std::map<std::string, Texture, std::less<>> extension_files;
  std::vector<io::gltf::View> views;
  std::vector<io::gltf::Accessor> accessors;
  /// The accessors that something other than faces needs.
  std::vector<std::size_t> kept_accessors;
  std::vector<io::gltf::MeshLayout> meshes;
  std::map<std::size_t, io::gltf::UvDecoders> uv_decoders;
  /// Where each image and each material stood in the asset's lists when this was made.
  std::vector<std::size_t> image_homes;
  std::vector<std::size_t> material_homes;
  std::vector<io::gltf::Node> nodes;
  /// Every node, each after its parent.
  std::vector<std::size_t> top_down;
  std::vector<io::gltf::Skin> skins;
  /// The instances of the default scene.
  std::vector<io::gltf::Placement> placements;
};

namespace arris::io::gltf {

using Document = detail::GltfDocument;

/// The JSON of a file with nothing in it.
inline constexpr std::string_view kEmptyFile = R"({"asset":{"version":"2.0","generator":"arris"}})";

/// Bounds the memory and time that a file may ask for by using the same data again and again.
class Budget {
 public:
  static constexpr std::size_t kFloor = std::size_t{64} << 20;
  static constexpr std::size_t kGrowth = 1024;

  explicit Budget(std::size_t input_size) : left_(kFloor + (kGrowth * input_size)) {}

  void allow(std::size_t count, std::size_t bytes_each) { left_ += count * bytes_each; }

  void spend(std::size_t count, std::size_t bytes_each) {
    if (count > left_ / bytes_each) {
      throw BadInput("the file uses its data so many times over that it would pass the limit of " +
                     std::to_string(kGrowth) + " times its size in memory");
    }
    left_ -= count * bytes_each;
  }

 private:
  std::size_t left_;
};

}  // namespace arris::io::gltf
