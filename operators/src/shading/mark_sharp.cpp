#include <arris/operators/mark_sharp.h>

#include "shading/smooth_fans.h"

namespace arris {
namespace {

IndexedArray<HalfEdgeIndex, std::uint8_t> broken_sides(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(attributes::kNormal);
  const MateTable mates(mesh, MateTable::Scope::borders);
  IndexedArray<HalfEdgeIndex, std::uint8_t> is_broken(raw.half_edge_slots());
  parallel_for_each<HalfEdgeIndex>(context, raw, [&](HalfEdgeIndex h) {
    const HalfEdgeIndex other = mates.across(h);
    is_broken[h] = other && (detail::normals_break(normals[h], normals[raw.next(other)]) ||
                             detail::normals_break(normals[other], normals[raw.next(h)]))
                       ? 1
                       : 0;
  });
  return is_broken;
}

}  // namespace

absl::StatusOr<Report> mark_sharp(Mesh& mesh, const MarkSharpOptions& options,
                                  const Context& context) {
  ARRIS_ASSIGN(const detail::BendLimit limit, detail::BendLimit::of(options.angle));
  ARRIS_TRY(context.checkpoint(0));
  if (options.from == SharpFrom::normals && !mesh.find_attribute(attributes::kNormal)) {
    return Report{{{"edges_marked", 0}},
                  {"it has no normals to take sharp edges from; use from=angle"}};
  }
  const auto found = options.from == SharpFrom::angle ? detail::bent_sides(mesh, limit, context)
                                                      : broken_sides(mesh, context);
  const auto sharp = mesh.raw_values(mesh.add_attribute(attributes::kSharp));
  std::size_t marked = 0;
  for (const EdgeIndex e : mesh.raw().edges()) {
    if (found[half_edge_of(e, 0)] + found[half_edge_of(e, 1)] != 0 &&
        !std::exchange(sharp[e], true)) {
      ++marked;
    }
  }
  return Report{{{"edges_marked", marked}}};
}

}  // namespace arris
