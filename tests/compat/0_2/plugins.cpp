// compat_0_2 ANIMATED_GLTF

#include <arris/describe.h>
#include <arris/io/asset.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/mesh_setting.h>
#include <arris/operators/select.h>
#include <arris/pipeline.h>
#include <arris/pipeline_inputs.h>
#include <arris/plugin.h>
#include <arris/testing/conformance.h>

#include <cstdio>
#include <random>

#include "pins.h"

using namespace arris;
namespace fs = std::filesystem;

namespace compat {
namespace {

struct ProbeOptions {
  int way = 0;
  std::shared_ptr<const Mesh> tool = {};
  std::shared_ptr<const Asset> kit = {};
  fs::path notes = {};
  std::optional<std::size_t> faces = {};
  std::size_t most = 1000;
  const SurfaceSelection* selection = nullptr;
  std::optional<double> diagonal = {};
  const MeshSetting* setting = nullptr;
};

absl::StatusOr<Report> probe(Mesh& mesh, const ProbeOptions& options, const Context& /*context*/) {
  PROMISE(options.way == 2 && options.notes == "notes.txt" && options.faces == 3U &&
          options.most <= 99);
  PROMISE(about(bounds(*options.tool).max, {3, 2, 2}) && options.kit->meshes.size() == 1);
  PROMISE(about(options.diagonal.value_or(bounds(mesh).diagonal()), std::sqrt(12.0)));
  const MeshSetting& setting = *options.setting;
  PROMISE(setting.name == "crate" && setting.materials.size() == 1 &&
          setting.placements.size() == 1);
  PROMISE(setting.turn == 0);
  return Report{{{"selected", selection_or_all(options.selection).whole_faces(mesh).size()}}};
}

struct CensusOptions {
  std::span<const SurfaceSelection> selections = {};
};

absl::StatusOr<Report> census(Asset& /*asset*/, const CensusOptions& options,
                              const Context& /*context*/) {
  return Report{{{"selections", options.selections.size()}}};
}

struct IdleOptions {};

absl::Status idle(Mesh& /*mesh*/, const IdleOptions& /*options*/, const Context& context) {
  return context.checkpoint(0);
}

Registry own_registry() {
  const auto never = [](const ProbeOptions& /*options*/) { return false; };
  const std::vector<std::pair<std::string, int>> ways = {{"one", 1}, {"two", 2}};
  Registry registry = builtin_registry();
  registry.add("compat-probe", "Look at what it is given", probe)
      .choice_among("way", &ProbeOptions::way, ways, "Which way")
      .mesh("kit", &ProbeOptions::kit, "An asset")
      .with_materials()
      .mesh("tool", &ProbeOptions::tool, "A mesh")
      .with_materials(never)
      .placed()
      .path("notes", &ProbeOptions::notes, "A file")
      .integer("faces", &ProbeOptions::faces, "To aim for")
      .face_budget()
      .integer("most", &ProbeOptions::most, "To stay under")
      .face_limit()
      .rule([](const ProbeOptions& options) {
        return options.way != 1 ? absl::OkStatus() : absl::InvalidArgumentError("not that way");
      })
      .changes(Change::cuts, never)
      .normals_after(NormalsAfter::carried)
      .old_normals(OldNormals::ignored, never)
      .selection(&ProbeOptions::selection)
      .diagonal(&ProbeOptions::diagonal)
      .setting(&ProbeOptions::setting)
      .in_scene_space()
      .prefers_one_mesh()
      .conclude([](Asset& asset, const Context& /*context*/) {
        return Report{{{"concluded", asset.meshes.size()}}};
      });
  registry.add("compat-census", "Count selections", census).selection(&CensusOptions::selections);
  registry.add("bevel", "Our own", idle).normals_after(NormalsAfter::recomputed);
  return registry;
}

void use_descriptors(const Registry& registry) {
  const Descriptor& own = *registry.find("compat-probe").value();
  PROMISE(own.family.empty() && !own.hides_builtin && own.normals_after == NormalsAfter::carried);
  PROMISE(own.knows_selections && own.in_scene_space && own.prefers_one_mesh);
  PROMISE(registry.find("bevel").value()->hides_builtin &&
          !registry.find("repair").value()->family.empty());
  PROMISE(Descriptor{}.normals_after == NormalsAfter::tilted);
  PROMISE(word_for(own.kind) == "mesh" && word_for(ParameterType::mesh) == "mesh" &&
          word_for(ParameterType::path) == "path");
  PROMISE(words_for(Need::displacement_normals).at(0) == "displacement-normals");
  PROMISE(words_for(Change::cuts).at(0) == "cuts");
  PROMISE(to_json(own).starts_with('{') && to_json(registry.descriptors()).starts_with('['));
}

void use_pipelines(const Registry& registry) {
  const MeshSetting alone{.name = "alone",
                          .materials = {},
                          .groups = {},
                          .objects = {},
                          .placements = {},
                          .poses = {},
                          .turn = 0};
  PROMISE(alone.poses.empty());
  const Image white{.width = 1, .height = 1, .channels = 1, .samples = {65535}};
  Asset kit{.meshes = {{"part", sheet()}}, .materials = {{.name = "paint"}}};
  Mesh& part = kit.meshes[0].mesh;
  part.value(part.add_attribute(attributes::kMaterial), *part.faces().begin()) = 0;
  const Pipeline::Inputs inputs{.images = {{"white", std::make_shared<Image>(white)}},
                                .meshes = {{"block", std::make_shared<Mesh>(block())}},
                                .read = {.keep_colors = true},
                                .assets = {{"kit", std::make_shared<Asset>(kit)}}};
  const Pipeline pipeline = Pipeline::create(registry,
                                             {"select:facing=0,1,0:map=white", "compat-census",
                                              "compat-probe:way=two:kit=kit:tool=block:scale=2:"
                                              "rotate=0:translate=1,0,0:notes=notes.txt:"
                                              "faces=3:most=99"},
                                             inputs)
                                .value();
  Asset asset{.meshes = {{"crate", block()}}};
  const auto reports = pipeline.run(asset, {.leave_selection = true, .may_flatten = true}).value();
  PROMISE(reports.at(1).count("selections") == 1);
  PROMISE(reports.at(2).count("selected") == 1 && reports[2].count("concluded") == 1);
  PROMISE(asset.meshes.at(0).mesh.attributes<Corner>().find("selection") != nullptr);
  PROMISE(absl::IsInvalidArgument(Pipeline::create(registry, {"compat-probe:way=one"}).status()));

  PROMISE(write_png(white, "white.png").ok());
  const std::vector<Step> steps = parse_steps("displace:amount=1:map=white.png").value();
  PROMISE(Pipeline::create(registry, steps, {}).value().files().at(0).filename() == "white.png");
}

void use_test_kit(const Registry& registry) {
  using arris::testing::Check;
  PROMISE(arris::testing::conforms(
      registry, "bevel",
      {.skip = {Check::selection, Check::edge_values, Check::sewn, Check::uv_area},
       .failure_folder = {},
       .level = 2}));
}

}  // namespace
}  // namespace compat

int main(int count, char** words) try {
  PROMISE(count == 2);
  const fs::path animated = fs::absolute(words[1]);
  const fs::path start = fs::current_path();
  const fs::path scratch =
      fs::temp_directory_path() / ("arris-compat-" + std::to_string(std::random_device{}()));
  PROMISE(fs::create_directory(scratch));
  fs::current_path(scratch);
  compat::use_new_kernel();
  compat::use_new_operators();
  compat::use_new_files(animated);
  const Registry registry = compat::own_registry();
  compat::use_descriptors(registry);
  compat::use_pipelines(registry);
  compat::use_test_kit(registry);
  fs::current_path(start);
  fs::remove_all(scratch);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
