#include "refine/bisect.h"

#include <absl/strings/str_format.h>
#include <arris/bulk_edit.h>
#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/triangulate.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <random>
#include <vector>

#include "face_limit.h"
#include "platform/memory.h"
#include "shading/smooth_fans.h"

namespace arris {
namespace {

/// The largest triangle to leave, and the shortest edge that the coordinates can still halve.
struct SizeLimit {
  double edge = std::numeric_limits<double>::infinity();
  double area = std::numeric_limits<double>::infinity();
  double resolution = 0;
};

/// Rivara's propagation, for limits other than length. A face that is too large wants its longest
/// edge halved. That edge waits until it is the longest in all its faces, and wants theirs halved.
class Propagation {
 public:
  Propagation(const Mesh& mesh, const SubdivideOptions& options, SizeLimit limit)
      : mesh_(mesh), raw_(mesh.raw()), options_(options), limit_(limit) {}

  /// The latest faces come first, and a round is short, so that the work stays in the cache.
  ARRIS_FLATTEN absl::StatusOr<std::vector<EdgeIndex>> choose(std::span<const FaceIndex> changed) {
    constexpr std::size_t kEdgesPerRound = 256;
    ++round_;
    longest_.resize(raw_.face_slots());
    edges_.resize(raw_.edge_slots(), {});
    for (const FaceIndex face : changed) {
      examine(face);
    }
    std::vector<EdgeIndex> chosen;
    while (!pending_.empty() && chosen.size() < kEdgesPerRound) {
      const HalfEdgeIndex h = pending_.back();
      pending_.pop_back();
      if (edges_[edge_of(h)].is_wanted && edges_[edge_of(h)].seen_in != round_ && !must_wait(h)) {
        if (length(raw_.position(h) - raw_.position(twin(h))) < limit_.resolution) {
          return absl::OutOfRangeError("an edge to split is too short for its coordinates' digits");
        }
        chosen.push_back(edge_of(h));
      }
    }
    return chosen;
  }

 private:
  struct EdgeState {
    std::uint32_t seen_in;
    bool is_wanted;
  };

  void examine(FaceIndex face) {
    const HalfEdgeIndex first = raw_.half_edge(face);
    const std::array sides = {first, raw_.next(first), raw_.next(raw_.next(first))};
    const std::array apexes = {raw_.point(sides[2]), raw_.point(sides[0]), raw_.point(sides[1])};
    const auto [c, a, b] =
        std::array{raw_.position(apexes[0]), raw_.position(apexes[1]), raw_.position(apexes[2])};
    const std::array lengths = {squared_length(b - a), squared_length(c - b),
                                squared_length(a - c)};
    // Of sides that tie, the one opposite the lower point has the higher pair of points. That is
    // one order for the whole mesh, so no edges wait in a circle.
    const double most = std::max(lengths[0], std::max(lengths[1], lengths[2]));
    const auto rank = [&](std::size_t n) {
      return (std::uint64_t{lengths[n] < most} << 63U) | (std::uint64_t{apexes[n].value} << 32U) |
             sides[n].value;
    };
    longest_[face] = {static_cast<std::uint32_t>(std::min(rank(0), std::min(rank(1), rank(2))))};
    edges_[edge_of(longest_[face])].is_wanted |=
        squared_length(cross(b - a, c - a)) / 4 > limit_.area * limit_.area ||
        (options_.should_split && options_.should_split(mesh_, mesh_.handle(face)));
    std::ranges::copy_if(sides, std::back_inserter(pending_),
                         [&](HalfEdgeIndex side) { return edges_[edge_of(side)].is_wanted; });
  }

  bool must_wait(HalfEdgeIndex h) {
    mates_.clear();
    find_half_edges(raw_, raw_.point(h), raw_.point(twin(h)), mates_);
    bool waits = false;
    for (const HalfEdgeIndex mate : mates_) {
      for (const HalfEdgeIndex side : {mate, twin(mate)}) {
        if (const FaceIndex face = raw_.face(side); face && longest_[face] != side) {
          waits = true;
          if (EdgeState& longer = edges_[edge_of(longest_[face])];
              longer.seen_in != round_ && !std::exchange(longer.is_wanted, true)) {
            pending_.push_back(longest_[face]);
          }
        }
      }
    }
    for (const HalfEdgeIndex mate : mates_) {
      edges_[edge_of(mate)] = {round_, waits};
    }
    return waits;
  }

