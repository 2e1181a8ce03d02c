#pragma once

#include <arris/mesh.h>

#include "remodel/feature_curves.h"
#include "remodel/source_surface.h"

namespace arris::remodel {

/// Gives points that have moved over a surface the values that it had where they now are.
class Resampler {
 public:
  Resampler(Mesh& mesh, const Mesh& source)
      : raw_(mesh.raw()),
        source_(source.raw()),
        points_(mesh.attributes<Point>(), source.attributes<Point>()),
        vertices_(mesh.attributes<Vertex>(), source.attributes<Vertex>()),
        corners_(mesh.attributes<Corner>(), source.attributes<Corner>()) {}

  /// For a point on no feature line, whose corners all get the same values.
  void sample(PointIndex p, const SourceSurface::Place& place) const {
    const CornerIndex a = source_.half_edge(place.face);
    const std::array from = {a, source_.next(a), source_.prev(a)};
    blend(points_, p, from, place.weights, [&](CornerIndex c) { return source_.point(c); });
    for (const CornerIndex corner : raw_.corners(p)) {
      sample_corner(corner, from, place.weights);
    }
  }

  /// For a point on a line, each side of which has values of its own.
  void sample(PointIndex p, const std::array<PointIndex, 2>& along,
              const FeatureCurves::Place& place) const {
    blend(points_, p, std::array{place.forward, place.backward}, {1 - place.t, place.t},
          [&](CornerIndex c) { return source_.point(c); });
    sample_side(find_half_edge(raw_, p, along[1]), along[0], place.forward, place.t);
    sample_side(find_half_edge(raw_, p, along[0]), along[1], place.backward, 1 - place.t);
  }

 private:
  template <class To, std::size_t Count, class RowOf>
  static void blend(const AttributeTransfer& transfer, To to,
                    const std::array<CornerIndex, Count>& from,
                    const std::array<double, Count>& weights, const RowOf& row_of) {
    std::array<WeightedRow, Count> sources;
    for (std::size_t i = 0; i < Count; ++i) {
      sources[i] = {row_of(from[i]).value, weights[i]};
    }
    transfer.blend(to.value, sources);
  }

  template <std::size_t Count>
  void sample_corner(CornerIndex to, const std::array<CornerIndex, Count>& from,
                     const std::array<double, Count>& weights) const {
    blend(corners_, to, from, weights, [](CornerIndex c) { return c; });
    blend(vertices_, raw_.origin(to), from, weights,
          [&](CornerIndex c) { return source_.origin(c); });
  }

  /// The corners from `first` counter-clockwise to the edge that reaches `until`.
  void sample_side(HalfEdgeIndex first, PointIndex until, HalfEdgeIndex from, double t) const {
    if (source_.is_border(from)) {
      return;
    }
    for (HalfEdgeIndex h = first; !raw_.is_border(h) && raw_.point(twin(h)) != until;
         h = twin(raw_.prev(h))) {
      sample_corner(h, std::array{from, source_.next(from)}, {1 - t, t});
    }
  }

  RawMesh raw_;
  RawMesh source_;
  AttributeTransfer points_;
  AttributeTransfer vertices_;
  AttributeTransfer corners_;
};

}  // namespace arris::remodel
