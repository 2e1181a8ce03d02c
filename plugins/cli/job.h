#pragma once

#include <arris/pipeline.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "commands.h"

namespace arris::cli {

/// As `--report`, this prints the report, and nothing else.
inline constexpr const char* kStandardOutput = "-";

/// Reading, the steps and writing, for one output.
struct Job {
  std::vector<std::filesystem::path> inputs = {};
  std::filesystem::path output = {};
};

struct JobReport {
  Job job = {};
  absl::Status status = {};
  StepReport read = {};
  std::vector<StepReport> steps = {};
  StepReport write = {};
};

/// What all the jobs of one command have in common.
struct JobSettings {
  const Pipeline& pipeline;
  const RunArguments& arguments;
  const Session& session;
};

/// Fails, as wrong usage, if `output` is one of the files.
absl::Status check_spares(const std::filesystem::path& output,
                          std::span<const std::filesystem::path> files);

/// Does the job, and shows its warnings and what it wrote, but not its error.
JobReport do_job(const Job& job, const JobSettings& settings);

/// A file to read, and the path of its output within an output folder.
struct Input {
  std::filesystem::path file;
  std::filesystem::path name;
};

/// The files, with each folder replaced by the meshes at any depth in it, in order of path. Hidden
/// entries and `output` are passed over.
absl::StatusOr<std::vector<Input>> list_inputs(const std::vector<std::filesystem::path>& given,
                                               const std::filesystem::path& output);

/// One job for each input, into a folder. Fails if an output would replace an input or another
/// output. `format` is an extension, or empty for each input's own.
absl::StatusOr<std::vector<Job>> plan_batch(const std::vector<Input>& inputs,
                                            const std::filesystem::path& folder,
                                            const std::string& format);

/// Does the jobs in parallel, and shows each one's error. The reports are in the jobs' order.
std::vector<JobReport> do_batch(const std::vector<Job>& jobs, const JobSettings& settings);

/// One spelling for all the paths to a file, which need not exist.
std::filesystem::path identity_of(const std::filesystem::path& file);

}  // namespace arris::cli
