#include "formats/gltf/move_nodes.h"

#include <set>
#include <string>

#include "formats/gltf/node_transform.h"
#include "formats/gltf/read_scene.h"

namespace arris::io::gltf {
namespace {

Transform linear_part(const Transform& transform) {
  return {transform.x, transform.y, transform.z};
}

class NodeMover {
 public:
  explicit NodeMover(Draft& draft)
      : root_(draft.root),
        nodes_(draft.root["nodes"]),
        document_(draft.document),
        scene_(draft.asset.gltf_transform) {
    for (const Field& animation : document_.root()["animations"].items()) {
      for (const Field& channel : animation["channels"].items()) {
        animated_.insert(pointer_of(channel["target"]));
      }
    }
    for (const Field& node : document_.root()["nodes"].items()) {
      for (const Field& level : levels_of(node)) {
        levels_.insert(level.index(document_.nodes.size()));
      }
    }
  }

  std::vector<Transform> move(const std::map<std::size_t, Transform>& goals) {
    std::vector<Transform> worlds(document_.nodes.size());
    for (const std::size_t number : document_.top_down) {
      const Node& node = document_.nodes[number];
      const Transform above = node.parent != kNone ? worlds[node.parent] : Transform{};
      worlds[number] = above * node.local;
      Transform goal = worlds[number];
      if (const auto found = goals.find(number); found != goals.end()) {
        goal = found->second;
      } else if (node.parent == kNone && follows_scene(number)) {
        goal = scene_ * goal;
      }
      if (!nearly_equal(goal, worlds[number], kDoubleSlack) && above.is_invertible() &&
          change(number, above.inverse() * goal)) {
        worlds[number] = goal;
      }
    }
    list_new_parents();
    return worlds;
  }

 private:
  /// The transform of a skinned mesh's own node has no effect, and validators warn of one.
  [[nodiscard]] bool follows_scene(std::size_t number) const {
    const Field node = document_.root()["nodes"].at(number);
    return !levels_.contains(number) && (!node["skin"] || node["children"]);
  }

  bool patch(std::size_t number, const Transform& wanted) {
    const Transform& old = document_.nodes[number].local;
    const Slot node = nodes_.at(number);
    const auto is_animated = [&](const char* path) {
      return animated_.contains("/nodes/" + std::to_string(number) + "/" + path);
    };
    const bool turns = node["matrix"].field() ||
                       !nearly_equal(linear_part(old), linear_part(wanted), kDoubleSlack);
    // Keys are offsets from the parent, so they would not turn or scale with the node.
    if (is_animated("translation") ||
        (turns && (shears(wanted) || is_animated("rotation") || is_animated("scale")))) {
      return false;
    }
    turns ? set_transform(node, wanted)
          : node["translation"].set_numbers(wanted.translation.as<std::array<double, 3>>());
    return true;
  }

  bool change(std::size_t number, const Transform& wanted) {
    const Transform& old = document_.nodes[number].local;
    if (patch(number, wanted)) {
      for (const Field& level : levels_of(document_.root()["nodes"].at(number))) {
        if (old.is_invertible()) {
          patch(level.count(), wanted * old.inverse() * document_.nodes[level.count()].local);
        }
      }
      return true;
    }
    // A node that an animation grows from nothing has no inverse, but the scene's move needs none.
    const bool is_scenes =
        document_.nodes[number].parent == kNone && nearly_equal(wanted, scene_ * old, kDoubleSlack);
    if (!is_scenes && !old.is_invertible()) {
      return false;
    }
    const NewNode parent = add_node(nodes_, is_scenes ? scene_ : wanted * old.inverse(), "");
    nodes_.at(parent.inner)["children"].next().set_count(number);
    new_parents_.emplace(number, parent.outer);
    return true;
  }

  void list_new_parents() const {
    const auto replace_in = [&](const Slot& list) {
      for (std::size_t n = 0, count = list.size(); n < count; ++n) {
        if (const auto found = new_parents_.find(list.at(n).field().count());
            found != new_parents_.end()) {
          list.at(n).set_count(found->second);
        }
      }
    };
    for (std::size_t node = 0; node < document_.nodes.size() && !new_parents_.empty(); ++node) {
      replace_in(nodes_.at(node)["children"]);
    }
    for (std::size_t scene = 0; scene < root_["scenes"].size(); ++scene) {
      replace_in(root_["scenes"].at(scene)["nodes"]);
    }
  }

  Slot root_;
  Slot nodes_;
  const Document& document_;
  Transform scene_;
  std::set<std::string> animated_;
  std::set<std::size_t> levels_;
  std::map<std::size_t, std::size_t> new_parents_;
};

}  // namespace

std::vector<Transform> move_nodes(const std::map<std::size_t, Transform>& goals, Draft& draft) {
  return NodeMover(draft).move(goals);
}

void clear_mesh(const Slot& root, std::size_t node) {
  const Slot out = root["nodes"].at(node);
  const bool is_morphed =
      bool{root["meshes"].at(out["mesh"].field().count())["primitives"].at(0)["targets"].field()};
  for (const char* key : {"mesh", "skin", "weights"}) {
    out[key].erase();
  }
  erase_extension(out, kInstancing);
  // A channel with no node is ignored, and keeps the others' numbers.
  for (std::size_t animation = 0; is_morphed && animation < root["animations"].size();
       ++animation) {
    const Slot channels = root["animations"].at(animation)["channels"];
    for (std::size_t n = 0; n < channels.size(); ++n) {
      if (pointer_of(channels.at(n)["target"].field()) ==
          "/nodes/" + std::to_string(node) + "/weights") {
        channels.at(n)["target"]["node"].erase();
      }
    }
  }
}

}  // namespace arris::io::gltf
