// Loop and Catmull-Clark. Both refine the mesh in place, so the kernel's edits carry the attributes
// and keep the cuts; only the positions are worked out here.

#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/triangulate.h>
#include <arris/parallel.h>
#include <arris/raw_edit.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "edge_traits.h"
#include "face_limit.h"
#include "unwelded.h"

namespace arris {
namespace {

enum class Scheme : std::uint8_t { loop, catmull_clark };

/// Positions or morph offsets for the next level, by the element of this level that makes each.
struct Refined {
  IndexedArray<PointIndex, Vec3> at_point;
  IndexedArray<EdgeIndex, Vec3> at_edge;
  IndexedArray<FaceIndex, Vec3> at_face;
};

template <class T>
struct PointValues {
  RawMesh raw;
  std::span<const T> values;

  [[nodiscard]] Vec3 of(PointIndex p) const { return Vec3::from(values[p.value]); }
  [[nodiscard]] Vec3 at(CornerIndex c) const { return of(raw.point(c)); }
};

struct CornerUvs {
  RawMesh raw;
  std::span<const Vec2f> uvs;

  [[nodiscard]] Vec3 of(PointIndex p) const {
    return raw.vertex(p) ? at(*raw.corners(p).begin()) : Vec3{};
  }
  [[nodiscard]] Vec3 at(CornerIndex c) const { return {uvs[c.value].x, uvs[c.value].y, 0}; }

  /// Marks with NaN what lies on a seam.
  void leave_out_seams(const MateTable& mates, Refined& refined) const {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    for (const CornerIndex c : raw.corners()) {
      if (at(c) != of(raw.point(c))) {
        refined.at_point[raw.point(c)].x = kNan;
      }
      const HalfEdgeIndex other = mates.across(c);
      if (other ? at(c) != at(raw.next(other)) || at(other) != at(raw.next(c))
                : !mates.is_open(edge_of(c))) {
        refined.at_edge[edge_of(c)].x = kNan;
      }
    }
  }
};

/// The weights of one level.
class Rules {
 public:
  Rules(const Mesh& mesh, const MateTable& mates, const remodel::EdgeTraits& traits, Scheme scheme)
      : raw_(mesh.raw()),
        mates_(mates),
        traits_(traits),
        scheme_(scheme),
        is_pinched_(remodel::find_pinches(mesh)) {}

  /// `values.of(point)` is a point's value, and `values.at(corner)` that within the corner's face.
  template <class Values>
  [[nodiscard]] Refined apply(const Values& values, const Context& context) const {
    Refined refined;
    refined.at_point.resize(raw_.point_slots());
    refined.at_edge.resize(raw_.edge_slots());
    if (scheme_ == Scheme::catmull_clark) {
      refined.at_face.resize(raw_.face_slots());
      parallel_for_each<FaceIndex>(context, raw_,
                                   [&](FaceIndex f) { refined.at_face[f] = at_face(values, f); });
    }
    parallel_for_each<EdgeIndex>(
        context, raw_, [&](EdgeIndex e) { refined.at_edge[e] = at_edge(values, refined, e); });
    parallel_for_each<PointIndex>(
        context, raw_, [&](PointIndex p) { refined.at_point[p] = at_point(values, refined, p); });
    return refined;
  }

 private:
  // Each rule sums offsets, not values, to stay exact far from the origin.

  template <class Values>
  [[nodiscard]] Vec3 at_face(const Values& values, FaceIndex face) const {
    const Vec3 first = values.at(raw_.half_edge(face));
    Vec3 sum;
    double count = 0;
    for (const CornerIndex c : raw_.corners(face)) {
      sum += values.at(c) - first;
      ++count;
    }
    return first + sum / count;
  }

