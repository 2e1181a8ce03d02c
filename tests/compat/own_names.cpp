// A host whose own operators have names that were free in release 0.1.

#include <arris/pipeline.h>
#include <arris/plugin.h>

#include <cstdio>

#include "promise.h"

using namespace arris;

struct InsetOptions {};
struct SliceOptions {};
struct StitchOptions {};
struct RoughenOptions {};
struct SelectOptions {};
struct Selection {};
struct Scene {};

absl::StatusOr<Report> own_report() { return Report{{{"own", 1}}}; }
absl::StatusOr<Report> inset(Mesh& /*mesh*/, const InsetOptions& /*options*/,
                             const Context& /*context*/) {
  return own_report();
}
absl::StatusOr<Report> slice(Mesh& /*mesh*/, const SliceOptions& /*options*/,
                             const Context& /*context*/) {
  return own_report();
}
absl::StatusOr<Report> stitch(Mesh& /*mesh*/, const StitchOptions& /*options*/,
                              const Context& /*context*/) {
  return own_report();
}
absl::StatusOr<Report> roughen(Mesh& /*mesh*/, const RoughenOptions& /*options*/,
                               const Context& /*context*/) {
  return own_report();
}

int main() try {
  [[maybe_unused]] const std::tuple<SelectOptions, Selection, Scene> own_types;
  Registry registry = builtin_registry();
  registry.add("inset", "Our own", inset);
  registry.add("slice", "Our own", slice);
  registry.add("stitch", "Our own", stitch);
  registry.add("roughen", "Our own", roughen);
  registry.add("select", "Our own", inset);
  registry.add("scene", "Our own", inset);
  Mesh mesh;
  const auto reports =
      Pipeline::create(registry, {"scene", "select", "inset", "slice", "stitch", "roughen"})
          ->run(mesh);
  for (const StepReport& report : reports.value()) {
    PROMISE(report.count("own") == 1);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
