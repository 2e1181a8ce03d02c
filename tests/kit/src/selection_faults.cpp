#include "selection_faults.h"

#include <arris/nearest.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace arris::testing {
namespace {

constexpr AttributeKey<Face, std::int32_t> kLeftOut{"arris.left_out", {Interpolation::copy}, -1};

Fault trespass(const Mesh& before, FaceIndex face, const std::string& how) {
  const Vec3 place = face_center(before, before.handle(face));
  std::ostringstream text;
  text << "unselected face " << face.value << " at (" << place.x << ", " << place.y << ", "
       << place.z << ") " << how << "; read the selection, or do not declare one";
  return {Check::selection, text.str(), place};
}

/// The name of a column in which two rows differ; empty if there is none.
std::string changed_column(const AttributeTable& before, std::uint32_t old_row,
                           const AttributeTable& after, std::uint32_t row) {
  for (const AttributeColumn& column : before.columns()) {
    const AttributeColumn* const now = after.find(column.name());
    if (now != nullptr && !std::ranges::equal(column.bytes(old_row), now->bytes(row))) {
      return column.name();
    }
  }
  return {};
}

/// `pieces` are what has become of the face, which may have been divided at its rim.
std::optional<Fault> compare_face(const Mesh& before, FaceIndex face, const Mesh& after,
                                  const std::vector<FaceIndex>& pieces) {
  Vec3 missing = vector_area(before.raw(), face);
  std::vector<CornerIndex> corners;
  for (const FaceIndex piece : pieces) {
    missing -= vector_area(after.raw(), piece);
    std::ranges::copy(after.raw().corners(piece), std::back_inserter(corners));
    if (const std::string name = changed_column(before.attributes<Face>(), face.value,
                                                after.attributes<Face>(), piece.value);
        !name.empty()) {
      return trespass(before, face, "has another \"" + name + '"');
    }
  }
  if (length(missing) > 1e-9) {
    return trespass(before, face, pieces.empty() ? "is gone" : "has changed its shape");
  }
  for (const CornerIndex old : before.raw().corners(face)) {
    std::string fault = "has moved";
    for (const CornerIndex corner : corners) {
      if (!fault.empty() && after.raw().position(corner) == before.raw().position(old)) {
        const std::string name = changed_column(before.attributes<Corner>(), old.value,
                                                after.attributes<Corner>(), corner.value);
        fault = name.empty() ? "" : "has another \"" + name + '"';
      }
    }
    // A weld drops faces that have no area.
    if (!fault.empty() && !pieces.empty()) {
      return trespass(before, face, fault);
    }
  }
  return std::nullopt;
}

}  // namespace

SurfaceSelection select_half(Mesh& mesh) {
  const Vec3 across = {1, 0.3, 0.1};
  const Vec3 middle = bounds(mesh).center();
  const auto left_out = mesh.raw_values(mesh.add_attribute(kLeftOut));
  for (const Face face : mesh.faces()) {
    left_out[face.index()] = dot(face_center(mesh, face) - middle, across) > 0
                                 ? -1
                                 : static_cast<std::int32_t>(face.index().value);
  }
  SurfaceSelection half;
  half.select(mesh, {.attribute = std::string(kLeftOut.name), .range = {0, -1}}).IgnoreError();
  return half;
}

std::optional<Fault> find_trespass(const Mesh& before, const Mesh& after, Change declared) {
  std::optional<Fault> fault = find_invalidity(after);
  fault = fault ? fault : find_opening(before, after, declared);
  if (fault) {
    return Fault{Check::selection, "under a selection, " + fault->text, fault->place};
  }
  std::map<std::int32_t, std::vector<FaceIndex>> pieces;
  const auto numbers = after.raw_values(kLeftOut);
  for (const FaceIndex face : after.raw().faces()) {
    pieces[numbers.empty() ? -1 : numbers[face]].push_back(face);
  }
  // A new face elsewhere may have taken an unselected one's values.
  for (auto& [number, faces] : pieces) {
    const Face old = before.handle(FaceIndex{static_cast<std::uint32_t>(number)});
    if (number >= 0 && after.contains(old) && vector_area(after, old) == vector_area(before, old)) {
      faces = {old.index()};
    }
  }
  for (const FaceIndex face : before.raw().faces()) {
    if (const std::int32_t number = before.raw_values(kLeftOut)[face]; number >= 0 && !fault) {
      fault = compare_face(before, face, after, pieces[number]);
    }
  }
  return fault;
}

}  // namespace arris::testing
