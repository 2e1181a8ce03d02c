#include "workloads.h"

#include <arris/io/files.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/displace.h>
#include <arris/operators/loop.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <sys/resource.h>

#include <algorithm>

#include "core_work.h"

namespace arris::bench {
namespace {

double user_ms() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return (1e3 * static_cast<double>(usage.ru_utime.tv_sec)) +
         (1e-3 * static_cast<double>(usage.ru_utime.tv_usec));
}

using CaseMaker = decltype(SphereJob::make);

/// Edits a sphere with a side so many times coarser than the job's size.
template <class Edit>
CaseMaker on_sphere(Edit edit, std::uint32_t coarser = 1) {
  return [=](const SphereMaker& sphere, std::uint32_t cells) {
    return editing(sphere(cells / coarser).mesh(), edit);
  };
}

Case building(const SphereMaker& sphere, std::uint32_t cells) {
  return editing({}, [input = sphere(cells)](Mesh& mesh) {
    mesh = take(from_buffers({.positions = input.positions, .indices = input.indices}, nullptr,
                             kOneThread));
  });
}

CaseMaker welding(double jitter, double distance) {
  return [=](const SphereMaker& sphere, std::uint32_t cells) {
    return editing(take(from_buffers({.positions = sphere(cells).soup(jitter)})),
                   [=](Mesh& mesh) { take(weld(mesh, {.distance = distance}, kOneThread)); });
  };
}

CaseMaker walking(decltype(&sum_neighbors_by_index) walk) {
  return [=](const SphereMaker& sphere, std::uint32_t cells) {
    const Mesh mesh = sphere(cells).mesh();
    return Case{{},
                [=, sums = std::vector<Vec3>(mesh.raw().vertex_slots())](Mesh& /*unused*/) mutable {
                  walk(mesh, sums, kOneThread);
                  return mesh.face_count();
                }};
  };
}

CaseMaker editing_edges(decltype(&flip_edges) edit) {
  return [=](const SphereMaker& sphere, std::uint32_t cells) {
    Mesh mesh = sphere(cells).mesh();
    const std::vector<Edge> edges = random_edges(mesh, mesh.edge_count() * 3 / 20);
    return editing(std::move(mesh), [=](Mesh& own) { edit(own, edges); });
  };
}

Case subdividing(const SphereMaker& sphere, std::uint32_t cells) {
  return editing(sphere(cells / 4).mesh(), [cells](Mesh& mesh) {
    take(subdivide(mesh, {.max_edge = 4 * kSubdividedEdge / cells}, kOneThread));
  });
}

Case finding_tangents(const SphereMaker& sphere, std::uint32_t cells) {
  return editing(textured(sphere(cells)), [](Mesh& mesh) { take(tangents(mesh, {}, kOneThread)); });
}

Case reading(const SphereMaker& sphere, std::uint32_t cells) {
  const Input input = sphere(cells);
  const std::filesystem::path file =
      scratch_dir() / (std::to_string(input.indices.size() + input.positions.size()) + ".obj");
  take(write_mesh(input.mesh(), file));
  return editing({}, [file](Mesh& mesh) { mesh = take(read_mesh(file, {}, nullptr, kOneThread)); });
}

}  // namespace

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

void note_growth(const std::string& what, const Case& small, const Case& large, int rounds) {
  constexpr double kMostGrowth = 1.5;
  Cost before;
  Cost after;
  // The two alternate, so that a slow spell of the machine falls on both.
  for (int round = 0; round < rounds; ++round) {
    measure(small, before);
    measure(large, after);
  }
  note(what + ", time per element", after.ns / before.ns, "times", kMostGrowth);
  if (after.ns > kMostGrowth * before.ns) {
    // A virtual machine's host may take free pages back every few seconds, which only long runs
    // feel.
    note("  the same, outside the operating system", after.own_ns / before.own_ns, "times");
  }
  // Under a byte per element is only the allocator's noise.
  note(what + ", memory per element", std::max(1.0, after.bytes) / std::max(1.0, before.bytes),
       "times", kMostGrowth);
}

std::vector<SphereJob> sphere_jobs() {
  return {{"build", building},
          {"one-ring", walking(sum_neighbors_by_index)},
          {"one-ring-checked", walking(sum_neighbors_by_handle)},
          {"normals", on_sphere([](Mesh& mesh) { take(normals(mesh, {}, kOneThread)); })},
          {"point-normals", on_sphere([](Mesh& mesh) {
             take(normals(mesh, {.purpose = NormalsFor::displacement}, kOneThread));
           })},
          {"weld-exact", welding(0, 0)},
          {"weld-near", welding(kJitter, kWeldDistance)},
          {"subdivide", subdividing},
          {"split-fans", on_sphere([](Mesh& mesh) { take(split_fans(mesh, {}, kOneThread)); })},
          {"displace", on_sphere([](Mesh& mesh) {
             take(displace(mesh, Fbm{}, {.amount = 0.01}, kOneThread));
           })},
          {"tangents", finding_tangents},
          {"read-obj", reading},
          {"loop", on_sphere([](Mesh& mesh) { take(loop(mesh, {.levels = 2}, kOneThread)); }, 4)},
          {"catmull-clark",
           on_sphere([](Mesh& mesh) { take(catmull_clark(mesh, {.levels = 2}, kOneThread)); }, 4)},
          {"flip", editing_edges(flip_edges)},
          {"split", editing_edges(split_edges)}};
}

}  // namespace arris::bench
