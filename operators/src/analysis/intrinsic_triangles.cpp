// Mollification (Sharp and Crane, 2020), and flips by lengths alone (Fisher and others, 2007).

#include "analysis/intrinsic_triangles.h"

#include <arris/face_triangles.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace arris::detail {

TriangleShape::TriangleShape(const std::array<double, 3>& sides) : lengths(sides) {
  // Heron's formula, in the order that keeps a needle's digits (Kahan).
  const auto [c, a] = std::minmax({sides[0], sides[1], sides[2]});
  const double b =
      std::max(std::min(sides[0], sides[1]), std::min(std::max(sides[0], sides[1]), sides[2]));
  const double slack = std::max(c - (a - b), 1e-15 * a);
  area = std::sqrt((a + (b + c)) * slack) * std::sqrt((c + (a - b)) * (a + (b - c))) / 4;
  for (std::size_t i = 0; i < 3; ++i) {
    const double u = sides[(i + 1) % 3];
    const double v = sides[(i + 2) % 3];
    cotangents[i] = ((u * u) + (v * v) - (sides[i] * sides[i])) / (4 * area);
  }
}

std::array<Vec3, 3> TriangleShape::layout() const {
  const double height = 2 * area / lengths[0];
  return {{{}, {lengths[0], 0, 0}, {height * cotangents[1], height, 0}}};
}

double TriangleShape::angle(std::size_t corner) const {
  return std::atan2(1, cotangents[(corner + 1) % 3]);
}

double TriangleShape::voronoi_area(std::size_t corner) const {
  if (std::ranges::min(cotangents) < 0) {
    return area / (cotangents[(corner + 1) % 3] < 0 ? 2 : 4);
  }
  const auto part = [&](std::size_t side) {
    return lengths[side] * lengths[side] * cotangents[side];
  };
  return (part(corner) + part((corner + 2) % 3)) / 8;
}

IntrinsicTriangles::IntrinsicTriangles(const Mesh& mesh) : point_slots_(mesh.raw().point_slots()) {
  const RawMesh raw = mesh.raw();
  FaceTriangles triangles(raw);
  sides_.reserve(3 * mesh.face_count());
  double least_slack = std::numeric_limits<double>::infinity();
  for (const FaceIndex face : raw.faces()) {
    for (const FaceTriangles::Corners& corners : triangles.of(face)) {
      double sum = 0;
      double longest = 0;
      for (std::size_t i = 0; i < 3; ++i) {
        const double own = length(raw.position(corners[(i + 1) % 3]) - raw.position(corners[i]));
        sides_.push_back({raw.point(corners[i]).value, own});
        sum += own;
        longest = std::max(longest, own);
      }
      mean_length_ += sum;
      least_slack = std::min(least_slack, sum - (2 * longest));
    }
  }
  mean_length_ = mean_length_ > 0 ? mean_length_ / static_cast<double>(sides_.size()) : 1;
  const double extra = least_slack < 1e-11 * mean_length_ ? (1e-6 * mean_length_) - least_slack : 0;
  std::ranges::for_each(sides_, [&](Side& side) { side.length += extra; });
}

void IntrinsicTriangles::pair_sides() {
  const auto ends = [&](std::size_t side) {
    return std::minmax(sides_[side].from, sides_[next(side)].from);
  };
  std::vector<std::size_t> starts(point_slots_ + 2);
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    ++starts[ends(side).first + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  // By the lower end; then by the higher one and the direction.
  std::vector<std::tuple<std::uint32_t, bool, std::size_t>> sorted(sides_.size());
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    const auto [low, high] = ends(side);
    sorted[starts[low + 1]++] = {high, sides_[side].from == low, side};
  }
  for (std::uint32_t p = 0; p < point_slots_; ++p) {
    const std::span own(sorted.data() + starts[p], sorted.data() + starts[p + 1]);
    std::ranges::sort(own);
    for (std::size_t begin = 0, end = 0; begin < own.size(); begin = end) {
      while (end < own.size() && std::get<0>(own[end]) == std::get<0>(own[begin])) {
        ++end;
      }
      for (std::size_t i = begin, j = end - 1; i < j && !std::get<1>(own[i]) && std::get<1>(own[j]);
           ++i, --j) {
        sides_[std::get<2>(own[i])].twin = std::get<2>(own[j]);
        sides_[std::get<2>(own[j])].twin = std::get<2>(own[i]);
      }
    }
  }
}

