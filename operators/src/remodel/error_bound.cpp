#include "remodel/error_bound.h"

#include <arris/measure.h>
#include <arris/nearest.h>
#include <arris/surface_bounds.h>

#include <algorithm>

namespace arris::remodel {
namespace {

/// What a limit of 0 must still allow.
double rounding_error(const Mesh& mesh) {
  const Bounds box = surface_bounds(mesh);
  return 16 * std::numeric_limits<double>::epsilon() * (length(box.min) + length(box.max));
}

}  // namespace

ErrorBound::ErrorBound(const Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
                       const FeatureLines& lines, double limit)
    : raw_(mesh.raw()),
      lines_(lines),
      limit_(std::max(limit, rounding_error(mesh))),
      source_(mesh, mates, traits, 0),
      first_sample_(raw_.face_slots(), kNone),
      homes_(raw_.point_slots(), FaceIndex{}),
      first_line_sample_(raw_.point_slots(), kNone) {
  samples_.reserve(mesh.face_count() + mesh.edge_count() + (2 * mesh.point_count()));
  for (const FaceIndex face : raw_.faces()) {
    Vec3 sum;
    for (const HalfEdgeIndex h : raw_.corners(face)) {
      const PointIndex p = raw_.point(h);
      sum += raw_.position(p);
      if (h == inner_side(raw_, edge_of(h))) {
        add_sample((raw_.position(p) + raw_.position(twin(h))) / 2, first_sample_[face]);
      }
      if (!std::exchange(homes_[p], face)) {
        add_sample(raw_.position(p), first_sample_[face]);
        if (lines.role(p) == Role::line) {
          add_sample(raw_.position(p), first_line_sample_[p]);
        }
      }
    }
    add_sample(sum / 3, first_sample_[face]);
  }
}

void ErrorBound::add_sample(Vec3 position, std::uint32_t& list) {
  samples_.push_back({position, std::exchange(list, static_cast<std::uint32_t>(samples_.size()))});
}

bool ErrorBound::admits(const CollapseRing& ring, HalfEdgeIndex h, Vec3 position) {
  if (!keeps_line(h, position)) {
    return false;
  }
  pending_faces_.clear();
  pending_samples_.clear();
  for (const HalfEdgeIndex side : ring.vanishing()) {
    if (!covers_samples(ring, raw_.face(side), 0, position)) {
      return false;
    }
  }
  for (std::size_t i = 0; i < ring.triangles().size(); ++i) {
    const CollapseRing::Triangle& triangle = ring.triangles()[i];
    if (triangle.tip != position &&
        !covers_samples(ring, raw_.face(triangle.corner), i, position)) {
      return false;
    }
  }
  return stays_near_source(ring, raw_.point(twin(h)), position);
}

bool ErrorBound::keeps_line(HalfEdgeIndex h, Vec3 position) {
  const PointIndex from = raw_.point(h);
  const PointIndex to = raw_.point(twin(h));
  pending_heir_ = {};
  if (lines_.role(from) != Role::line) {
    return true;
  }
  const auto covers = [&](PointIndex owner, Vec3 a, Vec3 b, Vec3 c) {
    std::uint32_t sample = first_line_sample_[owner];
    while (sample != kNone && std::min(squared_distance_to_segment(samples_[sample].position, a, b),
                                       squared_distance_to_segment(samples_[sample].position, b,
                                                                   c)) <= squared_limit()) {
      sample = samples_[sample].next;
    }
    return sample == kNone;
  };
  const auto neighbor_covers = [&](PointIndex neighbor, PointIndex end) {
    return lines_.role(neighbor) != Role::line ||
           covers(neighbor, raw_.position(lines_.beyond(neighbor, end)), raw_.position(neighbor),
                  position);
  };
  const PointIndex before = lines_.beyond(from, to);
  const bool goes_on = lines_.role(to) == Role::line;
  const PointIndex after = goes_on ? lines_.beyond(to, from) : to;
  pending_heir_ = {from, goes_on ? to : before};
  return covers(from, raw_.position(before), position, raw_.position(after)) &&
         neighbor_covers(before, from) &&
         (!goes_on || (covers(to, raw_.position(before), position, raw_.position(after)) &&
                       neighbor_covers(after, to)));
}

bool ErrorBound::covers_samples(const CollapseRing& ring, FaceIndex face, std::size_t first,
                                Vec3 position) {
  const auto triangles = ring.triangles();
  pending_faces_.push_back(face);
  for (std::uint32_t sample = first_sample_[face]; sample != kNone;
       sample = samples_[sample].next) {
    const auto covers = [&](const CollapseRing::Triangle& triangle) {
      return nearest_on_triangle(samples_[sample].position,
                                 {position, triangle.left, triangle.right})
                 .squared_distance <= squared_limit();
    };
    // The ring is in order, so the search goes out to both sides in turn.
    std::size_t tried = 0;
    while (tried < triangles.size() && !covers(triangles[first])) {
      ++tried;
      first = (first + (tried % 2 == 1 ? tried : triangles.size() - tried)) % triangles.size();
    }
    if (tried == triangles.size()) {
      return false;
    }
    pending_samples_.emplace_back(sample, raw_.face(triangles[first].corner));
  }
  return true;
}

bool ErrorBound::stays_near_source(const CollapseRing& ring, PointIndex point, Vec3 position) {
  const SourceSurface::Place under = source_.nearest(position, homes_[point]);
  pending_home_ = under.face;
  const auto is_near = [&](const CollapseRing::Triangle& triangle) {
    // Shares of the way to the left and the right corner, each close to the last.
    constexpr std::array<std::array<double, 2>, 8> kShares = {{{0.25, 0},
                                                               {0.5, 0},
                                                               {0.75, 0},
                                                               {0.6, 0.2},
                                                               {1.0 / 3, 1.0 / 3},
                                                               {0.2, 0.6},
                                                               {0, 0.5},
                                                               {0.2, 0.2}}};
    // A search from the wrong side of a crease floods that side first, which among slivers is most
    // of the mesh. The face that this triangle began as is on the right side.
    const FaceIndex own = raw_.face(triangle.corner);
    FaceIndex last = under.face;
    return triangle.tip == position || std::ranges::all_of(kShares, [&](const auto& share) {
             const Vec3 target = position + share[0] * (triangle.left - position) +
                                 share[1] * (triangle.right - position);
             const double apart = source_.squared_distance(target, last);
             if (apart <= squared_limit()) {
               return true;
             }
             const SourceSurface::Place place =
                 source_.nearest(target, source_.squared_distance(target, own) < apart ? own : last,
                                 squared_limit());
             last = place.face;
             return place.squared_distance <= squared_limit();
           });
  };
  return under.squared_distance <= squared_limit() &&
         std::ranges::all_of(ring.triangles(), is_near);
}

void ErrorBound::commit(PointIndex merged) {
  for (const FaceIndex face : pending_faces_) {
    first_sample_[face] = kNone;
  }
  for (const auto& [sample, face] : pending_samples_) {
    samples_[sample].next = std::exchange(first_sample_[face], sample);
  }
  homes_[merged] = pending_home_;
  if (const auto [gone, heir] = pending_heir_; gone) {
    for (std::uint32_t& sample = first_line_sample_[gone]; sample != kNone;) {
      const std::uint32_t moved = std::exchange(sample, std::uint32_t{samples_[sample].next});
      samples_[moved].next = std::exchange(first_line_sample_[heir], moved);
    }
  }
}

}  // namespace arris::remodel
