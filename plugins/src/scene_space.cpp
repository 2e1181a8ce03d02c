#include "scene_space.h"

#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>

namespace arris::detail {
namespace {

constexpr AttributeKey<Point, Vec3> kOwnPosition{"arris.own_position"};

double scale_of(const Transform& t) { return std::max({length(t.x), length(t.y), length(t.z)}); }

void add_box(Bounds& all, const Bounds& box, const Transform& transform) {
  for (int n = 0; n < 8 && !box.empty(); ++n) {
    all.add(transform.map_position({(n % 2 == 0 ? box.min : box.max).x,
                                    (n / 2 % 2 == 0 ? box.min : box.max).y,
                                    (n / 4 == 0 ? box.min : box.max).z}));
  }
}

}  // namespace

std::vector<const Instance*> largest_instances(const Asset& asset) {
  std::vector<const Instance*> largest(asset.meshes.size());
  for (const Instance& instance : asset.instances) {
    const Instance*& best = largest.at(instance.mesh);
    // Among equals, rounding must not decide.
    if (instance.transform.is_invertible() &&
        (best == nullptr ||
         scale_of(instance.transform) > (1 + 1e-5) * scale_of(best->transform))) {
      best = &instance;
    }
  }
  return largest;
}

SceneSpace::SceneSpace(Asset& asset)
    : copies_(asset.meshes.size(), std::vector<Transform>(asset.instances.empty() ? 1 : 0)) {
  const std::vector<const Instance*> largest = largest_instances(asset);
  for (const Instance* const instance : largest) {
    placements_.push_back(instance != nullptr ? instance->transform : Transform{});
  }
  for (const Instance& instance : asset.instances) {
    if (instance.transform.is_invertible()) {
      copies_[instance.mesh].push_back(&instance == largest[instance.mesh]
                                           ? Transform{}
                                           : instance.transform *
                                                 placements_[instance.mesh].inverse());
    }
  }
  for (std::size_t n = 0; n < placements_.size(); ++n) {
    if (Mesh& mesh = asset.meshes[n].mesh; placements_[n] != Transform{}) {
      std::ranges::copy(mesh.raw_positions(),
                        mesh.raw_values(mesh.add_attribute(kOwnPosition)).begin());
      apply_transform(mesh, placements_[n]);
    }
  }
}

void SceneSpace::leave(Asset& asset) const {
  for (std::size_t n = 0; n < placements_.size(); ++n) {
    if (placements_[n] == Transform{}) {
      continue;
    }
    Mesh& mesh = asset.meshes[n].mesh;
    const Transform back = placements_[n].inverse();
    apply_transform(mesh, back);
    const auto own = std::as_const(mesh).raw_values(kOwnPosition);
    const Bounds box = arris::bounds(mesh);
    const double rounding = 1e-13 * (length(box.min) + length(box.max) + length(back.translation));
    for (PointIndex p{0}; p.value < own.size(); ++p.value) {
      for (int axis = 0; axis < 3 && mesh.raw().is_live(p); ++axis) {
        double& coordinate = mesh.raw_positions()[p][axis];
        coordinate = std::abs(coordinate - own[p][axis]) <= rounding ? own[p][axis] : coordinate;
      }
    }
    mesh.attributes<Point>().remove(kOwnPosition.name);
  }
}

void SceneSpace::bring_along(std::size_t mesh, std::span<std::vector<Transform>> poses) const {
  const Transform back = placements_[mesh].inverse();
  for (std::vector<Transform>& pose : poses) {
    for (Transform& matrix : pose) {
      matrix = placements_[mesh] * matrix * back;
    }
  }
}

Bounds SceneSpace::bounds(const Asset& asset) const {
  // Beyond this, the corners of a mesh's box stand in for its points.
  constexpr std::size_t kMostPlacedPoints = 10'000'000;
  Bounds all;
  for (std::size_t n = 0; n < copies_.size(); ++n) {
    const Mesh& mesh = asset.meshes[n].mesh;
    const Bounds box = surface_bounds(mesh);
    for (const Transform& copy : copies_[n]) {
      if (copy == Transform{} || mesh.face_count() == 0 ||
          copies_[n].size() * mesh.point_count() > kMostPlacedPoints) {
        add_box(all, box, copy);
        continue;
      }
      for (const VertexIndex v : mesh.raw().vertices()) {
        all.add(copy.map_position(mesh.raw().position(v)));
      }
    }
  }
  return all;
}

void move_scene(Asset& asset, const Transform& transform) {
  for (Instance& instance : asset.instances) {
    instance.transform = transform * instance.transform;
  }
  for (std::size_t n = 0; n < asset.meshes.size() && asset.instances.empty(); ++n) {
    apply_transform(asset.meshes[n].mesh, transform);
  }
  if (asset.gltf && !asset.instances.empty()) {
    asset.gltf_transform = transform * asset.gltf_transform;
  }
  for (LineSet& lines : asset.lines) {
    for (Vec3& position : lines.positions) {
      position = transform.map_position(position);
    }
  }
}

bool would_pull_apart(const Asset& asset, const Transform& transform) {
  if (transform != Transform{} && std::ranges::any_of(asset.meshes, [](const NamedMesh& each) {
        return bool{each.mesh.find_attribute(attributes::kJoints)};
      })) {
    return true;
  }
  std::optional<Transform> first;
  return std::ranges::any_of(asset.instances, [&](const Instance& instance) {
    if (!instance.transform.is_invertible()) {
      return false;
    }
    const Transform move = instance.transform * transform * instance.transform.inverse();
    first = first.value_or(move);
    const double apart = length(move.x - first->x) + length(move.y - first->y) +
                         length(move.z - first->z) + length(move.translation - first->translation);
    return apart > 1e-5 * (scale_of(move) + length(move.translation));
  });
}

}  // namespace arris::detail
