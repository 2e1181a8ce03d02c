#include <arris/measure.h>

#include <algorithm>

#include "commands.h"
#include "json.h"

namespace arris::cli {

absl::Status check_command(const CheckArguments& arguments, const Session& session) {
  Report read;
  ARRIS_ASSIGN(const Asset asset, session.read(arguments.file, &read));
  Report defects;
  defects.add("dropped_faces", read.count("faces_dropped"));
  for (const NamedMesh& named : asset.meshes) {
    const Topology surface = topology(named.mesh);
    defects.add("non_manifold_edges", surface.non_manifold_edges);
    defects.add("misoriented_edges", surface.misoriented_edges);
    defects.add("pinched_points", surface.pinched_points);
    defects.add("open_edges", arguments.closed ? surface.open_edges : 0);
  }
  std::string text;
  for (Report::Count count : defects.counts) {
    if (count.value > 0) {
      std::ranges::replace(count.name, '_', ' ');
      text += "  " + count.name + ": " + std::to_string(count.value) + '\n';
    }
  }
  session.console.print(arguments.json ? to_json(arguments.file, defects)
                                       : printable(arguments.file) +
                                             (text.empty() ? ": no defects\n" : '\n' + text));
  return text.empty() ? absl::OkStatus() : absl::FailedPreconditionError("");
}

}  // namespace arris::cli
