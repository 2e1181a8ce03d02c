#include <arris/buffers.h>
#include <arris/detail/indexed_triangles.h>

#include <algorithm>

namespace arris {
namespace {

template <class T>
std::vector<T> gather(const Mesh& mesh, const AttributeKey<Corner, T>& key,
                      const std::vector<CornerIndex>& corners) {
  const auto column = mesh.raw_values(key);
  std::vector<T> values(column.empty() ? 0 : corners.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = column[corners[i]];
  }
  return values;
}

}  // namespace

BufferView Buffers::view() const {
  return {.float_positions = positions,
          .indices = indices,
          .normals = normals,
          .uvs = uvs,
          .tangents = tangents,
          .colors = colors};
}

Buffers to_buffers(const Mesh& mesh, const ToBuffersOptions& options, const Context& context) {
  constexpr std::uint32_t kUnnumbered = CornerIndex::kNull;
  const RawMesh raw = mesh.raw();
  const detail::IndexedTriangles triangles(mesh, context);
  Buffers buffers;
  buffers.source_faces.assign(triangles.faces.begin(), triangles.faces.end());
  // A GPU fetches vertices quickest in the order of their first use.
  Array<std::uint32_t> numbers(triangles.points.size(), kUnnumbered);
  Array<std::uint32_t> order(numbers.size() + 1);
  buffers.indices.resize(triangles.indices.size());
  for (std::uint32_t n = 0, count = 0; const std::uint32_t vertex : triangles.indices) {
    order[count] = vertex;
    buffers.indices[n++] = numbers[vertex] = std::min(numbers[vertex], count);
    count += numbers[vertex] == count ? 1 : 0;
  }
  buffers.positions.resize(numbers.size());
  buffers.source_points.resize(numbers.size());
  buffers.source_corners.resize(numbers.size());
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    buffers.source_corners[n] = triangles.corners[order[n]];
    buffers.source_points[n] = triangles.points[order[n]];
    const Vec3 exact = raw.position(buffers.source_points[n]) - options.origin;
    const Vec3 error = exact.rounded_to_floats() - exact;
    buffers.positions[n] = exact.as<Vec3f>();
    buffers.rounding_error =
        std::max({buffers.rounding_error, std::abs(error.x), std::abs(error.y), std::abs(error.z)});
  }
  buffers.normals = gather(mesh, attributes::kNormal, buffers.source_corners);
  buffers.uvs = gather(mesh, attributes::kUv, buffers.source_corners);
  buffers.tangents = gather(mesh, attributes::kTangent, buffers.source_corners);
  buffers.colors = gather(mesh, attributes::kColor, buffers.source_corners);
  return buffers;
}

}  // namespace arris
