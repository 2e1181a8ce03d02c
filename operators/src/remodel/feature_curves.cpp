#include "remodel/feature_curves.h"

#include <arris/mates.h>

#include <algorithm>
#include <set>

namespace arris::remodel {
namespace {

constexpr std::uint32_t kNoCurve = 0xFFFF'FFFF;

}  // namespace

FeatureCurves::FeatureCurves(const Mesh& source, const EdgeTraits& traits, FeatureLines& lines,
                             Angle angle, double scale)
    : source_(source.raw()), lines_(lines), ties_(source_.point_slots(), {kNoCurve, 0}) {
  for (const EdgeIndex e : source_.edges()) {
    const std::array ends = {source_.point(half_edge_of(e, 0)), source_.point(half_edge_of(e, 1))};
    if ((traits[e] & (kBranch | kEcho)) == 0 && lines.role(ends[0]) == Role::pinned &&
        lines.role(ends[1]) == Role::pinned && lines.joins(ends[0], ends[1])) {
      add_curve(ends);
    }
  }
  for (const PointIndex p : source_.points()) {
    if (lines.role(p) != Role::line || ties_[p].curve != kNoCurve) {
      continue;
    }
    const Chain chain = chain_through(p);
    pin_corners(chain, angle, scale);
    for (std::size_t first = 0, last = 1; last < chain.size(); ++last) {
      if (lines.role(chain[last]) == Role::pinned) {
        add_curve(std::span(chain).subspan(first, last - first + 1));
        first = last;
      }
    }
  }
}

double FeatureCurves::turn_at(PointIndex before, PointIndex p, PointIndex after) const {
  return angle_between(source_.position(p) - source_.position(before),
                       source_.position(after) - source_.position(p));
}

FeatureCurves::Chain FeatureCurves::chain_through(PointIndex p) {
  const auto walk = [&](PointIndex from, PointIndex towards) {
    Chain chain = {from, towards};
    while (lines_.role(chain.back()) == Role::line && chain.back() != from) {
      chain.push_back(lines_.beyond(chain.back(), chain[chain.size() - 2]));
    }
    return chain;
  };
  const Chain back = walk(p, lines_.along(p)[0]);
  if (back.back() != p) {
    return walk(back.back(), back[back.size() - 2]);
  }
  const PointIndex sharpest = std::ranges::max(back, {}, [&](PointIndex each) {
    return turn_at(lines_.along(each)[0], each, lines_.along(each)[1]);
  });
  const PointIndex second = lines_.along(sharpest)[1];
  lines_.pin(sharpest);
  return walk(sharpest, second);
}

void FeatureCurves::pin_corners(const Chain& chain, Angle angle, double scale) {
  std::vector<double> distances(chain.size());
  for (std::size_t i = 1; i < chain.size(); ++i) {
    distances[i] =
        distances[i - 1] + length(source_.position(chain[i]) - source_.position(chain[i - 1]));
  }
  constexpr double kStraight = 0.99;
  constexpr double kClosestInScales = 0.8;
  const auto is_straight = [&](std::size_t from, std::size_t to) {
    const double arc = distances[to] - distances[from];
    return arc >= scale &&
           length(source_.position(chain[to]) - source_.position(chain[from])) > kStraight * arc;
  };
  std::set<double> pinned = {0, distances.back()};
  std::vector<std::pair<double, std::size_t>> ragged;
  for (std::size_t i = 1, behind = 0, ahead = 0; i + 1 < chain.size(); ++i) {
    while (behind + 1 < i && distances[behind + 1] <= distances[i] - scale) {
      ++behind;
    }
    while (ahead <= i || (ahead + 1 < chain.size() && distances[ahead] < distances[i] + scale)) {
      ++ahead;
    }
    if (turn_at(chain[i - 1], chain[i], chain[i + 1]) <= angle.radians()) {
      continue;
    }
    if (is_straight(behind, i) || is_straight(i, ahead)) {
      lines_.pin(chain[i]);
      pinned.insert(distances[i]);
    } else if (const double turn = turn_at(chain[behind], chain[i], chain[ahead]);
               turn > angle.radians()) {
      ragged.emplace_back(-turn, i);
    }
  }
  // A ragged line has more corners than edges of this scale can visit, so the sharpest go first.
  std::ranges::sort(ragged);
  for (const auto& [turn, i] : ragged) {
    const auto next = pinned.lower_bound(distances[i] - (kClosestInScales * scale));
    if (*next > distances[i] + (kClosestInScales * scale)) {
      lines_.pin(chain[i]);
      pinned.insert(distances[i]);
    }
  }
}

void FeatureCurves::add_curve(std::span<const PointIndex> chain) {
  const auto curve = static_cast<std::uint32_t>(curves_.size());
  std::vector<Segment>& segments = curves_.emplace_back();
  double distance = 0;
  for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
    const PointIndex from = chain[i];
    const PointIndex to = chain[i + 1];
    if (i > 0) {
      lines_.orient(from, chain[i - 1]);
      ties_[from] = {curve, distance};
    }
    segments.push_back({find_half_edge(source_, from, to), find_half_edge(source_, to, from),
                        distance, length(source_.position(to) - source_.position(from))});
    distance += segments.back().length;
  }
  if (chain.size() == 2) {
    bare_curves_[{chain[0].value, chain[1].value}] = curve;
  }
}

