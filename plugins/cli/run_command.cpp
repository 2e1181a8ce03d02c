#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <arris/detail/names.h>
#include <arris/pipeline_inputs.h>

#include <algorithm>

#include "commands.h"
#include "job.h"
#include "json.h"
#include "request.h"

namespace arris::cli {
namespace {

namespace fs = std::filesystem;

absl::Status check_format(const fs::path& file) {
  const absl::Status status = check_writable_format(file);
  return status.ok() ? status : wrong_usage(std::string(status.message()));
}

/// In `--report a.obj b.obj`, where the report's name is forgotten, a.obj is no input any more.
absl::Status check_report_path(const JobSettings& settings) {
  const std::string& report = settings.arguments.report;
  if (report.empty() || report == kStandardOutput) {
    return absl::OkStatus();
  }
  const fs::path file = as_path(report);
  const auto is_report = [&](const std::string& name) {
    return identity_of(as_path(name)) == identity_of(file);
  };
  // An input that fails to load may never get to name these, and an output may choose them.
  const std::string extension = absl::AsciiStrToLower(identity_of(file).extension().string());
  const bool is_companion = extension == ".mtl" || extension == ".bin" || read_image(file).ok();
  if (is_companion || check_readable_format(file).ok() ||
      check_readable_format(identity_of(file)).ok() ||
      std::ranges::any_of(settings.arguments.words, is_report, &Word::text) ||
      std::ranges::any_of(settings.session.arguments.plugins, is_report)) {
    return wrong_usage(
        "--report " + report +
        " would replace a mesh, a part of one or an input; give a name such as report.json");
  }
  return check_folder_of(file);
}

template <class Reports>
absl::Status write_report(const Reports& reports, const JobSettings& settings) {
  const std::string& file = settings.arguments.report;
  if (file == kStandardOutput) {
    settings.session.console.print(to_json(reports));
  } else if (!file.empty()) {
    return write_file(to_json(reports), as_path(file));
  }
  return absl::OkStatus();
}

absl::Status run_one(const Job& job, const JobSettings& settings) {
  const RunArguments& arguments = settings.arguments;
  if (!arguments.format.empty()) {
    return wrong_usage("--format goes with -o FOLDER/; a file's extension gives its format");
  }
  if (!job.output.has_extension()) {
    return wrong_usage("-o " + job.output.string() + " needs an extension such as .glb" +
                       (job.inputs.empty() ? "" : ", or a final '/' to name a folder"));
  }
  ARRIS_TRY(check_format(job.output));
  ARRIS_TRY(check_folder_of(job.output));
  ARRIS_TRY(check_report_path(settings));
  const JobReport report = do_job(job, settings);
  ARRIS_TRY(report.status);
  return write_report(report, settings);
}

absl::Status run_jobs(const std::vector<Job>& jobs, const JobSettings& settings) {
  ARRIS_TRY(check_report_path(settings));
  const std::vector<JobReport> reports = do_batch(jobs, settings);
  ARRIS_TRY(settings.session.context.checkpoint(1));
  if (std::ranges::none_of(reports, is_wrong_usage, &JobReport::status)) {
    ARRIS_TRY(write_report(reports, settings));
  }
  const auto failures =
      std::ranges::count_if(reports, [](const JobReport& report) { return !report.status.ok(); });
  return failures == 0
             ? absl::OkStatus()
             : absl::AbortedError(absl::StrFormat("%d of %d files failed", failures, jobs.size()));
}

absl::Status run_batch(const std::vector<Input>& inputs, const JobSettings& settings) {
  const fs::path folder = as_path(settings.arguments.output);
  const std::string& format = settings.arguments.format;
  if (!format.empty()) {
    ARRIS_TRY(check_format(fs::path("--format ").replace_extension(format)));
  }
  ARRIS_ASSIGN(const std::vector<Job> jobs, plan_batch(inputs, folder, format));
  std::error_code error;
  const bool is_new = !fs::exists(folder, error);
  fs::create_directories(folder, error);
  if (error) {
    return absl::FailedPreconditionError(folder.string() + ": " + error.message());
  }
  absl::Status status = run_jobs(jobs, settings);
  if (!status.ok() && is_new) {
    fs::remove(folder, error);  // Only if it is still empty.
  }
  return status;
}

absl::Status check_first_is_shape(const Request& request, const Registry& registry) {
  std::vector<std::string> shapes;
  for (const Descriptor* descriptor : registry.descriptors()) {
    if (descriptor->kind != OperatorKind::mesh) {
      shapes.push_back(descriptor->name);
    }
  }
  if (!request.inputs.empty()) {
    return wrong_usage("make reads no file, but was given " + request.inputs.front().string() +
                       "; use `arris run`");
  }
  const std::string name = request.steps.empty() ? "" : request.steps.front().name;
  if (std::ranges::count(shapes, name) > 0) {
    return absl::OkStatus();
  }
  const std::string hint = detail::suggestion(name, shapes);
  return wrong_usage((name.empty() ? "give a shape" : "no shape is called '" + name + "'") +
                     (hint.empty() ? "; there is " + detail::one_of(shapes) : hint));
}

}  // namespace

absl::Status run_command(const RunArguments& arguments, const Session& session) {
  ARRIS_ASSIGN(const Registry registry, session.registry());
  ARRIS_ASSIGN(const Request request, sort_words(arguments.words, registry, session));
  if (request.inputs.empty()) {
    return wrong_usage("give an input: a file such as crate.glb, or a folder");
  }
  const absl::StatusOr<Pipeline> pipeline =
      Pipeline::create(registry, request.steps, {.read = session.arguments.read});
  ARRIS_TRY(blame_steps(pipeline.status()));
  const JobSettings settings{*pipeline, arguments, session};
  ARRIS_ASSIGN(const std::vector<Input> inputs,
               list_inputs(request.inputs, as_path(arguments.output)));
  if (names_a_folder(as_path(arguments.output))) {
    return run_batch(inputs, settings);
  }
  Job job{.output = as_path(arguments.output)};
  for (const Input& input : inputs) {
    job.inputs.push_back(input.file);
  }
  return run_one(job, settings);
}

absl::Status make_command(const RunArguments& arguments, const Session& session) {
  ARRIS_ASSIGN(const Registry registry, session.registry());
  ARRIS_ASSIGN(const Request request, sort_words(arguments.words, registry, session));
  ARRIS_TRY(check_first_is_shape(request, registry));
  const absl::StatusOr<Pipeline> pipeline =
      Pipeline::create(registry, request.steps, {.read = session.arguments.read});
  ARRIS_TRY(blame_steps(pipeline.status()));
  return run_one({.output = as_path(arguments.output)}, {*pipeline, arguments, session});
}

}  // namespace arris::cli
