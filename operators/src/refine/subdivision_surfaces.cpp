// Loop and Catmull-Clark. The kernel splits the faces, and so carries the attributes and keeps the
// cuts; only the positions are worked out here.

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
  [[nodiscard]] Vec3 at_end(HalfEdgeIndex h) const { return at(twin(h)); }
};

struct CornerUvs {
  RawMesh raw;
  std::span<const Vec2f> uvs;

  [[nodiscard]] Vec3 of(PointIndex p) const {
    return raw.vertex(p) ? at(*raw.corners(p).begin()) : Vec3{};
  }
  [[nodiscard]] Vec3 at(CornerIndex c) const { return {uvs[c.value].x, uvs[c.value].y, 0}; }
  [[nodiscard]] Vec3 at_end(HalfEdgeIndex h) const {
    return at(raw.is_border(h) ? twin(h) : raw.next(h));
  }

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
  Rules(const Mesh& mesh, const MateTable& mates, const std::vector<bool>& is_pinched,
        Scheme scheme)
      : raw_(mesh.raw()),
        mates_(mates),
        traits_(remodel::find_creases(mesh, mates)),
        scheme_(scheme),
        is_pinched_(is_pinched) {}

  /// `values.of(point)` is a point's value, and `at(h)` and `at_end(h)` are those within `h`'s
  /// face.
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

  /// Whether a mate stands for the edge.
  [[nodiscard]] bool is_echo(EdgeIndex e) const { return traits_[e] == remodel::kEcho; }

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
    return first + (1 / count) * sum;
  }

  template <class Values>
  [[nodiscard]] ARRIS_FLATTEN Vec3 at_edge(const Values& values, const Refined& refined,
                                           EdgeIndex e) const {
    const HalfEdgeIndex h = traits_[e] == 0 ? half_edge_of(e) : remodel::inner_side(raw_, e);
    const Vec3 from = values.at(h);
    const Vec3 middle = from + 0.5 * (values.at_end(h) - from);
    if ((traits_[e] & (remodel::kCreases | remodel::kEcho)) != 0) {
      return middle;
    }
    const auto pull = [&](HalfEdgeIndex side) {
      return scheme_ == Scheme::loop ? (values.at_end(raw_.next(side)) - middle) / 8
                                     : (refined.at_face[raw_.face(side)] - middle) / 4;
    };
    return middle + (pull(h) + pull(traits_[e] == 0 ? twin(h) : mates_.across(h)));
  }

  template <class Values>
  [[nodiscard]] ARRIS_FLATTEN Vec3 at_point(const Values& values, const Refined& refined,
                                            PointIndex p) const {
    const Vec3 own = values.of(p);
    Vec3 to_neighbors;
    Vec3 along_creases;
    Vec3 to_faces;
    double valence = 0;
    int creases = 0;
    int branches = 0;
    const auto add = [&](HalfEdgeIndex h) {
      if (scheme_ == Scheme::catmull_clark && !raw_.is_border(h)) {
        to_faces += refined.at_face[raw_.face(h)] - own;
      }
      if (const remodel::Traits traits = traits_[edge_of(h)]; traits != remodel::kEcho) {
        const Vec3 step = values.at_end(h) - own;
        to_neighbors += step;
        ++valence;
        if ((traits & remodel::kCreases) != 0) {
          along_creases += step;
          ++creases;
          branches += (traits & remodel::kBranch) != 0 ? 1 : 0;
        }
      }
    };
    for (const VertexIndex v : raw_.vertices(p)) {
      std::ranges::for_each(raw_.outgoing(v), add);
    }
    if (valence == 0 || creases > 2 || branches == 1 || is_pinched_[p.value]) {
      return own;
    }
    if (creases == 2) {
      return own + along_creases / 8;
    }
    if (scheme_ == Scheme::catmull_clark) {
      return own + (1 / (valence * valence)) * (to_neighbors + to_faces);
    }
    const double cosine = valence == 6 ? 0.5 : std::cos(2 * std::numbers::pi / valence);
    const double root = (3 + (2 * cosine)) / 8;
    return own + (0.625 - (root * root)) / valence * to_neighbors;
  }

  RawMesh raw_;
  const MateTable& mates_;
  remodel::EdgeTraits traits_;
  Scheme scheme_;
  const std::vector<bool>& is_pinched_;
};

