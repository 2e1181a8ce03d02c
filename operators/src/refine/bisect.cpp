#include "refine/bisect.h"

#include <absl/strings/str_format.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/triangulate.h>
#include <arris/raw_edit.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "face_limit.h"
#include "platform/memory.h"
#include "refine/bisection_size.h"
#include "refine/local_stack.h"

namespace arris {
namespace {

using detail::SizeLimit;

/// The shortest length that the mesh's coordinates can still halve.
double resolution_of(const Bounds& box) {
  const double farthest =
      box.empty() ? 0
                  : std::max({-box.min.x, -box.min.y, -box.min.z, box.max.x, box.max.y, box.max.z});
  return 4 * std::numeric_limits<double>::epsilon() * farthest;
}

/// The rings of mates, kept up to date while edges are split. Most meshes store nothing here.
class MateRings {
 public:
  explicit MateRings(const Mesh& mesh) {
    const MateTable table(mesh);
    for (EdgeIndex e{0}; !table.empty() && e.value < mesh.raw().edge_slots(); ++e.value) {
      next_.push_back(table.next(e));
    }
  }

  [[nodiscard]] EdgeIndex next(EdgeIndex e) const { return e.value < next_.size() ? next_[e] : e; }

  /// Adds an edge that has no mate yet to another's ring.
  void join(EdgeIndex ring, EdgeIndex added) {
    while (next_.size() <= std::max(ring, added).value) {
      next_.push_back({static_cast<std::uint32_t>(next_.size())});
    }
    std::swap(next_[ring], next_[added]);
  }

 private:
  IndexedArray<EdgeIndex, EdgeIndex> next_;
};

/// Longest-edge propagation, depth first within each cell of space, and with no heap.
class Bisector {
 public:
  Bisector(Mesh& mesh, const SubdivideOptions& options, SizeLimit limit, const Bounds& box,
           double expected_faces)
      : mesh_(mesh),
        raw_(mesh.raw()),
        options_(options),
        limit_(limit),
        only_length_counts_(!options.max_area && !options.should_split),
        shortest_(resolution_of(box) * resolution_of(box)),
        expected_faces_(expected_faces),
        mates_(mesh),
        longest_(raw_.face_slots()),
        pending_(box, expected_faces) {
    longest_.reserve(static_cast<std::size_t>(1.25 * expected_faces));
    if (options.normals == NewNormals::edge) {
      directions_ = mesh.find_attribute(attributes::kDisplacementNormal);
    }
  }

  ARRIS_FLATTEN absl::Status run(const Context& context) {
    constexpr std::size_t kSplitsPerCheckpoint = 1U << 14U;
    std::size_t steps = 0;
    for (const FaceIndex face : raw_.faces()) {
      const HalfEdgeIndex h = raw_.half_edge(face);
      const PointIndex a = raw_.point(h);
      const PointIndex b = raw_.point(twin(h));
      measure(h, a, b, span(a, b), pending_.at(raw_.position(a)));
    }
    while (const FaceIndex face = pending_.top()) {
      if (!longest_[face].is_too_large()) {
        pending_.pop();
        continue;
      }
      const HalfEdgeIndex longest = longest_[face].side();
      if (squared_length(raw_.position(longest) - raw_.position(twin(longest))) < shortest_) {
        return absl::OutOfRangeError("an edge to split is too short for its coordinates' digits");
      }
      if (!propagate(edge_of(longest))) {
        return detail::FaceLimit(options_.max_faces).passed();
      }
      if (++steps % kSplitsPerCheckpoint == 0) {
        const auto faces = static_cast<double>(mesh_.face_count());
        ARRIS_TRY(context.checkpoint(faces / std::max(faces, expected_faces_)));
      }
    }
    return absl::OkStatus();
  }

 private:
  static constexpr std::size_t kSpareFaces = 1024;

  /// Bit-fields would be stored in parts, and loading the whole soon after would stall.
  struct Longest {
    std::uint32_t bits;

    [[nodiscard]] HalfEdgeIndex side() const { return {bits >> 1U}; }
    [[nodiscard]] bool is_too_large() const { return (bits & 1U) != 0; }
  };
  /// An edge that waits for longer ones, and the first of its ring that is yet to be cleared.
  struct Waiting {
    EdgeIndex edge;
    EdgeIndex member;
  };

  /// A triangle's side. Edges are ordered by length and then by points: one order for the whole
  /// mesh, so paths cannot cycle.
  struct Side {
    HalfEdgeIndex half_edge;
    PointIndex opposite;
    /// Lengths have the order of their bits, and integers can be compared with no branch.
    std::uint64_t squared_length;
  };

  [[nodiscard]] std::uint64_t span(PointIndex a, PointIndex b) const {
    return std::bit_cast<std::uint64_t>(squared_length(raw_.position(a) - raw_.position(b)));
  }

