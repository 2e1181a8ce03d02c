// From a step's text to the options that an operator receives.

#include <arris/io/files.h>
#include <arris/pipeline.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cmath>
#include <random>

#include "support/paths.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using Complaints = std::vector<std::pair<std::string, std::string>>;

TEST(StepSyntax, ReadsNameKeysAndQuotedValues) {
  const auto step = parse_step(R"(Displace:MAP="C:\\maps\\a \"b\".png":band=0.1,0.3:note=)");
  ASSERT_OK(step);
  EXPECT_EQ(step->name, "displace");
  EXPECT_THAT(step->arguments, ElementsAre(Argument{"map", R"(C:\maps\a "b".png)"},
                                           Argument{"band", "0.1,0.3"}, Argument{"note", ""}));
}

TEST(StepSyntax, TakesWindowsPathsAsTheyAreTyped) {
  for (const std::string path : {R"(C:\My maps\höhe.png)", "c:/maps/new.png",
                                 R"(\\host\share\a.png)", R"(\\?\D:\a.png)", R"(D:\Users\tom\)"}) {
    for (const std::string& spelt : {path, '"' + path + '"'}) {
      const auto steps = parse_steps("displace:map=" + spelt + ":amount=1\r\n");
      ASSERT_OK(steps) << spelt;
      const std::vector<Argument> expected = {{"map", path}, {"amount", "1"}};
      EXPECT_EQ(steps->at(0).arguments, expected);
      EXPECT_EQ(parse_step(to_string(steps->at(0))).value().arguments, expected);
    }
  }
}

TEST(StepSyntax, LooksForAQuotedWindowsPathThatIsAllEscapes) {
  const Registry registry = builtin_registry();
  for (const char* step : {R"(displace:amount=1:map="Q:\temp\new.png")",
                           R"(union:with="Q:\temp\new.obj")", R"(union:with=Q:\temp\new.obj)"}) {
    EXPECT_THAT(Pipeline::create(registry, {step}), HasError(R"(Q:\temp\new.)"));
    EXPECT_THAT(Pipeline::create(registry, {step}), HasError("cannot read"));
  }
}

TEST(StepSyntax, NamesTheCauseOfEachMistake) {
  for (const auto& [text, cause] : Complaints{
           {"", "not a step's name"},
           {"mark_sharp", "did you mean 'mark-sharp'"},
           {"weld normals", "one step at a time"},
           {"weld:0.1", "expected key=value"},
           {"weld:", "expected key=value"},
           {"distance=0", "name:key=value"},
           {"weld:distance=0 normals", "one step at a time"},
           {"displace:amount=1 noise=fbm", "put ':' between"},
           {"displace:amount=1%,noise=fbm", "put ':' between"},
           {"subdivide:max_edge=1", "did you mean 'max-edge'?"},
           {"sphere", "'cube-sphere', 'icosphere' or 'uv-sphere'?"},
           {"decimate", "there is "},
           {"displace:map=C:a.png", "double quotes"},
           {R"(displace:map="a.png)", "never closed"},
           {R"(displace:map="a"b)", "after a closing quote"},
           {R"(displace:map="a\q")", "unknown escape"},
       }) {
    const auto step = parse_step(text);
    EXPECT_THAT(step.ok() ? Pipeline::create(builtin_registry(), {text}).status() : step.status(),
                HasError(cause))
        << text;
  }
}

TEST(StepSyntax, SpellsAnyValueSoThatItReadsBack) {
  constexpr std::string_view kAlphabet = "a:=\"\\# \t\n\r,%\xC3";
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Step step{.name = "op", .arguments = {{"a", ""}, {"b", ""}}};
    for (Argument& argument : step.arguments) {
      for (auto length = random() % 5; length > 0; --length) {
        argument.value += kAlphabet[random() % kAlphabet.size()];
      }
    }
    const auto alone = parse_step(to_string(step));
    const auto in_file = parse_steps(to_string(step));
    ASSERT_OK(alone) << to_string(step);
    ASSERT_OK(in_file) << to_string(step);
    ASSERT_EQ(alone->arguments, step.arguments);
    ASSERT_EQ(in_file->at(0).arguments, step.arguments);
  }
}

TEST(StepsFile, ReadsAlikeHoweverItWasSaved) {
  for (const char* text : {
           "weld\nsubdivide:max-edge=1%\n",
           "\xEF\xBB\xBFweld\r\nsubdivide:max-edge=1%",
           "weld\rsubdivide:max-edge=1%\r",
           "# rough\n\n\tWeld  # first\n \n  SUBDIVIDE : Max-Edge = 1%\t# then\n#",
       }) {
    const auto steps = parse_steps(text);
    ASSERT_OK(steps);
    ASSERT_EQ(steps->size(), 2U) << text;
    EXPECT_EQ(to_string(steps->front()), "weld");
    EXPECT_EQ(to_string(steps->back()), "subdivide:max-edge=1%");
  }
}

