#include "stage/selection_term.h"

#include <arris/parallel.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <limits>

#include "map_lookup.h"
#include "unflagged_faces.h"

namespace arris::detail {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// Several selections may be on one mesh.
std::string unique_name(const char* purpose) {
  static std::atomic<std::uint64_t> serial = 0;
  return std::string("arris.") + purpose + std::to_string(++serial);
}

/// Tests faces by a name that one of their attributes stands for.
class NameTest {
 public:
  NameTest(const Mesh& mesh, const AttributeKey<Face, std::int32_t>& key,
           const std::vector<std::string>& names, const std::string& pattern, bool fits_unnamed)
      : labels_(mesh.raw_values(key)), is_open_(pattern.empty()), fits_unnamed_(fits_unnamed) {
    for (const std::string& name : names) {
      fits_.push_back(fits_pattern(name, pattern));
    }
  }

  [[nodiscard]] bool passes(FaceIndex face) const {
    const auto label = static_cast<std::size_t>(labels_.empty() ? -1 : labels_[face]);
    return is_open_ || (label < fits_.size() ? fits_[label] : fits_unnamed_);
  }

 private:
  Column<FaceIndex, const std::int32_t> labels_;
  std::vector<bool> fits_;
  bool is_open_;
  bool fits_unnamed_;
};

/// The box without the sides that do not count, which go to infinity.
Bounds sides_to_avoid(const Bounds& bounds, const SelectOptions& options) {
  Bounds sides{Bounds{}.max, Bounds{}.min};
  for (const char letter : options.axes) {
    // A flat mesh lies on two of its box's sides, and would be left with nothing.
    if (const int axis = (letter | ' ') - 'x'; options.away_from == SelectAwayFrom::bounds &&
                                               bounds.size()[axis] > on_line_tolerance(bounds)) {
      sides.min[axis] = bounds.min[axis];
      sides.max[axis] = bounds.max[axis];
    }
  }
  return sides;
}

}  // namespace

bool fits_pattern(std::string_view name, std::string_view pattern) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos || !name.starts_with(pattern.substr(0, star))) {
    return name == pattern;
  }
  name.remove_prefix(star);
  for (pattern.remove_prefix(star + 1); (star = pattern.find('*')) != std::string_view::npos;
       pattern.remove_prefix(star + 1)) {
    const std::size_t at = name.find(pattern.substr(0, star));
    if (at == std::string_view::npos) {
      return false;
    }
    name.remove_prefix(at + star);
  }
  return name.ends_with(pattern);
}

absl::StatusOr<std::shared_ptr<const SelectionTerm>> SelectionTerm::make(
    Mesh& mesh, const SelectOptions& options, const SelectSurroundings& surroundings,
    const Context& context) {
  auto term = std::make_shared<SelectionTerm>();
  term->options_ = options;
  const Bounds bounds = surroundings.bounds ? *surroundings.bounds : surface_bounds(mesh);
  term->falloff_ = options.falloff.resolve(bounds.diagonal());
  term->tolerance_ = on_line_tolerance(bounds);
  term->sides_ = sides_to_avoid(bounds, options);
  if (options.away_from == SelectAwayFrom::borders || options.away_from == SelectAwayFrom::sharp) {
    ARRIS_ASSIGN(std::vector<SegmentSearch::Ends> edges,
                 edges_to_avoid(mesh, options.away_from, context));
    term->avoided_ = SegmentSearch(std::move(edges));
  }
  if (options.box) {
    // Without the slack, a box that ends on a row of points would miss half of them.
    const Vec3 slack = 0.1 * term->tolerance_ * Vec3{1, 1, 1};
    Bounds box;
    box.add(Vec3::from(*options.box));
    box.add(Vec3::from(options.box->data() + 3));
    term->box_.emplace(Bounds{box.min - slack, box.max + slack});
  }
  if (const auto uvs = mesh.raw_values(attributes::kUv); options.map && !uvs.empty()) {
    term->map_.emplace(options.map, MaskRange{options.range}, lie_in_unit_square(mesh.raw(), uvs));
  }
  if (options.facing ||
      !(options.material + options.group + options.object + options.mesh).empty()) {
    term->chosen_name_ = unique_name("chosen");
    term->choose_faces(mesh, surroundings);
  }
  if (term->falloff_ > 0) {
    term->spreads_ = options.invert != (options.mode == SelectMode::subtract);
    term->trace_outline(mesh);
  }
  if (options.box || options.away_from != SelectAwayFrom::nothing ||
      !term->outline_.segments().empty() || !term->edge_of_chosen_.segments().empty()) {
    term->places_name_ = unique_name("place");
    std::ranges::copy(mesh.raw_positions(),
                      mesh.raw_values(mesh.add_attribute(AttributeKey<Point, Vec3>{
                                          term->places_name_, {}, {kUnknown, 0, 0}}))
                          .begin());
  }
  return term;
}

