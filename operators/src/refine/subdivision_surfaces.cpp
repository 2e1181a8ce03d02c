// Loop and Catmull-Clark. The kernel splits the faces, and so carries the attributes and keeps the
// cuts; only the positions are worked out here.

#include <arris/bulk_edit.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/triangulate.h>
#include <arris/parallel.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include "edge_traits.h"
#include "face_limit.h"
#include "unwelded.h"

namespace arris {
namespace {

enum class Scheme : std::uint8_t { loop, catmull_clark };

constexpr std::uint32_t kFacesPerBatch = 256;

using FaceValues = IndexedArray<FaceIndex, Vec3>;

/// Positions or morph offsets for the next level, by the element of this level that makes each.
struct Refined {
  IndexedArray<PointIndex, Vec3> at_point;
  IndexedArray<EdgeIndex, Vec3> at_edge;
  FaceValues at_face;
};

template <class T>
struct PointValues {
  RawMesh raw;
  std::span<const T> values;

  [[nodiscard]] Vec3 of(PointIndex p) const { return Vec3::from(values[p.value]); }
  [[nodiscard]] Vec3 at(CornerIndex c) const { return of(raw.point(c)); }
  [[nodiscard]] Vec3 at_end(HalfEdgeIndex h) const { return at(twin(h)); }
  ARRIS_ALWAYS_INLINE void prefetch(CornerIndex c) const {
    ARRIS_PREFETCH(&values[raw.point(c).value]);
  }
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
  ARRIS_ALWAYS_INLINE void prefetch(CornerIndex c) const { ARRIS_PREFETCH(&uvs[c.value]); }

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

template <class Values>
ARRIS_FLATTEN void set_faces(const Values& values, std::size_t begin, std::size_t end,
                             FaceValues& out) {
  const RawMesh raw = values.raw;
  // Steps round all the faces at once let the cache misses overlap.
  std::array<CornerIndex, kFacesPerBatch> ahead;
  std::size_t live = 0;
  for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
    if (raw.is_live(face)) {
      raw.prefetch(ahead[live++] = raw.half_edge(face));
    }
  }
  for (int step = 0; step < 3; ++step) {
    for (CornerIndex& c : std::span(ahead).first(live)) {
      values.prefetch(c);
      raw.prefetch(c = raw.next(c));
    }
  }
  for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
    if (raw.is_live(face)) {
      const CornerIndex start = raw.half_edge(face);
      const Vec3 first = values.at(start);
      Vec3 sum;
      double count = 1;
      for (CornerIndex c = raw.next(start); c != start; c = raw.next(c), ++count) {
        sum += values.at(c) - first;
      }
      out[face] = first + (1 / count) * sum;
    }
  }
}

/// The mean of each face's corners. Loop needs none.
template <class Values>
FaceValues face_means(const Values& values, Scheme scheme, const Context& context) {
  FaceValues means(scheme == Scheme::catmull_clark ? values.raw.face_slots() : 0);
  parallel_for(
      context, means.size(), [&](auto begin, auto end) { set_faces(values, begin, end, means); },
      kFacesPerBatch);
  return means;
}

/// The weights of one level. Each rule sums offsets, not values, to stay exact far from the origin.
class Rules {
 public:
  Rules(const Mesh& mesh, const std::vector<bool>& is_pinched, Scheme scheme)
      : raw_(mesh.raw()),
        mates_(mesh, MateTable::Scope::all),
        traits_(remodel::find_creases(mesh, mates_)),
        scheme_(scheme),
        is_pinched_(is_pinched),
        at_points_(raw_.point_slots(), Creases{}) {
    for (EdgeIndex e{0}; e.value < traits_.size(); ++e.value) {
      if ((traits_[e] & remodel::kCreases) != 0) [[unlikely]] {
        for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
          creases_.push_back(h);
          Creases& at_origin = at_points_[raw_.point(h)];
          at_origin.count = std::min<std::uint8_t>(at_origin.count + 1, 3);
          at_origin.has_one_branch ^= (traits_[e] & remodel::kBranch) != 0;
        }
      }
    }
  }

