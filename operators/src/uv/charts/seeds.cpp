#include "uv/charts/seeds.h"

#include <absl/container/flat_hash_map.h>

#include <iterator>
#include <numeric>
#include <queue>

#include "uv/charts/relax.h"

namespace arris::uv {
namespace {

/// A side of a model is cut only if it is clearly too long.
constexpr double kSeedLeeway = 1.5;

/// Grows groups from the largest free face, by the faces that turn least from a group's mean normal
/// and lengthen its border least.
class Grower {
 public:
  Grower(const Surface& surface, std::vector<bool> is_taken)
      : surface_(surface), is_taken_(std::move(is_taken)), group_of_(surface.faces.size(), kNone) {}

  absl::StatusOr<std::vector<FaceList>> grow_all(const Context& context) && {
    std::vector<std::pair<double, std::uint32_t>> order;
    order.reserve(surface_.faces.size());
    for (const Surface::Polygon& face : surface_.faces) {
      order.emplace_back(-face.area, order.size());
    }
    std::ranges::sort(order);
    for (const auto& [area, face] : order) {
      if (!is_taken_[face]) {
        ARRIS_TRY(context.cancelled() ? context.checkpoint(0) : absl::OkStatus());
        grow(face);
      }
    }
    shorten_borders();
    std::vector<FaceList> members(means_.size());
    for (std::uint32_t face = 0; face < group_of_.size(); ++face) {
      if (group_of_[face] != kNone) {
        members[group_of_[face]].push_back(face);
      }
    }
    std::erase(members, FaceList{});
    return members;
  }

 private:
  /// Calls `visit(neighbour, side)` for each edge of a face. The neighbour may be `kNone`.
  template <class Visit>
  void for_each_edge(std::uint32_t face, const Visit& visit) const {
    for (std::uint32_t side = 3 * surface_.faces[face].first_triangle;
         side < 3 * surface_.faces[face].end_triangle; ++side) {
      const std::uint32_t other = surface_.across(side);
      if (const std::uint32_t next = other == kNone ? kNone : surface_.triangles[other / 3].face;
          next != face) {
        visit(next, side);
      }
    }
  }

  /// The share of a face's outline that lies along a group. For a large polygon, a guess will do.
  [[nodiscard]] double shared_part(std::uint32_t face, std::uint32_t group) const {
    constexpr std::uint32_t kMostWeighedTriangles = 16;
    if (surface_.faces[face].end_triangle - surface_.faces[face].first_triangle >
        kMostWeighedTriangles) {
      return kUsualPart;
    }
    double shared = 0;
    double whole = 0;
    for_each_edge(face, [&](std::uint32_t next, std::uint32_t side) {
      const double own = surface_.side_length(side);
      whole += own;
      shared += next != kNone && group_of_[next] == group ? own : 0;
    });
    return shared / whole;
  }

  /// One less the cosine. A sliver's normal means nothing.
  [[nodiscard]] double turn_from(Vec3 mean, std::uint32_t face) const {
    const Surface::Polygon& polygon = surface_.faces[face];
    const bool is_sliver =
        polygon.area * surface_.shapes[polygon.first_triangle].per_base < surface_.least_width;
    return is_sliver ? 0 : 1 - dot(polygon.normal, mean);
  }

  void grow(std::uint32_t seed) {
    constexpr double kWidestTurn = 0.4;
    constexpr double kBorderWeight = 3;
    const auto group = static_cast<std::uint32_t>(means_.size());
    Vec3& mean = means_.emplace_back();
    using Entry = std::pair<double, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    Vec3 sum;
    for (front.emplace(0, seed); !front.empty();) {
      const std::uint32_t face = front.top().second;
      front.pop();
      if (is_taken_[face]) {
        continue;
      }
      is_taken_[face] = true;
      group_of_[face] = group;
      sum += surface_.faces[face].area * surface_.faces[face].normal;
      mean = normalized(sum);
      for_each_edge(face, [&](std::uint32_t next, std::uint32_t /*side*/) {
        if (next != kNone && !is_taken_[next]) {
          // The border only scales the cost, so coplanar faces come first.
          const double cost =
              turn_from(mean, next) *
              std::max(1 - (kBorderWeight * (shared_part(next, group) - kUsualPart)), 0.2);
          if (cost < kWidestTurn) {
            front.emplace(cost, next);
          }
        }
      });
    }
  }

