#include <absl/strings/str_format.h>
#include <arris/detail/bound_step.h>
#include <arris/detail/contain.h>
#include <arris/pipeline.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "idle_normals.h"
#include "step_runner.h"

namespace arris {
namespace {

using BoundSteps = std::vector<std::shared_ptr<const detail::BoundStep>>;
using StepReports = absl::StatusOr<std::vector<StepReport>>;

std::string label_of(std::size_t position, const std::string& name) {
  return "step " + std::to_string(position + 1) + " (" + name + ")";
}

void log_step(const Log& log, const std::string& name, const StepReport& report) {
  std::string line = absl::StrFormat("%s: %d points and %d faces, in %.3f s", report.step,
                                     report.points, report.faces, report.seconds);
  for (const Report::Count& count : report.counts) {
    absl::StrAppendFormat(&line, "; %s %d", count.name, count.value);
  }
  log.write(LogLevel::info, line);
  for (const std::string& warning : report.warnings) {
    log.write(LogLevel::warning, absl::StrFormat("%s: %s", name, warning));
  }
}

StepReports run_steps(const BoundSteps& steps, Asset& asset, const RunOptions& options,
                      const Context& callers) {
  Context context = callers;
  double furthest = 0;
  if (callers.on_progress) {
    context.on_progress = [&](double share) {
      furthest = std::max(furthest, share);
      callers.on_progress(furthest);
    };
  }
  const auto share_at = [&](std::size_t position) {
    return static_cast<double>(position) / static_cast<double>(steps.size());
  };

  detail::StepRunner runner(asset, options);
  detail::IdleNormals idle_normals;
  std::vector<StepReport> reports;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::string& name = steps[i]->descriptor().name;
    if (options.on_step) {
      options.on_step(i, name);
    }
    ARRIS_TRY(context.checkpoint(share_at(i)));
    const auto start = std::chrono::steady_clock::now();
    absl::StatusOr<Report> done = detail::contain([&] {
      if (runner.is_plain()) {
        idle_normals.prepare(asset, std::span(steps).subspan(i), context);
      }
      return runner.run(*steps[i], context.part(share_at(i), share_at(i + 1)));
    });
    ARRIS_TRY(detail::located(label_of(i, name), done.status()));

    StepReport report{*std::move(done), steps[i]->text};
    detail::StepRunner::drop_answered_warnings(report, std::span(steps).subspan(i + 1));
    report.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    for (const NamedMesh& named : asset.meshes) {
      report.points += named.mesh.point_count();
      report.faces += named.mesh.face_count();
    }
    log_step(context.log, name, report);
    reports.push_back(std::move(report));
  }
  runner.finish();
  ARRIS_TRY(context.checkpoint(1));
  return reports;
}

void restore(Mesh& mesh, Mesh&& backup) { mesh = std::move(backup); }

/// Keeps each mesh at its address, so that a caller's references to them stay valid.
void restore(Asset& asset, Asset&& backup) {
  std::vector<NamedMesh> meshes = std::move(asset.meshes);
  meshes.resize(backup.meshes.size());
  std::ranges::move(backup.meshes, meshes.begin());
  asset = std::move(backup);
  asset.meshes = std::move(meshes);
}

/// Calls `edit`, and puts `subject` back as it was if that fails.
template <class Subject, class Edit>
StepReports with_rollback(Subject& subject, bool wanted, const Edit& edit) {
  std::optional<Subject> backup;
  StepReports reports = detail::contain([&] {
    if (wanted) {
      backup = subject;
    }
    return edit();
  });
  if (!reports.ok() && backup) {
    restore(subject, *std::move(backup));
  }
  return reports;
}

}  // namespace

absl::StatusOr<Pipeline> Pipeline::create(const Registry& registry, std::span<const Step> steps) {
  return create(registry, steps, {});
}

absl::StatusOr<Pipeline> Pipeline::create(const Registry& registry,
                                          std::initializer_list<std::string_view> steps) {
  return create(registry, steps, {});
}

absl::StatusOr<Pipeline> Pipeline::create(const Registry& registry, std::span<const Step> steps,
                                          const Inputs& inputs) {
  Pipeline pipeline;
  for (const Step& step : steps) {
    absl::StatusOr<detail::BoundStep> bound = detail::bind_step(registry, step, inputs);
    ARRIS_TRY(detail::located(
        step.origin.empty() ? label_of(pipeline.size(), step.name) : step.origin + ": " + step.name,
        bound.status()));
    pipeline.steps_.push_back(std::make_shared<const detail::BoundStep>(*std::move(bound)));
  }
  return pipeline;
}

absl::StatusOr<Pipeline> Pipeline::create(const Registry& registry,
                                          std::initializer_list<std::string_view> steps,
                                          const Inputs& inputs) {
  std::vector<Step> parsed;
  for (const std::string_view text : steps) {
    absl::StatusOr<Step> step = parse_step(text);
    ARRIS_TRY(detail::located("step " + std::to_string(parsed.size() + 1), step.status()));
    parsed.push_back(*std::move(step));
  }
  return create(registry, parsed, inputs);
}

std::vector<std::filesystem::path> Pipeline::files() const {
  std::vector<std::filesystem::path> files;
  for (const auto& step : steps_) {
    files.insert(files.end(), step->files.begin(), step->files.end());
  }
  return files;
}

StepReports Pipeline::run(Asset& asset, const RunOptions& options, const Context& context) const {
  return with_rollback(asset, options.atomic && !steps_.empty(),
                       [&] { return run_steps(steps_, asset, options, context); });
}

StepReports Pipeline::run(Mesh& mesh, const RunOptions& options, const Context& context) const {
  return with_rollback(mesh, options.atomic, [&]() -> StepReports {
    Asset asset;
    const bool starts_with_shape =
        !steps_.empty() && steps_.front()->descriptor().kind == OperatorKind::shape;
    if (mesh.point_count() > 0 || !starts_with_shape) {
      asset.meshes.emplace_back().mesh = std::move(mesh);
    }
    StepReports reports = run_steps(steps_, asset, options, context);
    if (reports.ok() && asset.meshes.size() > 1) {
      return absl::FailedPreconditionError(
          "the steps leave several meshes; run them on an Asset instead");
    }
    if (reports.ok() && !asset.textures.empty()) {
      const std::string loss =
          "a bare mesh cannot hold the textures that the steps gave it; run them on an Asset";
      context.log.write(LogLevel::warning, loss);
      reports->back().warn(loss);
    }
    mesh = asset.meshes.empty() ? Mesh{} : std::move(asset.meshes.front().mesh);
    return reports;
  });
}

}  // namespace arris
