// Runs an operator bare, without the pipeline's rollback and repairs, which would hide its faults.

#include <arris/detail/bound_step.h>
#include <arris/detail/check_names.h>
#include <arris/detail/paths.h>
#include <arris/edit.h>
#include <arris/io/files.h>
#include <arris/loader.h>
#include <arris/measure.h>
#include <arris/operators/part_edit.h>
#include <arris/pipeline.h>
#include <arris/testing/conformance.h>
#include <arris/testing/matchers.h>
#include <arris/validate.h>
#include <arris/view/picture.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <stdexcept>
#include <utility>

#include "faults.h"
#include "selection_faults.h"
#include "strict_faults.h"

namespace arris::testing {
namespace {

std::string name_of(Check check) { return detail::kCheckNames.at(static_cast<std::size_t>(check)); }

/// A closed ball with several blocks of every kind of element, and a seam in its UVs.
const Mesh& large_ball() {
  static const Mesh kBall = [] {
    Mesh mesh = ball(6);
    const auto uv = mesh.add_attribute(attributes::kUv);
    for (const Corner corner : mesh.corners()) {
      const auto position = mesh.position(corner).as<Vec3f>();
      const bool is_front = face_center(mesh, mesh.face(corner)).z > 0;
      mesh.value(uv, corner) = {(position.x + (is_front ? 1.0F : 3.0F)) / 4, (position.y + 1) / 2};
    }
    return mesh;
  }();
  return kBall;
}

struct Result {
  absl::StatusOr<Report> report;
  /// The first mesh is what became of the input.
  Asset asset;

  [[nodiscard]] const Mesh& mesh() const { return asset.meshes.front().mesh; }
};

std::string summary_of(const absl::StatusOr<Report>& report) {
  if (!report.ok()) {
    return report.status().ToString();
  }
  std::string text = "OK";
  for (const Report::Count& count : report->counts) {
    text += ", " + count.name + ' ' + std::to_string(count.value);
  }
  for (const std::string& warning : report->warnings) {
    text += ", " + warning;
  }
  return text;
}

std::string difference(const Result& a, const Result& b) {
  if (summary_of(a.report) != summary_of(b.report)) {
    return "the report \"" + summary_of(b.report) + "\", not \"" + summary_of(a.report) + '"';
  }
  if (a.asset.meshes.size() != b.asset.meshes.size() || a.asset.materials != b.asset.materials ||
      a.asset.textures != b.asset.textures) {
    return "other meshes, materials or textures";
  }
  for (std::size_t i = 0; i < a.asset.meshes.size(); ++i) {
    ::testing::StringMatchResultListener why;
    if (!IsIdenticalTo(a.asset.meshes[i].mesh).MatchAndExplain(b.asset.meshes[i].mesh, &why)) {
      return "a mesh " + why.str();
    }
  }
  return {};
}

/// The first failure of each check, over all of an operator's steps.
class Findings {
 public:
  Findings(std::string name, const ConformanceOptions& options)
      : name_(std::move(name)), options_(options) {}

  [[nodiscard]] bool wants(Check check) const {
    return (options_.level > 1 || check < Check::edge_values) && !messages_.contains(check) &&
           std::ranges::count(options_.skip, check) == 0;
  }

  [[nodiscard]] bool wants_strict() const { return options_.level > 1; }

  void add(const std::string& where, const Fault& fault, const Mesh& input, const Mesh& output) {
    if (wants(fault.check)) {
      messages_[fault.check] = where + ": " + fault.text + save(fault, input, output);
    }
  }

  [[nodiscard]] ::testing::AssertionResult verdict() const {
    ::testing::AssertionResult verdict(messages_.empty());
    verdict << name_ << (messages_.empty() ? " conforms" : " does not conform");
    for (const auto& [check, message] : messages_) {
      verdict << "\n[" << name_of(check) << "] " << message;
    }
    return verdict;
  }

