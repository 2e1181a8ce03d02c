#include <absl/strings/str_join.h>
#include <arris/detail/operator_parts.h>
#include <arris/operators/select.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "stage/selection_field.h"
#include "unwelded.h"

namespace arris {
namespace {

absl::Status check_name(const std::string& kind, const std::string& pattern,
                        const std::vector<std::string>& names) {
  if (pattern.empty() || std::ranges::any_of(names, [&](const std::string& name) {
        return detail::fits_pattern(name, pattern);
      })) {
    return absl::OkStatus();
  }
  std::set<std::string> known(names.begin(), names.end());
  known.erase("");
  return absl::NotFoundError(
      "no " + kind + " is called '" + pattern + "'; " +
      (known.empty() ? "none has a name" : "there is '" + absl::StrJoin(known, "', '") + "'"));
}

}  // namespace

bool SelectOptions::has_criterion() const {
  return !(material + group + object + mesh + attribute).empty() || facing || box || map ||
         away_from != SelectAwayFrom::nothing;
}

absl::Status SelectOptions::validate() const {
  const auto is_finite_number = [](double number) { return std::isfinite(number); };
  const std::array<std::pair<bool, const char*>, 9> rules = {{
      {!facing || normalized(*facing) != Vec3{}, "facing must be a direction, such as 0,1,0"},
      {within.degrees() >= 0 && within.degrees() <= 180, "within must be from 0 to 180 degrees"},
      {!box || std::ranges::all_of(*box, is_finite_number), "the box must be finite"},
      {std::ranges::all_of(range, is_finite_number), "the range must be finite"},
      {range == SelectOptions{}.range || map || !attribute.empty(),
       "range goes with attribute or map"},
      {!map || map->is_valid(), "the map is empty, or its sizes do not agree"},
      {!axes.empty() && axes.find_first_not_of("xyzXYZ") == std::string::npos,
       "axes takes some of the letters x, y and z, as in xz"},
      {falloff.value() >= 0 && std::isfinite(falloff.value()),
       "the falloff must be a finite length of at least 0"},
      {falloff.value() == 0 || !(material + group + object + mesh).empty() || facing || box ||
           away_from != SelectAwayFrom::nothing,
       "falloff needs an edge to rise from: give a name, facing, box or away-from in the same "
       "step"},
  }};
  for (const auto& [holds, message] : rules) {
    if (!holds) {
      return absl::InvalidArgumentError(message);
    }
  }
  return absl::OkStatus();
}

absl::Status detail::check_selected_names(const SelectOptions& options,
                                          const SelectSurroundings& surroundings) {
  std::vector<std::string> objects = surroundings.objects;
  objects.insert(objects.end(), surroundings.names.begin(), surroundings.names.end());
  ARRIS_TRY(check_name("material", options.material, surroundings.materials));
  ARRIS_TRY(check_name("group", options.group, surroundings.groups));
  ARRIS_TRY(check_name("object", options.object, objects));
  return check_name("mesh", options.mesh, surroundings.names);
}

absl::Status detail::check_selection_masks(const SelectOptions& options, const Mesh& mesh) {
  if (options.map && !mesh.find_attribute(attributes::kUv)) {
    return absl::NotFoundError(
        "a map is looked up by UVs, and there are none; project-uv makes some");
  }
  return options.attribute.empty() ? absl::OkStatus()
                                   : detail::AttributeMask::find(mesh, options.attribute).status();
}

absl::Status SurfaceSelection::select(Mesh& mesh, const SelectOptions& options,
                                      const SelectSurroundings& surroundings,
                                      const Context& context) {
  ARRIS_TRY(options.validate());
  ARRIS_TRY(context.checkpoint(0));
  if (const absl::Status masks = detail::check_selection_masks(options, mesh);
      !absl::IsNotFound(masks) || !options.optional) {
    ARRIS_TRY(masks);
  }
  if (!options.optional) {
    ARRIS_TRY(detail::check_selected_names(options, surroundings));
  }
  SelectOptions own = options;
  own.mode = own.mode == SelectMode::add && is_everything() ? SelectMode::set : own.mode;
  ARRIS_ASSIGN(auto term, detail::SelectionTerm::make(mesh, own, surroundings, context));
  const bool replaces = own.mode == SelectMode::set && (own.has_criterion() || !own.invert);
  if (replaces) {
    reset(mesh);
  }
  if (!replaces || own.has_criterion()) {
    terms_.push_back(std::move(term));
  }
  return absl::OkStatus();
}

void SurfaceSelection::reset(Mesh& mesh) {
  for (const auto& term : std::exchange(terms_, {})) {
    term->remove_from(mesh);
  }
}

IndexedArray<FaceIndex, std::uint8_t> SurfaceSelection::faces(const Mesh& mesh,
                                                              const Context& context) const {
  return detail::SelectionField(terms_, mesh).faces(context);
}

IndexedArray<PointIndex, float> SurfaceSelection::weights(const Mesh& mesh,
                                                          const Context& context) const {
  const RawMesh raw = mesh.raw();
  const detail::SelectionField field(terms_, mesh);
  IndexedArray<PointIndex, float> least = field.point_weights(context);
  const std::vector<PointIndex> points = detail::border_points(raw);
  if (points.empty()) {
    return least;
  }
  const detail::FaceFlags is_selected = field.faces(context);
  const SegmentSearch left_out =
      detail::borders_of(mesh, [&](FaceIndex face) { return is_selected[face] == 0; });
  const double tolerance =
      left_out.segments().empty() ? 0 : detail::on_line_tolerance(surface_bounds(mesh));
  const Array<std::uint32_t> first = detail::first_at_each_place(raw, points);
  for (std::size_t n = 0; n < points.size(); ++n) {
    float& shared = least[points[first[n]]];
    shared = left_out.within(raw.position(points[n]), tolerance).empty()
                 ? std::min(shared, least[points[n]])
                 : 0;
  }
  for (std::size_t n = 0; n < points.size(); ++n) {
    least[points[n]] = least[points[first[n]]];
  }
  return least;
}

std::vector<Face> SurfaceSelection::whole_faces(const Mesh& mesh) const {
  const detail::SelectionField field(terms_, mesh);
  std::vector<Face> faces = snapshot(mesh.faces());
  std::erase_if(faces, [&](Face face) { return !(field.at_center(face.index()) > 0.5F); });
  return faces;
}

const SurfaceSelection& selection_or_all(const SurfaceSelection* selection) {
  static const SurfaceSelection kEverything;
  return selection != nullptr ? *selection : kEverything;
}

IndexedArray<CornerIndex, float> SurfaceSelection::corner_weights(const Mesh& mesh) const {
  return detail::SelectionField(terms_, mesh).corner_weights();
}

}  // namespace arris
