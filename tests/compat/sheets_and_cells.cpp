#include <arris/buffers.h>
#include <arris/equal_positions.h>
#include <arris/measure.h>
#include <arris/operators/split_sheets.h>
#include <arris/raw_edit.h>

#include <cstdio>
#include <vector>

#include "promise.h"

namespace compat {
namespace {

using namespace arris;

/// Two triangles that share only a point.
Mesh bow_tie() {
  const std::vector<Vec3> positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
  const std::vector<std::uint32_t> indices = {0, 1, 2, 0, 3, 4};
  return from_buffers({.positions = positions, .indices = indices}).value();
}

void use_split_sheets() {
  Mesh mesh = bow_tie();
  const absl::StatusOr<Report> report = split_sheets(mesh, SplitSheetsOptions{}, Context{});
  PROMISE(report.ok() && report->count("points_added") == 1 && mesh.point_count() == 6);
  PROMISE(split_sheets(mesh)->count("points_added") == 0);
}

void use_bisection() {
  Mesh mesh = bow_tie();
  PROMISE(!try_bisect_long_edges(mesh, 0.01, 10) && mesh.face_count() == 2);
  PROMISE(try_bisect_long_edges(mesh, 1.2, 10, Context{}) && mesh.face_count() == 4);
  PROMISE(about(area(mesh), 1));
}

void use_cells() {
  const std::vector<Vec3> positions = {{0.6, 0, 0}, {0.4, 0, 0}, {1.4, 0, 0}, {-0.4, 0, 0}};
  const Array<std::uint32_t> first = first_in_cell(positions, 1.0);
  PROMISE(first.size() == 4 && first[0] == 0 && first[1] == 1 && first[2] == 0 && first[3] == 1);
}

}  // namespace
}  // namespace compat

int main() try {
  compat::use_split_sheets();
  compat::use_bisection();
  compat::use_cells();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
