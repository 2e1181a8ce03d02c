#pragma once

#include <span>

#include "harness.h"

/// What arris does in each core job, for the comparisons and the scaling checks alike.
namespace arris::bench {

inline constexpr double kJitter = 2e-6;
inline constexpr double kWeldDistance = 1e-5;

/// Take an icosphere of `cells` and this edge limit over `cells` to make 17 triangles of each.
inline constexpr double kSubdividedEdge = 0.545;

void sum_neighbors_by_index(const Mesh& mesh, std::span<Vec3> sums, const Context& context);
void sum_neighbors_by_handle(const Mesh& mesh, std::span<Vec3> sums, const Context& context);

/// So many different edges, at random.
std::vector<Edge> random_edges(const Mesh& mesh, std::size_t count);
void flip_edges(Mesh& mesh, std::span<const Edge> edges);
void split_edges(Mesh& mesh, std::span<const Edge> edges);

/// With smooth shading normals, and UVs that mirror at the equator.
Mesh textured(const Input& input);

/// Without what OpenSubdiv would not be asked to carry.
Mesh with_uvs_only(Mesh mesh);

/// The main job's steps after `weld`, as direct calls.
void finish_main_job(Mesh& mesh, double max_edge, const Context& context);

}  // namespace arris::bench
