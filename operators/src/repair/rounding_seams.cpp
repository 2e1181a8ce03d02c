#include "repair/rounding_seams.h"

#include <arris/parallel.h>
#include <arris/seam_points.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace arris::detail {
namespace {

template <class T>
bool are_alike(const T& a, const T& b, bool is_direction) {
  using Parts = std::array<float, sizeof(T) / sizeof(float)>;
  const auto first = std::bit_cast<Parts>(a);
  const auto second = std::bit_cast<Parts>(b);
  // Directions are often saved with four decimals, and anything else with a float's digits. Only
  // UVs have a known scale.
  const float least = is_direction ? 2e-4F : (std::is_same_v<T, Vec2f> ? 1.5e-6F : 0);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (!(std::abs(first[i] - second[i]) <= std::max(least, 4e-7F * std::abs(first[i])))) {
      return false;
    }
  }
  return true;
}

template <class T>
void snap(std::span<T> values, std::span<const CornerIndex> corners, bool is_direction) {
  // It bounds the time at a busy point whose corners all differ.
  constexpr std::size_t kMostCompared = 16;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    T& own = values[corners[i].value];
    for (const CornerIndex earlier : corners.first(std::min(i, kMostCompared))) {
      if (are_alike(own, values[earlier.value], is_direction)) {
        own = values[earlier.value];
        break;
      }
    }
  }
}

}  // namespace

void close_rounding_seams(Mesh& mesh, const Context& context) {
  AttributeTable& table = mesh.attributes<Corner>();
  const RawMesh raw = mesh.raw();
  const auto is_on_seam = find_seam_points(mesh, context);
  parallel_for(context, table.empty() ? 0 : raw.point_slots(),
               [&](std::size_t begin, std::size_t end) {
                 std::vector<CornerIndex> corners;
                 for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
                   if (is_on_seam[p] == 0) {
                     continue;
                   }
                   corners.clear();
                   std::ranges::copy(raw.corners(p), std::back_inserter(corners));
                   for (AttributeColumn& column : table.columns()) {
                     const AttributeRules rules = column.rules();
                     const bool is_direction = rules.meaning != Meaning::none &&
                                               rules.meaning != Meaning::position &&
                                               rules.meaning != Meaning::offset;
                     visit(column.type(), [&]<class T>(T /*zero*/) {
                       if constexpr (std::is_same_v<T, Vec2f> || std::is_same_v<T, Vec3f> ||
                                     std::is_same_v<T, Vec4f>) {
                         if (rules.interpolation != Interpolation::copy) {
                           snap(column.values<T>(), corners, is_direction);
                         }
                       }
                     });
                   }
                 }
               });
}

}  // namespace arris::detail
