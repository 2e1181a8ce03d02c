#pragma once

#include <arris/mesh.h>
#include <arris/pipeline.h>
#include <arris/testing/matchers.h>
#include <arris/view/defects.h>

#include <cmath>
#include <map>
#include <string_view>

namespace arris::testing {

using Counts = std::map<std::string_view, std::size_t>;

inline Counts faults(const Mesh& mesh, const DefectOptions& options = {}) {
  Counts counts;
  const std::vector<Finding> findings = find_defects(mesh, options).value();
  for (const Finding& finding : findings) {
    if (finding.is_fault) {
      counts[describe(finding.defect).name] = finding.count;
    }
  }
  return counts;
}

inline Mesh after(Mesh mesh, std::string_view step) {
  EXPECT_OK(Pipeline::create(builtin_registry(), {step}).value().run(mesh));
  return mesh;
}

}  // namespace arris::testing
