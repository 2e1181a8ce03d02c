#include <algorithm>
#include <map>
#include <set>

#include "formats/gltf/draft.h"
#include "formats/gltf/move_nodes.h"
#include "formats/gltf/node_transform.h"
#include "formats/gltf/read_scene.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

class NodeWriter {
 public:
  NodeWriter(std::span<const WrittenMesh> meshes, Draft& draft)
      : meshes_(meshes),
        draft_(draft),
        document_(draft.document),
        nodes_(draft.root["nodes"]),
        instances_(draft.asset.instances) {}

  absl::Status write(std::span<const WrittenMesh> lines) {
    for (std::size_t mesh = 0; mesh < meshes_.size() && draft_.asset.instances.empty(); ++mesh) {
      // A document that placed none of its meshes goes on so.
      if (!document_.placements.empty() || draft_.pairing.meshes.is_new(mesh)) {
        instances_.push_back({.mesh = mesh, .name = draft_.asset.meshes[mesh].name});
      }
    }
    for (const Instance& instance : instances_) {
      const auto [x, y, z, translation] = instance.transform;
      if (!(length(x) + length(y) + length(z) + length(translation) < 1e38)) {
        return absl::OutOfRangeError("an instance's transform does not fit 32-bit floats");
      }
    }
    matches_ = match_instances(instances_, document_, draft_.pairing.meshes);
    is_placed_.resize(instances_.size());
    ARRIS_TRY(patch_old_nodes());
    shift_old_nodes();
    for (std::size_t i = 0; i < instances_.size(); ++i) {
      if (!is_placed_[i]) {
        add_instance(meshes_[instances_[i].mesh], instances_[i].transform, instances_[i].name,
                     kNone);
      }
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      add_instance(lines[i], {}, draft_.asset.lines[i].name, kNone);
    }
    list_new_roots();
    return absl::OkStatus();
  }

 private:
  /// The placements of one node: several, if it is instanced on the GPU.
  struct Holder {
    std::size_t node;
    std::size_t begin;
    std::size_t end;
  };

  [[nodiscard]] Field source_of(std::size_t node) const {
    return document_.root()["nodes"].at(node);
  }
  [[nodiscard]] const Skin* skin_of(std::size_t node) const {
    const Field skin = source_of(node)["skin"];
    return skin ? &document_.skins[skin.count()] : nullptr;
  }

  absl::Status patch_old_nodes() {
    std::vector<Holder> holders;
    bool any_has_moved = draft_.asset.gltf_transform != Transform{};
    for (std::size_t n = 0; n < matches_.size(); ++n) {
      const Placement& placement = document_.placements[n];
      if (holders.empty() || holders.back().node != placement.node) {
        holders.push_back({placement.node, n, n});
      }
      ++holders.back().end;
      any_has_moved = any_has_moved || (matches_[n] != kNone && instances_[matches_[n]].transform !=
                                                                    placement.instance.transform);
    }
    std::map<std::size_t, Transform> goals;
    for (std::size_t n = 0; n < holders.size() && any_has_moved; ++n) {
      add_goals(holders[n], goals);
    }
    if (any_has_moved) {
      worlds_ = move_nodes(goals, draft_);
    }
    for (const Holder& holder : holders) {
      ARRIS_TRY(settle(holder));
    }
    return absl::OkStatus();
  }

  void add_goals(const Holder& holder, std::map<std::size_t, Transform>& goals) const {
    if (matches_[holder.begin] == kNone) {
      return;
    }
    const Transform& now = instances_[matches_[holder.begin]].transform;
    const Transform& then = document_.placements[holder.begin].instance.transform;
    const Skin* const skin = skin_of(holder.node);
    if (skin == nullptr && !instancing_of(source_of(holder.node))) {
      goals[holder.node] = now;
    } else if (then.is_invertible()) {
      for (const std::size_t node : skin != nullptr ? skin->joints : std::vector{holder.node}) {
        goals.try_emplace(node, now * then.inverse() * document_.nodes[node].world);
      }
    }
  }

  /// Whether the nodes, as they now stand, draw a placement where its instance is.
  [[nodiscard]] bool is_in_place(std::size_t placement) const {
    const auto& [then, holder] = document_.placements[placement];
    const Transform& now = instances_[matches_[placement]].transform;
    const auto carries = [&](std::size_t node) {
      const Transform& old = document_.nodes[node].world;
      // A node that flattens space draws nothing, wherever it stands.
      return !old.is_invertible() ||
             nearly_equal(worlds_[node] * old.inverse() * then.transform, now, kFloatSlack);
    };
    const Skin* const skin = skin_of(holder);
    return worlds_.empty() ||
           (skin != nullptr ? std::ranges::all_of(skin->joints, carries) : carries(holder));
  }

