#include "stage/selection_field.h"

#include <arris/parallel.h>

#include <algorithm>
#include <ranges>

namespace arris::detail {
namespace {

FaceFlags live_faces(RawMesh raw) {
  FaceFlags is_live(raw.face_slots(), 1);
  for (FaceIndex face{0}; face.value < is_live.size(); ++face.value) {
    if (!raw.is_live(face)) [[unlikely]] {
      is_live[face] = 0;
    }
  }
  return is_live;
}

/// Gives the verdict on those in doubt whose flag is `wanted`.
void settle(std::span<const std::uint8_t> flags, bool wanted, bool verdict,
            std::span<std::uint8_t> in_doubt, std::span<std::uint8_t> verdicts) {
  const std::uint8_t unwanted = wanted ? 0 : 1;
  const std::uint8_t given = verdict ? 1 : 0;
  for (std::size_t n = 0; n < flags.size(); ++n) {
    const std::uint8_t settled = in_doubt[n] & (flags[n] ^ unwanted);
    verdicts[n] |= settled & given;
    in_doubt[n] ^= settled;
  }
}

}  // namespace

SelectionField::SelectionField(std::span<const std::shared_ptr<const SelectionTerm>> terms,
                               const Mesh& mesh)
    : raw_(mesh.raw()) {
  for (const auto& term : terms) {
    levels_.push_back(
        {{*term, mesh},
         term->options().mode,
         term->options().invert,
         !term->options().has_criterion() && term->options().mode == SelectMode::set});
  }
}

// Asks the levels from the last to the first, each about the faces that are still in doubt.
FaceFlags SelectionField::faces(const Context& context) const {
  FaceFlags is_selected(raw_.face_slots(), 0);
  FaceFlags in_doubt = live_faces(raw_);
  Extent extent = Extent::some;
  bool is_inverted = false;
  for (const Level& level : std::views::reverse(levels_)) {
    const bool negates = level.inverts != (level.mode == SelectMode::subtract);
    const Extent asked = negates == (extent == Extent::some) ? Extent::all : Extent::some;
    if (level.inverts_the_rest) {
      extent = asked;
      is_inverted = is_inverted != negates;
      continue;
    }
    const FaceFlags reached = level.reading.reaches(asked, in_doubt, context);
    for (const bool own : {false, true}) {
      if (level.mode == SelectMode::set || own == (level.mode == SelectMode::add)) {
        settle(reached, own != negates, own != is_inverted, in_doubt, is_selected);
      }
    }
  }
  settle(in_doubt, true, !is_inverted, in_doubt, is_selected);
  return is_selected;
}

SelectionField::Run SelectionField::weigh_places(std::size_t begin, std::size_t end) const {
  Run run{{static_cast<std::uint32_t>(begin)}, {}};
  for (const Level& level : levels_) {
    level.reading.by_place(run.first, run.by_place.emplace_back(end - begin));
  }
  return run;
}

template <class Own>
float SelectionField::joined(const Own& own_weight) const {
  float sum = 1;
  for (std::size_t n = 0; const Level& level : levels_) {
    const float own = level.inverts_the_rest ? sum : own_weight(n);
    const float weight = level.inverts ? 1 - own : own;
    sum = level.mode == SelectMode::set ? weight
          : level.mode == SelectMode::add
              ? std::max(sum, weight)
              : sum * (level.mode == SelectMode::subtract ? 1 - weight : weight);
    ++n;
  }
  return sum;
}

template <class ByCorner>
float SelectionField::joined(const Run& run, PointIndex point, const ByCorner& by_corner) const {
  return joined([&](std::size_t n) {
    return run.by_place[n][point.value - run.first.value] * by_corner(levels_[n]);
  });
}

float SelectionField::at_center(FaceIndex face) const {
  return joined([&](std::size_t n) { return levels_[n].reading.at_center(face); });
}

float SelectionField::at_corner(const Run& run, PointIndex point, CornerIndex corner) const {
  return joined(run, point,
                [&](const Level& level) { return level.reading.by_corner(point, corner); });
}

float SelectionField::least_round(const Run& run, PointIndex point) const {
  float least = 1;
  for (const CornerIndex corner : raw_.corners(point)) {
    if (least = std::min(least, at_corner(run, point, corner)); least == 0) {
      break;
    }
  }
  return least;
}

IndexedArray<PointIndex, float> SelectionField::point_weights(const Context& context) const {
  PointFlags is_lowered(raw_.point_slots(), 0);
  for (const Level& level : levels_) {
    level.reading.mark_lowered(is_lowered);
  }
  IndexedArray<PointIndex, float> least(raw_.point_slots(), 1);
  parallel_for(context, least.size(), [&](std::size_t begin, std::size_t end) {
    const Run run = weigh_places(begin, end);
    for (PointIndex p = run.first; p.value < end; ++p.value) {
      if (raw_.is_live(p)) {
        least[p] = !raw_.vertex(p) ? at_corner(run, p, {})
                   : is_lowered[p] != 0
                       ? least_round(run, p)
                       : joined(run, p, [](const Level& /*level*/) { return 1.0F; });
      }
    }
  });
  return least;
}

IndexedArray<CornerIndex, float> SelectionField::corner_weights() const {
  IndexedArray<CornerIndex, float> weights(raw_.half_edge_slots(), 0);
  const Run run = weigh_places(0, raw_.point_slots());
  for (const CornerIndex corner : raw_.corners()) {
    weights[corner] = at_corner(run, raw_.point(corner), corner);
  }
  return weights;
}

}  // namespace arris::detail