 private:
  /// Returns the lines that say where the files are.
  [[nodiscard]] std::string save(const Fault& fault, const Mesh& input, const Mesh& output) const {
    if (options_.failure_folder.empty()) {
      return {};
    }
    std::error_code ignored;  // Writing says why.
    const std::filesystem::path folder =
        std::filesystem::absolute(options_.failure_folder, ignored);
    std::filesystem::create_directories(folder, ignored);
    const std::string stem =
        detail::as_text(folder / detail::as_path(name_ + '-' + name_of(fault.check)));
    std::string lines;
    const auto note = [&](const char* what, const std::string& file, const absl::Status& status) {
      lines += std::string("\n    ") + what + ": " +
               (status.ok() ? file : "not saved, as " + std::string(status.message()));
    };
    note("input", stem + "-input.ply",
         write_mesh(input, detail::as_path(stem + "-input.ply")).status());
    const absl::Status valid = validate(output);
    note("result", stem + ".ply",
         valid.ok() ? write_mesh(output, detail::as_path(stem + ".ply")).status() : valid);
    std::vector<Mark> marks;
    if (fault.place) {
      marks.push_back({*fault.place, {.label = name_of(fault.check)}});
    }
    std::vector<Panel> panels = {Panel(input, "input")};
    if (valid.ok()) {
      panels.emplace_back(output, "result", marks);
    }
    note("picture", stem + ".png",
         write_picture(
             panels, detail::as_path(stem + ".png"),
             {.show = {Show::wire, Show::edges, Show::backfaces}, .width = 512, .height = 512}));
    return lines;
  }

  std::string name_;
  const ConformanceOptions& options_;
  std::map<Check, std::string> messages_;
};

/// Puts one step through the checks.
class Trial {
 public:
  Trial(detail::BoundStep step, Findings& findings) : step_(std::move(step)), findings_(findings) {}

  void try_all(const std::vector<Fixture>& fixtures) {
    if (step_.descriptor().kind == OperatorKind::shape) {
      try_mesh("nothing", {}, true);
    } else {
      for (const auto& [name, mesh] : fixtures) {
        try_mesh(name, mesh, false);
        try_mesh(name + " with every attribute", dressed(mesh), false);
      }
      try_mesh("a large ball", large_ball(), true);
    }
    if (!largest_taken_) {
      findings_.add(step_.text, {Check::runs, "it takes no mesh, and last said: " + last_refusal_},
                    {}, {});
      return;
    }
    where_ = step_.text + " on " + largest_taken_->name;
    check_cancellation(largest_taken_->mesh, largest_needs_selection_);
  }

 private:
  [[nodiscard]] Result run(const Mesh& input, const Context& context,
                           const SurfaceSelection* selection = nullptr) const {
    detail::BoundStep step = step_;
    step.selections = {selection, selection != nullptr ? 1U : 0U};
    Result result;
    Mesh& mesh = result.asset.meshes.emplace_back(NamedMesh{"mesh", input}).mesh;
    if (step_.descriptor().kind == OperatorKind::asset) {
      const auto materials = input.raw_values(attributes::kMaterial);
      result.asset.materials.resize(materials.empty() ? 0 : std::ranges::max(materials) + 1);
      result.report = detail::call(step, result.asset, context);
    } else {
      result.report = detail::call(step, mesh, context);
    }
    if (result.asset.meshes.empty()) {
      result.asset.meshes.emplace_back();
    }
    return result;
  }

  bool passes(const std::optional<Fault>& fault, const Mesh& input, const Mesh& output) {
    if (fault) {
      findings_.add(where_, *fault, input, output);
    }
    return !fault;
  }