  absl::Status settle(const Holder& holder) {
    const std::size_t first = matches_[holder.begin];
    const std::size_t old_mesh = document_.placements[holder.begin].instance.mesh;
    bool is_whole = first != kNone && meshes_[instances_[first].mesh].number;
    for (std::size_t n = holder.begin; n < holder.end && is_whole; ++n) {
      is_whole = matches_[n] != kNone && instances_[matches_[n]].mesh == instances_[first].mesh &&
                 is_in_place(n);
    }
    const bool is_deformed =
        skin_of(holder.node) != nullptr || document_.meshes[old_mesh].targets > 0;
    const bool has_its_mesh = first != kNone && meshes_[instances_[first].mesh].number == old_mesh;
    if (is_whole && (has_its_mesh || !is_deformed)) {
      nodes_.at(holder.node)["name"].set_name(instances_[first].name);
      nodes_.at(holder.node)["mesh"].set_count(*meshes_[instances_[first].mesh].number);
      for (std::size_t n = holder.begin; n < holder.end; ++n) {
        is_placed_[matches_[n]] = true;
      }
      return absl::OkStatus();
    }
    if (is_deformed && has_its_mesh) {
      return absl::FailedPreconditionError(
          "the instance " + excerpt(instances_[first].name) +
          " shares its joints with others, so move them all alike, or bake the instances first");
    }
    clear_mesh(draft_.root, holder.node);
    // As its children, what is left of them still follows the node's animations.
    const Transform& world =
        worlds_.empty() ? document_.nodes[holder.node].world : worlds_[holder.node];
    for (std::size_t n = holder.begin; n < holder.end && world.is_invertible(); ++n) {
      if (matches_[n] != kNone) {
        const Instance& instance = instances_[matches_[n]];
        add_instance(meshes_[instance.mesh], world.inverse() * instance.transform, instance.name,
                     holder.node);
        is_placed_[matches_[n]] = true;
      }
    }
    return absl::OkStatus();
  }

  void shift_old_nodes() {
    std::map<std::size_t, const WrittenMesh*> shifted;
    for (const WrittenMesh& mesh : meshes_) {
      if (mesh.origin != Vec3{}) {
        shifted.emplace(*mesh.number, &mesh);
      }
    }
    for (std::size_t number = 0; number < document_.nodes.size() && !shifted.empty(); ++number) {
      const Slot node = nodes_.at(number);
      if (const auto found = shifted.find(node["mesh"].field().count_or(kNone));
          found != shifted.end()) {
        node["mesh"].erase();
        add_instance(*found->second, {}, source_of(number)["name"].text(), number);
      }
    }
  }

  void add_instance(const WrittenMesh& mesh, const Transform& transform, std::string_view name,
                    std::size_t parent) {
    if (!mesh.number) {
      return;
    }
    const NewNode node = add_node(nodes_, transform * Transform::translate(mesh.origin), name);
    nodes_.at(node.inner)["mesh"].set_count(*mesh.number);
    parent == kNone ? new_roots_.push_back(node.outer)
                    : nodes_.at(parent)["children"].next().set_count(node.outer);
  }

  [[nodiscard]] std::vector<std::size_t> parentless_nodes() const {
    std::set<std::size_t> children;
    for (const Field& node : nodes_.field().items()) {
      for (const Field& child : node["children"].items()) {
        children.insert(child.count());
      }
    }
    std::vector<std::size_t> roots;
    for (std::size_t node = 0, count = nodes_.size(); node < count; ++node) {
      if (!children.contains(node)) {
        roots.push_back(node);
      }
    }
    return roots;
  }

  void list_new_roots() {
    if (new_roots_.empty()) {
      return;
    }
    const Slot& root = draft_.root;
    if (root["scenes"].size() == 0) {
      root["scene"].set_count(0);
      new_roots_ = parentless_nodes();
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
  std::vector<Instance> instances_;
  std::vector<std::size_t> matches_;
  std::vector<bool> is_placed_;
  /// Where the document's nodes stand; empty if none has moved.
  std::vector<Transform> worlds_;
  std::vector<std::size_t> new_roots_;
};

}  // namespace

std::vector<bool> find_shiftable_meshes(const Draft& draft) {
  const Document& document = draft.document;
  std::vector<bool> is_held(document.meshes.size(), document.placements.empty());
  for (const Field& node : document.root()["nodes"].items()) {
    if (node["mesh"] && (node["skin"] || instancing_of(node))) {
      is_held[node["mesh"].count()] = true;
    }
  }
  std::vector<bool> can_shift;
  can_shift.reserve(draft.asset.meshes.size());
  for (const std::size_t number : draft.pairing.meshes.number_of) {
    can_shift.push_back(
        number >= is_held.size() ||
        (!is_held[number] && document.meshes[number].targets == 0 &&
         std::ranges::all_of(document.meshes[number].primitives, &PrimitiveLayout::is_read)));
  }
  return can_shift;
}

absl::Status write_scene(std::span<const WrittenMesh> meshes, std::span<const WrittenMesh> lines,
                         Draft& draft) {
  return NodeWriter(meshes, draft).write(lines);
}

}  // namespace arris::io::gltf
