#include "job.h"

#include <absl/strings/ascii.h>
#include <arris/detail/contain.h>
#include <arris/detail/paths.h>
#include <arris/io/flatten.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <set>
#include <thread>

namespace arris::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// What to add to the meshes' total of faces where the scene has another.
std::string scene_note(const Asset& asset, std::size_t faces) {
  std::size_t placed = 0;
  for (const Instance& instance : asset.instances) {
    placed += asset.meshes[instance.mesh].mesh.face_count();
  }
  return asset.instances.empty() || placed == faces
             ? ""
             : " (" + std::to_string(placed) + " over " +
                   counted(asset.instances.size(), "instance", "instances") + ')';
}

class JobRunner {
 public:
  /// In a batch, messages name the input, and progress is counted in files instead.
  JobRunner(const Job& job, const JobSettings& settings, Context context, bool in_batch)
      : settings_(settings), context_(std::move(context)), report_{.job = job} {
    Console& console = settings.session.console;
    if (in_batch) {
      prefix_ = job.inputs.front().string() + ": ";
      context_.log = console.log(prefix_);
    } else {
      context_.on_progress = [this, &console](double share) {
        console.show_progress(activity_, start_ + (span_ * share));
      };
    }
  }

  JobReport run() && {
    report_.status = detail::contain([&] { return read_edit_and_write(); });
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool in_batch() const { return !prefix_.empty(); }

  absl::Status read_edit_and_write() {
    const double file_share = settings_.pipeline.size() == 0 ? 0.5 : 0.2;
    begin("reading", 0, file_share);
    Clock::time_point started = Clock::now();
    ARRIS_ASSIGN(Asset asset, read());
    std::ranges::copy(settings_.pipeline.files(), std::back_inserter(asset.sources));
    if (const std::string& report = settings_.arguments.report;
        !report.empty() && report != kStandardOutput) {
      ARRIS_TRY(check_spares(as_path(report), asset.sources));
    }
    complete(report_.read, asset, started);

    begin("", file_share, 1 - (2 * file_share));
    const std::string format = absl::AsciiStrToLower(report_.job.output.extension().string());
    const RunOptions options{
        .atomic = false,
        .keep_normals = settings_.arguments.keep_normals,
        .on_step = [&](std::size_t /*position*/, std::string_view name) { activity_ = name; },
        .may_flatten = format != ".glb" && format != ".gltf"};
    auto steps = settings_.pipeline.run(asset, options, context_);
    if (!steps.ok()) {
      return absl::Status(steps.status().code(), prefix_ + std::string(steps.status().message()));
    }
    report_.steps = *std::move(steps);
    if (settings_.arguments.flatten && report_.job.inputs.empty()) {
      ARRIS_ASSIGN(asset, flatten(std::move(asset), &report_.write, context_));
    }

    begin("writing", 1 - file_share, file_share);
    started = Clock::now();
    const fs::path& output = report_.job.output;
    if (std::error_code ignored; in_batch()) {
      fs::create_directories(output.parent_path(), ignored);  // The write reports a failure.
    }
    ARRIS_ASSIGN(const Report written,
                 write_asset(asset, output, settings_.arguments.write, context_));
    report_.write.merge(written);
    complete(report_.write, asset, started);
    if (settings_.arguments.report == kStandardOutput) {
      return absl::OkStatus();
    }
    settings_.session.console.tell("wrote " + output.string() + ": " +
                                   counted(report_.write.points, "point", "points") + ", " +
                                   counted(report_.write.faces, "face", "faces") +
                                   scene_note(asset, report_.write.faces));
    return absl::OkStatus();
  }

  absl::StatusOr<Asset> read() {
    std::vector<Asset> assets;
    for (const fs::path& input : report_.job.inputs) {
      ARRIS_ASSIGN(Asset asset,
                   read_asset(input, settings_.session.arguments.read, &report_.read, context_));
      assets.push_back(std::move(asset));
    }
    if (assets.empty()) {
      return Asset{};
    }
    ARRIS_ASSIGN(Asset all, combine(std::move(assets), &report_.read));
    if (settings_.arguments.flatten) {
      return flatten(std::move(all), &report_.read, context_);
    }
    return all;
  }

  void begin(std::string_view activity, double start, double span) {
    activity_ = activity;
    start_ = start;
    span_ = span;
    if (context_.on_progress && !activity.empty()) {
      context_.on_progress(0);
    }
  }

  void complete(StepReport& stage, const Asset& asset, Clock::time_point started) const {
    stage.seconds = std::chrono::duration<double>(Clock::now() - started).count();
    for (const NamedMesh& named : asset.meshes) {
      stage.points += named.mesh.point_count();
      stage.faces += named.mesh.face_count();
    }
    for (const std::string& warning : stage.warnings) {
      const bool names_file =
          warning.starts_with(prefix_) || warning.starts_with(report_.job.output.string());
      settings_.session.console.say(LogLevel::warning, names_file ? warning : prefix_ + warning);
    }
  }

  const JobSettings& settings_;
  Context context_;
  JobReport report_;
  std::string prefix_;
  std::string activity_;
  double start_ = 0;
  double span_ = 0;
};

absl::StatusOr<std::set<fs::path>> meshes_under(const fs::path& folder, const fs::path& output) {
  std::set<fs::path> files;
  std::error_code error;
  fs::path visited = folder;
  const fs::path results = output.has_filename() ? output : output.parent_path();
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    visited = entry->path();
    std::error_code ignored;
    if (visited.filename().string().starts_with('.') || fs::equivalent(visited, results, ignored)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored) && check_readable_format(visited).ok()) {
      files.insert(visited);
    }
  }
  if (error || files.empty()) {
    return absl::NotFoundError(error ? visited.string() + ": " + error.message()
                                     : folder.string() + ": no file in this folder is a mesh");
  }
  return files;
}

}  // namespace

