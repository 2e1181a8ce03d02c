#include <arris/io/files.h>
#include <arris/loader.h>
#include <arris/pipeline.h>
#include <arris/plugin.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cstring>

#include "support/paths.h"
#include "support/program.h"
#include "support/system.h"

ARRIS_DECLARE_MODULE(linked_spike);

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using detail::Handshake;

std::string library(const std::string& stem) { return stem + (kIsWindows ? ".dll" : ".so"); }

Registry registry_with(const std::string& name) {
  Registry registry;
  EXPECT_OK(load_plugin(registry, plugin_file(name)));
  return registry;
}

absl::Status run(const Registry& registry, std::initializer_list<std::string_view> steps,
                 Mesh& mesh) {
  ARRIS_ASSIGN(const Pipeline pipeline, Pipeline::create(registry, steps));
  return pipeline.run(mesh).status();
}

/// The spike plugin's file, as a build with another handshake would have made it.
std::string spike_with(void (*alter)(Handshake&)) {
  std::string bytes = read_file(plugin_file("spike")).value();
  Handshake handshake;
  char* stored = &bytes.at(bytes.find(std::string_view(handshake.magic, sizeof handshake.magic)));
  std::memcpy(&handshake, stored, sizeof handshake);
  alter(handshake);
  std::memcpy(stored, &handshake, sizeof handshake);
  return bytes;
}

TEST(Loader, RunsTheSpikeExampleLoadedOrLinked) {
  Mesh cube = seamed_cube();
  ASSERT_OK(run(registry_with("spike"), {"spike:height=0.75"}, cube));
  EXPECT_THAT(cube, IsClosed());
  EXPECT_NEAR(volume(cube), 8 + (6 * (4 * 0.75 / 3)), 1e-12);
  for (const Corner corner : cube.corners()) {
    if (cube.degree(cube.vertex(corner)) == 4) {
      EXPECT_EQ(cube.value(cube.find_attribute(attributes::kUv), corner), (Vec2f{0.5, 0.5}));
    }
  }

  Registry linked;
  ASSERT_OK(linked.install(arris_module_linked_spike, "spike"));
  Mesh twin = seamed_cube();
  ASSERT_OK(run(linked, {"spike:height=0.75"}, twin));
  EXPECT_THAT(twin, IsIdenticalTo(cube));
}

TEST(Loader, RunsTheTwistExample) {
  const Mesh before = bare_cube();
  Mesh cube = before;
  ASSERT_OK(run(registry_with("twist"), {"twist:angle=90"}, cube));
  for (const Point point : cube.points()) {
    const Vec3 old = before.position(point);
    EXPECT_THAT(cube.position(point), IsWithin(1e-12, old.y < 0 ? old : Vec3{old.z, 1, -old.x}));
  }
}

TEST(Loader, GetsTheSameBytesFromTheCoreOperatorsAsAPlugin) {
  const std::initializer_list<std::string_view> job = {"weld",
                                                       "mark-sharp",
                                                       "normals",
                                                       "subdivide:max-edge=5%",
                                                       "displace:noise=fbm:amount=1%",
                                                       "split-fans",
                                                       "split-seams"};
  Mesh loaded = loose_cube();
  Mesh built_in = loose_cube();
  ASSERT_OK(run(registry_with("core_operators"), job, loaded));
  ASSERT_OK(run(builtin_registry(), job, built_in));
  EXPECT_GT(loaded.face_count(), 1000U);
  EXPECT_THAT(loaded, IsClosed());
  EXPECT_THAT(loaded, IsIdenticalTo(built_in));
}

