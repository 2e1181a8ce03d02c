#include <arris/edit.h>
#include <arris/operators/split_fans.h>

#include <vector>

#include "shading/morph_shading.h"
#include "shading/smooth_fans.h"

namespace arris {
namespace {

std::size_t cut_sharp_edges(Mesh& mesh, detail::BendLimit limit, const Context& context) {
  const auto bent = detail::bent_sides(mesh, limit, context);
  const auto sharp = mesh.raw_values(mesh.add_attribute(attributes::kSharp));
  std::vector<Edge> edges;
  for (const EdgeIndex e : mesh.raw().edges()) {
    sharp[e] = sharp[e] || bent[half_edge_of(e, 0)] + bent[half_edge_of(e, 1)] != 0;
    if (sharp[e]) {
      edges.push_back(mesh.handle(e));
    }
  }
  return cut_edges(mesh, edges);
}

}  // namespace

absl::StatusOr<Report> split_fans(Mesh& mesh, const SplitFansOptions& options,
                                  const Context& context) {
  ARRIS_ASSIGN(const detail::BendLimit limit, detail::BendLimit::of(options.angle));
  const bool are_new = !mesh.find_attribute(attributes::kNormal);
  ARRIS_TRY(context.checkpoint(0));
  const std::size_t fans = detail::shade_fans(mesh, {.bend = limit}, context);
  detail::renew_morph_shading(mesh, {.adds_normals = are_new}, context);
  const std::size_t cut = options.cut ? cut_sharp_edges(mesh, limit, context) : 0;
  return Report{{{"fans", fans}, {"edges_cut", cut}}};
}

}  // namespace arris
