#include <absl/strings/str_cat.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/bevel.h>
#include <arris/operators/dissolve.h>
#include <arris/operators/new_faces.h>

#include <algorithm>
#include <cmath>

#include "face_limit.h"
#include "face_normals.h"
#include "model/chamfer.h"
#include "model/join_flat_faces.h"
#include "model/widen_gaps.h"
#include "unwelded.h"

namespace arris {
namespace {

constexpr int kMostSegments = 100;

/// One side of each edge to bevel.
std::vector<HalfEdgeIndex> sides_to_bevel(const Mesh& mesh, const BevelOptions& options) {
  // Faces that lie back to back have no corner between them to take off.
  constexpr Angle kFolded = degrees(179);
  const RawMesh raw = mesh.raw();
  const auto normals = face_normals(raw);
  const auto sharp = mesh.raw_values(attributes::kSharp);
  const auto weights = selection_or_all(options.selection).corner_weights(mesh);
  const MateTable mates(mesh);
  const double least =
      std::max(options.angle.radians() + 1e-6, 2 * DissolveOptions{}.angle.radians());
  std::vector<HalfEdgeIndex> sides;
  for (const HalfEdgeIndex h : raw.corners()) {
    const HalfEdgeIndex other = mates.across(h);
    if (!other || other < h || raw.face(other) == raw.face(h) ||
        (other == twin(h) && mates.next(edge_of(h)) != edge_of(h)) ||
        std::min({weights[h], weights[raw.next(h)], weights[other], weights[raw.next(other)]}) <=
            0.5F) {
      continue;
    }
    const double bend = angle_between(normals[raw.face(h)], normals[raw.face(other)]);
    const bool is_flagged = !sharp.empty() && (sharp[edge_of(h)] || sharp[edge_of(other)]);
    if ((bend > least || is_flagged) && bend < kFolded.radians() &&
        normals[raw.face(h)] != Vec3{} && normals[raw.face(other)] != Vec3{}) {
      sides.push_back(h);
    }
  }
  return sides;
}

class Beveller {
 public:
  Beveller(Mesh& mesh, const SurfaceSelection& selection, std::span<const HalfEdgeIndex> sides)
      : mesh_(mesh),
        raw_(mesh.raw()),
        selection_(selection),
        is_chosen_(
            mesh.add_attribute(AttributeKey<Edge, bool>{"arris.bevel", {Interpolation::copy}})) {
    for (const HalfEdgeIndex h : sides) {
      mesh.raw_values(is_chosen_)[edge_of(h)] =
          mesh.raw_values(is_chosen_)[edge_of(across(raw_, h))] = true;
    }
  }
  Beveller(const Beveller&) = delete;
  Beveller& operator=(const Beveller&) = delete;
  ~Beveller() { mesh_.remove_attribute(is_chosen_); }

  /// Returns how many points had to move less than the width.
  absl::StatusOr<std::size_t> run(double width, int segments) {
    join_flat_faces(mesh_, selection_.whole_faces(mesh_), DissolveOptions{}.angle,
                    [&](FaceIndex face) {
                      return std::ranges::any_of(raw_.points(face),
                                                 [&](PointIndex p) { return is_crowded_end(p); });
                    });
    Gaps gaps{.fixed = find_held_ends(), .leave_the_surface = true};
    std::vector<bool> is_held(raw_.point_slots());
    std::ranges::for_each(gaps.fixed, [&](Point p) { is_held[p.index().value] = true; });
    add_tapers(gaps.fixed, width);
    is_held.resize(raw_.point_slots());
    ARRIS_ASSIGN(const detail::Chamfer chamfer, detail::make_chamfer(mesh_, is_chosen_, is_held));

    gaps.sides = chamfer.sides;
    gaps.joinable = selection_.whole_faces(mesh_);
    std::erase_if(gaps.joinable, [&](Face face) { return face_area(mesh_, face) == 0; });
    const std::size_t clamped = widen_gaps(mesh_, gaps, width);
    finish(chamfer, segments);
    return clamped;
  }

 private:
  [[nodiscard]] std::ptrdiff_t chosen_at(PointIndex p) const {
    return std::ranges::count_if(
        raw_.corners(p), [&](CornerIndex c) { return mesh_.raw_values(is_chosen_)[edge_of(c)]; });
  }

  /// Whether a lone edge ends inside the surface, and not in just one face.
  [[nodiscard]] bool is_crowded_end(PointIndex p) const {
    return chosen_at(p) == 1 && std::ranges::distance(raw_.corners(p)) != 3 &&
           std::ranges::all_of(raw_.corners(p),
                               [&](CornerIndex c) { return bool{across(raw_, c)}; });
  }

