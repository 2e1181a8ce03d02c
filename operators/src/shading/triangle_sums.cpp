#include "shading/triangle_sums.h"

#include <algorithm>
#include <array>
#include <vector>

namespace arris::detail {
namespace {

/// Some triangles, with what each of their corners brings to its point.
class WeighedTriangles {
 public:
  static constexpr std::size_t kMost = 32 * kBatchSize;

  /// Each kind of link is fetched for all before the next, so that the cache misses overlap.
  void weigh(const Weighting& weighting, std::size_t begin, std::size_t end) {
    const RawMesh raw = weighting.raw;
    auto& [first, second, third] = points_;
    size_ = 0;
    for (FaceIndex f{static_cast<std::uint32_t>(begin)}; f.value < end; ++f.value) {
      if (raw.is_live(f) && (weighting.polygons.empty() || weighting.polygons[f].weight < 0))
          [[likely]] {
        links_[size_++] = raw.half_edge(f);
      }
    }
    for (std::size_t n = 0, size = size_; n < size; ++n) {
      first[n] = raw.point(links_[n]);
      links_[n] = raw.next(links_[n]);
    }
    for (std::size_t n = 0, size = size_; n < size; ++n) {
      second[n] = raw.point(links_[n]);
      third[n] = raw.point(twin(links_[n]));
    }
    for (std::size_t start = 0; start < size_; start += kBatchSize) {
      for (std::size_t i = 0, count = std::min(kBatchSize, size_ - start); i < count; ++i) {
        const Vec3 base = raw.position(first[start + i]);
        sides_.ahead.set(i, raw.position(second[start + i]) - base);
        sides_.behind.set(i, raw.position(third[start + i]) - base);
      }
      weigh_by_angle(sides_, kBatchSize, 3, lanes_);
      for (std::size_t k = 0; k < 3; ++k) {
        weigh_normals(lanes_, k, &terms_[k][start]);
      }
    }
  }

  /// Corner by corner, since whole faces in turn would each wait for the last one's sums.
  void add_into(Vec4f* sums) const {
    for (std::size_t k = 0; k < 3; ++k) {
      ARRIS_UNROLL(4)
      for (std::size_t n = 0, size = size_; n < size; ++n) {
        add_to(sums[points_[k][n].value], terms_[k][n]);
      }
    }
  }

 private:
  SideLanes sides_;
  WeightLanes lanes_;
  std::array<HalfEdgeIndex, kMost> links_;
  std::array<std::array<PointIndex, kMost>, 3> points_;
  std::array<std::array<Vec4f, kMost>, 3> terms_;
  std::size_t size_ = 0;
};

}  // namespace

Array<std::uint8_t> sum_triangles(const Weighting& weighting, Column<PointIndex, Vec3f> out,
                                  const Context& context) {
  const RawMesh raw = weighting.raw;
  Array<Vec4f> sums(raw.point_slots());
  parallel_for(context, sums.size(), [&](std::size_t begin, std::size_t end) {
    std::fill(&sums[begin], sums.data() + end, Vec4f{});
  });
  std::vector<WeighedTriangles> lanes(
      std::min(lane_count(context), 1 + (raw.face_slots() / WeighedTriangles::kMost)));
  parallel_in_order(
      context, raw.face_slots(),
      [&](std::size_t begin, std::size_t end, std::size_t lane) {
        lanes[lane].weigh(weighting, begin, end);
      },
      [&](std::size_t lane) { lanes[lane].add_into(sums.data()); }, WeighedTriangles::kMost);
  Array<std::uint8_t> is_left(sums.size(), 0);
  parallel_for(context, sums.size(), [&](std::size_t begin, std::size_t end) {
    const bool all_hold = find_directions(std::span(sums).subspan(begin, end - begin));
    for (std::size_t p = begin; p < end; ++p) {
      out.data()[p] = sums[p].xyz();
    }
    for (std::size_t p = begin; p < end && !all_hold; ++p) {
      is_left[p] = sums[p].xyz() == Vec3f{} ? 1 : 0;
    }
  });
  for (FaceIndex face{0}; face.value < weighting.polygons.size(); ++face.value) {
    if (raw.is_live(face) && weighting.polygons[face].weight >= 0) {
      std::ranges::for_each(raw.points(face), [&](PointIndex p) { is_left[p.value] = 1; });
    }
  }
  return is_left;
}

}  // namespace arris::detail
