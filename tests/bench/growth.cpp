// Whether time and memory stay in proportion to the input, on large meshes and on hostile ones.

#include <arris/io/files.h>
#include <arris/operators/displace.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <arris/validate.h>
#include <sys/resource.h>

#include <algorithm>
#include <limits>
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
  /// The part of `ns` that was spent outside the operating system.
  double own_ns = 0;
};

double user_ms() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return (1e3 * static_cast<double>(usage.ru_utime.tv_sec)) +
         (1e-3 * static_cast<double>(usage.ru_utime.tv_usec));
}

/// What a job starts from, and the work, which returns how many elements it made.
struct Case {
  Mesh start;
  std::function<std::size_t(Mesh&)> work;
};

/// Freed memory goes back to the system first, so that small runs pay for their pages as large ones
/// do. Keeps the best time.
void measure(const Case& subject, Cost& cost) {
  Mesh mesh = subject.start;
  Timer timer;
  double elements = 0;
  double own_ms = 0;
  const double bytes = peak_bytes([&] {
    const double start = user_ms();
    elements = static_cast<double>(timer.time([&] { return subject.work(mesh); }));
    own_ms = user_ms() - start;
  });
  cost.bytes = bytes / elements;
  if (const double ns = 1e6 * timer.ms / elements; ns < cost.ns) {
    cost.ns = ns;
    cost.own_ns = 1e6 * own_ms / elements;
  }
}

/// The two alternate, so that a slow spell of the machine falls on both.
std::pair<Cost, Cost> costs_of(const Case& small, const Case& large) {
  std::pair<Cost, Cost> costs;
  for (int round = 0; round < Row{}.rounds; ++round) {
    measure(small, costs.first);
    measure(large, costs.second);
  }
  return costs;
}

void note_growth(const std::string& what, Cost small, Cost large) {
  note(what + ", time per element", large.ns / small.ns, "times", kMostGrowth);
  if (large.ns > kMostGrowth * small.ns) {
    // A virtual machine's host may take free pages back every few seconds, which only long runs
    // feel.
    note("  the same, outside the operating system", large.own_ns / small.own_ns, "times");
  }
  // Under a byte per element is only the allocator's noise.
  note(what + ", memory per element", std::max(1.0, large.bytes) / std::max(1.0, small.bytes),
       "times", kMostGrowth);
}

struct Sphere {
  std::uint32_t cells;
  Input input = noisy_icosphere(Order::coherent, cells);
};

template <class Edit>
Case editing(Mesh start, Edit edit) {
  return {std::move(start), [edit = std::move(edit)](Mesh& mesh) mutable {
            edit(mesh);
            return mesh.face_count();
          }};
}

Case building(const Sphere& sphere) {
  return editing({}, [&input = sphere.input](Mesh& mesh) {
    mesh = take(from_buffers({.positions = input.positions, .indices = input.indices}, nullptr,
                             kOneThread));
  });
}

Case welding(const Sphere& sphere, double jitter, double distance) {
  return editing({}, [soup = sphere.input.soup(jitter), distance](Mesh& mesh) {
    mesh = take(weld_buffers({.positions = soup}, {.distance = distance}, kOneThread));
  });
}

Case walking(const Sphere& sphere, decltype(&sum_neighbors_by_index) walk) {
  return {
      {},
      [mesh = sphere.input.mesh(), sums = sphere.input.positions, walk](Mesh& /*unused*/) mutable {
        walk(mesh, sums, kOneThread);
        return mesh.face_count();
      }};
}

Case subdividing(const Sphere& sphere) {
  return editing(noisy_icosphere(Order::coherent, sphere.cells / 4).mesh(), [&](Mesh& mesh) {
    take(subdivide(mesh, {.max_edge = 4 * kSubdividedEdge / sphere.cells}, kOneThread));
  });
}

Case reading(const Sphere& sphere) {
  const std::filesystem::path file = scratch_dir() / (std::to_string(sphere.cells) + ".obj");
  take(write_mesh(sphere.input.mesh(), file));
  return editing({}, [file](Mesh& mesh) { mesh = take(read_mesh(file, {}, nullptr, kOneThread)); });
}

void bench_growth() {
  const Sphere small{256};
  const Sphere large{808};
  const auto grow = [&](const std::string& job, const std::function<Case(const Sphere&)>& make) {
    const auto [before, after] = costs_of(make(small), make(large));
    note_growth(job + ", 1.3 to 13 million triangles", before, after);
  };
  const auto grow_bare = [&](const std::string& job, void (*edit)(Mesh&)) {
    grow(job, [edit](const Sphere& sphere) { return editing(sphere.input.mesh(), edit); });
  };
  grow("build", building);
  grow("one-ring", [](const Sphere& sphere) { return walking(sphere, sum_neighbors_by_index); });
  grow("one-ring-checked",
       [](const Sphere& sphere) { return walking(sphere, sum_neighbors_by_handle); });
  grow_bare("normals", [](Mesh& mesh) {
    take(normals(mesh, {.purpose = NormalsFor::displacement}, kOneThread));
  });
  grow("weld-exact", [](const Sphere& sphere) { return welding(sphere, 0, 0); });
  grow("weld-near", [](const Sphere& sphere) { return welding(sphere, kJitter, kWeldDistance); });
  grow("subdivide", subdividing);
  grow_bare("split-fans", [](Mesh& mesh) { take(split_fans(mesh, {}, kOneThread)); });
  grow_bare("displace",
            [](Mesh& mesh) { take(displace(mesh, Fbm{}, {.amount = 0.01}, kOneThread)); });
  grow("tangents", [](const Sphere& sphere) {
    return editing(textured(sphere.input),
                   [](Mesh& mesh) { take(tangents(mesh, {}, kOneThread)); });
  });
  grow("read-obj", reading);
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
    const auto [small, large] = costs_of(main_job_on(shape(size / 10)), main_job_on(shape(size)));
    note(what, large.ns, "ns per element");
    note_growth("  against a tenth of that", small, large);
  };
  grow("a vertex of valence 100,000", cone, 100'000);
  grow("an edge with 10,000 faces", fins, 10'000);
  grow("a face with 100,000 corners", gear, 100'000);
  grow("a million equal points", equal_points, 1'000'000);
  grow("a weld as wide as a mesh of 1.3 million triangles", huge_weld, 1'310'720);
}

const std::array kGrowthJobs = {Job("growth", bench_growth, 130),
                                Job("hostile", bench_hostile, 131)};

}  // namespace
}  // namespace arris::bench
