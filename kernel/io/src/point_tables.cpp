#include "point_tables.h"

#include <arris/parallel.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "format.h"

namespace arris::io {
namespace {

template <class T>
void check_finite(const Array<T>& values, const std::string& what) {
  for (const T& value : values) {
    for (const float part : std::bit_cast<std::array<float, sizeof(T) / sizeof(float)>>(value)) {
      if (!std::isfinite(part)) {
        throw BadInput(what + " is not finite");
      }
    }
  }
}

}  // namespace

StandardTables::StandardTables(const Mesh& mesh, const Context& context) : numbers(mesh) {
  const auto make = [&](std::size_t begin, std::size_t end) {
    for (std::size_t table = begin; table < end; ++table) {
      if (table == 0) {
        normals = corner_table(mesh, numbers, attributes::kNormal, Vec3f{0, 0, 1});
      } else if (table == 1) {
        uvs = corner_table(mesh, numbers, attributes::kUv, Vec2f{});
      } else {
        colors = corner_table(mesh, numbers, attributes::kColor, attributes::kColor.initial);
      }
    }
  };
  parallel_for(context, 3, make, mesh.face_count() < kDefaultBlockSize ? 3 : 1);
  check_finite(uvs.values, "a UV");
  check_finite(colors.values, "a colour");
}

bool StandardTables::covers(Element element, const AttributeColumn& column) {
  const auto is = [&]<class T>(const AttributeKey<Corner, T>& key) {
    return column.name() == key.name && column.type() == value_type_of<T>();
  };
  return (element == Element::corner || element == Element::point) &&
         (is(attributes::kNormal) || is(attributes::kUv) || is(attributes::kColor));
}

std::uint32_t corner_count(RawMesh raw, FaceIndex face) {
  std::uint32_t count = 0;
  for ([[maybe_unused]] const CornerIndex corner : raw.corners(face)) {
    ++count;
  }
  return count;
}

}  // namespace arris::io