  /// `values.of(point)` is a point's value, and `at(h)` and `at_end(h)` are those within `h`'s
  /// face.
  template <class Values>
  [[nodiscard]] Refined apply(const Values& values, const Context& context) const {
    return apply(values, face_means(values, scheme_, context), context);
  }
  template <class Values>
  [[nodiscard]] Refined apply(const Values& values, FaceValues means,
                              const Context& context) const {
    Refined refined{{}, {}, std::move(means)};
    // A point's place holds the sum of its edges' pulls at first, so no one walks round it.
    refined.at_point.resize(raw_.point_slots());
    IndexedArray<PointIndex, std::uint32_t> valences(raw_.point_slots());
    parallel_for_each<PointIndex>(context, raw_, [&](PointIndex p) {
      refined.at_point[p] = {};
      valences[p] = 0;
    });
    refined.at_edge.resize(raw_.edge_slots());
    std::vector<Array<Pull>> lanes(lane_count(context));
    parallel_in_order(
        context, raw_.edge_slots(),
        [&](std::size_t begin, std::size_t end, std::size_t lane) {
          set_edges(values, begin, end, refined, lanes[lane]);
        },
        [&](std::size_t lane) {
          for (const auto& [offset, point, edges] : lanes[lane]) {
            refined.at_point[point] += offset;
            valences[point] += edges;
          }
        },
        2048);
    pull_along_creases(values, refined);
    parallel_for_each<PointIndex>(context, raw_, [&](PointIndex p) {
      const double weight = weight_at(p, valences[p]);
      refined.at_point[p] =
          weight != 0 ? values.of(p) + weight * refined.at_point[p] : values.of(p);
    });
    return refined;
  }

  [[nodiscard]] const MateTable& mates() const { return mates_; }
  /// Whether a mate stands for the edge.
  [[nodiscard]] bool is_echo(EdgeIndex e) const { return traits_[e] == remodel::kEcho; }

 private:
  struct Creases {
    /// Up to 3.
    std::uint8_t count;
    bool has_one_branch;
  };
  struct Pull {
    Vec3 offset;
    PointIndex point;
    /// Mates count as one edge.
    std::uint32_t edges;
  };

  /// Also lists what each edge, and for Catmull-Clark each face beside it, brings to its ends.
  template <class Values>
  ARRIS_FLATTEN void set_edges(const Values& values, std::size_t begin, std::size_t end,
                               Refined& refined, Array<Pull>& pulls) const {
    const bool has_faces = scheme_ == Scheme::catmull_clark;
    pulls.resize(2 * (end - begin));
    Pull* out = pulls.data();
    for (EdgeIndex e{static_cast<std::uint32_t>(begin)}; e.value < end; ++e.value) {
      if (const EdgeIndex soon{e.value + 32}; raw_.is_live(soon)) {
        for (const HalfEdgeIndex h : {half_edge_of(soon, 0), half_edge_of(soon, 1)}) {
          values.prefetch(h);
          ARRIS_PREFETCH(&refined.at_point[raw_.point(h)]);
          if (has_faces && raw_.face(h)) {
            ARRIS_PREFETCH(&refined.at_face[raw_.face(h)]);
          }
        }
      }
      if (!raw_.is_live(e)) {
        continue;
      }
      const remodel::Traits traits = traits_[e];
      const HalfEdgeIndex h = traits == 0 ? half_edge_of(e) : remodel::inner_side(raw_, e);
      const Vec3 from = values.at(h);
      const Vec3 to = values.at_end(h);
      const Vec3 middle = from + 0.5 * (to - from);
      const auto pull_on_middle = [&](HalfEdgeIndex side) {
        return has_faces ? (refined.at_face[raw_.face(side)] - middle) / 4
                         : (values.at_end(raw_.next(side)) - middle) / 8;
      };
      const auto pull_on_end = [&](HalfEdgeIndex side, Vec3 own, Vec3 other) {
        const Vec3 step = traits == remodel::kEcho ? Vec3{} : other - own;
        const FaceIndex face = raw_.face(side);
        return Pull{has_faces && face ? step + (refined.at_face[face] - own) : step,
                    raw_.point(side), traits == remodel::kEcho ? 0U : 1U};
      };
      *out++ = pull_on_end(h, from, to);
      *out++ = pull_on_end(twin(h), to, from);
      refined.at_edge[e] =
          (traits & (remodel::kCreases | remodel::kEcho)) != 0
              ? middle
              : middle +
                    (pull_on_middle(h) + pull_on_middle(traits == 0 ? twin(h) : mates_.across(h)));
    }
    pulls.resize(out - pulls.data());
  }