  /// Measures the triangle of a half-edge from `a` to `b`, whose own span is known.
  void measure(HalfEdgeIndex h, PointIndex a, PointIndex b, std::uint64_t own_span,
               detail::LocalStack::Cell& pending) {
    const HalfEdgeIndex after = raw_.next(h);
    const PointIndex c = raw_.point(twin(after));
    const std::array<Side, 3> sides = {
        {{h, c, own_span}, {after, a, span(b, c)}, {raw_.next(after), b, span(c, a)}}};
    const std::uint64_t most = std::max(sides[0].squared_length,
                                        std::max(sides[1].squared_length, sides[2].squared_length));
    // Two sides share a point, so of two that tie, the one opposite the lower point has the higher
    // pair. Which side wins is anyone's guess, so this takes no branch.
    const auto rank = [&](const Side& side) {
      const std::uint64_t loses = side.squared_length < most ? 1 : 0;
      return (loses << 63U) | (std::uint64_t{side.opposite.value} << 32U) | side.half_edge.value;
    };
    const auto longest = static_cast<std::uint32_t>(
        std::min(rank(sides[0]), std::min(rank(sides[1]), rank(sides[2]))));
    const FaceIndex face = raw_.face(h);
    const bool too_large = is_too_large(face, std::bit_cast<double>(most));
    longest_[face] = {(longest << 1U) | (too_large ? 1U : 0U)};
    pending.push_if(too_large, face);
  }

  [[nodiscard]] bool is_too_large(FaceIndex face, double squared_edge) const {
    const bool is_too_long = squared_edge > limit_.squared_edge;
    return only_length_counts_ ? is_too_long : is_too_long || is_otherwise_too_large(face);
  }

  [[nodiscard]] ARRIS_NEVER_INLINE bool is_otherwise_too_large(FaceIndex face) const {
    return (options_.max_area && squared_length(vector_area(raw_, face)) > limit_.squared_area) ||
           (options_.should_split && options_.should_split(mesh_, mesh_.handle(face)));
  }

  /// A longer edge in one of an edge's faces, or null.
  [[nodiscard]] EdgeIndex longer_beside(EdgeIndex e) const {
    for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
      if (const FaceIndex face = raw_.face(h); face && longest_[face].side() != h) {
        return edge_of(longest_[face].side());
      }
    }
    return {};
  }

  /// Splits a face's longest edge, and first every longer one on the way. False at `max_faces`.
  bool propagate(EdgeIndex longest) {
    path_.assign(1, {longest, longest});
    while (!path_.empty()) {
      Waiting& top = path_.back();
      if (const EdgeIndex longer = longer_beside(top.member)) {
        path_.push_back({longer, longer});
      } else if (top.member = mates_.next(top.member); top.member == top.edge) {
        split_ring(top.edge);
        path_.pop_back();
        if (!detail::FaceLimit(options_.max_faces).allows(mesh_.face_count())) {
          return false;
        }
      }
    }
    return true;
  }

  void split_ring(EdgeIndex first) {
    const PointIndex from = raw_.point(half_edge_of(first, 0));
    const PointIndex point =
        raw_add_point_between(mesh_, from, raw_.point(half_edge_of(first, 1)), 0.5);
    EdgeIndex second_halves;
    diagonals_.clear();
    EdgeIndex e = first;
    do {
      const HalfEdgeIndex h = half_edge_of(e, raw_.point(half_edge_of(e)) == from ? 0 : 1);
      const std::array halved = {raw_.face(h), raw_.face(twin(h))};
      const HalfEdgeIndex second = raw_split_edge(mesh_, h, point, 0.5, Triangles::bisect);
      if (second_halves) {
        mates_.join(second_halves, edge_of(second));
      }
      second_halves = edge_of(second);
      for (std::size_t side = 0; side < 2; ++side) {
        if (halved[side]) {
          const HalfEdgeIndex diagonal = raw_.next(side == 0 ? h : twin(second));
          diagonals_.emplace_back(raw_.point(twin(diagonal)), diagonal);
        }
      }
      e = mates_.next(e);
    } while (e != first);
    join_diagonals();
    if (directions_) {
      take_normal_from_faces(point);
    }
    if (longest_.size() < raw_.face_slots()) {
      longest_.resize(raw_.face_slots() + kSpareFaces);
    }
    detail::LocalStack::Cell& pending = pending_.at(raw_.position(point));
    for (const auto& [apex, diagonal] : diagonals_) {
      const std::uint64_t across = span(point, apex);
      measure(diagonal, point, apex, across, pending);
      measure(twin(diagonal), apex, point, across, pending);
    }
  }

  /// Diagonals that reach the same point, as in a front and a back face, are mates.
  void join_diagonals() {
    if (diagonals_.size() > 2) {
      std::ranges::sort(diagonals_);
    }
    for (std::size_t i = 1; i < diagonals_.size(); ++i) {
      if (diagonals_[i].first == diagonals_[i - 1].first) {
        mates_.join(edge_of(diagonals_[i - 1].second), edge_of(diagonals_[i].second));
      }
    }
  }