TEST(StepsFile, KeepsAHashWithinAValue) {
  const auto steps = parse_steps("op:a=rock#2.png:b=\"x # y\" # comment");
  ASSERT_OK(steps);
  EXPECT_THAT(steps->at(0).arguments,
              ElementsAre(Argument{"a", "rock#2.png"}, Argument{"b", "x # y"}));
}

TEST(StepsFile, NamesTheLineOrTheEncoding) {
  EXPECT_THAT(parse_steps("weld\r\n\r\nweld:x\r\n", "a.steps"), HasError("a.steps: line 3: "));
  EXPECT_THAT(parse_steps(std::string_view("\xFF\xFEw\0e\0", 6), "a.steps"), HasError("UTF-8"));
  const auto steps = parse_steps("# one\nwled", "a.steps");
  ASSERT_OK(steps);
  EXPECT_THAT(Pipeline::create(builtin_registry(), *steps), HasError("a.steps: line 2: "));
}

enum class Side : std::uint8_t { left, right };

struct Everything {
  bool on = false;
  std::uint8_t count = 3;
  std::int64_t big = 0;
  float share = 0.1F;
  Length lazy = percent(2);
  double eager = 1;
  Angle turn = degrees(30);
  Side side = Side::right;
  Vec3 offset = {};
  std::optional<std::array<double, 2>> pair = {};
  std::vector<double> many = {};
  std::string label = {};
  std::shared_ptr<const Image> picture = {};
};

class Parameters : public ::testing::Test {
 protected:
  Parameters() {
    registry
        .add("probe", "Note the options",
             [this](Mesh&, const Everything& options, const Context&) {
               seen = options;
               return absl::OkStatus();
             })
        .flag("on", &Everything::on, "")
        .integer("count", &Everything::count, "")
        .integer("big", &Everything::big, "")
        .number("share", &Everything::share, "")
        .above(0)
        .range(0, 1)
        .length("lazy", &Everything::lazy, "")
        .length("eager", &Everything::eager, "")
        .angle("turn", &Everything::turn, "")
        .choice("side", &Everything::side, {{"left", Side::left}, {"right", Side::right}}, "")
        .vector("offset", &Everything::offset, "")
        .list("pair", &Everything::pair, "")
        .list("many", &Everything::many, "")
        .text("label", &Everything::label, "")
        .image("picture", &Everything::picture, "");
  }

  absl::Status run(const absl::StatusOr<Pipeline>& pipeline) {
    ARRIS_TRY(pipeline);
    Mesh cube = bare_cube();
    return pipeline->run(cube).status();
  }

  Registry registry;
  Everything seen;
};

TEST_F(Parameters, ReachTheirFields) {
  ASSERT_OK(run(Pipeline::create(
      registry, {"probe:on=TRUE:count=255:big=-1e3:share=+.5:lazy=5%:eager=50%:turn=90:side=Left:"
                 "offset=2:pair=1, 2:many=3,4,5:label=Mixed Case"})));
  EXPECT_TRUE(seen.on);
  EXPECT_EQ(seen.count, 255);
  EXPECT_EQ(seen.big, -1000);
  EXPECT_EQ(seen.share, 0.5F);
  EXPECT_EQ(seen.lazy, percent(5));
  EXPECT_DOUBLE_EQ(seen.eager, std::sqrt(3.0));
  EXPECT_EQ(seen.turn, degrees(90));
  EXPECT_EQ(seen.side, Side::left);
  EXPECT_EQ(seen.offset, (Vec3{2, 2, 2}));
  EXPECT_EQ(seen.pair, (std::array{1.0, 2.0}));
  EXPECT_THAT(seen.many, ElementsAre(3, 4, 5));
  EXPECT_EQ(seen.label, "Mixed Case");
}

TEST_F(Parameters, TakeTheirDefaultsFromTheOptions) {
  std::vector<std::string> defaults;
  for (const Parameter& parameter : registry.find("probe").value()->parameters) {
    defaults.push_back(parameter.default_value);
  }
  EXPECT_THAT(defaults, ElementsAre("false", "3", "0", "0.1", "2%", "1", "30", "right", "0,0,0", "",
                                    "", "", ""));
}