void SelectionTerm::choose_faces(Mesh& mesh, const SelectSurroundings& surroundings) const {
  const auto fits_mesh = [&](const std::string& pattern) {
    return std::ranges::any_of(
        surroundings.names, [&](const std::string& name) { return fits_pattern(name, pattern); });
  };
  const NameTest material(mesh, attributes::kMaterial, surroundings.materials, options_.material,
                          false);
  const NameTest group(mesh, attributes::kGroup, surroundings.groups, options_.group, false);
  const NameTest object(mesh, attributes::kObject, surroundings.objects, options_.object,
                        fits_mesh(options_.object));
  const bool is_named = options_.mesh.empty() || fits_mesh(options_.mesh);
  const Vec3 facing = normalized(options_.facing.value_or(Vec3{}));
  // The slack treats alike all the faces that lean by just the angle.
  const double least_cosine = std::cos(options_.within.radians()) - 1e-6;
  const auto chosen = mesh.raw_values(
      mesh.add_attribute(AttributeKey<Face, bool>{chosen_name_, {Interpolation::copy}}));
  for (const FaceIndex face : mesh.raw().faces()) {
    chosen[face] = is_named && material.passes(face) && group.passes(face) && object.passes(face) &&
                   (!options_.facing ||
                    dot(normalized(vector_area(mesh.raw(), face)), facing) >= least_cosine);
  }
}

void SelectionTerm::trace_outline(const Mesh& mesh) {
  std::vector<SegmentSearch::Ends> outline;
  if (!chosen_name_.empty()) {
    outline = outline_of_faces(mesh, mesh.raw_values(AttributeKey<Face, bool>{chosen_name_}));
  }
  if (spreads_) {
    edge_of_chosen_ = SegmentSearch(std::exchange(outline, {}));
  }
  const RawMesh raw = mesh.raw();
  std::vector<Vec3> polygon;
  for (FaceIndex face{0}; box_ && face.value < raw.face_slots(); ++face.value) {
    if (raw.is_live(face) && !std::ranges::all_of(raw.points(face), [&](PointIndex p) {
          return box_->contains(raw.position(p));
        })) {
      polygon.clear();
      std::ranges::transform(raw.points(face), std::back_inserter(polygon),
                             [&](PointIndex p) { return raw.position(p); });
      box_->clip(polygon, &outline);
    }
  }
  (spreads_ ? edge_of_box_ : outline_) = SegmentSearch(std::move(outline));
}

void SelectionTerm::remove_from(Mesh& mesh) const {
  mesh.attributes<Point>().remove(places_name_);
  mesh.attributes<Face>().remove(chosen_name_);
}

float SelectionTerm::ramp(double distance) const {
  if (distance <= tolerance_ || distance >= falloff_) {
    return distance <= tolerance_ ? 0 : 1;
  }
  const double t = distance / falloff_;
  return static_cast<float>(t * t * (3 - (2 * t)));
}

inline float SelectionTerm::spread(const SegmentSearch& edge, Vec3 place) const {
  return edge.segments().empty()
             ? 0
             : 1 - ramp(edge.distance(place, std::max(falloff_, 2 * tolerance_)));
}

