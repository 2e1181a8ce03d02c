#include <arris/parallel.h>
#include <arris/resample.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "attributes/corner_shares.h"

namespace arris {
namespace {

/// A share of a face's or an edge's size that is far above rounding and far below any detail.
constexpr double kHair = 1e-6;

/// For each face, a number that it shares with all those that it reaches without crossing a seam.
std::vector<std::size_t> find_charts(RawMesh raw, const AttributeTable& corners) {
  boost::disjoint_sets_with_storage<> sets(raw.face_slots());
  for (const EdgeIndex e : raw.edges()) {
    const HalfEdgeIndex h = half_edge_of(e);
    if (!raw.is_border(e) && corners.equal(h.value, raw.next(twin(h)).value) &&
        corners.equal(twin(h).value, raw.next(h).value)) {
      sets.union_set(raw.face(h).value, raw.face(twin(h)).value);
    }
  }
  std::vector<std::size_t> charts(raw.face_slots());
  for (std::size_t face = 0; face < charts.size(); ++face) {
    charts[face] = sets.find_set(face);
  }
  return charts;
}

/// Copies where one source has all the weight, as a blend would round.
void carry(const AttributeTransfer& transfer, std::uint32_t to,
           const std::array<WeightedRow, 3>& sources) {
  const auto whole = std::ranges::find(sources, 1.0, &WeightedRow::weight);
  if (whole != sources.end()) {
    transfer.copy(to, whole->row);
  } else {
    transfer.blend(to, sources);
  }
}

class Resampler {
 public:
  Resampler(Mesh& to, const Mesh& from, const Context& context)
      : to_(to), from_(from), context_(context), search_(from), under_(to.raw().face_slots()) {
    const AttributeTransfer faces(to.attributes<Face>(), from.attributes<Face>());
    parallel_for_each<FaceIndex>(context, to.raw(), [&](FaceIndex face) {
      under_[face.value] = place_under(to.handle(face));
      faces.copy(face.value, under_[face.value].face.value);
    });
  }

  /// `values` is the source's corner table, or a copy with fewer columns and so fewer seams.
  void fill_corners_and_points(const AttributeTable& values) {
    const RawMesh raw = to_.raw();
    const RawMesh old = from_.raw();
    const std::vector<std::size_t> charts = find_charts(old, values);
    const AttributeTransfer corners(to_.attributes<Corner>(), values);
    const AttributeTransfer vertices(to_.attributes<Vertex>(), from_.attributes<Vertex>());
    const AttributeTransfer points(to_.attributes<Point>(), from_.attributes<Point>());

    std::vector<Vec3> centers(raw.face_slots());
    parallel_for_each<FaceIndex>(context_, raw, [&](FaceIndex face) {
      centers[face.value] = face_center(to_, to_.handle(face));
    });
    parallel_for_each<PointIndex>(context_, raw, [&](PointIndex p) {
      SurfacePoint place = raw.vertex(p) ? SurfacePoint{} : search_.nearest(raw.position(p));
      for (const CornerIndex c : raw.corners(p)) {
        const std::uint32_t face = raw.face(c).value;
        place = place_near(raw.position(p), centers[face], under_[face], charts);
        carry(corners, c.value, place.corners);
        carry(vertices, raw.origin(c).value, detail::on_vertices(old, place.corners));
      }
      if (place.face) {
        carry(points, p.value, detail::on_points(old, place.corners));
      }
    });
  }

  void fill_edges() {
    const RawMesh raw = to_.raw();
    const RawMesh old = from_.raw();
    const AttributeTransfer edges(to_.attributes<Edge>(), from_.attributes<Edge>());
    const AttributeTransfer sides(to_.attributes<HalfEdge>(), from_.attributes<HalfEdge>());
    for (const EdgeIndex e : raw.edges()) {
      const HalfEdgeIndex h = half_edge_of(e);
      const Vec3 along = raw.position(twin(h)) - raw.position(h);
      const Vec3 middle = raw.position(h) + (along / 2);
      const SurfacePoint place = search_.nearest(middle);
      if (!place.face) {
        continue;
      }
      for (const WeightedRow& corner : place.corners) {
        const HalfEdgeIndex side{corner.row};
        const Vec3 way = normalized(old.position(twin(side)) - old.position(side));
        const double astray =
            length(cross(way, along)) + length(cross(way, middle - old.position(side)));
        if (way != Vec3{} && astray < kHair * length(along)) {
          const HalfEdgeIndex same_way = dot(way, along) > 0 ? side : twin(side);
          edges.copy(e.value, edge_of(side).value);
          sides.copy(h.value, same_way.value);
          sides.copy(twin(h).value, twin(same_way).value);
        }
      }
    }
  }

