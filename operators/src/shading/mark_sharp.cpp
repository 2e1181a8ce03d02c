#include <arris/operators/mark_sharp.h>

#include "shading/smooth_fans.h"

namespace arris {
namespace {

IndexedArray<EdgeIndex, std::uint8_t> broken_edges(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(attributes::kNormal);
  return detail::test_edges(raw, MateTable(mesh, MateTable::Scope::borders), context,
                            [&](HalfEdgeIndex h, HalfEdgeIndex other) {
                              return detail::normals_break(normals[h], normals[raw.next(other)]) ||
                                     detail::normals_break(normals[other], normals[raw.next(h)]);
                            });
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
  const auto found = options.from == SharpFrom::angle ? detail::bent_edges(mesh, limit, context)
                                                      : broken_edges(mesh, context);
  const auto sharp = mesh.raw_values(mesh.add_attribute(attributes::kSharp));
  std::size_t marked = 0;
  for (const EdgeIndex e : mesh.raw().edges()) {
    if (found[e] != 0 && !std::exchange(sharp[e], true)) {
      ++marked;
    }
  }
  return Report{{{"edges_marked", marked}}};
}

}  // namespace arris
