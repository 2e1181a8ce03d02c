#include <arris/buffers.h>
#include <arris/parallel.h>
#include <arris/polygon.h>

#include <algorithm>
#include <cstring>

namespace arris {
namespace {

/// Equal rows have equal hashes.
std::uint64_t hash_row(const AttributeTable& table, CornerIndex corner) {
  std::uint64_t hash = 0;
  for (const AttributeColumn& column : table.columns()) {
    const auto bytes = column.bytes(corner.value);
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, &bytes[at], std::min<std::size_t>(4, bytes.size()));
      const bool is_negative_zero = word == 0x8000'0000U;
      hash = (hash ^ (hash >> 32U) ^ (is_negative_zero ? 0 : word)) * 0x9E37'79B9'7F4A'7C15U;
    }
  }
  return hash;
}

/// For each corner, the one that stands for all corners with its point and its values.
IndexedArray<CornerIndex, CornerIndex> find_stand_ins(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const AttributeTable& table = mesh.attributes<Corner>();
  IndexedArray<CornerIndex, CornerIndex> stand_ins(raw.half_edge_slots());
  parallel_for(context, raw.point_slots(), [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<std::uint64_t, CornerIndex>> hashed;
    for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
      if (!raw.is_live(p)) {
        continue;
      }
      // At most points all corners are alike, and need no hash.
      hashed.clear();
      CornerIndex first;
      for (const CornerIndex corner : raw.corners(p)) {
        if (!first || table.equal(first.value, corner.value)) {
          stand_ins[corner] = first = first ? first : corner;
        } else {
          hashed.emplace_back(hash_row(table, corner), corner);
        }
      }
      std::ranges::sort(hashed);
      for (auto run = hashed.begin(), at = run; at != hashed.end(); ++at) {
        run = run->first == at->first ? run : at;
        stand_ins[at->second] = std::find_if(run, at, [&](const auto& other) {
                                  return table.equal(other.second.value, at->second.value);
                                })->second;
      }
    }
  });
  return stand_ins;
}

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
  const auto stand_ins = find_stand_ins(mesh, context);
  IndexedArray<CornerIndex, std::uint32_t> numbers(raw.half_edge_slots(), kUnnumbered);

  Buffers buffers;
  buffers.indices.reserve(3 * mesh.face_count());
  buffers.source_faces.reserve(mesh.face_count());
  std::vector<std::uint32_t> polygon;
  std::vector<Vec3> outline;
  std::vector<CornerTriple> triangles;
  for (const FaceIndex face : raw.faces()) {
    polygon.clear();
    outline.clear();
    triangles.clear();
    for (const CornerIndex corner : raw.corners(face)) {
      std::uint32_t& number = numbers[stand_ins[corner]];
      if (number == kUnnumbered) {
        number = static_cast<std::uint32_t>(buffers.source_corners.size());
        buffers.source_corners.push_back(corner);
      }
      polygon.push_back(number);
      outline.push_back(raw.position(corner));
    }
    triangulate_polygon(outline, triangles);
    for (const auto& [a, b, c] : triangles) {
      buffers.indices.insert(buffers.indices.end(), {polygon[a], polygon[b], polygon[c]});
      buffers.source_faces.push_back(face);
    }
  }

  buffers.positions.reserve(buffers.source_corners.size());
  buffers.source_points.reserve(buffers.source_corners.size());
  for (const CornerIndex corner : buffers.source_corners) {
    const Vec3 exact = raw.position(corner) - options.origin;
    const Vec3 error = exact.rounded_to_floats() - exact;
    buffers.positions.push_back(exact.as<Vec3f>());
    buffers.rounding_error =
        std::max({buffers.rounding_error, std::abs(error.x), std::abs(error.y), std::abs(error.z)});
    buffers.source_points.push_back(raw.point(corner));
  }
  buffers.normals = gather(mesh, attributes::kNormal, buffers.source_corners);
  buffers.uvs = gather(mesh, attributes::kUv, buffers.source_corners);
  buffers.tangents = gather(mesh, attributes::kTangent, buffers.source_corners);
  buffers.colors = gather(mesh, attributes::kColor, buffers.source_corners);
  return buffers;
}

}  // namespace arris
