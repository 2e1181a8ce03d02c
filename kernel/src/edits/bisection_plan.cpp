#include "edits/bisection_plan.h"

#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/morton.h>
#include <arris/parallel.h>

#include <atomic>
#include <boost/sort/spreadsort/integer_sort.hpp>

namespace arris::detail {
namespace {

/// A position's place along a Morton curve through a box.
std::uint64_t place_on_curve(Vec3 position, const Bounds& box) {
  const double side = std::max({box.size().x, box.size().y, box.size().z});
  const auto cell = [&](double offset) {
    return static_cast<std::uint32_t>(offset / side * (kMortonSide - 1));
  };
  const Vec3 offset = position - box.min;
  return morton_code(cell(offset.x), cell(offset.y), cell(offset.z));
}

class Planner {
 public:
  Planner(const Mesh& mesh, BisectionPlan& plan, std::size_t max_faces, const Context& context)
      : mesh_(mesh),
        raw_(mesh.raw()),
        plan_(plan),
        max_faces_(std::min(max_faces, kMaxElements / 4)),
        context_(context) {}

  bool run() {
    const Bounds box = bounds(mesh_);
    if (!is_finite(box.size()) || !measure_edges()) {
      return false;
    }
    list_large_faces(box);
    if (!count_in_faces()) {
      return false;
    }
    number_elements();
    return true;
  }

 private:
  static constexpr std::uint32_t kUnnumbered = EdgeIndex::kNull;

  [[nodiscard]] double length_of(HalfEdgeIndex h) const { return plan_.edges[edge_of(h)].length; }

  bool measure_edges() {
    constexpr double kSafeToAdd = 1e300;
    std::atomic<bool> safe = true;
    plan_.edges.resize(raw_.edge_slots());
    parallel_for_each<EdgeIndex>(context_, raw_, [&](EdgeIndex e) {
      plan_.edges[e] = {squared_span(raw_, half_edge_of(e)), kUnnumbered, kUnnumbered};
      if (!(plan_.edges[e].length < kSafeToAdd)) {
        safe = false;
      }
    });
    return safe;
  }

  void list_large_faces(const Bounds& box) {
    Array<std::uint64_t> keys;
    keys.reserve(mesh_.face_count());
    for (const FaceIndex face : raw_.faces()) {
      if (std::ranges::any_of(raw_.corners(face),
                              [&](HalfEdgeIndex h) { return plan_.is_too_long(length_of(h)); })) {
        keys.push_back((place_on_curve(raw_.position(raw_.half_edge(face)), box) << 32U) |
                       face.value);
      }
    }
    boost::sort::spreadsort::integer_sort(keys.begin(), keys.end());
    plan_.large_faces.resize(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      plan_.large_faces[i].face = {static_cast<std::uint32_t>(keys[i])};
    }
  }

  /// A front and a back face would have to share the points inside them.
  [[nodiscard]] bool suits(FaceIndex face) const {
    const auto apex = [&](HalfEdgeIndex side) { return raw_.point(twin(raw_.next(side))); };
    const HalfEdgeIndex h = raw_.half_edge(face);
    return raw_.is_triangle(face) && (raw_.is_border(twin(h)) || apex(h) != apex(twin(h)));
  }

  /// Adds the triangles that one with these sides ends as, but stops soon past the limit.
  void count_triangles(double a, double b, double c, std::uint32_t& count) const {
    const double longest = std::max(a, std::max(b, c));
    if (!plan_.is_too_long(longest) || count > max_faces_) {
      ++count;
      return;
    }
    const double shortest = std::min(a, std::min(b, c));
    const double middle = std::max(std::min(a, b), std::min(std::max(a, b), c));
    const double median = median_to(longest, shortest, middle);
    count_triangles(longest / 4, median, shortest, count);
    count_triangles(longest / 4, median, middle, count);
  }

  /// What a face gains inside it; unset if it does not suit or passes the limit.
  [[nodiscard]] std::optional<Tally> tally_of(FaceIndex face) const {
    const HalfEdgeIndex h = raw_.half_edge(face);
    const double a = length_of(h);
    const double b = length_of(raw_.next(h));
    const double c = length_of(raw_.next(raw_.next(h)));
    if (!suits(face)) {
      return std::nullopt;
    }
    std::uint32_t triangles = 0;
    count_triangles(a, b, c, triangles);
    if (triangles > max_faces_) {
      return std::nullopt;
    }
    // By Euler's formula.
    const std::uint32_t rim = plan_.segments(a) + plan_.segments(b) + plan_.segments(c);
    return Tally{(triangles + 2 - rim) / 2, ((3 * triangles) - rim) / 2, triangles - 1};
  }

  /// Leaves each face's own tally in the place of the sum before it.
  bool count_in_faces() {
    const std::span<BisectionPlan::OldFace> large = plan_.large_faces;
    std::atomic<std::size_t> faces = mesh_.face_count();
    std::atomic<bool> failed = false;
    const auto count = [&](std::size_t begin, std::size_t end) {
      std::size_t added = 0;
      for (std::size_t i = begin; i < end && !failed; ++i) {
        const std::optional own = tally_of(large[i].face);
        large[i].before = own.value_or(Tally{});
        added += large[i].before.faces;
        if (!own || added > max_faces_) {
          failed = true;
        }
      }
      faces += added;
      if (faces > max_faces_ || context_.cancelled()) {
        failed = true;
      }
    };
    parallel_for(context_, large.size(), count, block_size_for(large.size()));
    return !failed;
  }

  void number_elements() {
    Tally& total = plan_.total;
    for (auto& [face, before] : plan_.large_faces) {
      for (const HalfEdgeIndex h : raw_.corners(face)) {
        BisectionPlan::OldEdge& edge = plan_.edges[edge_of(h)];
        if (edge.points_before == kUnnumbered && plan_.is_too_long(edge.length)) {
          const std::uint32_t cuts = plan_.segments(edge.length) - 1;
          edge.points_before = std::exchange(total.points, total.points + cuts);
          edge.edges_before = std::exchange(total.edges, total.edges + cuts);
          plan_.long_edges.push_back(edge_of(h));
        }
      }
      const Tally own = std::exchange(before, total);
      total = {total.points + own.points, total.edges + own.edges, total.faces + own.faces};
    }
  }

  const Mesh& mesh_;
  RawMesh raw_;
  BisectionPlan& plan_;
  std::size_t max_faces_;
  const Context& context_;
};

}  // namespace

std::optional<BisectionPlan> BisectionPlan::of(const Mesh& mesh, double limit,
                                               std::size_t max_faces, const Context& context) {
  BisectionPlan plan{.limit = limit};
  if (!MateTable(mesh).empty() || !Planner(mesh, plan, max_faces, context).run()) {
    return std::nullopt;
  }
  return plan;
}

}  // namespace arris::detail
