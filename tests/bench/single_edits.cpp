// Edits of one edge at a time, by checked handles.

#include <arris/edit.h>

#include <algorithm>
#include <random>

#include "core_work.h"
#include "kernel_peers.h"

namespace arris::bench {

std::vector<Edge> random_edges(const Mesh& mesh, std::size_t count) {
  std::vector<Edge> edges = snapshot(mesh.edges());
  // Splitting one would make its mates stale.
  std::erase_if(edges, [&](Edge edge) { return mesh.is_border(edge); });
  std::ranges::shuffle(edges, std::mt19937(3));
  edges.resize(count);
  return edges;
}

void flip_edges(Mesh& mesh, std::span<const Edge> edges) {
  for (const Edge edge : edges) {
    flip_edge(mesh, edge).IgnoreError();
  }
}

void split_edges(Mesh& mesh, std::span<const Edge> edges) {
  for (const Edge edge : edges) {
    split_edge(mesh, edge);
  }
}

namespace {

void compare_edits(const char* job, EdgeEdit edit) {
  const Input input = noisy_icosphere(Order::coherent);
  const Mesh sphere = input.mesh();
  const RawMesh raw = sphere.raw();
  const std::vector<Edge> edges = random_edges(sphere, 300'000);
  std::vector<std::array<std::uint32_t, 2>> ends(edges.size());
  std::ranges::transform(edges, ends.begin(), [&](Edge edge) {
    const HalfEdgeIndex h = half_edge_of(edge.index());
    return std::array{raw.point(h).value, raw.point(twin(h)).value};
  });
  std::vector<std::uint32_t> valences;
  compare(
      {job, Order::coherent, "OpenMesh", 1.5},
      [&](Timer& timer) { valences = openmesh_edit(timer, input, edit, ends); },
      [&](Timer& timer, const Context& /*context*/) {
        Mesh mesh = sphere;
        timer.time([&] { (edit == EdgeEdit::flip ? flip_edges : split_edges)(mesh, edges); });
        require(std::ranges::equal(mesh.vertices(), valences, {},
                                   [&](Vertex v) { return mesh.degree(v); }),
                "every vertex has the same valence");
      });
}

const std::array kEditJobs = {Job(
                                  "flip", [] { compare_edits("flip", EdgeEdit::flip); }, 5),
                              Job("split", [] { compare_edits("split", EdgeEdit::split); }, 5)};

}  // namespace
}  // namespace arris::bench
