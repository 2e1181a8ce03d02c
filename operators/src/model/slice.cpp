#include <absl/strings/str_format.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/slice.h>
#include <arris/remap.h>
#include <arris/surface_bounds.h>
#include <arris/tiny_faces.h>
#include <arris/transform.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "model/caps.h"
#include "unwelded.h"

namespace arris {
namespace {

class Slicer {
 public:
  Slicer(Mesh& mesh, Vec3 normal, double offset, double tolerance)
      : mesh_(mesh), raw_(mesh.raw()), normal_(normal), heights_(raw_.point_slots()) {
    for (const PointIndex p : raw_.points()) {
      const double height = dot(raw_.position(p), normal) - offset;
      heights_[p] = std::abs(height) > tolerance ? height : 0;
    }
  }
  /// For a copy of the other's mesh, upside down.
  Slicer(Mesh& copy, const Slicer& other)
      : mesh_(copy),
        raw_(copy.raw()),
        normal_(-other.normal_),
        heights_(other.heights_),
        is_upside_down_(true) {
    std::ranges::for_each(raw_.points(), [&](PointIndex p) { heights_[p] = -heights_[p]; });
  }

  /// Divides the faces that cross the plane, and returns how many edges it split.
  std::size_t divide() {
    for (const Face face : snapshot(mesh_.faces())) {
      if (crosses(face) && !crosses_once(face)) {
        triangulate_face(mesh_, face);
      }
    }
    std::size_t splits = 0;
    // From below to above, so that edges which coincide get the very same point.
    for (const HalfEdge h : snapshot(mesh_.half_edges())) {
      const double from = mesh_.contains(h) ? height(h.index()) : 0;
      if (const double to = from < 0 ? height(twin(h.index())) : 0; to > 0) {
        const PointIndex p =
            split_edge(mesh_, h, from / (from - to), Triangles::make_quads).index();
        heights_.resize(raw_.point_slots());
        heights_[p] = 0;
        ++splits;
      }
    }
    for (const Face face : snapshot(mesh_.faces())) {
      if (crosses(face)) {
        std::vector<Corner> ends = snapshot(mesh_.corners(face));
        std::erase_if(ends, [&](Corner c) { return height(c.index()) != 0; });
        split_face(mesh_, ends.front(), ends.back()).IgnoreError();
      }
    }
    return splits;
  }

  detail::CapCounts keep_below(bool caps) {
    std::vector<Face> above = snapshot(mesh_.faces());
    std::erase_if(above, [&](Face face) { return is_below(face.index()); });
    const std::vector<detail::CutSide> cut = caps ? find_cut() : std::vector<detail::CutSide>{};
    std::vector<Point> doomed = snapshot(mesh_.points());
    std::erase_if(doomed, [&](Point p) {
      const double own = heights_[p.index()];
      return !mesh_.vertex(p) && (own < 0 || (own == 0 && !is_upside_down_));
    });
    std::ranges::for_each(above, [&](Face face) { remove_face(mesh_, face); });
    const detail::CapCounts counts =
        cut.empty() ? detail::CapCounts{} : detail::add_caps(mesh_, cut, normal_);
    for (const Point point : doomed) {
      if (!mesh_.vertex(point)) {
        remove_point(mesh_, point);
      }
    }
    return counts;
  }

 private:
  [[nodiscard]] double height(CornerIndex c) const { return heights_[raw_.point(c)]; }

  [[nodiscard]] std::pair<double, double> span_of(FaceIndex face) const {
    std::pair<double, double> span;
    for (const CornerIndex c : raw_.corners(face)) {
      span = {std::min(span.first, height(c)), std::max(span.second, height(c))};
    }
    return span;
  }
  [[nodiscard]] bool crosses(Face face) const {
    const auto [low, high] = span_of(face.index());
    return low < 0 && high > 0;
  }
  /// Whether its outline meets the plane in just two places.
  [[nodiscard]] bool crosses_once(Face face) const {
    return std::ranges::count_if(raw_.corners(face.index()), [&](CornerIndex c) {
             return height(c) == 0 ||
                    (height(twin(c)) != 0 && (height(c) < 0) != (height(twin(c)) < 0));
           }) == 2;
  }
  [[nodiscard]] bool is_below(FaceIndex face) const {
    const auto [low, high] = span_of(face);
    const double rest = low + high != 0 ? -(low + high) : dot(vector_area(raw_, face), normal_);
    return rest > 0 || (rest == 0 && !is_upside_down_);
  }