  template <class Values>
  [[nodiscard]] Vec3 at_edge(const Values& values, const Refined& refined, EdgeIndex e) const {
    const HalfEdgeIndex h = remodel::inner_side(raw_, e);
    const Vec3 from = values.at(h);
    const Vec3 middle = from + 0.5 * (values.at(raw_.next(h)) - from);
    if ((traits_[e] & (remodel::kCreases | remodel::kEcho)) != 0) {
      return middle;
    }
    const auto pull = [&](HalfEdgeIndex side) {
      return scheme_ == Scheme::loop ? (values.at(raw_.prev(side)) - middle) / 8
                                     : (refined.at_face[raw_.face(side)] - middle) / 4;
    };
    return middle + (pull(h) + pull(mates_.across(h)));
  }

  template <class Values>
  [[nodiscard]] Vec3 at_point(const Values& values, const Refined& refined, PointIndex p) const {
    const Vec3 own = values.of(p);
    Vec3 to_neighbors;
    Vec3 along_creases;
    Vec3 to_faces;
    double valence = 0;
    int creases = 0;
    int branches = 0;
    for (const HalfEdgeIndex h : raw_.outgoing(p)) {
      if (scheme_ == Scheme::catmull_clark && !raw_.is_border(h)) {
        to_faces += refined.at_face[raw_.face(h)] - own;
      }
      if (const remodel::Traits traits = traits_[edge_of(h)]; traits != remodel::kEcho) {
        const Vec3 step = values.at(raw_.is_border(h) ? twin(h) : raw_.next(h)) - own;
        to_neighbors += step;
        ++valence;
        branches += (traits & remodel::kBranch) != 0 ? 1 : 0;
        if ((traits & remodel::kCreases) != 0) {
          along_creases += step;
          ++creases;
        }
      }
    }
    if (valence == 0 || creases > 2 || branches == 1 || is_pinched_[p.value]) {
      return own;
    }
    if (creases == 2) {
      return own + along_creases / 8;
    }
    if (scheme_ == Scheme::catmull_clark) {
      return own + (to_neighbors + to_faces) / (valence * valence);
    }
    const double root = (3 + (2 * std::cos(2 * std::numbers::pi / valence))) / 8;
    return own + (0.625 - (root * root)) / valence * to_neighbors;
  }

  RawMesh raw_;
  const MateTable& mates_;
  const remodel::EdgeTraits& traits_;
  Scheme scheme_;
  std::vector<bool> is_pinched_;
};

/// Splits every edge and face once, and remembers which element made each new point.
class Refiner {
 public:
  explicit Refiner(Mesh& mesh)
      : mesh_(mesh),
        raw_(mesh.raw()),
        old_points_(snapshot(raw_.points())),
        old_faces_(snapshot(raw_.faces())) {}

  void split_edges(const MateTable& mates, const remodel::EdgeTraits& traits) {
    // The table of mates does not outlast an edit, so list each group first, running one way.
    struct Side {
      HalfEdgeIndex h;
      bool leads;
    };
    Array<Side> sides;
    sides.reserve(mesh_.edge_count());
    for (const EdgeIndex e : raw_.edges()) {
      if (traits[e] != remodel::kEcho) {
        sides.push_back({half_edge_of(e), true});
        for (EdgeIndex mate = mates.next(e); mate != e; mate = mates.next(mate)) {
          const bool agrees = raw_.point(half_edge_of(mate)) == raw_.point(half_edge_of(e));
          sides.push_back({half_edge_of(mate, agrees ? 0 : 1), false});
        }
      }
    }
    edge_points_.reserve(sides.size());
    is_old_.resize(raw_.point_slots() + sides.size());
    for (const PointIndex p : old_points_) {
      is_old_[p.value] = true;
    }
    for (const auto& [h, leads] : sides) {
      if (leads) {
        edge_points_.emplace_back(
            edge_of(h), raw_add_point_between(mesh_, raw_.point(h), raw_.point(twin(h)), 0.5));
      }
      raw_split_edge(mesh_, h, edge_points_.back().second, 0.5, Triangles::make_quads);
    }
  }