  /// A point on a crease feels nothing else.
  template <class Values>
  void pull_along_creases(const Values& values, Refined& refined) const {
    for (const HalfEdgeIndex h : creases_) {
      if (at_points_[raw_.point(h)].count == 2) {
        refined.at_point[raw_.point(h)] = {};
      }
    }
    for (const HalfEdgeIndex h : creases_) {
      if (const PointIndex p = raw_.point(h); at_points_[p].count == 2) {
        refined.at_point[p] += values.at_end(h) - values.of(p);
      }
    }
  }

  /// The share of the pulls by which a point moves.
  [[nodiscard]] double weight_at(PointIndex p, double valence) const {
    const Creases creases = at_points_[p];
    if (valence == 0 || creases.count > 2 || creases.has_one_branch || is_pinched_[p.value]) {
      return 0;
    }
    if (creases.count == 2) {
      return 0.125;
    }
    if (scheme_ == Scheme::catmull_clark) {
      return 1 / (valence * valence);
    }
    const double cosine = valence == 6 ? 0.5 : std::cos(2 * std::numbers::pi / valence);
    const double root = (3 + (2 * cosine)) / 8;
    return (0.625 - (root * root)) / valence;
  }

  RawMesh raw_;
  MateTable mates_;
  remodel::EdgeTraits traits_;
  Scheme scheme_;
  const std::vector<bool>& is_pinched_;
  IndexedArray<PointIndex, Creases> at_points_;
  /// Both sides of each.
  std::vector<HalfEdgeIndex> creases_;
};

Array<EdgeIndex> edges_in_order(RawMesh raw) {
  Array<EdgeIndex> edges(raw.edge_slots());
  edges.resize(std::ranges::copy(raw.edges(), edges.data()).out - edges.data());
  return edges;
}

/// Later levels run far quicker if the first spreads from edge to edge, and so puts neighbours
/// together. Positions play no part, so that the poses of one mesh get the same numbers.
Array<EdgeIndex> edges_by_spreading(RawMesh raw) {
  Array<EdgeIndex> edges;
  edges.reserve(raw.edge_slots());
  Array<std::uint8_t> is_listed(raw.edge_slots(), 0);
  const auto list = [&](EdgeIndex e) {
    if (std::exchange(is_listed[e.value], 1) == 0) {
      edges.push_back(e);
    }
  };
  for (std::size_t done = 0; const EdgeIndex seed : raw.edges()) {
    for (list(seed); done < edges.size(); ++done) {
      list(edge_of(raw.next(half_edge_of(edges[done], 0))));
      list(edge_of(raw.next(half_edge_of(edges[done], 1))));
    }
  }
  return edges;
}

void refine_once(Mesh& mesh, Scheme scheme, bool smooth_uvs, const std::vector<bool>& is_pinched,
                 std::span<const EdgeIndex> order, const Context& context) {
  const RawMesh raw = mesh.raw();
  const PointValues<Vec3> old_positions{raw, mesh.raw_positions()};
  std::optional<Rules> found;
  FaceValues centers;
  // One thread finds the mates and the creases, while the others start on the faces.
  const auto prepare = [&](std::size_t task, std::size_t /*end*/) {
    if (task == 0) {
      found.emplace(mesh, is_pinched, scheme);
    } else {
      centers = face_means(old_positions, scheme, context);
    }
  };
  parallel_for(context, 2, prepare, 1);
  const Rules& rules = found.value();
  const MateTable& mates = rules.mates();
  const Refined positions = rules.apply(old_positions, std::move(centers), context);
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
                  (level == 0 && levels > 1 ? edges_by_spreading : edges_in_order)(mesh.raw()),
                  context);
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