TEST_F(Parameters, AreRefusedWithWhatWasExpected) {
  for (const auto& [arguments, cause] : Complaints{
           {"on=maybe", "on: expected true or false, not 'maybe'"},
           {"count=256", "from 0 to 255"},
           {"count=1.5", "a whole number"},
           {"big=9007199254740993", "at most 9007199254740991"},
           {"share=0", "above 0 and at most 1"},
           {"share=0,5", "the decimal sign is '.'"},
           {"share=50%", "expected a number"},
           {"eager=nan", "expected a length"},
           {"eager=1e999", "expected a length"},
           {"eager=2cm", "expected a length"},
           {"eager=", "expected a length"},
           {"side=rihgt", "did you mean 'right'?"},
           {"offset=1,2", "one number or three"},
           {"pair=1", "2 numbers"},
           {"cuont=1", "did you mean 'count'?"},
           {"on=1:on=0", "on is given twice"},
       }) {
    const auto pipeline = Pipeline::create(registry, {"probe:" + arguments});
    EXPECT_THAT(pipeline, HasError(cause)) << arguments;
    EXPECT_THAT(pipeline, HasError("step 1 (probe)"));
    EXPECT_TRUE(absl::IsInvalidArgument(pipeline.status()));
  }
}

TEST_F(Parameters, FindAnImageBesideTheStepsFile) {
  const ScratchDir folder;
  const auto file = folder.write("look/a.steps", "probe:picture=grey map.png");
  const auto steps = read_steps(file);
  ASSERT_OK(steps);
  EXPECT_TRUE(absl::IsFailedPrecondition(Pipeline::create(registry, *steps).status()));
  ASSERT_OK(write_png({2, 1, 1, {0, 65535}}, folder / "look/grey map.png"));
  ASSERT_OK(run(Pipeline::create(registry, *steps)));
  EXPECT_THAT(seen.picture->samples, ElementsAre(0, 65535));
}

TEST(Rules, AreCheckedBeforeAnythingRuns) {
  const Registry registry = builtin_registry();
  for (const auto& [text, cause] : Complaints{
           {"subdivde", "did you mean 'subdivide'?"},
           {"subdivide", "it needs max-edge or max-area"},
           {"displace:noise=fbm", "it needs amount"},
           {"displace:amount=1:band=2,1", "lower number first"},
           {"split-seams:poles=y", "wrap=u"},
           {"transform:scale=1,0,1", "scale cannot be 0"},
           {"triangulate:fast=true", "it takes none"},
       }) {
    const auto pipeline = Pipeline::create(registry, {"weld", text});
    EXPECT_THAT(pipeline, HasError(cause));
    EXPECT_THAT(pipeline, HasError("step 2"));
  }
}

TEST(Rules, AreMetByEveryBuiltInExample) {
  const Registry registry = builtin_registry();
  for (const Descriptor* descriptor : registry.descriptors()) {
    for (const std::string& example : descriptor->examples) {
      EXPECT_OK(Pipeline::create(registry, {example}));
    }
  }
}

absl::Status ignore_all(Mesh& /*mesh*/, const Everything& /*options*/, const Context& /*context*/) {
  return absl::OkStatus();
}

TEST(Registry, InstallsAllOfAModuleOrNone) {
  const std::vector<std::pair<Module, const char*>> modules = {
      {[](Registry& r) { r.add("Bad_Name", "", ignore_all); },
       "'Bad_Name' cannot name an operator"},
      {[](Registry& r) {
         r.add("fine", "", ignore_all);
         r.add("fine", "", ignore_all);
       },
       "already an operator called 'fine'"},
      {[](Registry& r) {
         r.add("a", "", ignore_all).flag("on", &Everything::on, "").flag("on", &Everything::on, "");
       },
       "two parameters called 'on'"},
      {[](Registry& r) { r.add("a", "", ignore_all).at_least(0); }, "before it has a parameter"},
      {[](Registry& r) {
         r.add("a", "", ignore_all).integer("n", &Everything::count, "").range(5, 9);
       },
       "the default of 'n'"},
      {[](Registry& r) { r.add("a", "", ignore_all).any_of({"n"}); }, "'n', which is no parameter"},
      {[](Registry& r) {
         r.add("fine", "", ignore_all);
         throw std::runtime_error("no licence");
       },
       "no licence"},
  };
  for (const auto& [module, cause] : modules) {
    Registry registry;
    const absl::Status status = registry.install(module, "mine");
    EXPECT_THAT(status, HasError(cause));
    EXPECT_THAT(status, HasError("mine: "));
    EXPECT_TRUE(registry.descriptors().empty());
  }
}

}  // namespace
}  // namespace arris::testing
