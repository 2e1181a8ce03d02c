#include <absl/strings/str_format.h>

#include "checkup.h"
#include "commands.h"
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

}  // namespace

absl::Status check_command(const CheckArguments& arguments, const Session& session) {
  Report read;
  ARRIS_ASSIGN(const Asset asset, session.read(arguments.file, &read));
  Checkup checkup;
  checkup.faults.add("dropped_faces", read.count("faces_dropped"));
  const Defect last = arguments.solid ? Defect::inside_out_parts : Defect::wrapped_faces;
  for (std::uint8_t kind = 0; Defect{kind} <= last; ++kind) {
    checkup.faults.add(describe(Defect{kind}).name, 0);
  }
  const DefectOptions options{.closed = arguments.closed || arguments.solid,
                              .join_equal_positions = asset.gltf != nullptr,
                              .max_locations = arguments.locations,
                              .solid = arguments.solid};
  for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
    ARRIS_ASSIGN(const std::vector<Finding> findings,
                 find_defects(asset.meshes[mesh].mesh, options, session.context));
    for (const Finding& finding : findings) {
      checkup.faults.add(describe(finding.defect).name, finding.is_fault ? finding.count : 0);
      checkup.findings.push_back({finding, mesh});
    }
  }
  session.console.print(arguments.json ? to_json(arguments.file, checkup)
                                       : text_of(arguments.file, asset, checkup));
  return checkup.is_clean() ? absl::OkStatus() : absl::FailedPreconditionError("");
}

}  // namespace arris::cli
