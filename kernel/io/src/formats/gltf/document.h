#pragma once

#include <arris/io/asset.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/input_files.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/json.h"
#include "formats/gltf/semantic.h"

namespace arris::io::gltf {

enum class Mode : std::uint8_t { points = 0, lines = 1, triangles = 4, strip = 5, fan = 6 };

/// The accessor of each attribute of a primitive, morph targets included.
using VertexLayout = std::map<Semantic, std::size_t>;

struct PrimitiveLayout {
  /// False for lines, points and primitives without positions, which pass through.
  bool has_faces = false;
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
};

/// An instance, and the node that makes it.
struct Placement {
  Instance instance = {};
  std::size_t node = 0;
};

}  // namespace arris::io::gltf

/// A file as it was read. The writer patches a copy of the JSON where the asset differs from it.
struct arris::detail::GltfDocument {
  GltfDocument() = default;
  GltfDocument(const GltfDocument&) = delete;
  GltfDocument& operator=(const GltfDocument&) = delete;

  [[nodiscard]] io::gltf::Field root() const { return io::gltf::Field(*json); }

  std::shared_ptr<const io::gltf::Json> json;
  std::string extension_chunks;
  /// What the buffers, views and accessors point into.
  std::deque<io::FileBytes> contents;
  std::vector<std::string_view> buffers;
  /// Each file that a buffer came from, and the glTF file that needs it.
  std::map<std::filesystem::path, std::filesystem::path> buffer_files;
  std::vector<io::gltf::View> views;
  std::vector<io::gltf::Accessor> accessors;
  /// The accessors that something other than faces needs.
  std::vector<std::size_t> kept_accessors;
  std::vector<io::gltf::MeshLayout> meshes;
  /// For each image, its position in `Asset::textures`.
  std::vector<std::size_t> texture_of_image;
  /// The nodes at the top of the default scene, and the instances in it.
  std::vector<std::size_t> roots;
  std::vector<io::gltf::Placement> placements;
};

namespace arris::io::gltf {

using Document = detail::GltfDocument;

/// The JSON of a file with nothing in it.
inline constexpr std::string_view kEmptyFile = R"({"asset":{"version":"2.0","generator":"arris"}})";

/// Fails if meshes, materials or textures that the document refers to have been removed.
absl::Status check_against_document(const Asset& asset);

/// Bounds the memory and time that a file may ask for by using the same data again and again.
class Budget {
 public:
  static constexpr std::size_t kFloor = std::size_t{64} << 20;
  static constexpr std::size_t kGrowth = 1024;

  explicit Budget(std::size_t input_size) : left_(kFloor + (kGrowth * input_size)) {}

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
