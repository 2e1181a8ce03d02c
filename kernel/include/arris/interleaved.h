#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/buffers.h>
#include <arris/detail/compiler.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

/// @file
/// Triangles in an engine's own vertex type, described as a graphics API would have it.

namespace arris {

/// The size of a vertex, and the offset of each field that it has, in bytes. Fields are `float`s,
/// and need not be aligned.
struct VertexLayout {
  std::size_t stride = 0;
  std::size_t position = 0;                 ///< Three.
  std::optional<std::size_t> normal = {};   ///< Three.
  std::optional<std::size_t> uv = {};       ///< Two.
  std::optional<std::size_t> tangent = {};  ///< Four, the last being the sign.
  std::optional<std::size_t> color = {};    ///< Four.
  /// The buffer holds 1 - v, as for glTF and Direct3D. A tangent's sign is the same either way.
  bool v_points_down = false;
};

/// `from_buffers` for interleaved vertices, with three indices a triangle, or none for a soup. It
/// also fails if fields overlap or pass the stride, or the bytes are not whole vertices.
ARRIS_API absl::StatusOr<Mesh> from_interleaved(std::span<const std::byte> vertices,
                                                const VertexLayout& layout,
                                                std::span<const std::uint32_t> indices,
                                                const Context& context = {});
ARRIS_API absl::StatusOr<Mesh> from_interleaved(std::span<const std::byte> vertices,
                                                const VertexLayout& layout,
                                                std::span<const std::uint16_t> indices,
                                                const Context& context = {});

/// Writes the layout's fields of every vertex, and leaves other bytes alone. It fails, writing
/// nothing, on a layout that `from_interleaved` refuses, a field that `buffers` lacks, or too
/// little room.
ARRIS_API absl::Status interleave(const Buffers& buffers, const VertexLayout& layout,
                                  std::span<std::byte> vertices);

}  // namespace arris

#include <arris/detail/restore_macros.h>
