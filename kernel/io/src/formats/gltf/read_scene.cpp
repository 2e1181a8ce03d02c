#include "formats/gltf/read_scene.h"

#include <algorithm>
#include <array>

#include "files/input_limits.h"

namespace arris::io::gltf {
namespace {

Transform compose(Vec3 translation, const std::array<double, 4>& quaternion, Vec3 scale) {
  const auto [x, y, z, w] = quaternion;
  const double norm = (x * x) + (y * y) + (z * z) + (w * w);
  const double s = norm > 1e-30 ? 2 / norm : 0;
  return {scale.x * Vec3{1 - (s * (y * y + z * z)), s * (x * y + z * w), s * (x * z - y * w)},
          scale.y * Vec3{s * (x * y - z * w), 1 - (s * (x * x + z * z)), s * (y * z + x * w)},
          scale.z * Vec3{s * (x * z + y * w), s * (y * z - x * w), 1 - (s * (x * x + y * y))},
          translation};
}

Transform local_transform(const Field& node) {
  if (const Field matrix = node["matrix"]) {
    const std::array<double, 16> m = matrix.numbers_or<16>({});
    return {Vec3::from(m), Vec3::from(&m[4]), Vec3::from(&m[8]), Vec3::from(&m[12])};
  }
  return compose(Vec3::from(node["translation"].numbers_or<3>({})),
                 node["rotation"].numbers_or<4>({0, 0, 0, 1}),
                 Vec3::from(node["scale"].numbers_or<3>({1, 1, 1})));
}

// Whether two transforms differ by no more than rounding to `float` explains.
bool nearly_equal(const Transform& a, const Transform& b) {
  const double slack = 1e-5 * (length(a.x) + length(a.y) + length(a.z));
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z) <= slack &&
         length(a.translation - b.translation) <= slack + (1e-6 * length(a.translation));
}

class SceneReader {
 public:
  SceneReader(Document& document, Budget& budget)
      : document_(document),
        budget_(budget),
        root_(document.root()),
        nodes_(root_["nodes"].items()),
        children_(nodes_.size()),
        has_parent_(nodes_.size()),
        world_(nodes_.size()) {}

  void read() {
    link_nodes();
    const std::vector<std::size_t> tops = place_nodes();
    for (const Field& skin : root_["skins"].items()) {
      bind_poses_.push_back(bind_pose(skin));
    }
    for (const Field& animation : root_["animations"].items()) {
      for (const Field& sampler : animation["samplers"].items()) {
        keep(sampler["input"]);
        keep(sampler["output"]);
      }
    }
    document_.roots = root_["scenes"].size() > 0 ? scene_roots() : tops;
    std::vector<std::size_t> waiting(document_.roots.rbegin(), document_.roots.rend());
    while (!waiting.empty()) {
      const std::size_t node = waiting.back();
      waiting.pop_back();
      add_instances(node);
      waiting.insert(waiting.end(), children_[node].rbegin(), children_[node].rend());
    }
  }

 private:
  const Accessor& keep(const Field& reference) {
    document_.kept_accessors.push_back(reference.index(document_.accessors.size()));
    return document_.accessors[document_.kept_accessors.back()];
  }

  void link_nodes() {
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      for (const Field& reference : nodes_[node]["children"].items()) {
        const std::size_t child = reference.index(nodes_.size());
        if (has_parent_[child]) {
          nodes_[child].refuse("has more than one parent");
        }
        has_parent_[child] = true;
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
      world_[node] = local_transform(nodes_[node]);
      if (!has_parent_[node]) {
        tops.push_back(node);
      }
    }
    std::size_t placed = 0;
    std::vector<std::size_t> level = tops;
    for (std::size_t depth = 0; !level.empty(); ++depth) {
      if (depth == kMaxNodeDepth) {
        root_["nodes"].refuse("are nested past the limit of " + std::to_string(kMaxNodeDepth));
      }
      std::vector<std::size_t> below;
      for (const std::size_t parent : level) {
        for (const std::size_t child : children_[parent]) {
          world_[child] = world_[parent] * world_[child];
          below.push_back(child);
        }
      }
      placed += level.size();
      level = std::move(below);
    }
    if (placed < nodes_.size()) {
      root_["nodes"].refuse("form a loop");
    }
    return tops;
  }

  std::vector<std::size_t> scene_roots() const {
    const Field scenes = root_["scenes"];
    const Field scene = scenes.at(root_["scene"].optional_index(scenes.size()).value_or(0));
    std::vector<std::size_t> roots;
    std::vector<bool> is_reached = has_parent_;
    for (const Field& reference : scene["nodes"].items()) {
      roots.push_back(reference.index(nodes_.size()));
      if (is_reached[roots.back()]) {
        reference.refuse("is a node that has a parent or is listed twice");
      }
      is_reached[roots.back()] = true;
    }
    return roots;
  }

  // A skinned mesh ignores its node. In the bind pose every joint puts it in the same place, so the
  // first one serves.
  Transform bind_pose(const Field& skin) {
    const Transform& joint = world_[skin["joints"].at(0).index(nodes_.size())];
    const Field reference = skin["inverseBindMatrices"];
    if (!reference) {
      return joint;
    }
    const Accessor& matrices = keep(reference);
    if (matrices.format.columns != 4) {
      reference.refuse("must be MAT4");
    }
    const auto column = [&](std::size_t number) { return Vec3::from(matrices.column(0, number)); };
    return joint * Transform{column(0), column(1), column(2), column(3)};
  }

  void add_instances(std::size_t number) {
    const Field& node = nodes_[number];
    if (!node["mesh"]) {
      return;
    }
    Instance instance{node["mesh"].count(), world_[number], std::string(node["name"].text())};
    if (const auto skin = node["skin"].optional_index(bind_poses_.size())) {
      const Transform& pose = bind_poses_[*skin];
      if (!nearly_equal(instance.transform, pose)) {
        instance.transform = nearly_equal({}, pose) ? Transform{} : pose;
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
  Budget& budget_;
  Field root_;
  std::vector<Field> nodes_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<bool> has_parent_;
  std::vector<Transform> world_;
  std::vector<Transform> bind_poses_;
};

}  // namespace

void read_scene(Document& document, Budget& budget) { SceneReader(document, budget).read(); }

Field instancing_of(const Field& node) { return node["extensions"][kInstancing]["attributes"]; }

}  // namespace arris::io::gltf
