// The operators that turn, add and remove faces, as a modeller would.

#include <arris/operators/double_side.h>
#include <arris/operators/flip.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_flip(Registry& registry) {
  registry.add("flip", "Turn every face over, with its normals and tangents", flip)
      .changes(Change::topology | Change::normals);
}

void add_double_side(Registry& registry) {
  registry.add("double-side", "Give every face a back", double_side)
      .changes(Change::topology | Change::normals)
      .details("The two sides share their points, so later steps move them as one.");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_flip(registry);
  arris::add_double_side(registry);
}