inline float SelectionTerm::weight_at(Vec3 place) const {
  float weight =
      (is_in_box(place) ? 1 : spread(edge_of_box_, place)) * ramp(depth_in_bounds(place));
  for (const SegmentSearch* lines : {&outline_, &avoided_}) {
    if (weight > 0 && !lines->segments().empty()) {
      weight *= ramp(lines->distance(place, std::max(falloff_, 2 * tolerance_)));
    }
  }
  return weight;
}

SelectionTerm::Reading::Reading(const SelectionTerm& term, const Mesh& mesh)
    : term_(&term),
      raw_(mesh.raw()),
      places_(mesh.raw_values(AttributeKey<Point, Vec3>{term.places_name_})),
      chosen_(mesh.raw_values(AttributeKey<Face, bool>{term.chosen_name_})),
      uvs_(mesh.raw_values(attributes::kUv)) {
  if (const auto mask = AttributeMask::find(mesh, term.options_.attribute); mask.ok()) {
    attribute_ = *mask;
  }
  is_void_ = (!term.options_.attribute.empty() && !attribute_) ||
             (term.options_.map && (!term.map_ || uvs_.empty())) ||
             (!term.chosen_name_.empty() && chosen_.empty());
}

Vec3 SelectionTerm::Reading::place_of(PointIndex point) const {
  // A point that was made from nothing is judged where it is.
  return places_.empty() || std::isnan(places_[point].x) ? raw_.position(point) : places_[point];
}

void SelectionTerm::Reading::by_place(PointIndex first, std::span<float> weights) const {
  const SelectionTerm& term = *term_;
  if (is_void_ || term.places_name_.empty()) {
    std::ranges::fill(weights, is_void_ ? 0 : 1);
    return;
  }
  for (PointIndex p = first; float& weight : weights) {
    if (raw_.is_live(p)) {
      weight = term.weight_at(place_of(p));
    }
    ++p.value;
  }
}

float SelectionTerm::Reading::weight_by_choice(FaceIndex face, Vec3 place) const {
  return chosen_.empty() || chosen_[face] ? 1 : term_->spread(term_->edge_of_chosen_, place);
}

float SelectionTerm::Reading::by_corner(PointIndex point, CornerIndex corner) const {
  if (is_void_ || (!corner && (!chosen_.empty() || term_->map_))) {
    return 0;
  }
  const float choice = chosen_.empty() ? 1 : weight_by_choice(raw_.face(corner), place_of(point));
  if (choice == 0) {
    return 0;
  }
  return choice *
         (attribute_
              ? MaskRange{term_->options_.range}.weight_of(attribute_->at(raw_, point, corner))
              : 1) *
         (term_->map_ ? term_->map_->at(uvs_[corner]) : 1);
}

float SelectionTerm::Reading::at_center(FaceIndex face) const {
  if (is_void_) {
    return 0;
  }
  const auto count = static_cast<double>(std::ranges::distance(raw_.corners(face)));
  Vec3 place;
  Vec2f uv;
  double value = 0;
  for (const CornerIndex c : raw_.corners(face)) {
    place += place_of(raw_.point(c)) / count;
    uv = term_->map_ ? uv + (static_cast<float>(1 / count) * uvs_[c]) : uv;
    value += attribute_ ? attribute_->at(raw_, raw_.point(c), c) / count : 0;
  }
  return weight_by_choice(face, place) *
         (term_->places_name_.empty() ? 1 : term_->weight_at(place)) *
         (attribute_ ? MaskRange{term_->options_.range}.weight_of(value) : 1) *
         (term_->map_ ? term_->map_->at(uv) : 1);
}

void SelectionTerm::Reading::mark_lowered(PointFlags& is_lowered) const {
  if (has_masks()) {
    std::ranges::fill(is_lowered, 1);
    return;
  }
  for (const FaceIndex face : unflagged_faces(raw_, chosen_)) {
    std::ranges::for_each(raw_.points(face), [&](PointIndex p) { is_lowered[p] = 1; });
  }
}

