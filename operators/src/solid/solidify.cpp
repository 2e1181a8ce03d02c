// The work is done on the positions as a float file would hold them. Points that it did not move
// then get their own doubles back, wherever the mesh is a solid with those too.

#include "solid/solidify.h"

#include <absl/strings/str_format.h>

#include <algorithm>

#include "solid/assemble.h"
#include "solid/combine.h"
#include "solid/exact_point.h"

namespace arris::solid {
namespace {

/// Far from the origin, floats would lose the shape.
bool suits_floats(const Soup& soup) {
  constexpr double kFurthest = 64;
  const Bounds box = bounds_of(soup);
  return std::ranges::all_of(soup.positions, [](Vec3 p) { return p == p.rounded_to_floats(); }) ||
         (box.diagonal() > 1e-20 && reach_of(box.center()) <= kFurthest * box.diagonal());
}

absl::Status restore_doubles(Soup& soup, std::span<const Vec3> doubles, const Context& context) {
  constexpr int kMostRounds = 12;
  const Array<Vec3> floats = soup.positions;
  for (std::size_t point = 0; point < doubles.size(); ++point) {
    soup.positions[point] =
        floats[point] == doubles[point].rounded_to_floats() ? doubles[point] : floats[point];
  }
  for (int round = 0; round < kMostRounds && soup.positions != floats; ++round) {
    ARRIS_ASSIGN(
        const auto meetings,
        TriangleTree(soup.positions, soup.triangles, context).meetings({}, kMaxCutFaces, context));
    bool has_changed = false;
    const auto narrow = [&](std::uint32_t triangle) {
      for (const std::uint32_t point : soup.triangles[triangle]) {
        has_changed =
            std::exchange(soup.positions[point], floats[point]) != floats[point] || has_changed;
      }
    };
    for (const TriangleTree::Meeting& meeting : meetings) {
      std::ranges::for_each(meeting.triangles, narrow);
    }
    for (std::uint32_t t = 0; t < soup.size(); ++t) {
      if (is_flat(soup.corners(t))) {
        narrow(t);
      }
    }
    if (!has_changed) {
      return absl::OkStatus();
    }
  }
  soup.positions = floats;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Report> solidify(Mesh& mesh, bool is_nonzero, const Context& context) {
  ARRIS_ASSIGN(Operands operands, Operands::of({&mesh}, context));
  Soup soup = operands.soup();
  const Array<Vec3> doubles = soup.positions;
  const bool in_floats = suits_floats(soup);
  if (in_floats) {
    soup = operands.soup(true);
  }
  ARRIS_ASSIGN(
      const Outcome outcome,
      combine(soup, {.rule = {.is_nonzero = is_nonzero}, .is_strict = true, .in_floats = in_floats},
              context.part(0, 0.8)));
  ARRIS_TRY(restore_doubles(soup, doubles, context.part(0.8, 0.8)));
  if (!is_first_operand(soup, operands)) {
    const double rounding = in_floats ? 0x1p-22 * reach_of(bounds_of(soup)) : 0;
    ARRIS_ASSIGN(mesh,
                 assemble(soup, operands, {outcome.slack + rounding, true}, context.part(0.8, 1)));
  }
  Report report;
  report.add("crossings", outcome.crossings);
  report.add("parts_dropped", outcome.parts_dropped);
  report.add("faces_at_fault", outcome.faults);
  if (!in_floats) {
    report.warn(
        "floats are too coarse for this mesh where it lies, so it may not stay a solid in STL or "
        "glTF; move it to the origin first");
  }
  if (outcome.faults > 0) {
    report.warn(absl::StrFormat(
        "it is not yet a solid: %d faces are too near to others to be parted in floats",
        outcome.faults));
  }
  return report;
}

}  // namespace arris::solid
