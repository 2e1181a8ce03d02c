#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/io/asset.h>
#include <arris/report.h>
#include <arris/status.h>

#include <filesystem>
#include <string>
#include <string_view>

/// @file
/// Reading and writing. The extension, in any letter case, picks the format. An error names the
/// file, the line where there is one, and the cause.

namespace arris {

struct ReadOptions {
  /// Lets a file use buffers, material libraries and images outside its own folder.
  bool allow_outside_files = false;
  /// Leaves `Asset::colors` unspecified, so that no writer converts the colours.
  bool keep_colors = false;
  /// Makes instances of the glTF nodes that `KHR_node_visibility` hides, too.
  bool hidden_nodes = false;
  /// Leaves meshes unposed and unmorphed when they are taken out of their glTF scene.
  bool bind_pose = false;
};

/// Reads a file with its own indexing; only STL, which has none, has equal positions joined.
/// Warnings, and the count of dropped faces, go to `report`.
ARRIS_API absl::StatusOr<Asset> read_asset(const std::filesystem::path& path,
                                           const ReadOptions& options = {},
                                           Report* report = nullptr, const Context& context = {});

/// Reads a file as one mesh, with node transforms baked.
ARRIS_API absl::StatusOr<Mesh> read_mesh(const std::filesystem::path& path,
                                         const ReadOptions& options = {}, Report* report = nullptr,
                                         const Context& context = {});

struct WriteOptions {
  /// Ways to make glTF small. Each rounds the numbers, and orders them for a GPU's vertex cache.
  enum class Compression : std::uint8_t {
    none,
    quantize,  ///< `KHR_mesh_quantization`, which needs no decoder.
    meshopt,   ///< That, and `EXT_meshopt_compression`.
    draco,     ///< `KHR_draco_mesh_compression`.
  };

  /// Writes STL and PLY as text.
  bool text = false;
  /// Writes binary PLY with the most significant byte first.
  bool big_endian = false;
  /// Names an MTL or buffer after the output even if that replaces someone else's file.
  bool replace_companions = false;
  Compression compress = Compression::none;
  /// With `compress`, a mesh's box and a material's UVs span about this many bits, from 8 to 16.
  int position_bits = 14;
  int uv_bits = 12;
};

/// Writes a file and those that go with it, such as an MTL. On failure, none is made or harmed.
/// No file but the one named is replaced, unless arris wrote it for that one. The report warns of
/// whatever the format cannot hold.
ARRIS_API absl::StatusOr<Report> write_asset(const Asset& asset, const std::filesystem::path& path,
                                             const WriteOptions& options = {},
                                             const Context& context = {});
/// The same for a mesh with no materials or names.
ARRIS_API absl::StatusOr<Report> write_mesh(const Mesh& mesh, const std::filesystem::path& path,
                                            const WriteOptions& options = {},
                                            const Context& context = {});

/// Fails, naming the formats that there are, unless `read_asset` knows the path's extension.
ARRIS_API absl::Status check_readable_format(const std::filesystem::path& path);
/// Fails, naming the formats that there are, unless `write_asset` knows the path's extension.
ARRIS_API absl::Status check_writable_format(const std::filesystem::path& path);

/// Reads a PNG (8 or 16 bits), JPEG, WebP, TGA, BMP, PGM or PPM.
ARRIS_API absl::StatusOr<Image> read_image(const std::filesystem::path& path);
/// The same for a texture, from its bytes or its file.
ARRIS_API absl::StatusOr<Image> decode_image(const Texture& texture);
/// An 8-bit PNG held in memory.
ARRIS_API absl::StatusOr<Texture> encode_png(const Image& image);
/// The same with 16 bits, for an image of one channel.
ARRIS_API absl::StatusOr<Texture> encode_height_png(const Image& image);
/// Writes an 8-bit PNG. On failure, no file is made or harmed.
ARRIS_API absl::Status write_png(const Image& image, const std::filesystem::path& path);

/// Replaces a file's contents all at once. On failure, no file is made or harmed.
ARRIS_API absl::Status write_file(std::string_view contents, const std::filesystem::path& path);
/// The whole of a regular file.
ARRIS_API absl::StatusOr<std::string> read_file(const std::filesystem::path& path);

}  // namespace arris

#include <arris/detail/restore_macros.h>
