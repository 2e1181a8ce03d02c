#pragma once

#include <arris/context.h>
#include <arris/measure.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace arris::solid {

/// A field, and the cubic grid to sample it on. Threads call its functions at once.
struct Field {
  /// Each number is from 0 to `kMostCells`.
  using Cell = std::array<std::int32_t, 3>;
  static constexpr std::int32_t kMostCells = 1'000'000;

  struct Sample {
    Vec3 position;
    double value;
  };

  Vec3 origin;
  double spacing = 1;
  /// Positive inside. It must not be so near the grid's ends.
  std::function<double(Vec3)> value_at;
  /// The share of the way from a sample inside to one outside at which the surface lies.
  std::function<double(const Sample& inside, const Sample& outside)> crossing;

  /// Over a cell below the box, and by odd shares of one, so that no flat side lies on the grid.
  static Vec3 origin_for(const Bounds& box, double spacing) {
    return box.min - (spacing * Vec3{1.13, 1.17, 1.19});
  }

  [[nodiscard]] Vec3 lowest_corner(const Cell& cell) const {
    return origin + (spacing * Vec3::from(cell));
  }
};

/// The closed, manifold surfaces of a field that pass through the seeds, facing outward. It fails
/// as soon as they would have more than `max_faces` triangles.
absl::StatusOr<Mesh> contour(const Field& field, const std::vector<Field::Cell>& seeds,
                             std::size_t max_faces, const Context& context);

}  // namespace arris::solid
