#include "uv/poles.h"

#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <complex>
#include <numbers>

namespace arris::detail {
namespace {

/// A position seen along the axis.
using Flat = std::complex<double>;

double wedge(Flat a, Flat b) { return (std::conj(a) * b).imag(); }
double along(Flat a, Flat b) { return (std::conj(a) * b).real(); }

struct Axis {
  [[nodiscard]] Flat flatten(Vec3 position) const {
    const Vec3 offset = position - center;
    return {offset[(direction + 1) % 3], offset[(direction + 2) % 3]};
  }
  [[nodiscard]] bool holds(Flat place) const { return std::abs(place) <= tolerance; }

  int direction;
  Vec3 center;
  double tolerance;
};

/// From 0 to 1, how closely the periodic coordinate follows the longitude round an axis.
double fit_of(const Mesh& mesh, const Axis& axis, float Vec2f::* periodic) {
  constexpr std::uint32_t kSamples = 4096;
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  Flat eastward;
  Flat westward;
  double count = 0;
  for (CornerIndex c{0}; c.value < uvs.size(); c.value += (raw.half_edge_slots() / kSamples) | 1U) {
    if (raw.is_live(c) && !raw.is_border(c)) {
      const Flat place = axis.flatten(raw.position(c));
      const Flat turn = std::polar(1.0, 2 * std::numbers::pi * (uvs[c].*periodic));
      eastward += place * std::conj(turn);
      westward += place * turn;
      count += std::abs(place);
    }
  }
  return std::max(std::abs(eastward), std::abs(westward)) / count;
}

/// The bounds of a sphere with an odd number of sides, or a rough one, are off its axis. So of the
/// likely centres, this takes the one that the UVs were laid out round.
Axis find_axis(const Mesh& mesh, int direction, float Vec2f::* periodic) {
  const Bounds box = surface_bounds(mesh);
  Vec3 mean;
  for (const Point p : mesh.points()) {
    mean += (mesh.position(p) - box.center()) / static_cast<double>(mesh.point_count());
  }
  Axis best{direction, box.center(), 1e-6 * box.diagonal()};
  double best_fit = fit_of(mesh, best, periodic);
  for (const Vec3 center : {box.center() + mean, Vec3{}}) {
    const Axis axis{direction, center, best.tolerance};
    if (const double fit = fit_of(mesh, axis, periodic); fit > std::max(0.9, best_fit + 1e-9)) {
      best = axis;
      best_fit = fit;
    }
  }
  return best;
}

void split_pierced_edges(Mesh& mesh, const Axis& axis) {
  const RawMesh raw = mesh.raw();
  for (EdgeIndex e{0}; e.value < raw.edge_slots(); ++e.value) {
    if (!raw.is_live(e)) {
      continue;
    }
    const Flat a = axis.flatten(raw.position(half_edge_of(e, 0)));
    const Flat b = axis.flatten(raw.position(half_edge_of(e, 1)));
    if (along(a, b) < 0 && !axis.holds(a) && !axis.holds(b)) {
      const double t = along(a, a - b) / std::norm(a - b);
      if (axis.holds(a + t * (b - a))) {
        split_edge(mesh, mesh.handle(half_edge_of(e, 0)), t);
      }
    }
  }
}

/// Pokes a face where the axis meets it. The weights are Floater's mean value coordinates, which
/// in a triangle are the barycentric ones.
void poke_at_axis(Mesh& mesh, Face face, std::span<const Flat> outline) {
  const RawMesh raw = mesh.raw();
  const std::size_t size = outline.size();
  const auto half_tangent = [&](std::size_t i) {
    return std::tan(std::arg(outline[(i + 1) % size] / outline[i % size]) / 2);
  };
  std::vector<WeightedRow> corners;
  double total = 0;
  for (std::size_t i = 0; const CornerIndex c : raw.corners(face.index())) {
    corners.push_back(
        {c.value, (half_tangent(i + size - 1) + half_tangent(i)) / std::abs(outline[i])});
    total += corners[i++].weight;
  }
  std::vector<WeightedRow> points;
  const Vec3 base = raw.position(raw.half_edge(face.index()));
  Vec3 offset;
  for (WeightedRow& corner : corners) {
    corner.weight /= total;
    points.push_back({raw.point(CornerIndex{corner.row}).value, corner.weight});
    offset += corner.weight * (raw.position(CornerIndex{corner.row}) - base);
  }
  const Point pole = poke_face(mesh, face);
  mesh.position(pole) = base + offset;
  mesh.attributes<Point>().blend(pole.index().value, points);
  const CornerIndex first = *raw.corners(pole.index()).begin();
  mesh.attributes<Corner>().blend(first.value, corners);
  for (const CornerIndex c : raw.corners(pole.index())) {
    mesh.attributes<Corner>().copy(c.value, first.value);
  }
}

/// Whether a face with a corner on the axis reaches half way round it, as one does whose edge was
/// split there.
bool spans_half_turn(std::span<const Flat> outline, const Axis& axis) {
  double sweep = 0;
  for (Flat before = outline.back(); const Flat at : outline) {
    sweep += axis.holds(before) || axis.holds(at) ? 0 : std::arg(at / before);
    before = at;
  }
  return std::abs(sweep) > std::numbers::pi - 1e-3;
}

/// Says whether it met a concave face, which it triangulates for the next round.
bool split_pierced_faces(Mesh& mesh, const Axis& axis) {
  bool triangulated = false;
  std::vector<Flat> outline;
  for (const Face face : snapshot(mesh.faces())) {
    outline.clear();
    for (const PointIndex p : mesh.raw().points(face.index())) {
      outline.push_back(axis.flatten(mesh.raw().position(p)));
    }
    int winding = 0;
    std::size_t left_turns = 0;
    for (Flat before = outline.back(); const Flat at : outline) {
      const bool left = wedge(before, at) > 0;
      left_turns += left ? 1 : 0;
      winding += before.imag() <= 0 && at.imag() > 0 && left ? 1 : 0;
      winding -= before.imag() > 0 && at.imag() <= 0 && !left ? 1 : 0;
      before = at;
    }
    const bool has_pole = std::ranges::any_of(outline, [&](Flat at) { return axis.holds(at); });
    if (has_pole ? !spans_half_turn(outline, axis) : winding == 0) {
      continue;
    }
    if (!has_pole && (left_turns == 0 || left_turns == outline.size())) {
      poke_at_axis(mesh, face, outline);
    } else if (outline.size() > 3) {
      triangulate_face(mesh, face);
      triangulated = true;
    }
  }
  return triangulated;
}

}  // namespace

std::vector<bool> make_poles(Mesh& mesh, int axis, float Vec2f::* periodic) {
  const Axis line = find_axis(mesh, axis, periodic);
  do {
    split_pierced_edges(mesh, line);
  } while (split_pierced_faces(mesh, line));
  std::vector<bool> poles(mesh.raw().point_slots());
  for (const PointIndex p : mesh.raw().points()) {
    poles[p.value] = line.holds(line.flatten(mesh.raw().position(p)));
  }
  return poles;
}

}  // namespace arris::detail
