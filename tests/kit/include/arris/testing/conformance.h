#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/registry.h>
#include <arris/report.h>
#include <arris/testing/fixtures.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// @file
/// What every operator must do, as one line of a test:
/// `EXPECT_TRUE(conforms(with_plugin(PLUGIN_FILE), "spike"));`

namespace arris::testing {

enum class Check : std::uint8_t {
  /// It takes some mesh. It may refuse others with an error, but never throws.
  runs,
  /// `validate` passes and every attribute is finite, after an error too.
  valid,
  /// A closed mesh stays closed, unless the operator declares `Change::borders`.
  closed,
  /// It changes only what its descriptor declares.
  declared,
  /// Every new corner, face and point has its neighbours' attributes.
  attributes,
  /// The mesh and the report are the same in every run, at any thread count.
  deterministic,
  /// It returns `kCancelled` when asked to stop, and leaves a valid mesh.
  cancellable,
  /// Under a selection, it leaves the unselected faces as they were and opens no crack.
  selection,
  /// From level 2: an edge that is still there, whole or in parts, has its flags and values.
  edge_values,
  /// From level 2: faces that meet are sewn, unless it declares `Change::cuts`.
  sewn,
  /// From level 2: if every face with an area had one in UV space, every one still has.
  uv_area,
};

struct ConformanceOptions {
  /// Meshes to try besides `all_fixtures`.
  std::vector<Fixture> meshes = {};
  /// Checks that the operator is known to fail.
  std::vector<Check> skip = {};
  /// Where a failure leaves its meshes and a picture. Empty for nowhere.
  std::filesystem::path failure_folder = "arris-failures";
  /// 2 adds the stricter checks. A level never gains any, so a test that passes goes on passing.
  int level = 1;
};

/// Runs an operator, a shape or an asset operator on every fixture, with and without attributes,
/// and on one mesh large enough for threads. Given a name, it tries the defaults and each of the
/// descriptor's examples; given a step such as "spike:height=1", only that. The message has the
/// first failure of each check, with the step, the mesh, the element and its place.
[[nodiscard]] ::testing::AssertionResult conforms(const Registry& registry, std::string_view step,
                                                  const ConformanceOptions& options = {});

/// The built-in operators, and a plugin's. Throws `std::runtime_error` if it cannot be loaded.
[[nodiscard]] Registry with_plugin(const std::filesystem::path& file);
/// The same for a plugin that is linked into the test.
[[nodiscard]] Registry with_plugin(Module module);

/// Runs one step, such as "spike:height=1", as a pipeline would.
absl::StatusOr<Report> run_step(const Registry& registry, std::string_view step, Mesh& mesh,
                                const Context& context = {});

}  // namespace arris::testing

#include <arris/detail/restore_macros.h>
