#include <arris/detail/differing_bits.h>
#include <arris/edit.h>
#include <arris/operators/split_seams.h>
#include <arris/parallel.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "uv/poles.h"

namespace arris {
namespace {

using Coordinate = float Vec2f::*;

/// Repairs one periodic coordinate, a face at a time.
struct Unwrapper {
  [[nodiscard]] bool is_pole(CornerIndex c) const {
    return !poles.empty() && poles[raw.point(c).value];
  }
  [[nodiscard]] float& at(CornerIndex c) const { return uvs[c].*coordinate; }

  /// Says whether the face straddled the join.
  [[nodiscard]] bool unwrap(FaceIndex face) const {
    constexpr float kSnap = 1e-6F;
    float largest = 0;
    for (const CornerIndex c : raw.corners(face)) {
      const float share = at(c) - std::floor(at(c));
      at(c) = share < kSnap || share > 1 - kSnap ? 0 : share;
      largest = is_pole(c) ? largest : std::max(largest, at(c));
    }
    bool straddled = false;
    for (const CornerIndex c : raw.corners(face)) {
      if (!is_pole(c) && largest - at(c) > 0.5F) {
        at(c) += 1;
        straddled = true;
      }
    }
    for (const CornerIndex c : raw.corners(face)) {
      if (is_pole(c)) {
        const CornerIndex before = is_pole(raw.prev(c)) ? raw.next(c) : raw.prev(c);
        const CornerIndex after = is_pole(raw.next(c)) ? before : raw.next(c);
        at(c) = (at(before) + at(after)) / 2;
      }
    }
    return straddled;
  }

  RawMesh raw;
  Column<CornerIndex, Vec2f> uvs;
  Coordinate coordinate;
  const std::vector<bool>& poles;
};

std::size_t unwrap_faces(Mesh& mesh, const SplitSeamsOptions& options) {
  const Coordinate first = options.wrap == Wrap::v ? &Vec2f::y : &Vec2f::x;
  std::vector<bool> poles;
  if (options.poles != Poles::none) {
    const int axis = static_cast<int>(options.poles) - static_cast<int>(Poles::x);
    poles = detail::make_poles(mesh, axis, first);
  }
  const auto uvs = mesh.raw_values(mesh.find_attribute(attributes::kUv));
  const Unwrapper main{mesh.raw(), uvs, first, poles};
  const Unwrapper second{mesh.raw(), uvs, &Vec2f::y, poles};
  std::size_t count = 0;
  for (const FaceIndex face : mesh.raw().faces()) {
    const bool also = options.wrap == Wrap::uv && second.unwrap(face);
    count += main.unwrap(face) || also ? 1 : 0;
  }
  return count;
}

bool is_uv_set(const AttributeColumn& column) {
  return column.type() == ValueType::vec2f && column.name().starts_with(attributes::kUv.name) &&
         column.name().find_first_not_of("0123456789", attributes::kUv.name.size()) ==
             std::string::npos;
}

std::vector<Edge> seams_of(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  std::vector<std::vector<EdgeIndex>> found((raw.edge_slots() / kDefaultBlockSize) + 1);
  for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
    if (!is_uv_set(column)) {
      continue;
    }
    parallel_for(context, raw.edge_slots(), [&](std::size_t begin, std::size_t end) {
      const Vec2f* const uvs = column.values<Vec2f>().data();
      for (EdgeIndex e{static_cast<std::uint32_t>(begin)}; e.value < end; ++e.value) {
        const auto breaks = [&](std::uint32_t side) {
          const std::uint32_t own = half_edge_of(e, side).value;
          const std::uint32_t beside = raw.next(half_edge_of(e, 1 - side)).value;
          return detail::differing_bits(uvs[own], uvs[beside]) != 0 && uvs[own] != uvs[beside];
        };
        if (raw.is_live(e) && (breaks(0) || breaks(1)) && !raw.is_border(e)) [[unlikely]] {
          found[begin / kDefaultBlockSize].push_back(e);
        }
      }
    });
  }
  std::vector<Edge> seams;
  for (std::vector<EdgeIndex>& block : found) {
    std::ranges::sort(block);
    block.erase(std::ranges::unique(block).begin(), block.end());
    std::ranges::for_each(block, [&](EdgeIndex e) { seams.push_back(mesh.handle(e)); });
  }
  return seams;
}

}  // namespace

absl::StatusOr<Report> split_seams(Mesh& mesh, const SplitSeamsOptions& options,
                                   const Context& context) {
  if (options.poles != Poles::none && options.wrap != Wrap::u && options.wrap != Wrap::v) {
    return absl::InvalidArgumentError("poles needs wrap=u or wrap=v");
  }
  ARRIS_TRY(context.checkpoint(0));
  Report report;
  std::size_t unwrapped = 0;
  if (options.wrap != Wrap::none && mesh.find_attribute(attributes::kUv)) {
    unwrapped = unwrap_faces(mesh, options);
  } else if (options.wrap != Wrap::none) {
    report.warn("it has no UVs to wrap; project-uv makes some, already wrapped");
  }
  report.add("edges_cut", cut_edges(mesh, seams_of(mesh, context)));
  report.add("faces_unwrapped", unwrapped);
  return report;
}

}  // namespace arris
