#include "repair/winding_surface.h"

#include <arris/operators/simplify.h>
#include <arris/surface_bounds.h>
#include <arris/surface_search.h>

#include "solid/combine.h"
#include "solid/contour.h"
#include "solid/match_operands.h"

namespace arris::detail {

absl::StatusOr<Mesh> winding_surface(const Mesh& mesh, const Context& context) {
  using solid::Field;
  constexpr double kCellsAcross = 128;
  // Above what the search's error can make of the half behind a flat sheet.
  constexpr double kLevel = 0.55;
  const SurfaceSearch search(mesh);
  const Bounds box = surface_bounds(mesh);
  const double spacing = box.diagonal() / kCellsAcross;
  const auto value_at = [&](Vec3 p) {
    const auto is_past = [&](int axis) {
      return p[axis] < box.min[axis] || p[axis] > box.max[axis];
    };
    return is_past(0) || is_past(1) || is_past(2) ? -kLevel
                                                  : std::abs(search.winding_number(p)) - kLevel;
  };
  const auto crossing = [&](const Field::Sample& inside, const Field::Sample& outside) {
    const Vec3 way = outside.position - inside.position;
    const SurfacePoint hit = search.first_hit({inside.position, way, 0, length(way)});
    return std::clamp(
        hit.face ? hit.distance / length(way) : inside.value / (inside.value - outside.value), 0.01,
        0.99);
  };
  const Field field{Field::origin_for(box, spacing), spacing, value_at, crossing};
  std::vector<Field::Cell> seeds;
  for (const Face face : mesh.faces()) {
    seeds.push_back(((face_center(mesh, face) - field.origin) / spacing).as<Field::Cell>());
  }
  ARRIS_ASSIGN(Mesh surface,
               solid::contour(field, seeds, solid::kMaxCutFaces, context.part(0, 0.6)));
  ARRIS_TRY(simplify(surface, {.error = spacing / 16}, context.part(0.6, 0.9)));
  std::deque<Mesh> copies;
  std::vector<const Mesh*> both = {&mesh, &surface};
  ARRIS_TRY(solid::match_attributes(both, mesh, copies, context.part(0.9, 1)));
  Mesh result = *both[1];
  for (const Element kind : {Element::edge, Element::half_edge}) {
    result.attributes(kind).add_columns_of(mesh.attributes(kind), context.without_progress());
  }
  return result;
}

}  // namespace arris::detail