void IntrinsicTriangles::flip(std::size_t side) {
  const std::size_t other = sides_[side].twin;
  const auto apex = [&](std::size_t base) {
    return TriangleShape(
               {sides_[base].length, sides_[next(base)].length, sides_[next(next(base))].length})
        .layout()[2];
  };
  const Vec3 across = apex(side) + apex(other) - Vec3{sides_[side].length, 0, 0};

  // The four outer sides each move one place round the quad.
  const std::array from = {next(side), next(next(side)), next(other), next(next(other))};
  const std::array to = {from[3], from[0], from[1], from[2]};
  std::array<Side, 4> outer;
  std::ranges::transform(from, outer.begin(), [&](std::size_t n) { return sides_[n]; });
  sides_[side] = {outer[3].from, length(across), other};
  sides_[other] = {outer[1].from, length(across), side};
  for (std::size_t i = 0; i < 4; ++i) {
    Side& moved = sides_[to[i]] = outer[i];
    if (const auto within = std::ranges::find(from, moved.twin); within != from.end()) {
      moved.twin = to[within - from.begin()];
    } else if (moved.twin != kUnpaired) {
      sides_[moved.twin].twin = to[i];
    }
  }
}

void IntrinsicTriangles::flip_to_delaunay() {
  pair_sides();
  std::vector<std::size_t> waiting(size());
  std::iota(waiting.rbegin(), waiting.rend(), 0);
  // Far more than real meshes need. It keeps a fan of slivers from taking quadratic time.
  for (std::size_t flips_left = (100 * size()) + 10'000; !waiting.empty() && flips_left > 0;) {
    const std::size_t t = waiting.back();
    waiting.pop_back();
    const TriangleShape own = shape(t);
    // Of two angles that sum to more than a half turn, one is obtuse.
    const std::size_t i = std::ranges::min_element(own.cotangents) - own.cotangents.begin();
    const std::size_t other = sides_[(3 * t) + i].twin;
    if (own.cotangents[i] < 0 && other != kUnpaired && other / 3 != t &&
        own.cotangents[i] + shape(other / 3).cotangents[other % 3] < -1e-9) {
      flip((3 * t) + i);
      --flips_left;
      for (const std::size_t changed : {t, other / 3}) {
        for (const Side& each : std::span(sides_).subspan(3 * changed, 3)) {
          if (each.twin != kUnpaired) {
            waiting.push_back(each.twin / 3);
          }
        }
      }
    }
  }
}

SparseMatrix IntrinsicTriangles::cotangents() const {
  SparseMatrix matrix{point_slots_};
  matrix.entries.reserve((2 * sides_.size()) + point_slots_);
  std::vector<double> diagonal(point_slots_);
  for (std::size_t t = 0; t < size(); ++t) {
    const TriangleShape own = shape(t);
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t a = points(t)[i];
      const std::uint32_t b = points(t)[(i + 1) % 3];
      if (const double weight = own.cotangents[i] / 2; a != b) {
        matrix.entries.insert(matrix.entries.end(), {{a, b, -weight}, {b, a, -weight}});
        diagonal[a] += weight;
        diagonal[b] += weight;
      }
    }
  }
  return std::move(matrix.add(SparseMatrix::diagonal(diagonal)));
}

std::vector<double> IntrinsicTriangles::voronoi_areas() const {
  std::vector<double> areas(point_slots_);
  for (std::size_t t = 0; t < size(); ++t) {
    const TriangleShape own = shape(t);
    for (std::size_t i = 0; i < 3; ++i) {
      areas[points(t)[i]] += own.voronoi_area(i);
    }
  }
  return areas;
}

}  // namespace arris::detail
