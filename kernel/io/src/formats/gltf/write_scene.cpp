#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "formats/gltf/draft.h"
#include "formats/gltf/read_scene.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

using Axes = std::array<Vec3, 3>;
constexpr Axes kUnitAxes = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

// A node cannot shear. This turns pairs of axes until all are at right angles (one-sided Jacobi),
// and returns the rotation that a child node must apply first to make up for it.
Axes remove_shear(Axes& axes) {
  constexpr int kMostTurns = 90;
  Axes turned = kUnitAxes;
  for (int turn = 0; turn < kMostTurns; ++turn) {
    const std::size_t i = turn % 3;
    const std::size_t j = (i + 1) % 3;
    const double overlap = dot(axes[i], axes[j]);
    if (std::abs(overlap) > 1e-7 * length(axes[i]) * length(axes[j])) {
      const double angle =
          std::atan(2 * overlap / (squared_length(axes[i]) - squared_length(axes[j]))) / 2;
      for (Axes* pair : {&axes, &turned}) {
        const Vec3 first = (*pair)[i];
        (*pair)[i] = std::cos(angle) * first + std::sin(angle) * (*pair)[j];
        (*pair)[j] = std::cos(angle) * (*pair)[j] - std::sin(angle) * first;
      }
    }
  }
  const auto row = [&](int n) { return Vec3{turned[0][n], turned[1][n], turned[2][n]}; };
  return {row(0), row(1), row(2)};
}

// A right-handed frame along axes that are at right angles, and any of which may be zero.
Axes frame_along(const Axes& axes) {
  std::array<std::size_t, 3> order = {0, 1, 2};
  std::ranges::sort(order, {}, [&](std::size_t n) { return std::pair(-length(axes[n]), n); });
  const auto [longest, middle, shortest] = order;
  Axes frame;
  frame[longest] = normalized(axes[longest], kUnitAxes[longest]);
  frame[middle] = normalized(cross(cross(frame[longest], axes[middle]), frame[longest]),
                             perpendicular(frame[longest]));
  frame[shortest] = cross(frame[(shortest + 1) % 3], frame[(shortest + 2) % 3]);
  return frame;
}