FaceFlags SelectionTerm::Reading::reaches(Extent extent, const FaceFlags& is_asked,
                                          const Context& context) const {
  FaceFlags reached = is_void_ ? FaceFlags(is_asked.size(), 0) : is_asked;
  const auto keep_if = [&](const auto& holds) {
    parallel_for_each<FaceIndex>(context, raw_, [&](FaceIndex face) {
      if (reached[face] != 0 && !holds(face)) {
        reached[face] = 0;
      }
    });
  };
  const bool counts_spread = term_->spreads_ && extent == Extent::some;
  if (counts_spread) {
    keep_if([&](FaceIndex face) { return may_be_in_spread(face); });
  } else {
    std::transform(chosen_.begin(), chosen_.end(), reached.begin(), reached.begin(),
                   std::bit_and<std::uint8_t>());
  }
  if (has_masks()) {
    keep_if([&](FaceIndex face) { return reaches_by_masks(extent, face); });
  }
  if (!term_->places_name_.empty() && !counts_spread) {
    // One point that is well inside answers for all its faces.
    PointFlags is_inside(raw_.point_slots(), 0);
    parallel_for_each<PointIndex>(context, raw_, [&](PointIndex p) {
      const Vec3 place = place_of(p);
      is_inside[p] = extent == Extent::some && term_->is_in_box(place) &&
                             term_->depth_in_bounds(place) > term_->tolerance_
                         ? 1
                         : 0;
    });
    keep_if([&](FaceIndex face) {
      return is_inside[raw_.point(raw_.half_edge(face))] != 0 || reaches_by_place(extent, face);
    });
  }
  return reached;
}

bool SelectionTerm::Reading::reaches_by_masks(Extent extent, FaceIndex face) const {
  const auto weight = [&](CornerIndex c) {
    return MaskRange{term_->options_.range}.weight_of(attribute_->at(raw_, raw_.point(c), c));
  };
  if (attribute_ &&
      (extent == Extent::some
           ? std::ranges::none_of(
                 raw_.corners(face), [](float w) { return w > 0; }, weight)
           : std::ranges::any_of(raw_.corners(face), [](float w) { return w < 1; }, weight))) {
    return false;
  }
  if (!term_->map_) {
    return true;
  }
  Bounds box;
  for (const CornerIndex c : raw_.corners(face)) {
    box.add({uvs_[c].x, uvs_[c].y, 0});
  }
  const Vec3f low = Vec3f::from(box.min);
  const Vec3f high = Vec3f::from(box.max);
  return !box.empty() && term_->map_->reaches(extent, {low.x, low.y}, {high.x, high.y});
}

Bounds SelectionTerm::Reading::box_round(FaceIndex face) const {
  Bounds box;
  for (const PointIndex point : raw_.points(face)) {
    box.add(place_of(point));
  }
  return box;
}

bool SelectionTerm::Reading::may_be_in_spread(FaceIndex face) const {
  const Bounds own = box_round(face);
  const double reach = term_->falloff_ + (own.diagonal() / 2);
  const auto is_near = [&](const SegmentSearch& edge) {
    return edge.distance(own.center(), reach) < reach;
  };
  return (chosen_.empty() || chosen_[face] || is_near(term_->edge_of_chosen_)) &&
         (!term_->box_ || term_->box_->overlaps(own) || is_near(term_->edge_of_box_));
}

bool SelectionTerm::Reading::reaches_by_place(Extent extent, FaceIndex face) const {
  const SelectionTerm& term = *term_;
  const Bounds own = box_round(face);
  const bool is_inside = term.is_in_box(own.min) && term.is_in_box(own.max);

  if (extent == Extent::all) {
    const double reach = std::max(term.falloff_, term.tolerance_) + (own.diagonal() / 2);
    return is_inside &&
           term.ramp(std::min(term.depth_in_bounds(own.min), term.depth_in_bounds(own.max))) == 1 &&
           term.outline_.distance(own.center(), reach) == reach &&
           term.avoided_.distance(own.center(), reach) == reach;
  }
  if (term.depth_in_bounds(own.center()) <= term.tolerance_) {
    return false;
  }
  if (is_inside || !term.box_->overlaps(own)) {
    return is_inside;
  }
  std::vector<Vec3> polygon;
  std::ranges::transform(raw_.points(face), std::back_inserter(polygon),
                         [&](PointIndex p) { return place_of(p); });
  return term.box_->clip(polygon);
}

}  // namespace arris::detail
