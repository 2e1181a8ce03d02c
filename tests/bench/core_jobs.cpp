// The kernel and the core operators beside their peers.

#include <arris/measure.h>
#include <arris/operators/displace.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <arris/parallel.h>

#include <algorithm>

#include "../oracles/blender/blender.h"
#include "core_work.h"
#include "kernel_peers.h"

namespace arris::bench {

void sum_neighbors_by_index(const Mesh& mesh, std::span<Vec3> sums, const Context& context) {
  const RawMesh raw = mesh.raw();
  parallel_for(context, raw.vertex_slots(), [raw, sums](std::size_t begin, std::size_t end) {
    for (VertexIndex v{static_cast<std::uint32_t>(begin)}; v.value < end; ++v.value) {
      if (raw.is_live(v)) {
        Vec3 sum;
        for (const VertexIndex neighbor : raw.neighbors(v)) {
          sum += raw.position(neighbor);
        }
        sums[v.value] = sum;
      }
    }
  });
}

void sum_neighbors_by_handle(const Mesh& mesh, std::span<Vec3> sums, const Context& /*context*/) {
  for (const Vertex v : mesh.vertices()) {
    Vec3 sum;
    for (const Vertex neighbor : mesh.neighbors(v)) {
      sum += mesh.position(neighbor);
    }
    sums[v.index().value] = sum;
  }
}

Mesh textured(const Input& input) {
  std::vector<Vec2f> uvs;
  uvs.reserve(input.positions.size());
  for (const Vec3 position : input.positions) {
    const Vec3f direction = normalized(position).as<Vec3f>();
    uvs.push_back((1 / (1 + std::abs(direction.z))) * Vec2f{direction.x, direction.y});
  }
  Mesh mesh =
      take(from_buffers({.positions = input.positions, .indices = input.indices, .uvs = uvs}));
  take(normals(mesh, {.purpose = NormalsFor::shading}));
  return mesh;
}

void finish_main_job(Mesh& mesh, double max_edge, const Context& context) {
  take(mark_sharp(mesh, {}, context));
  take(normals(mesh, {}, context));
  take(subdivide(mesh, {.max_edge = max_edge}, context));
  take(displace(mesh, Fbm{}, {.amount = percent(1)}, context));
  take(split_fans(mesh, {}, context));
  take(split_seams(mesh, {}, context));
}

namespace {

constexpr double kTwoThreadGain = 1.5;

void bench_build() {
  for (const Order order : kOrders) {
    const Input input = noisy_icosphere(order);
    std::size_t edges = 0;
    compare(
        {"build", order, "CGAL", 2},
        [&](Timer& timer) { edges = timer.time([&] { return CgalMesh(input); }).edge_count(); },
        [&](Timer& timer, const Context& context) {
          const Mesh mesh = take(timer.time([&] {
            return from_buffers({.positions = input.positions, .indices = input.indices}, nullptr,
                                context);
          }));
          require(mesh.edge_count() == edges, "both meshes have the same edges");
        });
  }
}

void compare_one_ring(const char* job, double target, decltype(sum_neighbors_by_index) walk) {
  for (const Order order : kOrders) {
    const Input input = noisy_icosphere(order);
    const CgalMesh peer(input);
    const Mesh mesh = input.mesh();
    std::vector<Vec3> theirs(input.positions.size());
    std::vector<Vec3> ours(input.positions.size());
    // A coherent round is so short that a few would all fall in one slow spell of the machine.
    const int rounds = order == Order::coherent ? 40 : 9;
    compare(
        {.job = job, .order = order, .peer = "CGAL", .target = target, .rounds = rounds},
        [&](Timer& timer) { timer.time([&] { peer.sum_neighbors(theirs); }); },
        [&](Timer& timer, const Context& context) {
          timer.time([&] { walk(mesh, ours, context); });
        });
    require(std::ranges::equal(ours, theirs, [](Vec3 a, Vec3 b) { return length(a - b) < 1e-12; }),
            "the sums agree");
  }
}

void bench_one_ring() { compare_one_ring("one-ring", 2, sum_neighbors_by_index); }

void bench_one_ring_checked() {
  compare_one_ring("one-ring-checked", 1.2, sum_neighbors_by_handle);
}

void compare_normals(const char* job, NormalsFor purpose) {
  for (const Order order : kOrders) {
    const Input input = noisy_icosphere(order);
    const auto peer = openmesh_normals(input, purpose == NormalsFor::both);
    std::vector<Vec3> theirs;
    compare(
        {job, order, "OpenMesh", 5, kTwoThreadGain, 9},
        [&](Timer& timer) { theirs = timer.time(peer); },
        [&](Timer& timer, const Context& context) {
          Mesh mesh = input.mesh();
          take(timer.time([&] { return normals(mesh, {.purpose = purpose}, context); }));
          require(
              std::ranges::equal(mesh.raw_values(attributes::kDisplacementNormal), theirs,
                                 [](Vec3f a, Vec3 b) { return length(a.as<Vec3>() - b) < 1e-6; }),
              "the normals agree");
        });
  }
}

void bench_normals() { compare_normals("normals", NormalsFor::both); }

void bench_point_normals() { compare_normals("point-normals", NormalsFor::displacement); }

void compare_weld(const Row& row, double jitter, double distance) {
  const std::vector<Vec3> soup = noisy_icosphere(row.order).soup(jitter);
  const Mesh loose = take(from_buffers({.positions = soup}));
  Input theirs;
  std::size_t edges = 0;
  compare(
      row,
      [&](Timer& timer) {
        theirs = timer.time([&] {
          return distance > 0 ? nanoflann_weld(soup, distance) : meshoptimizer_weld(soup);
        });
        edges = timer.time([&] { return CgalMesh(theirs); }).edge_count();
      },
      [&](Timer& timer, const Context& context) {
        Mesh mesh = loose;
        take(timer.time([&] { return weld(mesh, {.distance = distance}, context); }));
        require(std::ranges::equal(mesh.raw_positions(), theirs.positions) &&
                    mesh.edge_count() == edges,
                "both keep the same points and edges");
      });
}

void bench_weld_exact() {
  for (const Order order : kOrders) {
    compare_weld({"weld-exact", order, "meshoptimizer + CGAL", 2}, 0, 0);
  }
}

void bench_weld_near() {
  for (const Order order : kOrders) {
    compare_weld(
        {.job = "weld-near", .order = order, .peer = "nanoflann + CGAL", .target = 2, .rounds = 2},
        kJitter, kWeldDistance);
  }
}

void bench_subdivide() {
  for (const Order order : kOrders) {
    const Input input = noisy_icosphere(order, 64);
    const double max_edge = kSubdividedEdge / 64;
    std::size_t faces = 0;
    compare(
        {"subdivide", order, "OpenMesh", 4},
        [&](Timer& timer) { faces = openmesh_subdivide(timer, input, max_edge); },
        [&](Timer& timer, const Context& context) {
          Mesh mesh = input.mesh();
          take(timer.time([&] { return subdivide(mesh, {.max_edge = max_edge}, context); }));
          require(mesh.face_count() == faces, "both make as many faces");
        });
    note("subdivide makes", static_cast<double>(faces) / 1e6, "million triangles");
  }
}

/// Keeps the first round's values in `first`, and requires the same of every later round.
template <class T>
void require_as_first(Mesh mesh, const AttributeKey<Corner, T>& key, Mesh& first) {
  if (first.face_count() == 0) {
    first = std::move(mesh);
  } else {
    require(std::ranges::equal(mesh.raw_values(key), first.raw_values(key)),
            "every round gives the same values");
  }
}

void bench_split_fans() {
  for (const Order order : kOrders) {
    const Mesh input = noisy_icosphere(order).mesh();
    const blender::Shader peer(input, 30, scratch_dir());
    Mesh ours;
    compare(
        {"split-fans", order, "Blender", 5, kTwoThreadGain},
        [&](Timer& timer) { timer.ms = peer.time(); },
        [&](Timer& timer, const Context& context) {
          Mesh mesh = input;
          take(timer.time([&] { return split_fans(mesh, {}, context); }));
          require_as_first(std::move(mesh), attributes::kNormal, ours);
        });
    require(blender::normals_in_agreement(ours, peer.shading()) > 0.999, "the normals agree");
  }
}

void bench_tangents() {
  for (const Order order : kOrders) {
    Mesh input = textured(noisy_icosphere(order));
    const blender::Shader peer(input, 180, scratch_dir());
    const blender::Shading theirs = peer.shading();
    blender::adopt_normals(input, theirs);
    Mesh ours;
    compare(
        {"tangents", order, "Blender", 5, kTwoThreadGain, 4},
        [&](Timer& timer) { timer.ms = peer.time(); },
        [&](Timer& timer, const Context& context) {
          Mesh mesh = input;
          take(timer.time([&] { return tangents(mesh, {}, context); }));
          require_as_first(std::move(mesh), attributes::kTangent, ours);
        });
    require(blender::tangents_in_agreement(ours, theirs) > 0.999, "the tangents agree");
  }
}

void bench_displace() {
  for (const Order order : kOrders) {
    const Mesh input = textured(noisy_icosphere(order));
    note_two_thread_gain(
        std::string("displace, ") + name_of(order), kTwoThreadGain,
        [&](Timer& timer, const Context& context) {
          Mesh mesh = input;
          take(timer.time([&] { return displace(mesh, Fbm{}, {.amount = 0.01}, context); }));
        });
  }
}

const std::array kCoreJobs = {Job("build", bench_build, 11),
                              Job("one-ring", bench_one_ring, 12),
                              Job("one-ring-checked", bench_one_ring_checked, 13),
                              Job("normals", bench_normals, 14),
                              Job("point-normals", bench_point_normals, 14),
                              Job("weld-exact", bench_weld_exact, 15),
                              Job("weld-near", bench_weld_near, 16),
                              Job("subdivide", bench_subdivide, 17),
                              Job("split-fans", bench_split_fans, 18),
                              Job("tangents", bench_tangents, 19),
                              Job("displace", bench_displace, 110)};

}  // namespace
}  // namespace arris::bench