/// Later levels run far quicker if the first spreads from edge to edge, and so puts neighbours
/// together. Positions play no part, so that the poses of one mesh get the same numbers.
Array<EdgeIndex> list_edges(RawMesh raw, bool spreads) {
  Array<EdgeIndex> edges;
  edges.reserve(raw.edge_slots());
  Array<std::uint8_t> is_listed(raw.edge_slots(), 0);
  const auto list = [&](EdgeIndex e) {
    if (std::exchange(is_listed[e.value], 1) == 0) {
      edges.push_back(e);
    }
  };
  for (std::size_t done = 0; const EdgeIndex seed : raw.edges()) {
    for (list(seed); spreads && done < edges.size(); ++done) {
      list(edge_of(raw.next(half_edge_of(edges[done], 0))));
      list(edge_of(raw.next(half_edge_of(edges[done], 1))));
    }
  }
  return edges;
}

void refine_once(Mesh& mesh, Scheme scheme, bool smooth_uvs, const std::vector<bool>& is_pinched,
                 std::span<const EdgeIndex> order, const Context& context) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh, MateTable::Scope::all, context);
  const Rules rules(mesh, mates, is_pinched, scheme);
  const Refined positions = rules.apply(PointValues<Vec3>{raw, mesh.raw_positions()}, context);
  std::vector<std::pair<std::string, Refined>> morphs;
  for (const AttributeColumn& column : mesh.attributes<Point>().columns()) {
    if (column.type() == ValueType::vec3f && column.rules().meaning == Meaning::offset) {
      morphs.emplace_back(column.name(),
                          rules.apply(PointValues<Vec3f>{raw, column.values<Vec3f>()}, context));
    }
  }
  std::vector<std::pair<std::string, Refined>> uv_sets;
  for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
    if (smooth_uvs && column.type() == ValueType::vec2f &&
        column.name().starts_with(attributes::kUv.name)) {
      const CornerUvs uvs{raw, column.values<Vec2f>()};
      uvs.leave_out_seams(mates,
                          uv_sets.emplace_back(column.name(), rules.apply(uvs, context)).second);
    }
  }
  const RawMiddles middles = raw_split_everything(
      mesh, mates, order, scheme == Scheme::loop ? Triangles::bisect : Triangles::make_quads,
      context);
  const auto write = [&](const Refined& refined, const auto& set) {
    const auto write_all = [&](const Array<Vec3>& values, const auto& point_of) {
      parallel_for(context, values.size(), [&](std::size_t begin, std::size_t end) {
        for (auto n = static_cast<std::uint32_t>(begin); n < end; ++n) {
          if (const PointIndex p = point_of(n); raw.is_live(p)) {
            set(p, values[n]);
          }
        }
      });
    };
    write_all(refined.at_point, [](std::uint32_t n) { return PointIndex{n}; });
    write_all(refined.at_edge, [&](std::uint32_t n) {
      return rules.is_echo({n}) ? PointIndex{} : middles.of_edges[{n}];
    });
    write_all(refined.at_face, [&](std::uint32_t n) { return middles.of_faces[{n}]; });
  };
  write(positions, [out = mesh.raw_positions()](PointIndex p, Vec3 value) { out[p] = value; });
  for (const auto& [name, offsets] : morphs) {
    const auto out = mesh.attributes<Point>().find(name)->values<Vec3f>();
    write(offsets, [&](PointIndex p, Vec3 value) { out[p.value] = value.as<Vec3f>(); });
  }
  for (const auto& [name, uvs] : uv_sets) {
    const auto out = mesh.attributes<Corner>().find(name)->values<Vec2f>();
    write(uvs, [&](PointIndex p, Vec3 value) {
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
    mesh.reserve(static_cast<std::size_t>(after_all * (scheme == Scheme::loop ? 1.1 : 2.2)));
    std::vector<bool> is_pinched = remodel::find_pinches(mesh);
    for (int level = 0; level < levels; ++level) {
      ARRIS_TRY(context.checkpoint(std::pow(4.0, level - levels)));
      is_pinched.resize(mesh.raw().point_slots());
      refine_once(mesh, scheme, smooth_uvs, is_pinched,
                  list_edges(mesh.raw(), level == 0 && levels > 1), context);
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