TEST(Loader, SaysWhyAFileIsRefused) {
  const ScratchDir folder;
  const std::string spike = read_file(plugin_file("spike")).value();
  std::string nameless = spike;
  nameless.at(nameless.find("arris_plugin_handshake")) = 'x';
  std::vector<std::pair<fs::path, const char*>> files = {
      {folder / library("missing"), "No such file"},
      {folder.path(), "not a regular file"},
      {folder.write(library("empty"), ""), "not a shared library"},
      {folder.write(library("source"), "#include <arris/plugin.h>\n"), "not a shared library"},
      {folder.write(library("half"), spike.substr(0, 5000)), "cut short"},
      {folder.write(library("other"), nameless), "no ARRIS_PLUGIN"},
      {folder.write(library("newer"), spike_with([](Handshake& h) { h.major = 77; })),
       "with arris 77."},
      {folder.write(library("minor"), spike_with([](Handshake& h) { h.minor = 77; })), ".77, but"},
      {folder.write(library("layout"), spike_with([](Handshake& h) { h.mesh_size = 8; })),
       "of 8 bytes"},
      {folder.write(library("absl"), spike_with([](Handshake& h) { h.abseil_release = 7; })),
       "Abseil 7"},
  };
#if defined(__GLIBCXX__) && defined(__ELF__)
  files.emplace_back(plugin_file("other_abi"), "_GLIBCXX_USE_CXX11_ABI=0");
#endif
  for (const auto& [file, cause] : files) {
    Registry registry;
    const absl::Status status = load_plugin(registry, file);
    EXPECT_THAT(status, HasError(cause));
    EXPECT_THAT(status, HasError(file.string()));
    EXPECT_TRUE(registry.descriptors().empty());
  }
}

TEST(Loader, RefusesANameThatIsTakenAndSaysByWhom) {
  const ScratchDir folder;
  Registry registry = builtin_registry();
  EXPECT_THAT(load_plugin(registry, plugin_file("core_operators")),
              HasError("already an operator called 'weld' (built-in)"));
  ASSERT_OK(load_plugin(registry, plugin_file("spike")));
  EXPECT_OK(load_plugin(registry, plugin_file("spike")));
  fs::copy_file(plugin_file("spike"), folder / library("rival"));
  EXPECT_THAT(load_plugin(registry, folder / library("rival")),
              HasError("'spike' (" + fs::canonical(plugin_file("spike")).string()));
}

TEST(Loader, LeavesTheMeshUnchangedWhateverAnOperatorDoes) {
  const Registry registry = registry_with("misbehaving");
  const Mesh before = seamed_cube();
  for (const auto& [name, cause] : std::vector<std::pair<std::string, const char*>>{
           {"refuse", "the moon is full"},
           {"throw", "out of cheese"},
           {"throw-int", "not a std::exception"},
           {"use-stale", "point 8"},
           {"make-nan", "not finite"},
       }) {
    Mesh cube = before;
    const absl::Status status = run(registry, {name}, cube);
    EXPECT_THAT(status, HasError(cause));
    EXPECT_THAT(status, HasError("step 1 (" + name + ")"));
    EXPECT_THAT(cube, IsIdenticalTo(before));
  }
}

TEST(Loader, SearchesThePathButNeverTheWorkingDirectory) {
  const ScratchDir folder;
  folder.write(library("a/broken"), "text");
  folder.write(u8"bö/notes.txt", "text");
  fs::copy_file(plugin_file("spike"), folder / u8"bö" / library("spike"));
  fs::copy_file(plugin_file("twist"), folder / library("twist"));
  const std::string colon = kIsWindows ? ";" : ":";
  std::string path = colon;
  for (const char8_t* name : {u8"a", u8"none", u8"bö"}) {
    path += (folder / name).string() + colon;
  }
  const fs::path home = fs::current_path();
  fs::current_path(folder.path());
  set_environment("ARRIS_PLUGIN_PATH", path);
  Registry registry;
  const Report report = load_plugin_path(registry);
  set_environment("ARRIS_PLUGIN_PATH", "");
  fs::current_path(home);

  EXPECT_EQ(report.count("plugins_loaded"), 1U);
  EXPECT_THAT(report.warnings, ::testing::ElementsAre(::testing::HasSubstr(library("broken"))));
  EXPECT_OK(registry.find("spike"));
  EXPECT_FALSE(registry.find("twist").ok());
}

TEST(Loader, RefusesAPluginThatHasBeenRebuiltSinceItWasLoaded) {
  const ScratchDir folder;
  const fs::path file = folder.write(library("again"), read_file(plugin_file("spike")).value());
  Registry first;
  Registry second;
  ASSERT_OK(load_plugin(first, file));
  fs::rename(file, folder / "in use");  // Windows lets a loaded file be moved, but not replaced.
  ASSERT_OK(write_file(read_file(plugin_file("twist")).value(), file));
  EXPECT_THAT(load_plugin(second, file), HasError("copy it to a new name"));
  ASSERT_OK(load_plugin(second, folder.write(library("new"), read_file(file).value())));
  EXPECT_OK(second.find("twist"));
}

}  // namespace
}  // namespace arris::testing