  /// Where the faces cancel out, the interpolated normal stays.
  void take_normal_from_faces(PointIndex point) {
    Vec3 sum;
    for (const auto& [apex, diagonal] : diagonals_) {
      sum += normalized(vector_area(raw_, raw_.face(diagonal)));
    }
    if (squared_length(sum) > 1e-8) {
      mesh_.raw_values(directions_)[point] = normalized(sum).as<Vec3f>();
    }
  }

  Mesh& mesh_;
  RawMesh raw_;
  const SubdivideOptions& options_;
  SizeLimit limit_;
  bool only_length_counts_;
  double shortest_;
  double expected_faces_;
  MateRings mates_;
  Attribute<Point, Vec3f> directions_;
  IndexedArray<FaceIndex, Longest> longest_;
  detail::LocalStack pending_;
  std::vector<Waiting> path_;
  std::vector<std::pair<PointIndex, HalfEdgeIndex>> diagonals_;
};

absl::StatusOr<SizeLimit> limit_of(const SubdivideOptions& options, const Bounds& box) {
  if (!options.max_edge && !options.max_area && !options.should_split) {
    return absl::InvalidArgumentError("give a longest edge, a largest area or a predicate");
  }
  if ((options.max_edge && !(options.max_edge->value() > 0)) ||
      (options.max_area && !(*options.max_area > 0))) {
    return absl::InvalidArgumentError("the longest edge and the largest area must be above 0");
  }
  SizeLimit limit;
  if (options.max_edge) {
    const double edge = options.max_edge->resolve(box.diagonal());
    limit.squared_edge = edge * edge;
  }
  if (options.max_area) {
    limit.squared_area = *options.max_area * *options.max_area;
  }
  const double finest = std::min(std::sqrt(limit.squared_edge), std::pow(limit.squared_area, 0.25));
  if (box.diagonal() > 0 && finest < resolution_of(box)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the target is finer than these coordinates can hold, which is about %.2g",
                        resolution_of(box)));
  }
  return limit;
}

bool only_length_matters(const Mesh& mesh, const SubdivideOptions& options) {
  const bool reads_faces =
      options.normals == NewNormals::edge && mesh.find_attribute(attributes::kDisplacementNormal);
  return !options.max_area && !options.should_split && !reads_faces;
}

absl::Status check_size(const Mesh& mesh, double faces, std::size_t max_faces) {
  constexpr double kEstimateError = 1.2;
  const auto now = static_cast<double>(mesh.face_count());
  if (faces <= now) {
    return absl::OkStatus();
  }
  ARRIS_TRY(detail::FaceLimit(max_faces).check_forecast(faces, kEstimateError));
  // Per triangle: the links, and a row of each attribute for its share of each kind of element.
  double bytes = 74;
  constexpr std::array kPerTriangle = {0.5, 0.5, 1.5, 3.0, 1.0, 3.0};
  for (std::size_t i = 0; i < kAllElements.size(); ++i) {
    for (const AttributeColumn& column : mesh.attributes(kAllElements[i]).columns()) {
      bytes += kPerTriangle[i] * static_cast<double>(column.bytes(0).size());
    }
  }
  const double memory = detail::installed_bytes();
  if (faces * bytes > memory) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "the result would have about %.2g faces and take %.0f GB, and this machine has %.0f GB",
        faces, faces * bytes / 1e9, memory / 1e9));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Report> detail::bisect_flat(Mesh& mesh, const SubdivideOptions& options,
                                           const Context& context) {
  const Bounds box = surface_bounds(mesh);
  ARRIS_ASSIGN(const SizeLimit limit, limit_of(options, box));
  const double expected = detail::estimate_triangles(mesh, limit);
  ARRIS_TRY(check_size(mesh, expected, options.max_faces));
  ARRIS_TRY(context.checkpoint(0));
  const std::size_t points = mesh.point_count();
  const std::size_t faces = mesh.face_count();
  if (expected > static_cast<double>(faces)) {
    // Spare capacity is never touched, so it costs addresses and no memory.
    mesh.reserve(static_cast<std::size_t>((options.max_area ? 2 : 1.25) * expected));
  }
  ARRIS_ASSIGN(const Report triangulated, triangulate(mesh, {}, context.without_progress()));
  if (!only_length_matters(mesh, options) ||
      !try_bisect_long_edges(mesh, options.max_edge->resolve(box.diagonal()), options.max_faces,
                             context)) {
    ARRIS_TRY(context.checkpoint(0));
    ARRIS_TRY(Bisector(mesh, options, limit, box, expected).run(context));
  }
  Report report{{{"points_added", mesh.point_count() - points},
                 {"faces_added", std::max(faces, mesh.face_count()) - faces}}};
  if (const std::size_t dropped = triangulated.count("faces_dropped"); dropped > 0) {
    report.add("faces_dropped", dropped);
  }
  return report;
}

}  // namespace arris
