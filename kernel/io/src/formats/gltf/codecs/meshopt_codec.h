#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace arris::io::gltf {

/// @file
/// All that arris asks of meshoptimizer. In a build without it, each call throws `BadInput`.

inline constexpr std::string_view kMeshopt = "EXT_meshopt_compression";
inline constexpr std::string_view kKhronosMeshopt = "KHR_meshopt_compression";

/// How a buffer view is compressed, in the extension's words.
struct MeshoptStream {
  std::string_view mode = "ATTRIBUTES";
  std::string_view filter = "NONE";
  std::size_t count = 0;
  std::size_t stride = 0;
};

/// Refuses a stream that claims more than its bytes can hold, before it allocates.
std::string decode_meshopt(std::string_view bytes, const MeshoptStream& stream);
/// Any filter has been applied already.
std::string encode_meshopt(std::string_view plain, const MeshoptStream& stream);

/// Vectors of `rows` numbers as a filter wants them: 4 bytes for a direction, 8 for a quaternion,
/// and 4 for each number of the rest.
std::string apply_filter(std::string_view filter, std::span<const float> values, std::size_t rows);

/// Reorders triangles so that a GPU finds most vertices in its cache.
void order_for_cache(std::span<std::uint32_t> indices, std::size_t vertex_count);

}  // namespace arris::io::gltf
