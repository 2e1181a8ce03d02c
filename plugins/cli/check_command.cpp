#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "checkup.h"
#include "commands.h"
#include "job.h"
#include "json.h"

namespace arris::cli {
namespace {

std::string advice_on(const Finding& finding) {
  const std::string step = '`' + std::string(finding.step) + '`';
  if (finding.is_fault) {
    return "mend with " + step +
           (finding.step.starts_with("remesh") ? ", if every face may be replaced" : "");
  }
  if (finding.defect == Defect::open_edges) {
    return "a defect only with --closed; " + step + " closes them";
  }
  return finding.defect == Defect::coincident_points
             ? "not a defect here; " + step + " joins them"
             : "not a defect until welded; " + step + " then parts them";
}

std::string text_of(const Finding& finding) {
  std::string text =
      absl::StrFormat("  %s: %d; %s\n", std::string(describe(finding.defect).description),
                      finding.count, advice_on(finding));
  for (const auto& [element, index, p] : finding.locations) {
    text +=
        absl::StrFormat("    %s at (%.9g, %.9g, %.9g)\n", to_string(element, index), p.x, p.y, p.z);
  }
  if (const std::size_t more = finding.count - finding.locations.size();
      more > 0 && more < finding.count) {
    text += absl::StrFormat("    and %d more\n", more);
  }
  return text;
}

std::string text_of(const std::string& file, const Asset& asset, const Checkup& checkup) {
  const auto kinds = std::ranges::count_if(
      checkup.faults.counts, [](const Report::Count& count) { return count.value > 0; });
  std::string text =
      printable(file) + ": " +
      (kinds == 0 ? "no defects" : counted(kinds, "kind of defect", "kinds of defect")) + '\n';
  if (const std::size_t dropped = checkup.faults.count("dropped_faces"); dropped > 0) {
    text += absl::StrFormat(
        "  faces with fewer than three distinct points: %d; any `arris run` drops them\n", dropped);
  }
  std::optional<std::size_t> last_mesh;
  for (const MeshFinding& finding : checkup.findings) {
    if (asset.meshes.size() > 1 && std::exchange(last_mesh, finding.mesh) != finding.mesh) {
      const std::string& name = asset.meshes[finding.mesh].name;
      text +=
          absl::StrFormat("mesh %d%s%s\n", finding.mesh, name.empty() ? "" : ": ", printable(name));
    }
    text += text_of(finding);
  }
  return text;
}

/// Adds what it finds to `printed`, and says whether the file is clean.
absl::StatusOr<bool> check_file(const std::string& file, const CheckArguments& arguments,
                                const Session& session, std::vector<std::string>& printed) {
  Report read;
  ARRIS_ASSIGN(const Asset asset, session.read(as_path(file), &read));
  Checkup checkup;
  checkup.faults.add("dropped_faces", read.count("faces_dropped"));
  for (std::uint8_t kind = 0; Defect{kind} <= Defect::overlapping_uvs; ++kind) {
    if (Defect{kind} <= Defect::wrapped_faces ||
        (Defect{kind} <= Defect::inside_out_parts ? arguments.solid
                                                  : arguments.uv_set.has_value())) {
      checkup.faults.add(describe(Defect{kind}).name, 0);
    }
  }
  const DefectOptions options{.closed = arguments.closed || arguments.solid,
                              .join_equal_positions = asset.gltf != nullptr,
                              .max_locations = arguments.locations,
                              .solid = arguments.solid,
                              .uv_set = arguments.uv_set};
  for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
    ARRIS_ASSIGN(const std::vector<Finding> findings,
                 find_defects(asset.meshes[mesh].mesh, options, session.context));
    for (const Finding& finding : findings) {
      checkup.faults.add(describe(finding.defect).name, finding.is_fault ? finding.count : 0);
      checkup.findings.push_back({finding, mesh});
    }
  }
  printed.push_back(arguments.json ? to_json(file, checkup) : text_of(file, asset, checkup));
  return checkup.is_clean();
}

/// A file that cannot be read is no reason to skip the rest.
absl::StatusOr<bool> check_folder(const CheckArguments& arguments, const Session& session) {
  ARRIS_ASSIGN(const std::vector<Input> inputs, list_inputs({as_path(arguments.file)}, {}));
  std::vector<std::string> printed;
  bool is_clean = true;
  for (const Input& input : inputs) {
    const absl::StatusOr<bool> result =
        check_file(input.file.string(), arguments, session, printed);
    ARRIS_TRY(session.context.checkpoint(1));
    is_clean = is_clean && result.value_or(false);
    if (!result.ok()) {
      session.console.say(LogLevel::error, std::string(result.status().message()));
    } else if (!arguments.json) {
      session.console.print(printed.back());
    }
  }
  if (arguments.json) {
    session.console.print("[\n" + absl::StrJoin(printed, ",") + "]\n");
  }
  return is_clean;
}

}  // namespace

absl::Status check_command(const CheckArguments& arguments, const Session& session) {
  bool is_clean = false;
  if (std::error_code ignored; std::filesystem::is_directory(as_path(arguments.file), ignored)) {
    ARRIS_ASSIGN(is_clean, check_folder(arguments, session));
  } else {
    std::vector<std::string> printed;
    ARRIS_ASSIGN(is_clean, check_file(arguments.file, arguments, session, printed));
    session.console.print(printed.back());
  }
  return is_clean ? absl::OkStatus() : absl::FailedPreconditionError("");
}

}  // namespace arris::cli
