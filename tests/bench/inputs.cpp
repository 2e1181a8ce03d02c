#include <arris/buffers.h>
#include <arris/io/files.h>
#include <arris/io/flatten.h>
#include <arris/measure.h>
#include <arris/operators/loop.h>
#include <arris/operators/remesh.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/weld.h>
#include <arris/remap.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "harness.h"

namespace arris::bench {
namespace {

std::vector<Vec3> icosahedron_corners() {
  std::vector<Vec3> corners;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi}) {
      corners.insert(corners.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
  }
  return corners;
}

/// Adds one side of the icosahedron, row by row. Points on its rim are found again by their
/// weights.
void add_side(Input& input, const std::vector<Vec3>& corners, std::array<std::uint32_t, 3> side,
              std::uint32_t cells, std::map<std::array<std::uint32_t, 12>, std::uint32_t>& rims) {
  std::vector<std::uint32_t> above;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    std::vector<std::uint32_t> line;
    for (std::uint32_t column = 0; column <= row; ++column) {
      const std::array weights = {cells - row, row - column, column};
      std::array<std::uint32_t, 12> key{};
      Vec3 sum;
      for (std::size_t k = 0; k < 3; ++k) {
        key[side[k]] = weights[k];
        sum += weights[k] * corners[side[k]];
      }
      const auto fresh = static_cast<std::uint32_t>(input.positions.size());
      line.push_back(std::ranges::min(weights) > 0 ? fresh
                                                   : rims.emplace(key, fresh).first->second);
      if (line.back() == fresh) {
        input.positions.push_back(normalized(sum));
      }
    }
    for (std::uint32_t column = 0; column < row; ++column) {
      input.indices.insert(input.indices.end(), {above[column], line[column], line[column + 1]});
      if (column + 1 < row) {
        input.indices.insert(input.indices.end(),
                             {above[column], line[column + 1], above[column + 1]});
      }
    }
    above = line;
  }
}

Input icosphere(std::uint32_t cells) {
  const std::vector<Vec3> corners = icosahedron_corners();
  const auto touch = [&](std::uint32_t a, std::uint32_t b) {
    return squared_length(corners[a] - corners[b]) < 5;
  };
  Input input;
  std::map<std::array<std::uint32_t, 12>, std::uint32_t> rims;
  for (std::uint32_t a = 0; a < 12; ++a) {
    for (std::uint32_t b = a + 1; b < 12; ++b) {
      for (std::uint32_t c = a + 1; c < 12; ++c) {
        if (b != c && touch(a, b) && touch(b, c) && touch(c, a) &&
            dot(corners[a], cross(corners[b], corners[c])) > 0) {
          add_side(input, corners, {a, b, c}, cells, rims);
        }
      }
    }
  }
  return input;
}

Input shuffled(const Input& input, std::mt19937& random) {
  const auto permutation = [&](std::size_t size) {
    std::vector<std::uint32_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    return order;
  };
  Input result = input;
  const std::vector<std::uint32_t> points = permutation(input.positions.size());
  const std::vector<std::uint32_t> faces = permutation(input.triangle_count());
  for (std::size_t p = 0; p < points.size(); ++p) {
    result.positions[points[p]] = input.positions[p];
  }
  for (std::size_t c = 0; c < input.indices.size(); ++c) {
    result.indices[(3 * faces[c / 3]) + (c % 3)] = points[input.indices[c]];
  }
  return result;
}

}  // namespace

Mesh Input::mesh() const {
  return take(from_buffers({.positions = positions, .indices = indices}));
}

std::vector<Vec3> Input::soup(double jitter) const {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> offset(-1, 1);
  std::vector<Vec3> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t index : indices) {
    corners.push_back(positions[index] +
                      jitter * Vec3{offset(random), offset(random), offset(random)});
  }
  return corners;
}

Asset mixed_asset(int levels) {
  std::vector<Asset> parts;
  for (const char* name : {"Mage.glb", "keg_decorated.obj", "chest_gold.glb", "boat.glb",
                           "NormalTangentMirrorTest.glb"}) {
    Asset part = take(flatten(take(read_asset(meshes_dir() / name))));
    const Bounds box = bounds(part.meshes[0].mesh);
    apply_transform(part.meshes[0].mesh,
                    Transform::translate({static_cast<double>(parts.size()), 0, 0}) *
                        Transform::scale(Vec3{1, 1, 1} / box.diagonal()) *
                        Transform::translate(-box.center()));
    parts.push_back(std::move(part));
  }
  Asset whole = take(flatten(take(combine(std::move(parts)))));
  Mesh& mesh = whole.meshes[0].mesh;
  take(weld(mesh));
  take(triangulate(mesh));
  if (levels > 0) {
    take(loop(mesh, {.levels = levels}));
  }
  compact(mesh);
  return whole;
}

Mesh mixed(int levels) { return std::move(mixed_asset(levels).meshes[0].mesh); }

Mesh even_scan(double faces) {
  Mesh bust = take(read_mesh(meshes_dir() / "demosthenes-low-res.obj"));
  take(remesh(bust, {.edge = std::sqrt(area(bust) / (faces * 0.5))}));
  compact(bust);
  return bust;
}

Mesh with_positions_only(const Mesh& mesh) {
  const Buffers buffers = to_buffers(mesh);
  Mesh bare =
      take(from_buffers({.float_positions = buffers.positions, .indices = buffers.indices}));
  take(weld(bare, {.distance = 0}));
  return bare;
}

SurfaceSearch::Ray ray_through(const Bounds& box, std::mt19937& random) {
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> share(0, 1);
  const Vec3 way = normalized(Vec3{normal(random), normal(random), normal(random)});
  const Vec3 size = box.size();
  const Vec3 inside =
      box.min + Vec3{share(random) * size.x, share(random) * size.y, share(random) * size.z};
  return {inside - (box.diagonal() * way), way};
}

Input noisy_icosphere(Order order, std::uint32_t cells) {
  Input input = icosphere(cells);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> bump(-1, 1);
  for (Vec3& position : input.positions) {
    position *= 1 + (0.288 / cells * bump(random));
  }
  return order == Order::coherent ? input : shuffled(input, random);
}

}  // namespace arris::bench