 private:
  /// Of the two sides of a double-sided sheet, it takes the one that faces the same way.
  [[nodiscard]] SurfacePoint place_under(Face face) const {
    const Vec3 center = face_center(to_, face);
    const Vec3 area = vector_area(to_, face);
    const auto agrees = [&](FaceIndex f) { return dot(vector_area(from_.raw(), f), area) > 0; };
    SurfacePoint any = search_.nearest(center);
    if (!any.face) {  // So far away that the distance overflows.
      any.face = *from_.raw().faces().begin();
      any.corners.fill({from_.raw().half_edge(any.face).value, 1});
    }
    const SurfacePoint facing =
        agrees(any.face)
            ? any
            : search_.nearest(center, agrees, any.distance + (kHair * std::sqrt(length(area))));
    return facing.face ? facing : any;
  }

  /// A place on a seam has two values, even within one chart. A step toward the centre of the face
  /// picks the side.
  [[nodiscard]] SurfacePoint place_near(Vec3 corner, Vec3 center, const SurfacePoint& under,
                                        const std::vector<std::size_t>& charts) const {
    const double hair = kHair * length(center - corner);
    const SurfacePoint inside = search_.nearest(
        corner + (kHair * (center - corner)),
        [&](FaceIndex f) { return charts[f.value] == charts[under.face.value]; },
        length(under.position - corner) + (2 * hair));
    if (!inside.face) {
      return under;
    }
    const SurfacePoint exact = search_.nearest(
        corner, [&](FaceIndex f) { return f == inside.face; }, inside.distance + (2 * hair));
    return exact.face ? exact : inside;
  }

  Mesh& to_;
  const Mesh& from_;
  const Context& context_;
  SurfaceSearch search_;
  /// The place nearest to each new face's centre.
  std::vector<SurfacePoint> under_;
};

void resample_all(Mesh& to, const Mesh& from, const Context& context) {
  bool has_any = false;
  for (const Element kind : kAllElements) {
    for (const AttributeColumn& column : from.attributes(kind).columns()) {
      to.attributes(kind).remove(column.name());
      has_any = true;
    }
    to.attributes(kind).add_columns_of(from.attributes(kind), context);
  }
  if (!has_any || from.face_count() == 0) {
    return;
  }
  Resampler resampler(to, from, context);
  resampler.fill_corners_and_points(from.attributes<Corner>());
  // A hard edge is no seam for UVs or colours, so those are taken again from their own charts.
  AttributeTable unshaded = from.attributes<Corner>();
  bool is_shaded = false;
  for (const AttributeColumn& column : from.attributes<Corner>().columns()) {
    is_shaded |= column.rules().meaning != Meaning::none && unshaded.remove(column.name());
  }
  if (is_shaded && !unshaded.empty()) {
    resampler.fill_corners_and_points(unshaded);
  }
  if (!from.attributes<Edge>().empty() || !from.attributes<HalfEdge>().empty()) {
    resampler.fill_edges();
  }
}

}  // namespace

absl::Status resample_attributes(Mesh& to, const Mesh& from, const AttributeFilter& takes,
                                 const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  Mesh source = from;
  for (const Element kind : kAllElements) {
    for (const AttributeColumn& column : from.attributes(kind).columns()) {
      if (takes && !takes(kind, column)) {
        source.attributes(kind).remove(column.name());
      }
    }
  }
  resample_all(to, source, context);
  return absl::OkStatus();
}

}  // namespace arris
