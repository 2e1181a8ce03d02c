// Whether time and memory stay in proportion to the input, on large meshes and on hostile ones.

#include <arris/io/files.h>
#include <arris/operators/displace.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <arris/validate.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numbers>
#include <numeric>

#include "core_work.h"

namespace arris::bench {
namespace {

constexpr double kMostGrowth = 1.5;
const Context kOneThread{.threads = 1};

/// Per element of a job's result.
struct Cost {
  double ns = std::numeric_limits<double>::infinity();
  double bytes = 0;
};

/// `work` returns how many elements it made. Freed memory goes back to the system before each
/// round, so that small runs pay for their pages as large ones do.
Cost cost_of(const Mesh& input, const std::function<std::size_t(Mesh&)>& work, int rounds) {
  Cost cost;
  for (int round = 0; round < rounds; ++round) {
    Mesh mesh = input;
    Timer timer;
    double elements = 0;
    const double bytes =
        peak_bytes([&] { elements = static_cast<double>(timer.time([&] { return work(mesh); })); });
    cost = {std::min(cost.ns, 1e6 * timer.ms / elements), bytes / elements};
  }
  return cost;
}

void note_growth(const std::string& what, Cost small, Cost large) {
  note(what + ", time per element", large.ns / small.ns, "times", kMostGrowth);
  // Under a byte per element is only the allocator's noise.
  note(what + ", memory per element", std::max(1.0, large.bytes) / std::max(1.0, small.bytes),
       "times", kMostGrowth);
}

std::map<std::string, Cost> core_costs(std::uint32_t cells, int rounds) {
  const Input input = noisy_icosphere(Order::coherent, cells);
  std::map<std::string, Cost> costs;
  const auto measure = [&](const char* job, const Mesh& start,
                           const std::function<void(Mesh&)>& work) {
    costs[job] = cost_of(start, [&](Mesh& mesh) { return work(mesh), mesh.face_count(); }, rounds);
  };
  measure("build", {}, [&](Mesh& mesh) {
    mesh = take(from_buffers({.positions = input.positions, .indices = input.indices}, nullptr,
                             kOneThread));
  });
  for (const double distance : {0.0, kWeldDistance}) {
    const std::vector<Vec3> soup = input.soup(distance > 0 ? kJitter : 0);
    measure(distance > 0 ? "weld-near" : "weld-exact", {}, [&](Mesh& mesh) {
      mesh = take(weld_buffers({.positions = soup}, {.distance = distance}, kOneThread));
    });
  }
  const Mesh bare = input.mesh();
  std::vector<Vec3> sums(input.positions.size());
  measure("one-ring", bare, [&](Mesh& mesh) { sum_neighbors_by_index(mesh, sums, kOneThread); });
  measure("one-ring-checked", bare,
          [&](Mesh& mesh) { sum_neighbors_by_handle(mesh, sums, kOneThread); });
  measure("normals", bare, [](Mesh& mesh) {
    take(normals(mesh, {.purpose = NormalsFor::displacement}, kOneThread));
  });
  measure("split-fans", bare, [](Mesh& mesh) { take(split_fans(mesh, {}, kOneThread)); });
  measure("displace", bare,
          [](Mesh& mesh) { take(displace(mesh, Fbm{}, {.amount = 0.01}, kOneThread)); });
  measure("tangents", textured(input), [](Mesh& mesh) { take(tangents(mesh, {}, kOneThread)); });
  measure("subdivide", noisy_icosphere(Order::coherent, cells / 4).mesh(), [&](Mesh& mesh) {
    take(subdivide(mesh, {.max_edge = 4 * kSubdividedEdge / cells}, kOneThread));
  });
  const std::filesystem::path file = scratch_dir() / "large.obj";
  take(write_mesh(bare, file));
  measure("read-obj", {},
          [&](Mesh& mesh) { mesh = take(read_mesh(file, {}, nullptr, kOneThread)); });
  std::filesystem::remove(file);
  return costs;
}

void bench_growth() {
  const std::map<std::string, Cost> small = core_costs(256, 3);
  for (const auto& [job, large] : core_costs(808, 2)) {
    note_growth(job + ", 1.3 to 13 million triangles", small.at(job), large);
  }
}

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
Cost hostile_cost(const Hostile& shape) {
  const std::vector<Vec2f> uvs = [&] {
    std::vector<Vec2f> values;
    values.reserve(shape.input.positions.size());
    for (const Vec3 position : shape.input.positions) {
      values.push_back(
          {static_cast<float>(position.x), static_cast<float>(position.y + position.z)});
    }
    return values;
  }();
  const auto work = [&](Mesh& mesh) {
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
  return cost_of({}, work, 3);
}

void bench_hostile() {
  const auto measure = [](const char* what, Hostile (*shape)(std::uint32_t), std::uint32_t size) {
    const Cost large = hostile_cost(shape(size));
    note(what, large.ns, "ns per element");
    note_growth("  against a tenth of that", hostile_cost(shape(size / 10)), large);
  };
  measure("a vertex of valence 100,000", cone, 100'000);
  measure("an edge with 10,000 faces", fins, 10'000);
  measure("a face with 100,000 corners", gear, 100'000);
  measure("a million equal points", equal_points, 1'000'000);
  measure("a weld as wide as a mesh of 1.3 million triangles", huge_weld, 1'310'720);
}

const std::array kGrowthJobs = {Job("growth", bench_growth, 130),
                                Job("hostile", bench_hostile, 131)};

}  // namespace
}  // namespace arris::bench