  /// On a large mesh, it leaves out the comparisons that the small ones have already made.
  void try_mesh(const std::string& name, Mesh input, bool is_large) {
    where_ = step_.text + " on " + name;
    if (const absl::Status needs = detail::meet_needs(step_, input, {}); !needs.ok()) {
      last_refusal_ = std::string(needs.message());
      return;
    }
    const Result result = run(input, {.threads = 1});
    const absl::Status& status = result.report.status();
    if (absl::IsInternal(status) || absl::IsCancelled(status)) {
      passes(Fault{Check::runs, std::string(status.message())}, input, result.mesh());
    }
    for (const NamedMesh& named : result.asset.meshes) {
      if (!passes(find_invalidity(named.mesh), input, named.mesh)) {
        largest_taken_ = largest_taken_.value_or(Fixture{name, input});
        return;
      }
    }
    if (!status.ok()) {
      last_refusal_ = std::string(status.message());
      if (step_.descriptor().knows_selections && !is_large && check_selection(input) &&
          input.face_count() > (largest_taken_ ? largest_taken_->mesh.face_count() : 0)) {
        largest_taken_ = {name, std::move(input)};
        largest_needs_selection_ = true;
      }
      return;
    }
    const Change declared = step_.changes;
    if (step_.descriptor().kind != OperatorKind::shape) {
      passes(find_opening(input, result.mesh(), declared), input, result.mesh());
    }
    if (!is_large) {
      for (const Fault& fault : find_undeclared_changes(input, result.mesh(), declared)) {
        passes(fault, input, result.mesh());
      }
    }
    if (!is_large && step_.descriptor().kind != OperatorKind::shape &&
        findings_.wants(Check::selection) && findings_.wants(Check::declared)) {
      check_selection(input);
    }
    if (!is_large && step_.descriptor().kind != OperatorKind::shape && findings_.wants_strict() &&
        has_only_convex_faces(input)) {
      check_strictly(input);
    }
    const Result again = run(input, {.threads = 4});
    if (const std::string other = difference(result, again); !other.empty()) {
      passes(Fault{Check::deterministic, "after a run on 1 thread, one on 4 gave " + other}, input,
             again.mesh());
    }
    if (is_large || input.face_count() > (largest_taken_ ? largest_taken_->mesh.face_count() : 0)) {
      largest_taken_ = {name, std::move(input)};
      largest_needs_selection_ = false;
    }
  }

  /// Faults that show only in values which differ from place to place, or from the initial ones.
  void check_strictly(const Mesh& plain) {
    for (const bool marks_edges : {false, true}) {
      Mesh input = mapped_and_marked(plain, marks_edges);
      const bool takes_half = step_.descriptor().knows_selections && !marks_edges;
      const SurfaceSelection half = takes_half ? select_half(input) : SurfaceSelection();
      for (int round = 0; round < (takes_half ? 2 : 1); ++round) {
        const Result result = run(input, {}, round == 1 ? &half : nullptr);
        if (result.report.ok() && passes(find_invalidity(result.mesh()), input, result.mesh())) {
          for (const Fault& fault : find_strict_faults(input, result.mesh(), step_.changes)) {
            passes(fault, input, result.mesh());
          }
        }
      }
    }
  }

  /// An operator that knows nothing of selections is kept to one as a pipeline would. It may be
  /// refused, and then this is false.
  bool check_selection(Mesh input) {
    const SurfaceSelection half = select_half(input);
    const Change declared = step_.changes;
    Result result;
    if (step_.descriptor().knows_selections) {
      result = run(input, {}, &half);
    } else {
      Mesh part = input;
      PartEdit edit(part, half,
                    {has(declared, Change::topology), has(declared, Change::positions),
                     has(declared, Change::borders)});
      result = run(part, {});
      if (find_invalidity(result.mesh()) || !edit.finish(result.asset.meshes.front().mesh).ok()) {
        return false;
      }
    }
    if (result.report.ok()) {
      passes(find_trespass(input, result.mesh(), declared), input, result.mesh());
    }
    return result.report.ok();
  }

