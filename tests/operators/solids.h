#pragma once

#include <arris/measure.h>
#include <arris/operators/boolean.h>
#include <arris/solid_faults.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>
#include <arris/view/defects.h>

namespace arris::testing {

inline Mesh placed(Mesh mesh, const Transform& place) {
  apply_transform(mesh, place);
  return mesh;
}

/// Six quads.
inline Mesh block(Vec3 low, Vec3 high) {
  return placed(bare_cube(),
                Transform::translate((low + high) / 2) * Transform::scale((high - low) / 2));
}

inline Mesh side_by_side(Mesh mesh, const Mesh& other) {
  EXPECT_OK(append(mesh, other));
  return mesh;
}

using BooleanCall = absl::StatusOr<Report> (*)(Mesh&, const BooleanOptions&, const Context&);

/// A failure throws.
inline Mesh combined(BooleanCall boolean, Mesh mesh, const std::vector<Mesh>& others,
                     BooleanOptions options = {}, const Context& context = {}) {
  for (const Mesh& other : others) {
    options.with.push_back(std::make_shared<const Mesh>(other));
  }
  boolean(mesh, options, context).value();
  return mesh;
}

/// Closed, facing outward and with no crossing. Sheets may touch.
inline ::testing::AssertionResult bounds_a_solid(const Mesh& mesh) {
  const std::size_t crossing = crossing_faces(mesh).value().size();
  return ::testing::AssertionResult(::testing::Value(mesh, IsClosed()) && crossing == 0 &&
                                    inside_out_parts(mesh).empty())
         << crossing << " faces cross, and " << topology(mesh).open_edges << " edges are open";
}

inline ::testing::AssertionResult passes_solid_check(const Mesh& mesh) {
  const std::vector<Finding> findings = find_defects(mesh, {.closed = true, .solid = true}).value();
  for (const Finding& finding : findings) {
    if (finding.is_fault) {
      return ::testing::AssertionFailure()
             << finding.count << ' ' << describe(finding.defect).description;
    }
  }
  return ::testing::AssertionResult(mesh.face_count() > 0)
         << "it has " << mesh.face_count() << " faces";
}

}  // namespace arris::testing
