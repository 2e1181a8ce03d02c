#include "shading/morph_shading.h"

#include <algorithm>
#include <string>
#include <vector>

#include "shading/mikktspace.h"
#include "shading/smooth_fans.h"

namespace arris::detail {
namespace {

constexpr std::string_view kPosition = ".position";

/// Empty if the target has none.
std::span<Vec3f> offsets_of(Mesh& mesh, const std::string& name) {
  const auto attribute = mesh.find_attribute(AttributeKey<Corner, Vec3f>{name});
  return attribute ? mesh.raw_values(attribute) : std::span<Vec3f>{};
}

/// The shading that one shape of the mesh has by its geometry alone.
struct Frames {
  Array<Vec3f> normals;
  Array<Vec4f> tangents;
};

/// A copy of the mesh's positions, and what shading reads, to try other shapes on.
class Mannequin {
 public:
  Mannequin(const Mesh& mesh, bool with_tangents, const Context& context)
      : mesh_(mesh), copy_(mesh), with_tangents_(with_tangents), context_(context.unstoppable()) {}

  Frames frames(std::span<const Vec3f> offsets) {
    for (const PointIndex p : mesh_.raw().points()) {
      copy_.raw_positions()[p] =
          mesh_.raw().position(p) + (offsets.empty() ? Vec3{} : offsets[p.value].as<Vec3>());
    }
    Frames frames{fan_normals(copy_, context_), {}};
    if (with_tangents_) {
      const auto normals = copy_.raw_values(copy_.find_attribute(attributes::kNormal));
      std::ranges::copy(frames.normals, normals.begin());
      set_tangents(copy_, context_);
      std::ranges::copy(mesh_.raw_values(attributes::kNormal), normals.begin());
      const auto tangents = copy_.raw_values(attributes::kTangent);
      frames.tangents.assign(tangents.begin(), tangents.end());
    }
    return frames;
  }

 private:
  const Mesh& mesh_;
  Mesh copy_;
  bool with_tangents_;
  Context context_;
};

}  // namespace

std::vector<std::string> morph_targets(const Mesh& mesh) {
  std::vector<std::string> targets;
  for (const AttributeColumn& column : mesh.attributes<Point>().columns()) {
    const std::string& name = column.name();
    if (name.starts_with("morph") && name.ends_with(kPosition) &&
        column.type() == ValueType::vec3f) {
      targets.push_back(name.substr(0, name.size() - kPosition.size()));
    }
  }
  return targets;
}

void renew_morph_shading(Mesh& mesh, const MorphRenewal& renewal, const Context& context) {
  const auto normals = std::as_const(mesh).raw_values(attributes::kNormal);
  const auto tangents = std::as_const(mesh).raw_values(attributes::kTangent);
  std::vector<std::string> targets = morph_targets(mesh);
  bool has_tangent_offsets = false;
  std::erase_if(targets, [&](const std::string& target) {
    if (renewal.adds_normals && mesh.attributes<Corner>().find(target + ".normal") == nullptr) {
      mesh.add_attribute(AttributeKey<Corner, Vec3f>{
          target + ".normal", {Interpolation::linear, Meaning::normal_offset}});
    }
    const bool turns_tangents = !tangents.empty() && !offsets_of(mesh, target + ".tangent").empty();
    has_tangent_offsets = has_tangent_offsets || turns_tangents;
    return !turns_tangents && (!renewal.normals || offsets_of(mesh, target + ".normal").empty());
  });
  if (targets.empty() || normals.empty()) {
    return;
  }
  const RawMesh raw = mesh.raw();
  const std::vector<FaceIndex> all =
      renewal.faces.empty() ? snapshot(raw.faces()) : std::vector<FaceIndex>{};
  Mannequin mannequin(mesh, has_tangent_offsets && mesh.find_attribute(attributes::kUv), context);
  const Frames rest = mannequin.frames({});
  for (const std::string& target : targets) {
    const Frames morphed = mannequin.frames(
        mesh.raw_values(AttributeKey<Point, Vec3f>{target + std::string(kPosition)}));
    const std::span<Vec3f> to_normals =
        renewal.normals ? offsets_of(mesh, target + ".normal") : std::span<Vec3f>{};
    const std::span<Vec3f> to_tangents = offsets_of(mesh, target + ".tangent");
    for (const FaceIndex face : renewal.faces.empty() ? std::span(all) : renewal.faces) {
      for (const CornerIndex c : raw.corners(face)) {
        const auto turn = [&](Vec3f v) {
          return turned(v, rest.normals[c.value], morphed.normals[c.value]);
        };
        if (!to_normals.empty()) {
          to_normals[c.value] = turn(normals[c]) - normals[c];
        }
        if (!to_tangents.empty() && !tangents.empty()) {
          const Vec3f own = tangents[c].xyz();
          to_tangents[c.value] = rest.tangents.empty() ? turn(own) - own
                                                       : morphed.tangents[c.value].xyz() -
                                                             rest.tangents[c.value].xyz();
        }
      }
    }
  }
}

void follow_normals(Mesh& mesh, const Context& context) {
  if (mesh.find_attribute(attributes::kTangent) && mesh.find_attribute(attributes::kUv)) {
    set_tangents(mesh, context);
  } else {
    square_tangents(mesh, context);
  }
  renew_morph_shading(mesh, {}, context);
}

}  // namespace arris::detail
