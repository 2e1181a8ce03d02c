#include <absl/strings/str_cat.h>
#include <arris/buffers.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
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
  // Adding one to an exponent carries into the sign only if it is all ones. This vectorises.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr auto kExponent = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
  constexpr auto kOne = std::bit_cast<Bits>(std::numeric_limits<T>::min());
  const auto bytes = std::as_bytes(positions);
  Bits carries = 0;
  const std::size_t count = 3 * positions.size();
  ARRIS_UNROLL(4)
  for (std::size_t n = 0; n < count; ++n) {
    Bits bits = 0;
    std::memcpy(&bits, &bytes[n * sizeof(T)], sizeof(T));
    carries |= (bits & kExponent) + kOne;
  }
  if (!std::signbit(std::bit_cast<T>(carries))) {
    return absl::OkStatus();
  }
  return invalid("position ", std::ranges::find_if_not(positions, is_finite<T>) - positions.begin(),
                 " is not a finite number");
}

template <class T>
void spread_to_corners(Mesh& mesh, const AttributeKey<Corner, T>& key, std::span<const T> values,
                       std::span<const std::uint32_t> indices, const BufferMap& map) {
  if (values.empty()) {
    return;
  }
  const auto column = mesh.raw_values(mesh.add_attribute(key));
  for (std::size_t n = 0; const CornerIndex corner : map.corners) {
    if (corner) [[likely]] {
      column[corner] = values[indices.empty() ? n : indices[n]];
    }
    ++n;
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
  spread_to_corners(mesh, attributes::kUv, buffers.uvs, buffers.indices, placed);
  spread_to_corners(mesh, attributes::kNormal, buffers.normals, buffers.indices, placed);
  spread_to_corners(mesh, attributes::kTangent, buffers.tangents, buffers.indices, placed);
  spread_to_corners(mesh, attributes::kColor, buffers.colors, buffers.indices, placed);
  if (map != nullptr) {
    *map = std::move(placed);
  }
  return mesh;
}

}  // namespace arris
