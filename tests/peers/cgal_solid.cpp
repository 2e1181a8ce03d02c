#include "peers/cgal_solid.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/MP_Float.h>
#include <CGAL/box_intersection_d.h>

#include <algorithm>
#include <map>

namespace arris::peers {
namespace {

using ExactKernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using ExactPlace = ExactKernel::Point_3;
using Corners = std::array<ExactPlace, 3>;

/// As CGAL's `self_intersections` decides it, but by positions, so that sheets may touch.
bool is_crossing(Corners a, Corners b) {
  const auto share = [](Corners& own, const Corners& other) {
    return std::ranges::partition(
               own, [&](const ExactPlace& p) { return std::ranges::count(other, p) > 0; })
               .begin() -
           own.begin();
  };
  share(b, a);
  const auto shared = share(a, b);
  const ExactKernel::Triangle_3 one(a[0], a[1], a[2]);
  const ExactKernel::Triangle_3 other(b[0], b[1], b[2]);
  if (shared == 3 || one.is_degenerate() || other.is_degenerate()) {
    return true;
  }
  if (shared == 2) {
    return CGAL::coplanar(a[0], a[1], a[2], b[2]) &&
           CGAL::coplanar_orientation(a[0], a[1], a[2], b[2]) == CGAL::POSITIVE;
  }
  return shared == 0 ? CGAL::do_intersect(one, other)
                     : CGAL::do_intersect(one, ExactKernel::Segment_3(b[1], b[2])) ||
                           CGAL::do_intersect(other, ExactKernel::Segment_3(a[1], a[2]));
}

}  // namespace

SolidFacts solid_facts_by_cgal(const Polygons& triangles) {
  using Box = CGAL::Box_intersection_d::Box_with_handle_d<double, 3, const Corners*>;
  std::vector<Corners> all(triangles.indices.size() / 3);
  std::vector<Box> boxes;
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balances;
  CGAL::MP_Float volume;
  for (std::size_t t = 0; t < all.size(); ++t) {
    std::array<std::array<CGAL::MP_Float, 3>, 3> rows;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t from = triangles.indices[(3 * t) + i];
      const std::uint32_t to = triangles.indices[(3 * t) + ((i + 1) % 3)];
      const auto [x, y, z] = triangles.positions[from];
      all[t][i] = {x, y, z};
      rows[i] = {x, y, z};
      balances[std::minmax(from, to)] += from < to ? 1 : -1;
    }
    const auto& [a, b, c] = rows;
    volume += CGAL::determinant(a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]);
    boxes.emplace_back(CGAL::bbox_3(all[t].begin(), all[t].end()), &all[t]);
  }
  SolidFacts facts{std::ranges::all_of(balances, [](const auto& each) { return each.second == 0; }),
                   0, CGAL::to_double(volume) / 6};
  CGAL::box_self_intersection_d(boxes.begin(), boxes.end(), [&](const Box& a, const Box& b) {
    facts.crossings += is_crossing(*a.handle(), *b.handle()) ? 1 : 0;
  });
  return facts;
}

}  // namespace arris::peers
