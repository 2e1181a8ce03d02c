#include <absl/strings/str_cat.h>
#include <arris/buffers.h>

#include <algorithm>
#include <numeric>

#include "buffers/connect.h"

namespace arris {
namespace {

template <class... Parts>
absl::Status invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

template <class T>
absl::Status check_finite(std::span<const Vector3<T>> positions) {
  // A product with zero is NaN for infinities too, and the sum needs no branch.
  Vector3<T> poison;
  for (const Vector3<T>& position : positions) {
    poison += T{0} * position;
  }
  if (is_finite(poison)) {
    return absl::OkStatus();
  }
  return invalid("position ", std::ranges::find_if_not(positions, is_finite<T>) - positions.begin(),
                 " is not a finite number");
}

template <class T>
void spread_to_corners(Mesh& mesh, const AttributeKey<Corner, T>& key, std::span<const T> values,
                       const BufferMap& map) {
  if (values.empty()) {
    return;
  }
  const RawMesh raw = mesh.raw();
  const auto column = mesh.raw_values(mesh.add_attribute(key));
  for (const CornerIndex corner : map.corners) {
    if (corner) [[likely]] {
      column[corner] = values[raw.point(corner).value];
    }
  }
}

}  // namespace

absl::Status validate(const BufferView& buffers) {
  if (!buffers.positions.empty() && !buffers.float_positions.empty()) {
    return invalid("give positions or float_positions, not both");
  }
  const std::size_t points = buffers.position_count();
  const std::size_t corners =
      buffers.indices.empty() && !buffers.points_only ? points : buffers.indices.size();
  if (std::max({points, corners, buffers.face_sizes.size()}) > kMaxElements) {
    return absl::ResourceExhaustedError(
        absl::StrCat("buffers hold at most ", kMaxElements, " positions, corners and faces"));
  }
  if (buffers.face_sizes.empty() && corners % 3 != 0) {
    return invalid(corners, " corners do not make whole triangles; give face_sizes for polygons");
  }
  const std::size_t claimed =
      std::accumulate(buffers.face_sizes.begin(), buffers.face_sizes.end(), std::size_t{0});
  if (!buffers.face_sizes.empty() && claimed != corners) {
    return invalid("the face sizes add up to ", claimed, ", but there are ", corners, " corners");
  }
  for (const auto& [name, size] : {std::pair{"normals", buffers.normals.size()},
                                   {"uvs", buffers.uvs.size()},
                                   {"tangents", buffers.tangents.size()},
                                   {"colors", buffers.colors.size()}}) {
    if (size != 0 && size != points) {
      return invalid("there are ", size, " ", name, " for ", points, " positions");
    }
  }
  const auto out_of_range = [limit = static_cast<std::uint32_t>(points)](std::uint32_t index) {
    return index >= limit;
  };
  if (std::ranges::count_if(buffers.indices, out_of_range) > 0) {
    const auto bad = std::ranges::find_if(buffers.indices, out_of_range);
    return invalid("index ", *bad, " at corner ", bad - buffers.indices.begin(),
                   " is out of range for ", points, " positions");
  }
  ARRIS_TRY(check_finite(buffers.positions));
  return check_finite(buffers.float_positions);
}

absl::StatusOr<Mesh> from_buffers(const BufferView& buffers, BufferMap* map,
                                  const Context& context) {
  ARRIS_TRY(validate(buffers));
  Mesh mesh;
  detail::Surgeon surgeon(mesh);
  surgeon.fill(Element::point, static_cast<std::uint32_t>(buffers.position_count()));
  std::ranges::copy(buffers.positions, surgeon.data.position.begin());
  std::ranges::transform(buffers.float_positions, surgeon.data.position.begin(),
                         [](Vec3f p) { return p.as<Vec3>(); });

  BufferMap placed = buffers.indices.empty() && !buffers.points_only
                         ? detail::connect_soup(surgeon, buffers.face_sizes, context)
                         : detail::connect(surgeon, buffers.indices, buffers.face_sizes, context);
  spread_to_corners(mesh, attributes::kUv, buffers.uvs, placed);
  spread_to_corners(mesh, attributes::kNormal, buffers.normals, placed);
  spread_to_corners(mesh, attributes::kTangent, buffers.tangents, placed);
  spread_to_corners(mesh, attributes::kColor, buffers.colors, placed);
  if (map != nullptr) {
    *map = std::move(placed);
  }
  return mesh;
}

}  // namespace arris
