#include "solid/source_trace.h"

#include <arris/parallel.h>

#include <algorithm>

namespace arris::solid {

SourceTrace::SourceTrace(const Soup& soup, const Operands& operands, double slack,
                         const Context& context)
    : soup_(soup), operands_(operands), slack_(slack) {
  features_.resize(3 * soup_.triangles.size());
  parallel_for(context, soup_.size(), [&](std::size_t begin, std::size_t end) {
    for (auto t = static_cast<std::uint32_t>(begin); t < end; ++t) {
      const Source& source = source_of(t);
      for (std::uint32_t i = 0; i < 3; ++i) {
        const std::size_t usual = soup_.origins[t].is_reversed ? (3 - i) % 3 : i;
        unsigned feature = kIsSame | (1U << usual);
        if (point_of(source, usual) != soup_.triangles[t][i]) {
          feature = 0;
          for (const std::size_t corner : place_of((3 * t) + i).corners) {
            feature |= 1U << corner;
          }
        }
        features_[(3 * t) + i] = static_cast<std::uint8_t>(feature);
      }
    }
  });
}

SourceTrace::Place SourceTrace::place_of(std::uint32_t corner) const {
  const Source& source = source_of(corner / 3);
  std::array<std::size_t, 3> order = {0, 1, 2};
  for (const std::size_t i : order) {
    if (point_of(source, i) == soup_.tail(corner)) {
      return {{1, 1, 1}, {i}};
    }
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return point_of(source, i); });
  const auto at = [&](std::size_t i) { return raw_of(source).position(source.corners[i % 3]); };
  const Vec3 p = soup_.positions[soup_.tail(corner)];
  Place place{};
  double least = Bounds::kInfinity;
  for (const auto [i, j] : {std::array{order[0], order[1]}, std::array{order[0], order[2]},
                            std::array{order[1], order[2]}}) {
    const Vec3 way = at(j) - at(i);
    const double t = std::min(std::max(0.0, dot(p - at(i), way) / squared_length(way)), 1.0);
    if (const double distance = length(at(i) + (t * way) - p); distance < least) {
      least = distance;
      place = t == 0 || t == 1 ? Place{{1, 1, 1}, {t == 0 ? i : j}}
                               : Place{{1 - t, 1 - t, 1 - t}, {i, j}};
      place.shares[j] = t == 0 ? 0 : t;
    }
  }
  const Vec3 normal = cross(at(1) - at(0), at(2) - at(0));
  Place inside{{}, {order.begin(), order.end()}};
  for (std::size_t i = 0; i < 3; ++i) {
    inside.shares[i] = dot(cross(at(i + 1) - p, at(i + 2) - p), normal) / squared_length(normal);
  }
  const double slack = slack_ + (1e-14 * std::max({length(at(0)), length(at(1)), length(at(2))}));
  return least > slack && std::ranges::all_of(inside.shares, [](double share) { return share > 0; })
             ? inside
             : place;
}

HalfEdgeIndex SourceTrace::edge_under(std::uint32_t side) const {
  const unsigned both = (features_[side] | features_[next_side(side)]) & 7U;
  if (std::popcount(both) != 2) {
    return {};
  }
  const Source& source = source_of(side / 3);
  const std::size_t first = (std::countr_one(both) + 1) % 3;
  const HalfEdgeIndex h = source.corners[first];
  return raw_of(source).next(h) == source.corners[(first + 1) % 3] ? h : HalfEdgeIndex{};
}

std::uint64_t SourceTrace::ends_under(std::uint32_t side) const {
  const unsigned both = (features_[side] | features_[next_side(side)]) & 7U;
  const auto end = [&](int step) {
    return point_of(source_of(side / 3), (std::countr_one(both) + step) % 3);
  };
  return std::popcount(both) == 2
             ? (std::uint64_t{std::max(end(1), end(2))} << 32U) | std::min(end(1), end(2))
             : 0;
}

bool SourceTrace::is_bent_cut(std::uint32_t a, std::uint32_t b) const {
  const Source& one = source_of(a / 3);
  const Source& other = source_of(b / 3);
  const bool was_joined =
      one.operand == other.operand && ((is_uncut(a / 3) && is_uncut(b / 3)) || &one == &other ||
                                       (ends_under(a) != 0 && ends_under(a) == ends_under(b)));
  if (was_joined) {
    return false;
  }
  // The sources' normals, since a piece may be a sliver.
  const auto normal_of = [&](std::uint32_t t) {
    const auto [p, q, r] = operands_.corners_of(soup_.origins[t].source);
    return (soup_.origins[t].is_reversed ? -1.0 : 1.0) * cross(q - p, r - p);
  };
  return angle_between(normal_of(a / 3), normal_of(b / 3)) > 1e-4;
}

}  // namespace arris::solid
