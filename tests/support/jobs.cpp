#include "support/jobs.h"

#include <arris/io/flatten.h>
#include <arris/pipeline.h>

#include <stdexcept>

namespace arris::testing {
namespace {

template <class T>
T or_throw(absl::StatusOr<T> result) {
  if (!result.ok()) {
    throw std::runtime_error(result.status().ToString());
  }
  return *std::move(result);
}

std::string lines_of(const Report& report) {
  std::string text;
  for (const std::string& warning : report.warnings) {
    text += warning + "\n";
  }
  return text;
}

}  // namespace

std::filesystem::path fault_file(std::string_view name) { return case_file("faults") / name; }

std::filesystem::path scene_file(std::string_view name) {
  return meshes_dir().parent_path() / "scenes" / name;
}

JobResult Workshop::run(const std::filesystem::path& input, const std::string& format,
                        std::initializer_list<std::string_view> steps, const ReadOptions& options) {
  Report report;
  JobResult result = run(or_throw(read_asset(input, options, &report)), format, steps);
  result.warnings.insert(0, lines_of(report));
  return result;
}

JobResult Workshop::run(Asset asset, const std::string& format,
                        std::initializer_list<std::string_view> steps) {
  JobResult result{.file = path() / ("out" + std::to_string(++serial_) + "." + format),
                   .asset = {},
                   .mesh = {},
                   .warnings = {}};
  for (const StepReport& step :
       or_throw(or_throw(Pipeline::create(builtin_registry(), steps)).run(asset))) {
    result.warnings += lines_of(step);
  }
  result.warnings += lines_of(or_throw(write_asset(asset, result.file)));
  result.asset = or_throw(read_asset(result.file));
  result.mesh = std::move(or_throw(flatten(result.asset)).meshes.at(0).mesh);
  return result;
}

std::filesystem::path Workshop::altered(const std::filesystem::path& file, std::string_view from,
                                        std::string_view to) {
  std::string text = or_throw(read_file(file));
  std::size_t at = text.find(from);
  if (at == std::string::npos) {
    throw std::runtime_error(file.string() + " lacks " + std::string(from));
  }
  for (; at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return write("altered" + std::to_string(++serial_) + file.extension().string(), text);
}

}  // namespace arris::testing