  /// Hands each face that juts out of its group to the one round it.
  void shorten_borders() {
    constexpr double kWidestTurn = 0.8;
    FaceList waiting(group_of_.size());
    std::iota(waiting.rbegin(), waiting.rend(), 0);
    while (!waiting.empty()) {
      const std::uint32_t face = waiting.back();
      waiting.pop_back();
      const std::uint32_t old = group_of_[face];
      for_each_edge(face, [&](std::uint32_t next, std::uint32_t /*side*/) {
        const std::uint32_t group = next == kNone ? kNone : group_of_[next];
        if (group != kNone && group != group_of_[face] &&
            turn_from(means_[group], face) < kWidestTurn &&
            shared_part(face, group) > shared_part(face, group_of_[face]) + 0.01) {
          group_of_[face] = group;
        }
      });
      for_each_edge(face, [&](std::uint32_t next, std::uint32_t /*side*/) {
        if (next != kNone && group_of_[face] != old) {
          waiting.push_back(next);
        }
      });
    }
  }

  static constexpr double kUsualPart = 0.4;

  const Surface& surface_;
  std::vector<bool> is_taken_;
  std::vector<std::uint32_t> group_of_;
  std::vector<Vec3> means_;
};

/// Projects along the mean normal, and then lays each triangle down at its true size.
Chart flatten(const Surface& surface, const FaceList& faces, const Limits& limits) {
  Vec3 sum;
  for (const std::uint32_t face : faces) {
    sum += surface.faces[face].area * surface.faces[face].normal;
  }
  const Vec3 axis = normalized(sum, {0, 0, 1});
  const Vec3 right = perpendicular(axis);
  const auto project = [&](Vec3 v) { return Vec2{dot(v, right), dot(v, cross(axis, right))}; };
  Chart chart = join_faces(surface, faces);
  const Vec3 first = surface.origin(chart.surface_side(0));
  for (std::uint32_t side = 0; side < 3 * chart.size(); ++side) {
    chart.uvs[chart.vertex(side)] = project(surface.origin(chart.surface_side(side)) - first);
  }
  if (chart.size() > kMostRelaxedTriangles ||
      is_within(Distortion(surface, chart), {.stretch = 1 + 1e-12})) {
    return chart;
  }
  std::vector<Jacobian> wanted;
  wanted.reserve(chart.size());
  for (const std::uint32_t t : chart.triangles) {
    const Vec3 base = surface.origin((3 * t) + 1) - surface.origin(3 * t);
    const Vec3 normal = surface.faces[surface.triangles[t].face].normal;
    // The least turn that takes the normal to the axis.
    const Vec2 along = direction_of(
        project(base - (dot(base, axis) / std::max(1 + dot(normal, axis), 1.0) * normal)));
    wanted.push_back({along, left_of(along)});
  }
  relax(surface, chart, wanted, {.iterations = 12, .least_gain = 0.1, .stretch = limits.stretch});
  return chart;
}

/// A polygon with its corners round a circle, where no triangle of them can flip.
Chart on_circle(const Surface& surface, std::uint32_t face) {
  Chart chart = join_faces(surface, {&face, 1});
  const std::uint32_t first = 3 * surface.faces[face].first_triangle;
  const auto corner = [&](std::uint32_t side) {
    return surface.triangles[(first + side) / 3].corners[side % 3].value;
  };
  // Two of its own edges may meet, but are cut too, so that each corner has a vertex to itself.
  absl::flat_hash_map<std::uint32_t, std::uint32_t> edge_from;
  for (std::uint32_t side = 0; side < 3 * chart.size(); ++side) {
    const std::uint32_t other = surface.across(first + side) - first;
    if (other >= 3 * chart.size() || corner(other) != corner(next_side(side)) ||
        corner(next_side(other)) != corner(side)) {
      edge_from[corner(side)] = side;
    }
  }
  const std::uint32_t count = chart.size() + 2;
  const double radius = std::max(std::sqrt(surface.faces[face].area / std::numbers::pi),
                                 surface.least_width * count * count / 10);
  absl::flat_hash_map<std::uint32_t, std::uint32_t> numbers;
  chart.uvs.clear();
  chart.border.clear();
  for (std::uint32_t n = 0, at = corner(0); n < count; ++n) {
    const double angle = 2 * std::numbers::pi * n / count;
    numbers[at] = n;
    chart.uvs.push_back(radius * Vec2{std::cos(angle), std::sin(angle)});
    at = corner(next_side(chart.border.emplace_back(edge_from[at])));
  }
  for (std::uint32_t side = 0; side < 3 * chart.size(); ++side) {
    chart.corners[side / 3][side % 3] = numbers[corner(side)];
  }
  return chart;
}

/// Across the axis along which the faces spread most.
std::array<FaceList, 2> halves_of(const Surface& surface, FaceList faces) {
  const auto place = [&](std::uint32_t face) {
    const std::uint32_t side = 3 * surface.faces[face].first_triangle;
    return surface.origin(side) + surface.origin(side + 1) + surface.origin(side + 2);
  };
  Bounds box;
  std::ranges::for_each(faces, [&](std::uint32_t face) { box.add(place(face)); });
  const Vec3 size = box.size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
  const auto middle = faces.begin() + (std::ssize(faces) / 2);
  std::ranges::nth_element(faces, middle, {},
                           [&](std::uint32_t face) { return std::pair(place(face)[axis], face); });
  std::sort(faces.begin(), middle);
  std::sort(middle, faces.end());
  return {FaceList(faces.begin(), middle), FaceList(middle, faces.end())};
}

}  // namespace

absl::StatusOr<std::vector<Chart>> seed_charts(const Surface& surface, std::vector<bool> is_taken,
                                               const Limits& limits, const Context& context) {
  ARRIS_ASSIGN(std::vector<FaceList> groups,
               Grower(surface, std::move(is_taken)).grow_all(context));
  std::vector<Chart> charts;
  for (double left = 0.7; !groups.empty(); left /= 2) {
    std::vector<std::size_t> sizes(groups.size());
    std::ranges::transform(groups, sizes.begin(), &FaceList::size);
    std::vector<Chart> made(groups.size());
    std::vector<std::vector<FaceList>> pieces(groups.size());
    for_each_job(context, sizes, [&](std::size_t n) {
      std::vector<FaceList> parts = connected_groups(surface, groups[n]);
      std::ranges::swap(parts.back(), *std::ranges::max_element(parts, {}, &FaceList::size));
      const FaceList faces = std::move(parts.back());
      parts.pop_back();
      made[n] = flatten(surface, faces, limits);
      if (faces.size() == 1) {
        if (!is_acceptable(surface, made[n], {.stretch = UnwrapOptions::kMostStretch})) {
          made[n] = on_circle(surface, faces[0]);
        }
      } else if (!is_acceptable(surface, made[n], limits) ||
                 extent_of(made[n], made[n].border).longest > kSeedLeeway * limits.longest) {
        made[n] = {};
        std::ranges::move(halves_of(surface, faces), std::back_inserter(parts));
      }
      pieces[n] = std::move(parts);
    });
    ARRIS_TRY(context.checkpoint(1 - left));
    groups.clear();
    for (std::size_t n = 0; n < made.size(); ++n) {
      if (made[n].size() > 0) {
        charts.push_back(std::move(made[n]));
      }
      std::ranges::move(pieces[n], std::back_inserter(groups));
    }
  }
  return charts;
}

}  // namespace arris::uv
