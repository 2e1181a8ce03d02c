#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <arris/edit.h>
#include <arris/operators/transfer.h>
#include <arris/resample.h>

#include <algorithm>
#include <set>

namespace arris {
namespace {

bool is_skin(const AttributeColumn& column) {
  return column.rules().interpolation == Interpolation::joints ||
         column.rules().interpolation == Interpolation::weights;
}

absl::StatusOr<std::set<std::string>> names_to_take(const Mesh& mesh,
                                                    const TransferOptions& options) {
  std::set<std::string> wanted;
  for (const std::string& name : options.attributes) {
    wanted.insert(absl::AsciiStrToLower(name));
  }
  const auto includes = [&](const std::string& name) {
    return wanted.empty() || wanted.contains(absl::AsciiStrToLower(name));
  };
  const bool takes_skin = (includes("joints") || includes("weights")) &&
                          (!wanted.empty() || mesh.find_attribute(attributes::kJoints));
  std::set<std::string> offered;
  std::set<std::string> taken;
  for (const Element kind : kAllElements) {
    for (const AttributeColumn& column : options.from->attributes(kind).columns()) {
      if (!column.name().starts_with("arris.")) {
        offered.insert(absl::AsciiStrToLower(column.name()));
        if (is_skin(column) ? takes_skin : includes(column.name())) {
          taken.insert(column.name());
        }
      }
    }
  }
  const std::string has = offered.empty() ? "none" : absl::StrJoin(offered, ", ");
  for (const std::string& name : wanted) {
    if (!offered.contains(name)) {
      return absl::NotFoundError(
          absl::StrCat("the source has no attribute called '", name, "'; it has ", has));
    }
  }
  if (taken.empty()) {
    return absl::NotFoundError("the source has no attribute to give");
  }
  return taken;
}

Mesh skinned_part(Mesh mesh) {
  const auto weights = mesh.find_attribute(attributes::kWeights);
  for (const Point point : snapshot(mesh.points())) {
    if (weights && mesh.value(weights, point) == Vec4f{}) {
      remove_point(mesh, point);
    }
  }
  return mesh;
}

}  // namespace

absl::StatusOr<Report> transfer(Mesh& mesh, const TransferOptions& options,
                                const Context& context) {
  if (!options.from || options.from->face_count() == 0) {
    return absl::FailedPreconditionError("the mesh to take attributes from has no faces");
  }
  ARRIS_ASSIGN(const std::set<std::string> names, names_to_take(mesh, options));
  ARRIS_TRY(context.checkpoint(0));
  const Context quiet = context.unstoppable();
  const auto taker = [&](bool of_skin) {
    return [&names, of_skin](Element /*kind*/, const AttributeColumn& column) {
      return is_skin(column) == of_skin && names.contains(column.name());
    };
  };
  ARRIS_TRY(resample_attributes(mesh, *options.from, taker(false), quiet));
  if (names.contains(std::string(attributes::kWeights.name))) {
    // Sets that the source lacks would add to its weights.
    for (const AttributeTable old = mesh.attributes<Point>();
         const AttributeColumn& column : old.columns()) {
      if (is_skin(column)) {
        mesh.attributes<Point>().remove(column.name());
      }
    }
    ARRIS_TRY(resample_attributes(mesh, skinned_part(*options.from), taker(true), quiet));
  }
  return Report{{{"attributes", names.size()}}};
}

}  // namespace arris