  const Mesh& mesh_;
  RawMesh raw_;
  const SubdivideOptions& options_;
  SizeLimit limit_;
  std::uint32_t round_ = 0;
  IndexedArray<FaceIndex, HalfEdgeIndex> longest_;
  IndexedArray<EdgeIndex, EdgeState> edges_;
  std::vector<HalfEdgeIndex> pending_;
  std::vector<HalfEdgeIndex> mates_;
};

/// Knuth's estimate of a tree's size (1975): halve at random, and double the guess each time.
double guess_triangles(std::array<Vec3, 3> corners, SizeLimit limit, std::minstd_rand& random) {
  constexpr double kPastAnyLimit = 1e30;
  const auto [p, q, r] = corners;
  std::array squares = {squared_length(q - p), squared_length(r - q), squared_length(p - r)};
  const double area = length(cross(q - p, r - p)) / 2;
  double guess = 1;
  while (guess < kPastAnyLimit) {
    const auto [a, b, c] = squares;
    const double longest = std::max({a, b, c});
    if (longest <= limit.edge * limit.edge && area <= guess * limit.area) {
      break;
    }
    const std::array others = {std::min({a, b, c}),
                               std::max(std::min(a, b), std::min(std::max(a, b), c))};
    squares = {others[random() % 2], longest / 4, ((others[0] + others[1]) / 2) - (longest / 4)};
    guess *= 2;
  }
  return guess;
}

/// It leaves out the splits that only keep neighbours joined.
double estimate_triangles(const Mesh& mesh, SizeLimit limit) {
  const RawMesh raw = mesh.raw();
  const std::size_t guesses = 1 + (2048 / (mesh.edge_count() + 1));
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  FaceTriangles triangles(raw);
  double total = 0;
  for (const FaceIndex face : raw.faces()) {
    for (const auto& [a, b, c] : triangles.of(face)) {
      for (std::size_t n = 0; n < guesses; ++n) {
        total +=
            guess_triangles({raw.position(a), raw.position(b), raw.position(c)}, limit, random);
      }
    }
  }
  return total / static_cast<double>(guesses);
}

absl::StatusOr<SizeLimit> limit_of(const SubdivideOptions& options, const Bounds& box) {
  if (!options.max_edge && !options.max_area && !options.should_split) {
    return absl::InvalidArgumentError("give a longest edge, a largest area or a predicate");
  }
  if ((options.max_edge && !(options.max_edge->value() > 0)) ||
      (options.max_area && !(*options.max_area > 0))) {
    return absl::InvalidArgumentError("the longest edge and the largest area must be above 0");
  }
  SizeLimit limit;
  limit.edge = options.max_edge ? options.max_edge->resolve(box.diagonal()) : limit.edge;
  limit.area = options.max_area.value_or(limit.area);
  limit.resolution =
      4 * std::numeric_limits<double>::epsilon() *
      std::max({0.0, -box.min.x, -box.min.y, -box.min.z, box.max.x, box.max.y, box.max.z});
  if (box.diagonal() > 0 && std::min(limit.edge, std::sqrt(limit.area)) < limit.resolution) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the target is finer than these coordinates can hold, which is about %.2g",
                        limit.resolution));
  }
  return limit;
}

absl::Status check_size(const Mesh& mesh, double faces, std::size_t max_faces) {
  constexpr double kEstimateError = 1.2;
  if (faces <= static_cast<double>(mesh.face_count())) {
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
  ARRIS_ASSIGN(const SizeLimit limit, limit_of(options, surface_bounds(mesh)));
  const double expected = estimate_triangles(mesh, limit);
  ARRIS_TRY(check_size(mesh, expected, options.max_faces));
  const std::size_t points = mesh.point_count();
  const std::size_t faces = mesh.face_count();
  const PointIndex first_new{mesh.raw().point_slots()};
  if (expected > static_cast<double>(faces)) {
    // Spare capacity is never touched, so it costs addresses and no memory.
    mesh.reserve(static_cast<std::size_t>((options.max_area ? 2 : 1.25) * expected));
  }
  ARRIS_TRY(context.checkpoint(0));
  ARRIS_ASSIGN(const Report triangulated, triangulate(mesh, {}, context.without_progress()));
  Propagation propagation(mesh, options, limit);
  const auto choose = [&](auto changed) -> absl::StatusOr<std::vector<EdgeIndex>> {
    ARRIS_TRY(context.checkpoint(static_cast<double>(mesh.face_count()) / expected));
    return propagation.choose(changed);
  };
  const absl::Status status =
      raw_bisect(mesh, limit.edge, options.max_faces,
                 options.max_area || options.should_split ? choose : RawEdgeChooser(), context);
  if (options.normals == NewNormals::edge && mesh.find_attribute(attributes::kDisplacementNormal)) {
    renew_displacement_normals(mesh, first_new, context);
  }
  ARRIS_TRY(absl::IsResourceExhausted(status) ? FaceLimit(options.max_faces).passed() : status);
  Report report{{{"points_added", mesh.point_count() - points},
                 {"faces_added", std::max(faces, mesh.face_count()) - faces}}};
  if (const std::size_t dropped = triangulated.count("faces_dropped"); dropped > 0) {
    report.add("faces_dropped", dropped);
  }
  return report;
}

}  // namespace arris