std::array<double, 4> quaternion_of(const Axes& frame) {
  const auto [x, y, z] = frame;
  // Row n is the quaternion times four times its n-th part, so the largest is the most exact.
  const std::array<std::array<double, 4>, 4> rows = {
      {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
       {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
       {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
       {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 3;
  for (std::size_t n = 0; n < 3; ++n) {
    best = rows[n][n] > rows[best][best] ? n : best;
  }
  std::array<double, 4> quaternion = rows[best];
  for (double& part : quaternion) {
    part = std::clamp(part / (2 * std::sqrt(rows[best][best])), -1.0, 1.0);
  }
  return quaternion;
}

void set_pose(const Slot& node, const Axes& axes, Vec3 translation) {
  if (translation != Vec3{}) {
    node["translation"].set_numbers(translation.as<std::array<double, 3>>());
  }
  const Axes frame = frame_along(axes);
  if (frame != kUnitAxes) {
    node["rotation"].set_numbers(quaternion_of(frame));
  }
  const Vec3 scale = {dot(axes[0], frame[0]), dot(axes[1], frame[1]), dot(axes[2], frame[2])};
  if (length(scale - Vec3{1, 1, 1}) > 1e-14) {
    node["scale"].set_numbers(scale.as<std::array<double, 3>>());
  }
}

Slot add_child(const Slot& nodes, const Slot& parent) {
  parent["children"].next().set_count(nodes.size());
  return nodes.next();
}

class NodeWriter {
 public:
  NodeWriter(std::span<const WrittenMesh> meshes, Draft& draft)
      : meshes_(meshes), draft_(draft), document_(draft.document), nodes_(draft.root["nodes"]) {}

  absl::Status write(std::span<const WrittenMesh> lines) {
    std::vector<Instance> instances = draft_.asset.instances;
    if (instances.empty()) {
      // A document that placed none of its meshes goes on so.
      const std::size_t first = document_.placements.empty() ? document_.meshes.size() : 0;
      for (std::size_t mesh = first; mesh < meshes_.size(); ++mesh) {
        instances.push_back({.mesh = mesh, .name = draft_.asset.meshes[mesh].name});
      }
    }
    for (const Instance& instance : instances) {
      const auto [x, y, z, translation] = instance.transform;
      if (!(length(x) + length(y) + length(z) + length(translation) < 1e38)) {
        return absl::OutOfRangeError("an instance's transform does not fit 32-bit floats");
      }
    }
    ARRIS_ASSIGN(const std::vector<bool> is_placed, keep_unchanged_nodes(instances));
    shift_old_nodes();
    for (std::size_t i = 0; i < instances.size(); ++i) {
      if (!is_placed[i]) {
        add_node(meshes_[instances[i].mesh], instances[i].transform, instances[i].name);
      }
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      add_node(lines[i], {}, draft_.asset.lines[i].name);
    }
    list_new_roots();
    return absl::OkStatus();
  }

 private:
  // A node keeps its mesh if the asset still has every instance that it made. Returns which
  // instances those are.
  absl::StatusOr<std::vector<bool>> keep_unchanged_nodes(const std::vector<Instance>& instances) {
    const auto key_of = [](const Instance& instance) {
      return std::pair(instance.mesh, std::bit_cast<std::array<double, 12>>(instance.transform));
    };
    std::multimap<std::pair<std::size_t, std::array<double, 12>>, std::size_t> unmatched;
    for (std::size_t i = 0; i < instances.size(); ++i) {
      unmatched.emplace(key_of(instances[i]), i);
    }
    std::map<std::size_t, std::vector<std::optional<std::size_t>>> matches_of_node;
    for (const auto& [instance, node] : document_.placements) {
      auto& match = matches_of_node[node].emplace_back();
      const auto found = unmatched.lower_bound(key_of(instance));
      if (found != unmatched.end() && found->first == key_of(instance)) {
        match = found->second;
        unmatched.erase(found);
      }
    }
    std::vector<bool> is_placed(instances.size());
    for (const auto& [node, matches] : matches_of_node) {
      if (std::ranges::find(matches, std::optional<std::size_t>()) != matches.end()) {
        ARRIS_TRY(take_mesh_from(nodes_.at(node)));
        continue;
      }
      nodes_.at(node)["name"].set_name(instances[*matches[0]].name);
      for (const std::optional<std::size_t> match : matches) {
        is_placed[*match] = true;
      }
    }
    return is_placed;
  }

  absl::Status take_mesh_from(const Slot& node) const {
    if (node["skin"].field() || document_.meshes[node["mesh"].field().count()].targets > 0) {
      return absl::FailedPreconditionError(
          "the instance " + excerpt(node["name"].field().text()) +
          " is skinned or morphed, so it cannot leave its node; bake the instances first");
    }
    node["mesh"].erase();
    erase_extension(node, kInstancing);
    return absl::OkStatus();
  }

  void shift_old_nodes() const {
    for (std::size_t number = 0, count = nodes_.size(); number < count; ++number) {
      const Slot node = nodes_.at(number);
      const auto mesh = node["mesh"].field().optional_index(meshes_.size());
      if (mesh && meshes_[*mesh].origin != Vec3{}) {
        node["mesh"].erase();
        const Slot child = add_child(nodes_, node);
        child["name"].set_name(document_.root()["nodes"].at(number)["name"].text());
        child["mesh"].set_count(*mesh);
        set_pose(child, kUnitAxes, meshes_[*mesh].origin);
      }
    }
  }

  void add_node(const WrittenMesh& mesh, const Transform& transform, std::string_view name) {
    if (!mesh.number) {
      return;
    }
    new_roots_.push_back(nodes_.size());
    Slot node = nodes_.next();
    node.set_copy({});
    node["name"].set_name(name);
    Axes axes = {transform.x, transform.y, transform.z};
    const Axes first = remove_shear(axes);
    set_pose(node, axes, transform.map_position(mesh.origin));
    if (first != kUnitAxes) {
      node = add_child(nodes_, node);
      node["name"].set_name(name);
      set_pose(node, first, {});
    }
    node["mesh"].set_count(*mesh.number);
  }

  void list_new_roots() {
    if (new_roots_.empty()) {
      return;
    }
    const Slot& root = draft_.root;
    if (root["scenes"].size() == 0) {
      root["scene"].set_count(0);
      new_roots_.insert(new_roots_.begin(), document_.roots.begin(), document_.roots.end());
    }
    const Slot listed = root["scenes"].at(root["scene"].field().count_or(0))["nodes"];
    for (const std::size_t node : new_roots_) {
      listed.next().set_count(node);
    }
  }

  std::span<const WrittenMesh> meshes_;
  Draft& draft_;
  const Document& document_;
  Slot nodes_;
  std::vector<std::size_t> new_roots_;
};

}  // namespace

std::vector<bool> find_shiftable_meshes(const Draft& draft) {
  std::vector<bool> can_shift(draft.asset.meshes.size(), true);
  for (std::size_t mesh = 0; mesh < draft.document.meshes.size(); ++mesh) {
    const MeshLayout& layout = draft.document.meshes[mesh];
    can_shift[mesh] = !draft.document.placements.empty() && layout.targets == 0 &&
                      std::ranges::all_of(layout.primitives, &PrimitiveLayout::has_faces);
  }
  for (const Field& node : draft.document.root()["nodes"].items()) {
    if (node["mesh"] && (node["skin"] || instancing_of(node))) {
      can_shift[node["mesh"].count()] = false;
    }
  }
  return can_shift;
}

absl::Status write_scene(std::span<const WrittenMesh> meshes, std::span<const WrittenMesh> lines,
                         Draft& draft) {
  return NodeWriter(meshes, draft).write(lines);
}

}  // namespace arris::io::gltf