fs::path identity_of(const fs::path& file) { return file.empty() ? file : detail::resolved(file); }

absl::Status check_spares(const fs::path& output, std::span<const fs::path> files) {
  const bool is_among = std::ranges::count(files, identity_of(output), identity_of) > 0;
  return is_among
             ? wrong_usage(
                   output.string() +
                   " is a file that this run reads, and would be replaced; choose another name")
             : absl::OkStatus();
}

JobReport do_job(const Job& job, const JobSettings& settings) {
  return JobRunner(job, settings, settings.session.context, false).run();
}

absl::StatusOr<std::vector<Input>> list_inputs(const std::vector<fs::path>& given,
                                               const fs::path& output) {
  std::vector<Input> inputs;
  for (const fs::path& path : given) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      inputs.push_back({path, path.filename()});
      continue;
    }
    ARRIS_ASSIGN(const std::set<fs::path> files, meshes_under(path, output));
    for (const fs::path& file : files) {
      inputs.push_back({file, file.lexically_relative(path)});
    }
  }
  return inputs;
}

absl::StatusOr<std::vector<Job>> plan_batch(const std::vector<Input>& inputs,
                                            const fs::path& folder, const std::string& format) {
  std::set<fs::path> sources;
  for (const Input& input : inputs) {
    sources.insert(identity_of(input.file));
  }
  std::map<fs::path, fs::path> source_of;
  std::vector<Job> jobs;
  for (auto [input, name] : inputs) {
    if (!format.empty() || !check_writable_format(name).ok()) {
      name.replace_extension(format.empty() ? "glb" : format);
    }
    const fs::path output = folder / name;
    if (sources.contains(identity_of(output))) {
      return wrong_usage(output.string() +
                         " is an input, and would be replaced; choose another folder");
    }
    // a.OBJ and a.obj would share a.mtl.
    name.replace_extension(as_path(absl::AsciiStrToLower(name.extension().string())));
    if (const auto [first, is_new] = source_of.emplace(name, input); !is_new) {
      return wrong_usage(first->second.string() + " and " + input.string() +
                         " would both be written to " + output.string());
    }
    jobs.push_back({{input}, output});
  }
  return jobs;
}

std::vector<JobReport> do_batch(const std::vector<Job>& jobs, const JobSettings& settings) {
  const Context& whole = settings.session.context;
  Console& console = settings.session.console;
  const std::size_t threads =
      whole.threads > 0 ? whole.threads : std::max(1U, std::thread::hardware_concurrency());
  const std::size_t workers = std::min(threads, jobs.size());
  Context each = whole;
  each.threads = static_cast<int>(threads / workers);

  std::vector<JobReport> reports(jobs.size());
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto work = [&](std::size_t /*begin*/, std::size_t /*end*/) {
    for (std::size_t i = next++; i < jobs.size() && !whole.cancelled(); i = next++) {
      console.show_progress(jobs[i].inputs.front().string(),
                            static_cast<double>(done) / static_cast<double>(jobs.size()));
      reports[i] = JobRunner(jobs[i], settings, each, true).run();
      ++done;
      if (!reports[i].status.ok() && !whole.cancelled()) {
        console.say(LogLevel::error, std::string(reports[i].status.message()));
      }
    }
  };
  parallel_for(whole, workers, work, 1);
  return reports;
}

}  // namespace arris::cli
