#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <cstdint>
#include <span>
#include <vector>

namespace arris {

/// Polygons in the caller's memory. Give either `positions` or `float_positions`.
struct BufferView {
  std::span<const Vec3> positions = {};
  std::span<const Vec3f> float_positions = {};
  /// A position for each corner of each face in turn. Empty for a soup, which uses each once, in
  /// order.
  std::span<const std::uint32_t> indices = {};
  /// The corners in each face. Empty for triangles.
  std::span<const std::uint32_t> face_sizes = {};
  /// These are empty, or have one value per position. They become corner attributes.
  std::span<const Vec3f> normals = {};
  std::span<const Vec2f> uvs = {};
  std::span<const Vec4f> tangents = {};
  std::span<const Vec4f> colors = {};
  /// Makes a point of every position, and no faces, where `indices` is empty.
  bool points_only = false;

  [[nodiscard]] std::size_t position_count() const {
    return positions.size() + float_positions.size();
  }
};

/// Fails on an index out of range, a position that is not finite, sizes that do not agree, or more
/// than `kMaxElements` positions or corners.
[[nodiscard]] ARRIS_API absl::Status validate(const BufferView& buffers);

/// Where `from_buffers` put each input, for filling in further attributes. Position n is point n.
struct BufferMap {
  /// One per input face; null for a dropped one.
  Array<FaceIndex> faces;
  /// One per input corner; null in a dropped face, or where the next has the same point.
  Array<CornerIndex> corners;
  std::size_t dropped_faces = 0;
};

/// Builds a mesh from any polygons, in linear time. Faces are joined along each edge that exactly
/// two of them share in opposite directions, and are left cut elsewhere, so none is refused. Only a
/// face with fewer than three distinct points is dropped. Equal positions are not merged.
/// It fails only where `validate` does.
ARRIS_API absl::StatusOr<Mesh> from_buffers(const BufferView& buffers, BufferMap* map = nullptr,
                                            const Context& context = {});

struct ToBuffersOptions {
  /// Subtracted before positions narrow to `float`. Pass the mesh's centre if it is far out.
  Vec3 origin = {};
};

/// Indexed triangles for a GPU, with one vertex per distinct point and corner values.
struct Buffers {
  std::vector<Vec3f> positions;
  /// Each of these is empty if the mesh lacks the attribute.
  std::vector<Vec3f> normals;
  std::vector<Vec2f> uvs;
  std::vector<Vec4f> tangents;
  std::vector<Vec4f> colors;
  /// Three per triangle, in the order of the faces.
  std::vector<std::uint32_t> indices;

  /// Per buffer vertex, its point and one of its corners: use them to gather other attributes.
  std::vector<PointIndex> source_points;
  std::vector<CornerIndex> source_corners;
  /// Per triangle, the face that it is part of.
  std::vector<FaceIndex> source_faces;
  /// The furthest that narrowing to `float` moved a coordinate.
  double rounding_error = 0;

  /// For `from_buffers`. Valid while these buffers are.
  [[nodiscard]] ARRIS_API BufferView view() const;
};

/// Triangulates polygons on the way, and leaves out points that no face uses.
[[nodiscard]] ARRIS_API Buffers to_buffers(const Mesh& mesh, const ToBuffersOptions& options = {},
                                           const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
