#include "shading/point_sums.h"

#include <arris/parallel.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace arris::detail {
namespace {

using OnWeighed = std::function<void(const WeighedFaces&)>;

constexpr std::uint32_t kFacesPerRun = 16384;

PointIndex some_point(RawMesh raw, FaceIndex face) { return raw.point(raw.half_edge(face)); }

/// The share of a sample of the faces for which `test` holds.
template <class Test>
double share_of_faces(RawMesh raw, const Test& test) {
  double tested = 0;
  double passed = 0;
  const std::uint32_t stride = 1 + (raw.face_slots() / 251);
  for (FaceIndex face{stride / 2}; face.value < raw.face_slots(); face.value += stride) {
    if (raw.is_live(face)) {
      ++tested;
      passed += test(face) ? 1 : 0;
    }
  }
  return tested > 0 ? passed / tested : 0;
}

bool has_scattered_faces(RawMesh raw) {
  const auto is_far_from_next = [&](FaceIndex face) {
    const FaceIndex next{face.value + 1};
    return next.value < raw.face_slots() && raw.is_live(next) &&
           !lie_near(some_point(raw, face), some_point(raw, next));
  };
  return share_of_faces(raw, is_far_from_next) > 0.5;
}

/// Cuts the points into a run for each run of faces, and returns the ends of all. Unset unless
/// nearly every face keeps to its own run, as in a mesh whose points and faces are in one order.
std::optional<std::vector<std::uint32_t>> cut_points_like_faces(RawMesh raw) {
  std::vector<std::uint32_t> cuts = {0, raw.point_slots()};
  for (std::uint32_t start = kFacesPerRun; start < raw.face_slots(); start += kFacesPerRun) {
    std::array<std::uint32_t, 15> before{};
    for (std::uint32_t i = 0; i < before.size(); ++i) {
      const FaceIndex face{start - i};
      before[i] = raw.is_live(face) ? some_point(raw, face).value : 0;
    }
    std::ranges::sort(before);
    cuts.push_back(before[before.size() / 2]);
  }
  std::ranges::sort(cuts);
  const auto keeps_to_its_run = [&](FaceIndex face) {
    const std::size_t run = face.value / kFacesPerRun;
    const std::uint32_t point = some_point(raw, face).value;
    return cuts[run] <= point && point < cuts[run + 1];
  };
  return share_of_faces(raw, keeps_to_its_run) > 0.8 ? std::optional(cuts) : std::nullopt;
}

/// Each thread adds to points of its own. The few other terms come last.
void sum_by_runs(const Weighting& weighting, std::span<const std::uint32_t> cuts,
                 const OnWeighed& on_weighed, const Context& context, std::span<NormalSum> sums) {
  std::vector<std::vector<SumRun::Stray>> strays(cuts.size() - 1);
  const auto sum_run = [&](std::size_t begin, std::size_t end) {
    const std::size_t number = begin / kFacesPerRun;
    SumRun run{sums.subspan(cuts[number], cuts[number + 1] - cuts[number]), cuts[number]};
    std::ranges::fill(run.own, NormalSum{});
    for (WeighedFaces faces; begin < end; begin += kBatchSize) {
      faces.weigh(weighting, begin, std::min(end, begin + kBatchSize));
      if (on_weighed) {
        on_weighed(faces);
      }
      faces.add_to(run);
    }
    strays[number] = std::move(run.strays);
  };
  parallel_for(context, weighting.raw.face_slots(), sum_run, kFacesPerRun);
  for (const std::vector<SumRun::Stray>& list : strays) {
    for (const auto& [term, point] : list) {
      sums[point.value].add(term);
    }
  }
}

/// All threads weigh, and one at a time adds.
void sum_in_turns(const Weighting& weighting, const OnWeighed& on_weighed, const Context& context,
                  std::span<NormalSum> sums) {
  const RawMesh raw = weighting.raw;
  parallel_for(context, sums.size(), [&](std::size_t begin, std::size_t end) {
    std::ranges::fill(sums.subspan(begin, end - begin), NormalSum{});
  });
  SumRun all{sums};
  std::vector<WeighedFaces> lanes(lane_count(context));
  parallel_in_order(
      context, weighting.route == Route::points_by_edges ? raw.edge_slots() : raw.face_slots(),
      [&](std::size_t begin, std::size_t end, std::size_t lane) {
        lanes[lane].weigh(weighting, begin, end);
        if (on_weighed) {
          on_weighed(lanes[lane]);
        }
      },
      [&](std::size_t lane) { lanes[lane].add_to(all); }, WeighedFaces::kBestSize);
}

}  // namespace

NormalSums sum_at_points(const Mesh& mesh, NormalWeight weight, const Context& context,
                         const OnWeighed& on_weighed) {
  const RawMesh raw = mesh.raw();
  const std::optional cuts = cut_points_like_faces(raw);
  Weighting weighting(mesh, weight);
  if (!on_weighed && 2 * mesh.edge_count() == 3 * mesh.face_count()) {
    weighting.route = !cuts && has_scattered_faces(raw) ? Route::points_by_edges : Route::points;
  }
  NormalSums sums(raw.point_slots());
  if (cuts) {
    sum_by_runs(weighting, *cuts, on_weighed, context, sums);
  } else {
    sum_in_turns(weighting, on_weighed, context, sums);
  }
  return sums;
}

StoredWeights::StoredWeights(const Mesh& mesh, NormalWeight weight, const Context& context)
    : normals(mesh.raw().face_slots()), corners(mesh.raw().half_edge_slots()) {
  const auto store = [&](FaceIndex face, CornerIndex corner, PointIndex /*point*/, Vec3f normal,
                         float amount) {
    normals[face] = normal;
    corners[corner] = amount;
  };
  sums =
      sum_at_points(mesh, weight, context, [&](const WeighedFaces& faces) { faces.visit(store); });
}

}  // namespace arris::detail
