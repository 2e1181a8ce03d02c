// Whether time and memory stay in proportion on shapes that a careless method is quadratic on.

#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <arris/validate.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core_work.h"
#include "workloads.h"

namespace arris::bench {
namespace {

std::vector<Vec3> circle(std::uint32_t size) {
  std::vector<Vec3> positions(size);
  for (std::uint32_t i = 0; i < size; ++i) {
    const double turn = 2 * std::numbers::pi * i / size;
    positions[i] = {std::cos(turn), std::sin(turn), 0};
  }
  return positions;
}

struct Hostile {
  Input input;
  std::vector<std::uint32_t> face_sizes = {};
  double weld_distance = 1e-9;
};

Hostile cone(std::uint32_t valence) {
  Input input{circle(valence), {}};
  input.positions.push_back({0, 0, 1.5});
  for (std::uint32_t i = 0; i < valence; ++i) {
    input.indices.insert(input.indices.end(), {i, (i + 1) % valence, valence});
  }
  return {input};
}

Hostile fins(std::uint32_t faces) {
  Input input{circle(faces), {}};
  input.positions.insert(input.positions.end(), {{0, 0, -2}, {0, 0, 2}});
  for (std::uint32_t i = 0; i < faces; ++i) {
    input.indices.insert(input.indices.end(), {faces + (i % 2), faces + 1 - (i % 2), i});
  }
  return {input};
}

Hostile gear(std::uint32_t corners) {
  Input input{circle(corners), std::vector<std::uint32_t>(corners)};
  std::iota(input.indices.begin(), input.indices.end(), 0);
  for (std::uint32_t i = 0; i < corners; i += 2) {
    input.positions[i] *= 1 + (6.0 / corners);
  }
  return {input, {corners}};
}

Hostile equal_points(std::uint32_t count) {
  return {{std::vector<Vec3>(count / 3 * 3, {1, 2, 3}), {}}};
}

Hostile huge_weld(std::uint32_t triangles) {
  const auto cells = static_cast<std::uint32_t>(std::sqrt(triangles / 20));
  return {noisy_icosphere(Order::coherent, cells), {}, 1.9};
}

/// Builds the shape, takes it through the main job, and makes buffers of it.
Case main_job_on(const Hostile& shape) {
  const std::vector<Vec2f> uvs = [&] {
    std::vector<Vec2f> values;
    values.reserve(shape.input.positions.size());
    for (const Vec3 position : shape.input.positions) {
      values.push_back(
          {static_cast<float>(position.x), static_cast<float>(position.y + position.z)});
    }
    return values;
  }();
  const auto work = [shape, uvs](Mesh& mesh) {
    mesh = take(from_buffers({.positions = shape.input.positions,
                              .indices = shape.input.indices,
                              .face_sizes = shape.face_sizes,
                              .uvs = uvs},
                             nullptr, kOneThread));
    take(weld(mesh, {.distance = shape.weld_distance}, kOneThread));
    finish_main_job(mesh, 1.2, kOneThread);
    take(tangents(mesh, {}, kOneThread));
    require(validate(mesh));
    return std::max(to_buffers(mesh, {}, kOneThread).source_faces.size(),
                    shape.input.positions.size());
  };
  return {{}, work};
}

void bench_hostile() {
  const auto grow = [](const char* what, Hostile (*shape)(std::uint32_t), std::uint32_t size) {
    note_growth(std::string(what) + " against a tenth of that", main_job_on(shape(size / 10)),
                main_job_on(shape(size)), Row{}.rounds);
  };
  grow("a vertex of valence 100,000", cone, 100'000);
  grow("an edge with 10,000 faces", fins, 10'000);
  grow("a face with 100,000 corners", gear, 100'000);
  grow("a million equal points", equal_points, 1'000'000);
  grow("a weld as wide as a mesh of 1.3 million triangles", huge_weld, 1'310'720);
}

const Job kHostile("hostile", bench_hostile, 133);

}  // namespace
}  // namespace arris::bench
