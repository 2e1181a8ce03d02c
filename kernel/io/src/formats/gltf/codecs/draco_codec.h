#pragma once

#include <map>
#include <string>
#include <vector>
#include "formats/gltf/accessor.h"
#include "formats/gltf/semantic.h"

namespace arris::io::gltf {

/// @file
/// All that arris asks of Draco. In a build without it, each call throws `BadInput`.

inline constexpr std::string_view kDraco = "KHR_draco_mesh_compression";

/// What a file may unpack to, in faces and in vertices: a floor, and so many for each of its bytes.
inline constexpr std::size_t kDracoFloor = 4'000'000;
inline constexpr std::size_t kDracoElementsPerByte = 8;

struct DracoMesh {
  std::size_t vertex_count = 0;
  std::vector<std::uint32_t> indices = {};
  /// In the order that they were asked for, with each element padded.
  std::vector<std::string> attributes = {};
};

/// The larger of the header's counts of faces and vertices. It allocates nothing for them.
std::size_t peek_draco_count(std::string_view bytes);
/// `wanted` has the ids of attributes, each with the format to give it.
DracoMesh decode_draco(std::string_view bytes,
                       std::span<const std::pair<std::size_t, Format>> wanted);

struct DracoAttribute {
  Role role = Role::custom;
  Format format = {};
  /// For each vertex, with each element padded.
  std::string bytes = {};
  /// For each vertex, the number of its value, counted from 0 with no gaps.
  std::vector<std::uint32_t> value_numbers = {};
  /// If not 0, floats are rounded to this many bits: in steps from an origin, if there is one.
  int bits = 0;
  std::vector<float> origin = {};
  float step = 0;
};

/// Each attribute's id is its position. Empty if no triangle has three different positions.
std::string encode_draco(std::span<const std::uint32_t> indices,
                         std::span<const DracoAttribute> attributes, bool keeps_order);

}  // namespace arris::io::gltf
