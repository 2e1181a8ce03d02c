#include "formats/gltf/read_scene.h"

#include <algorithm>
#include <array>

#include <charconv>
#include "files/input_limits.h"
#include "formats/gltf/node_transform.h"

namespace arris::io::gltf {
namespace {

class SceneReader {
 public:
  SceneReader(Document& document, Budget& budget, const Source& source)
      : document_(document),
        source_(source),
        budget_(budget),
        root_(document.root()),
        nodes_(root_["nodes"].items()),
        children_(nodes_.size()),
        tree_(document.nodes) {
    tree_.resize(nodes_.size());
  }

  void read() {
    link_nodes();
    const std::vector<std::size_t> tops = place_nodes();
    for (const Field& skin : root_["skins"].items()) {
      document_.skins.push_back(read_skin(skin));
    }
    for (const Field& animation : root_["animations"].items()) {
      for (const Field& sampler : animation["samplers"].items()) {
        keep(sampler["input"]);
        keep(sampler["output"]);
      }
    }
    const std::vector<std::size_t> roots = root_["scenes"].size() > 0 ? scene_roots() : tops;
    add_scene(roots, source_.options.hidden_nodes);
    if (document_.has_hidden_meshes && document_.placements.empty()) {
      source_.report.warn("every mesh of the scene is hidden, so all are taken as shown");
      document_.has_hidden_meshes = false;
      add_scene(roots, true);
    }
  }

 private:
  void add_scene(const std::vector<std::size_t>& roots, bool with_hidden) {
    std::vector<bool> is_hidden(nodes_.size());
    std::vector<std::size_t> waiting(roots.rbegin(), roots.rend());
    while (!waiting.empty()) {
      const std::size_t node = waiting.back();
      waiting.pop_back();
      const Field visible = nodes_[node]["extensions"]["KHR_node_visibility"]["visible"];
      is_hidden[node] =
          !with_hidden && ((visible && !visible.flag()) ||
                           (tree_[node].parent != kNone && is_hidden[tree_[node].parent]));
      if (!is_hidden[node]) {
        add_instances(node);
      } else if (nodes_[node]["mesh"]) {
        document_.has_hidden_meshes = true;
      }
      waiting.insert(waiting.end(), children_[node].rbegin(), children_[node].rend());
    }
  }

  const Accessor& keep(const Field& reference) {
    document_.kept_accessors.push_back(reference.index(document_.accessors.size()));
    return document_.accessors[document_.kept_accessors.back()];
  }

  void link_nodes() {
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      for (const Field& reference : nodes_[node]["children"].items()) {
        const std::size_t child = reference.index(nodes_.size());
        if (tree_[child].parent != kNone) {
          nodes_[child].refuse("has more than one parent");
        }
        tree_[child].parent = node;
        children_[node].push_back(child);
      }
      if (nodes_[node]["mesh"].optional_index(document_.meshes.size())) {
        for (const auto& [name, reference] : instancing_of(nodes_[node]).members()) {
          keep(reference);
        }
      }
    }
  }

  // Finds where every node stands, and returns those without a parent.
  std::vector<std::size_t> place_nodes() {
    std::vector<std::size_t> tops;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      tree_[node].world = tree_[node].local = local_transform(nodes_[node]);
      if (tree_[node].parent == kNone) {
        tops.push_back(node);
      }
    }
    std::vector<std::size_t>& placed = document_.top_down;
    std::vector<std::size_t> level = tops;
    for (std::size_t depth = 0; !level.empty(); ++depth) {
      if (depth == kMaxNodeDepth) {
        root_["nodes"].refuse("are nested past the limit of " + std::to_string(kMaxNodeDepth));
      }
      std::vector<std::size_t> below;
      for (const std::size_t parent : level) {
        for (const std::size_t child : children_[parent]) {
          tree_[child].world = tree_[parent].world * tree_[child].local;
          below.push_back(child);
        }
      }
      placed.insert(placed.end(), level.begin(), level.end());
      level = std::move(below);
    }
    if (placed.size() < nodes_.size()) {
      root_["nodes"].refuse("form a loop");
    }
    ranks_.resize(placed.size());
    for (std::size_t rank = 0; rank < placed.size(); ++rank) {
      ranks_[placed[rank]] = rank;
    }
    return tops;
  }

  std::vector<std::size_t> scene_roots() const {
    const Field scenes = root_["scenes"];
    const Field scene = scenes.at(root_["scene"].optional_index(scenes.size()).value_or(0));
    std::vector<std::size_t> roots;
    std::vector<bool> is_reached(nodes_.size());
    for (const Field& reference : scene["nodes"].items()) {
      roots.push_back(reference.index(nodes_.size()));
      if (is_reached[roots.back()] || tree_[roots.back()].parent != kNone) {
        reference.refuse("is a node that has a parent or is listed twice");
      }
      is_reached[roots.back()] = true;
    }
    return roots;
  }