  void split_faces(Scheme scheme) {
    // Listing many faces' corners before any edit lets the cache misses overlap.
    constexpr std::size_t kBatch = 64;
    std::vector<CornerIndex> corners;
    std::array<std::size_t, kBatch + 1> starts{};
    for (std::size_t first = 0; first < old_faces_.size(); first += kBatch) {
      const std::size_t count = std::min(kBatch, old_faces_.size() - first);
      corners.clear();
      for (std::size_t i = 0; i < count; ++i) {
        list_old_corners(old_faces_[first + i], corners);
        starts[i + 1] = corners.size();
      }
      for (std::size_t i = 0; i < count; ++i) {
        corners_ = std::span(corners).subspan(starts[i], starts[i + 1] - starts[i]);
        if (scheme == Scheme::loop) {
          cut_off_corners();
        } else {
          face_points_.emplace_back(old_faces_[first + i], make_quads());
        }
      }
    }
  }

  /// Calls `set(point, value)` for every point.
  template <class Set>
  void write(const Refined& refined, const Set& set) const {
    for (const PointIndex p : old_points_) {
      set(p, refined.at_point[p]);
    }
    for (const auto& [edge, p] : edge_points_) {
      set(p, refined.at_edge[edge]);
    }
    for (const auto& [face, p] : face_points_) {
      set(p, refined.at_face[face]);
    }
  }

 private:
  void list_old_corners(FaceIndex face, std::vector<CornerIndex>& corners) const {
    const CornerIndex any = raw_.half_edge(face);
    const CornerIndex first = is_old_[raw_.point(any).value] ? any : raw_.next(any);
    CornerIndex corner = first;
    do {
      corners.push_back(corner);
      corner = raw_.next(raw_.next(corner));
    } while (corner != first);
  }

  // Each of `corners_` leads from an old corner to the new point in the middle of its side.

  void cut_off_corners() {
    const HalfEdgeIndex first = raw_split_face(mesh_, corners_[0], corners_[1]);
    const HalfEdgeIndex second = raw_split_face(mesh_, first, corners_[2]);
    raw_split_face(mesh_, second, corners_[0]);
  }

  PointIndex make_quads() {
    const HalfEdgeIndex chord = raw_split_face(mesh_, corners_[0], corners_[1]);
    const PointIndex center =
        raw_add_point_between(mesh_, raw_.point(chord), raw_.point(twin(chord)), 0.5);
    const HalfEdgeIndex outward = raw_split_edge(mesh_, chord, center, 0.5, Triangles::make_quads);
    blend_corners(Element::point, center.value, [&](CornerIndex c) { return raw_.point(c); });
    blend_corners(Element::vertex, raw_.origin(outward).value,
                  [&](CornerIndex c) { return raw_.origin(c); });
    blend_corners(Element::corner, outward.value, [](CornerIndex c) { return c; });
    mesh_.attributes<Corner>().copy(twin(chord).value, outward.value);
    for (const HalfEdgeIndex into_middle : corners_.subspan(2)) {
      raw_split_face(mesh_, chord, into_middle);
    }
    return center;
  }

  template <class RowOf>
  void blend_corners(Element kind, std::uint32_t to, const RowOf& row_of) {
    sources_.clear();
    for (const CornerIndex c : corners_) {
      sources_.push_back({row_of(c).value, 1 / static_cast<double>(corners_.size())});
    }
    mesh_.attributes(kind).blend(to, sources_);
  }

