// The registry, and the three things that run its operators: pipelines, the test kit and the
// program.

#include <arris/describe.h>
#include <arris/detail/check_names.h>
#include <arris/loader.h>
#include <arris/pipeline.h>
#include <arris/pipeline_inputs.h>
#include <arris/testing/conformance.h>

#include <deque>

#include "images.h"
#include "long_call.h"
#include "program.h"
#include "script_operator.h"

namespace arris::python {
namespace {

/// The name, arguments, folder and origin.
using PlainStep = std::tuple<Text, std::vector<std::pair<Text, Text>>, std::filesystem::path, Text>;
/// The step, its report, its seconds, and the points and faces after it.
using PlainStepReport = std::tuple<Text, PlainReport, double, std::size_t, std::size_t>;

PlainStep plain_step(const Step& step) {
  PlainStep result = {step.name, {}, step.folder, step.origin};
  for (const Argument& argument : step.arguments) {
    std::get<1>(result).emplace_back(argument.key, argument.value);
  }
  return result;
}

Step native_step(const PlainStep& given) {
  const auto& [name, arguments, folder, origin] = given;
  Step step = {name, {}, folder == "." ? "" : folder, origin};
  for (const auto& [key, value] : arguments) {
    step.arguments.push_back({key, value});
  }
  return step;
}

Pipeline prepare(const Registry& registry, const std::vector<PlainStep>& given,
                 const std::map<std::string, Pixels>& images,
                 const std::map<std::string, MeshRef>& meshes,
                 const std::map<std::string, AssetRef>& assets, const ReadOptions& read) {
  std::vector<Step> steps(given.size());
  std::ranges::transform(given, steps.begin(), native_step);
  Pipeline::Inputs inputs = {.read = read};
  // The pipeline copies them as it is made.
  std::deque<Claim> claims;
  for (const auto& [name, pixels] : images) {
    inputs.images[name] = std::make_shared<const Image>(image_from(pixels));
  }
  for (const auto& [name, mesh] : meshes) {
    inputs.meshes[name] = {mesh.store, &mesh.read()};
    claims.emplace_back(mesh.store, Claim::To::read);
  }
  for (const auto& [name, asset] : assets) {
    inputs.assets[name] = {asset.store, &asset.read()};
    claims.emplace_back(asset.store, Claim::To::read);
  }
  return long_call(
      [&](const Context& /*context*/) { return Pipeline::create(registry, steps, inputs); });
}

template <class Ref>
std::vector<PlainStepReport> run_on(const Pipeline& pipeline, const Ref& ref, bool keep_normals,
                                    bool may_flatten, int threads, const Progress& progress) {
  auto& target = ref.edit();
  Store& store = *ref.store;
  const Claim claim(ref.store, Claim::To::edit);
  const std::size_t meshes = store.asset.meshes.size();
  const RunOptions options = {.keep_normals = keep_normals, .may_flatten = may_flatten};
  std::vector<PlainStepReport> reports;
  for (const StepReport& step : long_call(
           [&](const Context& context) {
             auto done = pipeline.run(target, options, context);
             store.numbering += store.asset.meshes.size() < meshes ? 1 : 0;
             return done;
           },
           threads, progress)) {
    reports.emplace_back(step.step, plain(step), step.seconds, step.points, step.faces);
  }
  std::ranges::copy(pipeline.files(), std::back_inserter(store.asset.sources));
  return reports;
}

/// Empty if it conforms.
Text nonconformity(const Registry& registry, const PlainStep& step,
                   const std::map<std::string, MeshRef>& meshes,
                   const std::vector<testing::Check>& skip,
                   const std::optional<std::filesystem::path>& failure_folder, int level) {
  testing::ConformanceOptions options = {
      .skip = skip, .failure_folder = failure_folder.value_or(""), .level = level};
  for (const auto& [name, mesh] : meshes) {
    options.meshes.push_back({name, mesh.read()});
  }
  const nb::gil_scoped_release released;
  const ::testing::AssertionResult verdict =
      testing::conforms(registry, to_string(native_step(step)), options);
  return std::string(verdict ? "" : verdict.message());
}

std::map<std::string, MeshRef> fixtures() {
  std::map<std::string, MeshRef> all;
  for (testing::Fixture& fixture : testing::all_fixtures()) {
    all.emplace(fixture.name, MeshRef::holding(std::move(fixture.mesh)));
  }
  return all;
}

/// `load` runs a script, and gives its operators, or else why it cannot.
int run_program(
    const std::vector<nb::bytes>& words,
    const std::function<std::pair<std::vector<ScriptOperator>, Text>(std::filesystem::path)>&
        load) {
  std::vector<const char*> line(words.size());
  std::ranges::transform(words, line.begin(), &nb::bytes::c_str);
  const nb::gil_scoped_release released;
  return cli::run_program(line, [&](Registry& registry, const std::filesystem::path& file) {
    const nb::gil_scoped_acquire acquired;
    const auto [scripts, complaint] = load(file);
    for (const ScriptOperator& script : scripts) {
      ARRIS_TRY(script.add_to(registry));
    }
    return complaint.empty() ? absl::OkStatus() : absl::FailedPreconditionError(complaint);
  });
}

}  // namespace

void bind_pipeline(nb::module_& module) {
  nb::enum_<testing::Check> checks(module, "Check");
  for (std::uint8_t number = 0; const char* const name : detail::kCheckNames) {
    checks.value(name, testing::Check{number++});
  }
  nb::class_<Pipeline>(module, "Pipeline")
      .def("run", run_on<MeshRef>, "target"_a, "keep_normals"_a, "may_flatten"_a, "threads"_a,
           "progress"_a.none())
      .def("run", run_on<AssetRef>, "target"_a, "keep_normals"_a, "may_flatten"_a, "threads"_a,
           "progress"_a.none());
  // One never changes, so a call under way on another thread may go on using it.
  nb::class_<Registry>(module, "Registry")
      .def_static("builtin", builtin_registry)
      .def("with_plugin",
           [](Registry registry, const std::filesystem::path& file) {
             take(load_plugin(registry, file));
             return registry;
           })
      .def("with_script",
           [](Registry registry, const ScriptOperator& script) {
             take(script.add_to(registry));
             return registry;
           })
      .def("json", [](const Registry& self) { return to_json(self.descriptors()); })
      .def("prepare", prepare)
      .def("nonconformity", nonconformity, "step"_a, "meshes"_a, "skip"_a,
           "failure_folder"_a.none(), "level"_a);
  module.def("parse_step", [](const Text& text) { return plain_step(take(parse_step(text))); })
      .def("read_steps",
           [](const std::filesystem::path& file) {
             const std::vector<Step> steps = take(read_steps(file));
             std::vector<PlainStep> all(steps.size());
             std::ranges::transform(steps, all.begin(), plain_step);
             return all;
           })
      .def("fixtures", fixtures)
      .def("run_program", run_program);
}

}  // namespace arris::python