  Skin read_skin(const Field& field) {
    const Field reference = field["inverseBindMatrices"];
    const Accessor* const matrices = reference ? &keep(reference) : nullptr;
    if (matrices != nullptr && matrices->format.columns != 4) {
      reference.refuse("must be MAT4");
    }
    Skin skin;
    std::size_t top = 0;
    for (std::size_t n = 0; n < std::max<std::size_t>(field["joints"].size(), 1); ++n) {
      const std::size_t joint = field["joints"].at(n).index(nodes_.size());
      skin.joints.push_back(joint);
      skin.matrices.push_back(tree_[joint].world);
      skin.binds.emplace_back();
      if (matrices != nullptr && n < matrices->count) {
        const auto column = [&](std::size_t number) {
          return Vec3::from(matrices->column(n, number));
        };
        skin.binds[n] = {column(0), column(1), column(2), column(3)};
        skin.matrices[n] = skin.matrices[n] * skin.binds[n];
      }
      top = ranks_[joint] < ranks_[skin.joints[top]] ? n : top;
    }
    skin_places_.push_back(skin.matrices[top]);
    return skin;
  }

  void add_instances(std::size_t number) {
    const Field& node = nodes_[number];
    if (!node["mesh"]) {
      return;
    }
    Instance instance{node["mesh"].count(), tree_[number].world, std::string(node["name"].text())};
    // A skinned mesh ignores its node.
    if (const auto skin = node["skin"].optional_index(skin_places_.size())) {
      const Transform& place = skin_places_[*skin];
      if (!nearly_equal(instance.transform, place, kFloatSlack)) {
        instance.transform = nearly_equal({}, place, kFloatSlack) ? Transform{} : place;
      }
    }
    for (const Transform& copy : copies(node, instance.name.size())) {
      const Transform placed = instance.transform * copy;
      if (!is_finite(placed.x + placed.y + placed.z + placed.translation)) {
        node.refuse("has a transform that is not finite");
      }
      document_.placements.push_back({{instance.mesh, placed, instance.name}, number});
    }
  }

  // Where a node draws its mesh, in its own space.
  std::vector<Transform> copies(const Field& node, std::size_t name_size) {
    const Field attributes = instancing_of(node);
    const auto members = attributes.members();
    if (members.empty()) {
      return {Transform{}};
    }
    const std::size_t count = document_.accessors[members.front().second.count()].count;
    budget_.spend(count, 3 * (sizeof(Placement) + name_size));
    const auto open = [&](std::string_view name, std::size_t rows) -> const Accessor* {
      const Field reference = attributes[name];
      const Accessor* accessor = reference ? &document_.accessors[reference.count()] : nullptr;
      if (accessor != nullptr && (accessor->count != count || accessor->format.rows != rows ||
                                  !accessor->has_ordered_indices())) {
        reference.refuse("must be one VEC" + std::to_string(rows) + " for each instance");
      }
      return accessor;
    };
    const Accessor* translations = open("TRANSLATION", 3);
    const Accessor* rotations = open("ROTATION", 4);
    const Accessor* scales = open("SCALE", 3);
    std::vector<Transform> transforms(count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [x, y, z, w] =
          rotations != nullptr ? rotations->vector(i) : std::array<float, 4>{0, 0, 0, 1};
      transforms[i] =
          compose(translations != nullptr ? Vec3::from(translations->vector(i)) : Vec3{},
                  {x, y, z, w}, scales != nullptr ? Vec3::from(scales->vector(i)) : Vec3{1, 1, 1});
    }
    return transforms;
  }

  Document& document_;
  const Source& source_;
  Budget& budget_;
  Field root_;
  std::vector<Field> nodes_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<Node>& tree_;
  // Each node's place from the top down.
  std::vector<std::size_t> ranks_;
  // For each skin, where its topmost joint puts a mesh.
  std::vector<Transform> skin_places_;
};

}  // namespace

void read_scene(Document& document, Budget& budget, const Source& source) {
  SceneReader(document, budget, source).read();
}

std::vector<Field> levels_of(const Field& node) {
  return node["extensions"][kLevels]["ids"].items();
}

std::string pointer_of(const Field& target) {
  return target["node"]
             ? "/nodes/" + std::to_string(target["node"].count()) + "/" +
                   std::string(target["path"].text())
             : std::string(target["extensions"]["KHR_animation_pointer"]["pointer"].text());
}

std::optional<std::size_t> animated_node(const Field& target) {
  constexpr std::string_view kStart = "/nodes/";
  const std::string pointer = pointer_of(target);
  std::size_t node = 0;
  const bool is_node =
      pointer.starts_with(kStart) &&
      std::from_chars(pointer.data() + kStart.size(), pointer.data() + pointer.size(), node).ec ==
          std::errc();
  return is_node ? std::optional(node) : std::nullopt;
}

Field instancing_of(const Field& node) { return node["extensions"][kInstancing]["attributes"]; }

}  // namespace arris::io::gltf