  /// Asks it to stop before it starts, then at its first report of progress past each of two marks.
  void check_cancellation(Mesh input, bool needs_selection) {
    const SurfaceSelection half = needs_selection ? select_half(input) : SurfaceSelection();
    for (const double mark : {-1.0, 0.0, 0.5}) {
      std::atomic<bool> stop = mark < 0;
      const auto watch = [&](double share) { stop = stop || (share > mark && share < 1); };
      if (!findings_.wants(Check::cancellable)) {
        return;
      }
      const Result result =
          run(input, {.cancel = &stop, .on_progress = watch}, needs_selection ? &half : nullptr);
      const std::string when =
          mark < 0 ? "cancelled before it started, it " : "cancelled part of the way through, it ";
      if (stop && !absl::IsCancelled(result.report.status())) {
        passes(Fault{Check::cancellable, when + "returned " + result.report.status().ToString() +
                                             "; call ARRIS_TRY(context.checkpoint(share))"},
               input, result.mesh());
      } else if (const absl::Status valid = validate(result.mesh()); stop && !valid.ok()) {
        passes(
            Fault{Check::cancellable, when + "left a mesh where " + std::string(valid.message())},
            input, result.mesh());
      }
    }
  }

  detail::BoundStep step_;
  Findings& findings_;
  std::string where_;
  std::string last_refusal_;
  std::optional<Fixture> largest_taken_;
  bool largest_needs_selection_ = false;
};

absl::StatusOr<std::vector<detail::BoundStep>> steps_to_try(const Registry& registry,
                                                            std::string_view text) {
  ARRIS_ASSIGN(const Step given, parse_step(text));
  ARRIS_ASSIGN(const Descriptor* const descriptor, registry.find(given.name));
  const std::vector<std::string> examples =
      given.arguments.empty() ? descriptor->examples : std::vector<std::string>{};
  std::vector<detail::BoundStep> steps;
  if (auto bound = detail::bind_step(registry, given); bound.ok()) {
    steps.push_back(*std::move(bound));
  } else if (examples.empty()) {
    return absl::InvalidArgumentError(std::string(bound.status().message()) +
                                      "; give a whole step, or declare an example");
  }
  for (const std::string& example : examples) {
    ARRIS_ASSIGN(const Step step, parse_step(example));
    ARRIS_ASSIGN(steps.emplace_back(), detail::bind_step(registry, step));
  }
  return steps;
}

void throw_unless_ok(const absl::Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(std::string(status.message()));
  }
}

}  // namespace

::testing::AssertionResult conforms(const Registry& registry, std::string_view step,
                                    const ConformanceOptions& options) {
  const auto steps = steps_to_try(registry, step);
  if (!steps.ok()) {
    return ::testing::AssertionFailure()
           << step << " cannot be tried: " << steps.status().message();
  }
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.insert(fixtures.end(), options.meshes.begin(), options.meshes.end());
  // Removal leaves free slots, which a loop over plain numbers would fall into.
  Mesh holed = ball(2);
  remove_point(holed, *holed.points().begin());
  fixtures.push_back({"a ball with a hole and free slots", holed});

  Findings findings(steps->front().descriptor().name, options);
  for (const detail::BoundStep& bound : *steps) {
    Trial(bound, findings).try_all(fixtures);
  }
  return findings.verdict();
}

Registry with_plugin(const std::filesystem::path& file) {
  Registry registry = builtin_registry();
  throw_unless_ok(load_plugin(registry, file));
  return registry;
}

Registry with_plugin(Module module) {
  Registry registry = builtin_registry();
  throw_unless_ok(registry.install(module, "the module under test"));
  return registry;
}

absl::StatusOr<Report> run_step(const Registry& registry, std::string_view step, Mesh& mesh,
                                const Context& context) {
  ARRIS_ASSIGN(const Pipeline pipeline, Pipeline::create(registry, {step}));
  ARRIS_ASSIGN(const std::vector<StepReport> reports, pipeline.run(mesh, {}, context));
  return static_cast<const Report&>(reports.front());
}

}  // namespace arris::testing
