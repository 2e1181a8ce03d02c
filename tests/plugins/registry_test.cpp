#include <arris/describe.h>
#include <arris/pipeline.h>
#include <arris/plugin.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>

#include "support/paths.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

struct NoOptions {};

template <int Number>
void add_inset(Registry& registry) {
  registry.add("inset", "Count",
               [](Mesh& /*mesh*/, const NoOptions& /*options*/, const Context& /*context*/)
                   -> absl::StatusOr<Report> { return Report{{{"number", Number}}}; });
  registry.add("other-" + std::to_string(Number), "Do nothing",
               [](Mesh& /*mesh*/, const NoOptions& /*options*/, const Context& /*context*/) {
                 return absl::OkStatus();
               });
}

std::size_t number_of_inset(const Registry& registry) {
  Mesh mesh = bare_cube();
  return Pipeline::create(registry, {"inset"})->run(mesh)->front().count("number");
}

/// As a later release might be.
Registry with_a_builtin_inset() {
  Registry registry;
  EXPECT_OK(registry.install(add_inset<1>, "built-in"));
  return registry;
}

TEST(Registry, GivesANewBuiltInsNameToThePluginThatHasIt) {
  Registry registry = with_a_builtin_inset();
  const Descriptor& builtin = **registry.find("inset");
  ASSERT_OK(registry.install(add_inset<2>, "studio.so"));
  EXPECT_EQ(number_of_inset(registry), 2U);
  EXPECT_EQ(registry.descriptors().size(), 3U);
  const Descriptor& theirs = **registry.find("inset");
  EXPECT_EQ(theirs.origin, "studio.so");
  EXPECT_THAT(to_json(theirs), HasSubstr(R"("hides_builtin": true)"));
  EXPECT_EQ(builtin.origin, "built-in");
  EXPECT_THAT(registry.install(add_inset<3>, "rival.so"), HasError("'inset' (studio.so)"));
}

TEST(Registry, GivesANewBuiltInsNameToAHostButNotToAPluginThatFails) {
  Registry registry = with_a_builtin_inset();
  const Module twice = [](Registry& into) {
    add_inset<2>(into);
    add_inset<2>(into);
  };
  EXPECT_THAT(registry.install(twice, "broken.so"), HasError("already"));
  EXPECT_EQ(number_of_inset(registry), 1U);
  add_inset<2>(registry);
  EXPECT_EQ(number_of_inset(registry), 2U);
}

TEST(Registry, ListsEachBuiltInUnderTheFamilyThatHoldsItsTests) {
  const Registry registry = builtin_registry();
  for (const Descriptor* descriptor : registry.descriptors()) {
    std::string file = descriptor->name + "_test.cpp";
    std::ranges::replace(file, '-', '_');
    EXPECT_TRUE(exists(source_dir() / "tests/operators" / descriptor->family / file)) << file;
    EXPECT_TRUE(exists(source_dir() / "operators/src" / descriptor->family)) << file;
    EXPECT_FALSE(descriptor->hides_builtin) << file;
  }
}

}  // namespace
}  // namespace arris::testing