  Mesh& mesh_;
  RawMesh raw_;
  std::vector<PointIndex> old_points_;
  std::vector<FaceIndex> old_faces_;
  std::vector<bool> is_old_;
  std::vector<std::pair<EdgeIndex, PointIndex>> edge_points_;
  std::vector<std::pair<FaceIndex, PointIndex>> face_points_;
  std::span<const CornerIndex> corners_;
  std::vector<WeightedRow> sources_;
};

void refine_once(Mesh& mesh, Scheme scheme, bool smooth_uvs, const Context& context) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh);
  const remodel::EdgeTraits traits = remodel::find_creases(mesh, mates);
  const Rules rules(mesh, mates, traits, scheme);
  const Refined positions = rules.apply(PointValues<Vec3>{raw, mesh.raw_positions()}, context);
  std::vector<std::pair<AttributeColumn*, Refined>> morphs;
  for (AttributeColumn& column : mesh.attributes<Point>().columns()) {
    if (column.type() == ValueType::vec3f && column.rules().meaning == Meaning::offset) {
      morphs.emplace_back(&column,
                          rules.apply(PointValues<Vec3f>{raw, column.values<Vec3f>()}, context));
    }
  }
  std::vector<std::pair<AttributeColumn*, Refined>> uv_sets;
  for (AttributeColumn& column : mesh.attributes<Corner>().columns()) {
    if (smooth_uvs && column.type() == ValueType::vec2f &&
        column.name().starts_with(attributes::kUv.name)) {
      const CornerUvs uvs{raw, column.values<Vec2f>()};
      uvs.leave_out_seams(mates, uv_sets.emplace_back(&column, rules.apply(uvs, context)).second);
    }
  }
  Refiner refiner(mesh);
  refiner.split_edges(mates, traits);
  refiner.split_faces(scheme);
  refiner.write(positions,
                [out = mesh.raw_positions()](PointIndex p, Vec3 value) { out[p] = value; });
  for (const auto& [column, offsets] : morphs) {
    refiner.write(offsets, [out = column->values<Vec3f>()](PointIndex p, Vec3 value) {
      out[p.value] = value.as<Vec3f>();
    });
  }
  for (const auto& [column, uvs] : uv_sets) {
    refiner.write(uvs, [raw, out = column->values<Vec2f>()](PointIndex p, Vec3 value) {
      for (const CornerIndex c : raw.corners(p)) {
        out[c.value] = std::isnan(value.x)
                           ? out[c.value]
                           : Vec2f{static_cast<float>(value.x), static_cast<float>(value.y)};
      }
    });
  }
}

absl::StatusOr<Report> refine(Mesh& mesh, Scheme scheme, int levels, std::size_t max_faces,
                              bool smooth_uvs, const Context& context) {
  if (levels < 0) {
    return absl::InvalidArgumentError("levels must be at least 0");
  }
  ARRIS_TRY(context.checkpoint(0));
  Report report = warn_if_unwelded(mesh);
  const std::size_t points = mesh.point_count();
  const std::size_t faces = mesh.face_count();
  if (levels > 0 && faces > 0) {
    const auto corners = static_cast<std::size_t>(std::ranges::distance(mesh.raw().corners()));
    const std::size_t after_one = scheme == Scheme::loop ? 4 * (corners - (2 * faces)) : corners;
    const double after_all = static_cast<double>(after_one) * std::pow(4.0, levels - 1);
    ARRIS_TRY(detail::FaceLimit(max_faces, 2).check_forecast(after_all));
    if (scheme == Scheme::loop) {
      ARRIS_TRY(triangulate(mesh, {}, context.without_progress()));
    }
    mesh.reserve(static_cast<std::size_t>(after_all) * (scheme == Scheme::loop ? 1 : 2));
    for (int level = 0; level < levels; ++level) {
      ARRIS_TRY(context.checkpoint(std::pow(4.0, level - levels)));
      refine_once(mesh, scheme, smooth_uvs, context);
    }
  }
  report.add("points_added", mesh.point_count() - points);
  report.add("faces_added", mesh.face_count() - std::min(faces, mesh.face_count()));
  return report;
}

}  // namespace

absl::StatusOr<Report> loop(Mesh& mesh, const LoopOptions& options, const Context& context) {
  return refine(mesh, Scheme::loop, options.levels, options.max_faces, options.smooth_uvs, context);
}

absl::StatusOr<Report> catmull_clark(Mesh& mesh, const CatmullClarkOptions& options,
                                     const Context& context) {
  return refine(mesh, Scheme::catmull_clark, options.levels, options.max_faces, options.smooth_uvs,
                context);
}

}  // namespace arris