  [[nodiscard]] std::vector<Point> find_held_ends() const {
    const auto weights = selection_.weights(mesh_);
    const auto held = std::as_const(mesh_).raw_values(attributes::kHeld);
    std::vector<Point> points = snapshot(mesh_.points());
    std::erase_if(points, [&](Point point) {
      const PointIndex p = point.index();
      return chosen_at(p) == 0 || (weights[p] > 0 && (held.empty() || !held[p]) &&
                                   !is_crowded_end(p) && !detail::single_fan(raw_, p).empty());
    });
    return points;
  }

  /// Splits the edges near the held points, so that they are at full width from there on.
  void add_tapers(std::span<const Point> held, double width) {
    for (const Point point : held) {
      std::vector<Point> ends;
      for (const Corner corner : mesh_.corners(point)) {
        if (const HalfEdge h = mesh_.half_edge(corner); mesh_.value(is_chosen_, mesh_.edge(h))) {
          ends.push_back(mesh_.point(mesh_.target(h)));
        }
      }
      for (const Point end : ends) {
        const double span = length(mesh_.position(end) - mesh_.position(point));
        split_edge(mesh_, find_half_edge(mesh_, point, end), std::min(1.0 / 3, 2 * width / span),
                   Triangles::make_quads);
      }
    }
  }

  void finish(const detail::Chamfer& chamfer, int segments) {
    std::vector<Face> faces;
    std::vector<FlatPatch> seamed;
    std::ranges::transform(chamfer.strips, std::back_inserter(faces),
                           &detail::Chamfer::Strip::face);
    for (const detail::Chamfer::Patch& patch : chamfer.patches) {
      faces.push_back(patch.face);
      if (patch.has_seam) {
        seamed.push_back({{patch.face}, mesh_.twin(chamfer.sides[2 * patch.strip])});
      }
    }
    map_new_faces(mesh_, seamed);
    if (const auto sharp = mesh_.find_attribute(attributes::kSharp)) {
      std::ranges::for_each(chamfer.sides,
                            [&](HalfEdge side) { mesh_.value(sharp, mesh_.edge(side)) = false; });
    }
    if (segments == 1) {
      shade_new_faces(mesh_, faces);
    } else {
      shade_new_faces(mesh_, detail::round_chamfer(mesh_, chamfer, segments), degrees(60));
    }
  }

  Mesh& mesh_;
  RawMesh raw_;
  const SurfaceSelection& selection_;
  Attribute<Edge, bool> is_chosen_;
};

}  // namespace

absl::StatusOr<Report> bevel(Mesh& mesh, const BevelOptions& options, const Context& context) {
  if (!(options.width.value() > 0 && std::isfinite(options.width.value()))) {
    return absl::InvalidArgumentError("the width must be a finite length above 0");
  }
  if (options.segments < 1 || options.segments > kMostSegments) {
    return absl::InvalidArgumentError(absl::StrCat("segments must be from 1 to ", kMostSegments));
  }
  if (!(options.angle.degrees() >= 0 && options.angle.degrees() <= 180)) {
    return absl::InvalidArgumentError("the angle must be from 0 to 180 degrees");
  }
  ARRIS_TRY(context.checkpoint(0));
  const std::vector<HalfEdgeIndex> sides = sides_to_bevel(mesh, options);
  // Each edge gets a strip, and at most a wedge of a patch at each end.
  const double per_edge = options.segments * (options.segments + 2.0);
  ARRIS_TRY(detail::FaceLimit(options.max_faces)
                .check_forecast(static_cast<double>(mesh.face_count()) +
                                (per_edge * static_cast<double>(sides.size()))));
  Report report = warn_if_unwelded(mesh, "the edges along seams are left as they are");
  std::size_t clamped = 0;
  if (!sides.empty()) {
    const double width = options.width.resolve(mesh);
    ARRIS_ASSIGN(
        clamped,
        Beveller(mesh, selection_or_all(options.selection), sides).run(width, options.segments));
  } else if (mesh.face_count() > 0) {
    report.warn(
        "no edge between two selected faces is flagged sharp or bends by more than the angle");
  }
  if (clamped > 0) {
    report.warn("the width does not fit everywhere, and was narrowed where it does not");
  }
  report.add("edges_bevelled", sides.size());
  report.add("points_clamped", clamped);
  return report;
}

}  // namespace arris