FeatureCurves::Place FeatureCurves::place_at(PointIndex p, double distance) const {
  const std::vector<Segment>& segments = curves_[ties_[p].curve];
  const Segment& segment = *std::prev(std::ranges::upper_bound(segments.begin() + 1, segments.end(),
                                                               distance, {}, &Segment::start));
  const double t =
      segment.length > 0 ? std::clamp((distance - segment.start) / segment.length, 0.0, 1.0) : 0;
  const Vec3 from = source_.position(segment.forward);
  const Vec3 to = source_.position(segment.backward);
  return {segment.forward, segment.backward, t, from + t * (to - from)};
}

double FeatureCurves::midway(PointIndex p) const {
  const auto [before, after] = lines_.along(p);
  const Segment& last = curves_[ties_[p].curve].back();
  return ((lines_.role(before) == Role::line ? distance(before) : 0) +
          (lines_.role(after) == Role::line ? distance(after) : last.start + last.length)) /
         2;
}

void FeatureCurves::note_merge(PointIndex from, PointIndex to) {
  if (lines_.role(from) == Role::line) {
    const auto [before, after] = lines_.along(from);
    if (lines_.role(before) == Role::pinned && lines_.role(after) == Role::pinned) {
      bare_curves_[{before.value, after.value}] = ties_[from].curve;
    }
  }
  lines_.note_merge(from, to);
}

void FeatureCurves::note_split(PointIndex a, PointIndex middle, PointIndex b) {
  if (!lines_.joins(a, b)) {
    lines_.note_split(a, middle, b);
    return;
  }
  std::uint32_t curve = kNoCurve;
  bool runs_from_a = true;
  if (lines_.role(a) == Role::line) {
    curve = ties_[a].curve;
    runs_from_a = lines_.along(a)[1] == b;
  } else if (lines_.role(b) == Role::line) {
    curve = ties_[b].curve;
    runs_from_a = lines_.along(b)[0] == a;
  } else if (const auto forward = bare_curves_.extract({a.value, b.value})) {
    curve = forward.mapped();
  } else if (const auto backward = bare_curves_.extract({b.value, a.value})) {
    curve = backward.mapped();
    runs_from_a = false;
  }
  lines_.note_split(runs_from_a ? a : b, middle, runs_from_a ? b : a);
  if (curve == kNoCurve) {
    lines_.pin(middle);  // The surface branches here, so the point could not be merged again.
    return;
  }
  ties_.resize(std::max<std::size_t>(ties_.size(), middle.value + 1));
  ties_[middle].curve = curve;
  ties_[middle].distance = midway(middle);
}

}  // namespace arris::remodel