  /// The sides in the plane that lose the face beyond them.
  [[nodiscard]] std::vector<detail::CutSide> find_cut() const {
    const auto places = places_of_points(raw_);
    struct Between {
      std::array<std::vector<HalfEdgeIndex>, 2> kept;
      bool loses_a_face = false;
    };
    std::map<std::pair<PointIndex, PointIndex>, Between> edges;
    for (const FaceIndex face : raw_.faces()) {
      const bool stays = is_below(face);
      for (const HalfEdgeIndex h : raw_.corners(face)) {
        const PointIndex a = places[raw_.point(h)];
        const PointIndex b = places[raw_.point(twin(h))];
        if (heights_[a] == 0 && heights_[b] == 0 && a != b) {
          Between& between = edges[std::minmax(a, b)];
          between.loses_a_face |= !stays;
          if (stays) {
            between.kept[a < b ? 0 : 1].push_back(h);
          }
        }
      }
    }
    std::vector<detail::CutSide> cut;
    for (const auto& [ends, between] : edges) {
      // Two kept sides that run against each other close the surface there themselves.
      for (std::size_t way = 0; way < 2 && between.loses_a_face; ++way) {
        for (std::size_t n = between.kept[1 - way].size(); n < between.kept[way].size(); ++n) {
          const HalfEdgeIndex h = between.kept[way][n];
          cut.push_back({mesh_.handle(h), mesh_.handle(places[raw_.point(twin(h))]),
                         mesh_.handle(places[raw_.point(h)])});
        }
      }
    }
    return cut;
  }

  Mesh& mesh_;
  RawMesh raw_;
  Vec3 normal_;
  IndexedArray<PointIndex, double> heights_;
  bool is_upside_down_ = false;
};

Report warn_of_miss(const Mesh& mesh, Vec3 normal, double offset) {
  double low = Bounds::kInfinity;
  double high = -low;
  for (const PointIndex p : mesh.raw().points()) {
    low = std::min(low, dot(mesh.raw().position(p), normal));
    high = std::max(high, dot(mesh.raw().position(p), normal));
  }
  Report report;
  if (low <= high && (offset < low || offset > high)) {
    report.add("meshes_missed", 1);
    report.warn(absl::StrFormat(
        "the plane misses it: along the normal it lies from %g to %g, so offset=%g is halfway", low,
        high, (low + high) / 2));
  }
  return report;
}

}  // namespace

absl::StatusOr<Report> slice(Mesh& mesh, const SliceOptions& options, const Context& context) {
  const Vec3 normal = normalized(options.normal);
  if (normal == Vec3{} || !std::isfinite(options.offset.value())) {
    return absl::InvalidArgumentError(
        "the plane needs a normal other than 0,0,0, and a finite offset");
  }
  if (!std::isfinite(options.gap.value()) || options.gap.value() < 0 ||
      (options.gap.value() > 0 && options.keep != SliceKeep::both)) {
    return absl::InvalidArgumentError("gap is a length of at least 0, and goes with keep=both");
  }
  ARRIS_TRY(context.checkpoint(0));
  // Points so near the plane count as on it, or the cut would make faces too small to keep.
  const double diagonal = surface_bounds(mesh).diagonal();
  const double offset = options.offset.resolve(diagonal);
  Report report = warn_of_miss(mesh, normal, offset);
  Slicer below(mesh, normal, offset, kTinyFaceSize * diagonal);
  report.add("edges_split", below.divide());
  report.add("caps", 0);
  const auto keep = [&](Slicer slicer) {
    const detail::CapCounts counts = slicer.keep_below(options.cap);
    report.add("caps", counts.caps);
    if (counts.open_sides > 0) {
      report.warn(
          "the cut runs into an open border, so it has no cap there; fill-holes closes one");
    }
  };
  if (options.keep == SliceKeep::both) {
    Mesh above = mesh;
    keep({above, below});
    keep(below);
    compact(above);
    apply_transform(above, Transform::translate(options.gap.resolve(diagonal) * normal));
    ARRIS_TRY(append(mesh, above));
  } else {
    keep(options.keep == SliceKeep::below ? below : Slicer(mesh, below));
  }
  return report;
}

}  // namespace arris
