#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "model/chamfer.h"
#include "model/crossings.h"

namespace arris::detail {
namespace {

/// Divides first and moves last, so that values blend on the flat chamfer.
class ChamferRounder {
 public:
  ChamferRounder(Mesh& mesh, int segments) : mesh_(mesh), segments_(segments) {}

  void divide_strip(const Chamfer::Strip& strip) {
    const std::vector<Point> first = arc_of(strip.ends[0]);
    const std::vector<Point> second = arc_of(strip.ends[1]);
    std::vector<Face> parts = {strip.face};
    for (int i = 1; i < segments_; ++i) {
      connect(parts, first[i], second[segments_ - i]);
    }
    faces_.insert(faces_.end(), parts.begin(), parts.end());
  }

  /// A dome of rings round one point.
  void divide_patch(Face patch, std::span<const Point> corners) {
    const std::vector<Point> rim = snapshot(mesh_.points(patch));
    const Vec3 normal = face_normal(mesh_, patch);
    Vec3 flat;
    Vec3 bent;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Point next = corners[(i + 1) % corners.size()];
      const auto arc = arcs_.find(std::minmax(corners[i], next));
      const Vec3 middle = (mesh_.position(corners[i]) + mesh_.position(next)) / 2;
      flat += middle / static_cast<double>(corners.size());
      bent +=
          (arc != arcs_.end() ? arc->second.middle : middle) / static_cast<double>(corners.size());
    }
    // This puts the apex of a cube's corner on its sphere.
    constexpr double kOvershoot = 0.7673;
    const Vec3 apex = bent + (kOvershoot * (bent - flat));

    const Point hub = poke_face(mesh_, patch);
    places_[hub] = apex;
    const int rings = (segments_ + 1) / 2;
    std::vector<std::vector<Point>> spokes;
    for (const Point foot : rim) {
      const Vec3 start = places_.contains(foot) ? places_[foot] : mesh_.position(foot);
      spokes.push_back(divide_edge(foot, hub, rings, [&](double t) {
        return start + (t * (apex - start)) + (t * (1 - t) * dot(apex - start, normal) * normal);
      }));
    }
    for (const Corner corner : snapshot(mesh_.corners(hub))) {
      std::vector<Face> parts = {mesh_.face(corner)};
      const HalfEdge out = mesh_.half_edge(corner);
      const auto spoke_through = [&](Vertex v) {
        return *std::ranges::find(spokes, mesh_.point(v),
                                  [&](const auto& spoke) { return spoke[rings - 1]; });
      };
      const std::vector<Point> first = spoke_through(mesh_.target(out));
      const std::vector<Point> second = spoke_through(mesh_.origin(mesh_.prev(out)));
      for (int i = 1; i < rings; ++i) {
        connect(parts, first[i], second[i]);
      }
      faces_.insert(faces_.end(), parts.begin(), parts.end());
    }
  }

  /// Where arcs would run into each other, as at a corner that is both convex and concave, they
  /// stay flatter.
  std::vector<Face> bend() {
    const std::vector<std::pair<Point, Vec3>> moves(places_.begin(), places_.end());
    const std::vector<double> shares = shares_without_crossing(mesh_, moves);
    for (std::size_t n = 0; const auto& [point, place] : moves) {
      mesh_.position(point) = place + ((1 - shares[n++]) * (mesh_.position(point) - place));
    }
    return faces_;
  }

 private:
  struct Arc {
    std::vector<Point> points;
    Vec3 middle;
  };

  /// Returns the points from end to end. Each new one is bound for `place_at(share)`.
  template <class PlaceAt>
  std::vector<Point> divide_edge(Point from, Point to, int parts, const PlaceAt& place_at) {
    std::vector<Point> points = {from};
    for (int i = 1; i < parts; ++i) {
      points.push_back(split_edge(mesh_, find_half_edge(mesh_, points.back(), to),
                                  1.0 / (parts - i + 1), Triangles::make_quads));
      places_[points.back()] = place_at(static_cast<double>(i) / parts);
    }
    points.push_back(to);
    return points;
  }

  /// From left to right: a quarter of an ellipse that leaves each face along it.
  std::vector<Point> arc_of(const Chamfer::End& end) {
    if (end.left == end.right) {
      std::vector<Point> taper(segments_ + 1, end.left);
      return taper;
    }
    const std::pair<Point, Point> key = std::minmax(end.left, end.right);
    if (!arcs_.contains(key)) {
      const Vec3 a = mesh_.position(key.first);
      const Vec3 b = mesh_.position(key.second);
      const Vec3 tip = end.origin + (dot(((a + b) / 2) - end.origin, end.along) * end.along);
      const auto place_at = [&](double t) {
        const double turn = t * std::numbers::pi / 2;
        return tip + ((1 - std::sin(turn)) * (a - tip)) + ((1 - std::cos(turn)) * (b - tip));
      };
      arcs_[key] = {divide_edge(key.first, key.second, segments_, place_at), place_at(0.5)};
    }
    std::vector<Point> points = arcs_[key].points;
    if (key.first != end.left) {
      std::ranges::reverse(points);
    }
    return points;
  }

  /// Divides whichever of the last two parts has both points.
  void connect(std::vector<Face>& parts, Point a, Point b) {
    for (const Face face : std::span(parts).last(std::min<std::size_t>(parts.size(), 2))) {
      const auto corners = mesh_.corners(face);
      const auto from = std::ranges::find(corners, a, [&](Corner c) { return mesh_.point(c); });
      const auto to = std::ranges::find(corners, b, [&](Corner c) { return mesh_.point(c); });
      if (from != corners.end() && to != corners.end()) {
        if (const absl::StatusOr<HalfEdge> side = split_face(mesh_, *from, *to); side.ok()) {
          std::iter_swap(std::ranges::find(parts, face), parts.end() - 1);
          parts.push_back(mesh_.face(mesh_.twin(*side)));
        }
        return;
      }
    }
  }

  Mesh& mesh_;
  int segments_;
  std::map<std::pair<Point, Point>, Arc> arcs_;
  std::map<Point, Vec3> places_;
  std::vector<Face> faces_;
};

}  // namespace

std::vector<Face> round_chamfer(Mesh& mesh, const Chamfer& chamfer, int segments) {
  std::vector<std::vector<Point>> corners(chamfer.patches.size());
  std::ranges::transform(chamfer.patches, corners.begin(), [&](const Chamfer::Patch& patch) {
    return snapshot(mesh.points(patch.face));
  });
  ChamferRounder rounder(mesh, segments);
  for (const Chamfer::Strip& strip : chamfer.strips) {
    rounder.divide_strip(strip);
  }
  for (std::size_t n = 0; n < corners.size(); ++n) {
    rounder.divide_patch(chamfer.patches[n].face, corners[n]);
  }
  return rounder.bend();
}

}  // namespace arris::detail
