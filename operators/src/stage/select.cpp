#include <absl/strings/str_join.h>
#include <arris/operators/select.h>
#include <arris/parallel.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "stage/selection_term.h"
#include "unwelded.h"

namespace arris {
namespace {

using detail::Extent;
using Terms = std::vector<std::shared_ptr<const detail::SelectionTerm>>;

/// The terms of a selection, joined, on a mesh as it now is.
class Field {
 public:
  Field(const Terms& terms, const Mesh& mesh) {
    for (const auto& term : terms) {
      levels_.push_back(
          {{*term, mesh},
           term->options().mode,
           term->options().invert,
           !term->options().has_criterion() && term->options().mode == SelectMode::set});
    }
  }

  [[nodiscard]] bool reaches(Extent extent, FaceIndex face) const {
    return reaches(extent, face, levels_.size());
  }

  /// Calls `visit(corner, weight)` round the point, or just once if all would be alike and `each`
  /// is false. `scratch` saves an allocation.
  template <class Visit>
  void weigh(RawMesh raw, PointIndex point, bool each, std::vector<float>& scratch,
             const Visit& visit) const {
    scratch.clear();
    for (const Level& level : levels_) {
      scratch.push_back(level.reading.by_place(point));
      each = each || level.reading.depends_on_corner();
    }
    if (!each || !raw.vertex(point)) {
      visit(CornerIndex{}, joined(scratch, point, {}));
      return;
    }
    for (const CornerIndex corner : raw.corners(point)) {
      visit(corner, joined(scratch, point, corner));
    }
  }

 private:
  struct Level {
    detail::SelectionTerm::Reading reading;
    SelectMode mode;
    bool inverts;
    bool inverts_the_rest;
  };

  [[nodiscard]] float joined(const std::vector<float>& by_place, PointIndex point,
                             CornerIndex corner) const {
    float sum = 1;
    for (std::size_t n = 0; n < levels_.size(); ++n) {
      const Level& level = levels_[n];
      const float own =
          level.inverts_the_rest ? sum : by_place[n] * level.reading.by_corner(point, corner);
      const float weight = level.inverts ? 1 - own : own;
      sum = level.mode == SelectMode::set ? weight
            : level.mode == SelectMode::add
                ? std::max(sum, weight)
                : sum * (level.mode == SelectMode::subtract ? 1 - weight : weight);
    }
    return sum;
  }

  /// Of the first `count` levels.
  [[nodiscard]] bool reaches(Extent extent, FaceIndex face, std::size_t count) const {
    if (count == 0) {
      return true;
    }
    const Level& level = levels_[count - 1];
    const bool negates = level.inverts != (level.mode == SelectMode::subtract);
    const Extent asked = negates == (extent == Extent::some) ? Extent::all : Extent::some;
    const bool own = negates != (level.inverts_the_rest ? reaches(asked, face, count - 1)
                                                        : level.reading.reaches(asked, face));
    if (level.mode == SelectMode::set || own == (level.mode == SelectMode::add)) {
      return own;
    }
    return reaches(extent, face, count - 1);
  }

  std::vector<Level> levels_;
};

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

absl::Status SelectOptions::check() const {
  const auto is_finite_number = [](double number) { return std::isfinite(number); };
  const std::array<std::pair<bool, const char*>, 8> rules = {{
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
  }};
  for (const auto& [holds, message] : rules) {
    if (!holds) {
      return absl::InvalidArgumentError(message);
    }
  }
  return absl::OkStatus();
}

absl::Status check_selected_names(const SelectOptions& options,
                                  const SelectSurroundings& surroundings) {
  std::vector<std::string> objects = surroundings.objects;
  objects.insert(objects.end(), surroundings.names.begin(), surroundings.names.end());
  ARRIS_TRY(check_name("material", options.material, surroundings.materials));
  ARRIS_TRY(check_name("group", options.group, surroundings.groups));
  ARRIS_TRY(check_name("object", options.object, objects));
  return check_name("mesh", options.mesh, surroundings.names);
}

absl::Status check_selection_masks(const SelectOptions& options, const Mesh& mesh) {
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
  ARRIS_TRY(options.check());
  ARRIS_TRY(context.checkpoint(0));
  if (const absl::Status masks = check_selection_masks(options, mesh);
      !absl::IsNotFound(masks) || !surroundings.is_one_of_several) {
    ARRIS_TRY(masks);
  }
  if (!surroundings.is_one_of_several) {
    ARRIS_TRY(check_selected_names(options, surroundings));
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
  const Field field(terms_, mesh);
  IndexedArray<FaceIndex, std::uint8_t> is_selected(mesh.raw().face_slots(), 0);
  parallel_for_each<FaceIndex>(context, mesh.raw(), [&](FaceIndex face) {
    is_selected[face] = field.reaches(Extent::some, face) ? 1 : 0;
  });
  return is_selected;
}

IndexedArray<PointIndex, float> SurfaceSelection::weights(const Mesh& mesh,
                                                          const Context& context) const {
  const RawMesh raw = mesh.raw();
  const Field field(terms_, mesh);
  IndexedArray<PointIndex, float> least(raw.point_slots(), 1);
  parallel_for(context, least.size(), [&](std::size_t begin, std::size_t end) {
    std::vector<float> scratch;
    for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
      if (raw.is_live(p)) {
        field.weigh(raw, p, false, scratch, [&](CornerIndex /*corner*/, float weight) {
          least[p] = std::min(least[p], weight);
        });
      }
    }
  });
  const std::vector<PointIndex> points = detail::border_points(raw);
  if (points.empty()) {
    return least;
  }
  const SegmentSearch left_out =
      detail::borders_of(mesh, [&](FaceIndex face) { return !field.reaches(Extent::some, face); });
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

IndexedArray<CornerIndex, float> SurfaceSelection::corner_weights(const Mesh& mesh) const {
  const Field field(terms_, mesh);
  IndexedArray<CornerIndex, float> all(mesh.raw().half_edge_slots(), 0);
  std::vector<float> scratch;
  for (const PointIndex point : mesh.raw().points()) {
    if (mesh.raw().vertex(point)) {
      field.weigh(mesh.raw(), point, true, scratch,
                  [&](CornerIndex corner, float weight) { all[corner] = weight; });
    }
  }
  return all;
}

}  // namespace arris
