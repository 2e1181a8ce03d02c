// The cavity is a contour of the distance to the surface. Its points lie at least 0.995 of the
// thickness t from that, and each triangle within a cell of 0.4 t, and so within 0.347 t of its
// middle. No place on it is then nearer than sqrt(0.995^2 - 0.347^2) t = 0.932 t, and simplifying
// takes at most 0.03 t of that.

#include <arris/operators/drop_parts.h>
#include <arris/operators/hollow.h>
#include <arris/operators/repair.h>
#include <arris/operators/simplify.h>
#include <arris/surface_bounds.h>
#include <arris/surface_search.h>
#include <arris/transform.h>

#include "face_limit.h"
#include "solid/contour.h"
#include "solid/match_operands.h"
#include "solid/selected_parts.h"
#include "solid/solidify.h"

namespace arris {
namespace {

using solid::Field;

// These are shares of the thickness.
constexpr double kCellSize = 0.4;
constexpr double kPointError = 0.005;
constexpr double kSimplifyError = 0.03;

/// The least share of a grid's edge between a point and the edge's ends, so that no face is flat.
constexpr double kEdgeMargin = 0.01;

class CavityField {
 public:
  CavityField(const Mesh& mesh, double thickness) : search_(mesh), thickness_(thickness) {
    const double spacing = kCellSize * thickness;
    // A sample within the margin counts as wall, so keeping off it only ever thickens the wall.
    const double level = thickness + (2 * kEdgeMargin * spacing);
    field_ = {Field::origin_for(surface_bounds(mesh), spacing), spacing,
              [this, level](Vec3 p) { return search_.nearest(p).distance - level; },
              [this, level](const Field::Sample& inside, const Field::Sample& outside) {
                return find_level(inside, outside, level - thickness_);
              }};
  }
  CavityField(const CavityField&) = delete;
  CavityField& operator=(const CavityField&) = delete;

  [[nodiscard]] const Field& field() const { return field_; }

  /// The cells, in a cube of `size` to a side, that the cavity's wall may pass through.
  void find_cells(Field::Cell low, std::int32_t size, bool is_inside,
                  std::vector<Field::Cell>& cells, const Context& context) const {
    const double half = field_.spacing * size / 2;
    const Vec3 center = field_.lowest_corner(low) + Vec3{half, half, half};
    const double radius = 1.03 * std::numbers::sqrt3 * half;
    const double distance = search_.nearest(center).distance;
    if (std::abs(distance - thickness_) > radius || context.cancelled() ||
        (!is_inside && distance > radius && search_.winding_number(center) < 0.5)) {
      return;
    }
    if (size == 1) {
      cells.push_back(low);
    }
    for (std::int32_t corner = 0, step = size / 2; corner < 8 && size > 1; ++corner) {
      find_cells({low[0] + (corner % 2 * step), low[1] + (corner / 2 % 2 * step),
                  low[2] + (corner / 4 * step)},
                 step, distance > radius, cells, context);
    }
  }

 private:
  /// By false position, on the distance beyond the thickness. A guess that fails gives the safe
  /// end.
  [[nodiscard]] double find_level(const Field::Sample& inside, const Field::Sample& outside,
                                  double bias) const {
    std::array<double, 2> shares = {0, 1};
    std::array<double, 2> values = {inside.value + bias, outside.value + bias};
    for (int tries = 0; tries < 6 && values[1] < 0; ++tries) {
      const double share =
          shares[0] + ((shares[1] - shares[0]) * values[0] / (values[0] - values[1]));
      const double value =
          search_.nearest(inside.position + (share * (outside.position - inside.position)))
              .distance -
          thickness_;
      const bool is_close = std::abs(value) <= kPointError * thickness_;
      shares[is_close || value > 0 ? 0 : 1] = share;
      values[is_close || value > 0 ? 0 : 1] = value;
      if (is_close) {
        break;
      }
    }
    return std::clamp(shares[values[1] < 0 ? 0 : 1], kEdgeMargin, 1 - kEdgeMargin);
  }

  SurfaceSearch search_;
  double thickness_;
  Field field_;
};

/// As a solid, facing outward.
absl::StatusOr<Mesh> make_cavity(const Mesh& mesh, double thickness, std::size_t max_faces,
                                 const Context& context) {
  constexpr double kFacesPerSquare = 9;
  const double spacing = kCellSize * thickness;
  const double cells = (surface_bounds(mesh).diagonal() / spacing) + 2;
  const double faces = cells < Field::kMostCells / 2.0
                           ? kFacesPerSquare * area(mesh) / (spacing * spacing)
                           : cells * cells;
  ARRIS_TRY(detail::FaceLimit(max_faces).check_forecast(faces, 1.5));
  const CavityField distances(mesh, thickness);
  std::vector<Field::Cell> seeds;
  distances.find_cells({},
                       static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(cells))),
                       false, seeds, context);
  ARRIS_TRY(context.checkpoint(0.15));
  ARRIS_ASSIGN(Mesh cavity,
               solid::contour(distances.field(), seeds, max_faces, context.part(0.15, 0.5)));
  ARRIS_TRY(drop_parts(cavity, {.smaller_than = thickness}, context.part(0.5, 0.5)));
  ARRIS_TRY(simplify(cavity, {.error = kSimplifyError * thickness}, context.part(0.5, 0.95)));
  ARRIS_TRY(solid::solidify(cavity, false, context.part(0.95, 1)));
  return cavity;
}

absl::StatusOr<Report> hollow_all(Mesh& mesh, double thickness, std::size_t max_faces,
                                  const Context& context) {
  Mesh whole = mesh;
  ARRIS_ASSIGN(Report report, repair(whole, {}, context.part(0, 0.1)));
  Mesh cavity;
  if (is_closed(whole) && volume(whole) > 0 && 2 * thickness < surface_bounds(whole).diagonal()) {
    ARRIS_ASSIGN(cavity, make_cavity(whole, thickness, max_faces, context.part(0.1, 0.95)));
  }
  report.add("faces_added", cavity.face_count());
  if (cavity.face_count() == 0) {
    report.warn("it is nowhere thick enough for a cavity within such a wall");
  } else {
    reverse_faces(cavity);
    std::deque<Mesh> copies;
    std::vector<const Mesh*> both = {&whole, &cavity};
    whole.attributes<Point>().remove(attributes::kDisplacementNormal.name);
    ARRIS_TRY(solid::match_attributes(both, whole, copies, context.part(0.95, 1)));
    Mesh joined = *both[0];
    ARRIS_TRY(append(joined, *both[1]));
    whole = std::move(joined);
  }
  mesh = std::move(whole);
  return report;
}

}  // namespace

absl::StatusOr<Report> hollow(Mesh& mesh, const HollowOptions& options, const Context& context) {
  const double thickness = options.thickness.resolve(mesh);
  if (!(options.thickness.value() > 0) || !std::isfinite(thickness)) {
    return absl::InvalidArgumentError("thickness must be a length above 0");
  }
  return solid::on_selected_parts(
      mesh, options.selection,
      [&](Mesh& part) { return hollow_all(part, thickness, options.max_faces, context); }, context);
}

}  // namespace arris
