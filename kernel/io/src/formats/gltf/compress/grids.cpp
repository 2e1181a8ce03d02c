#include "formats/gltf/compress/grids.h"
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include <set>
#include "files/input_limits.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/read_scene.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

using MeshGroups = boost::disjoint_sets_with_storage<>;

/// A position of the mesh of one placement.
struct Spot {
  /// How far it lies along a skew line through the scene.
  double key;
  Vec3f own;
  std::uint32_t placement;
};

std::vector<Vec3f> list_positions(const MeshLayout& mesh, const Document& plain) {
  std::vector<Vec3f> positions;
  for (const VertexLayout& vertices : mesh.vertices) {
    if (const auto found = vertices.find(semantic_for(Role::position)); found != vertices.end()) {
      const Accessor& accessor = plain.accessors[found->second];
      for (std::size_t n = 0; n < accessor.count; ++n) {
        positions.push_back(Vec3f::from(accessor.vector(n)));
      }
    }
  }
  return positions;
}

class GridChooser {
 public:
  explicit GridChooser(const Document& plain) : plain_(plain), groups_(plain.meshes.size()) {
    for (const MeshLayout& mesh : plain.meshes) {
      positions_.push_back(list_positions(mesh, plain));
    }
  }

  std::vector<std::optional<Grid>> choose(int bits, bool needs_nodes, Report& report) {
    const std::size_t count = plain_.meshes.size();
    join_by_nodes();
    const bool knows_contacts = find_contacts();
    const std::vector<Vec3> shifts = join_by_contacts();
    std::vector<Bounds> boxes(count);

    for (std::size_t mesh = 0; mesh < count; ++mesh) {
      Bounds& box = boxes[groups_.find_set(mesh)];
      std::ranges::for_each(positions_[mesh],
                            [&](Vec3f position) { box.add(Vec3::from(position) - shifts[mesh]); });
    }
    std::vector<std::optional<Grid>> grids(count);
    for (std::size_t group = 0; group < count && knows_contacts; ++group) {
      grids[group] = Grid::over(boxes[group], bits, 2);
    }
    const std::vector<bool> is_free = find_free_meshes(needs_nodes);
    for (std::size_t mesh = 0; mesh < count; ++mesh) {
      if (!is_free[mesh]) {
        grids[groups_.find_set(mesh)].reset();
      }
    }
    std::size_t parted = 0;
    for (const auto& [a, b] : contacts_) {
      std::optional<Grid>& grid = grids[groups_.find_set(mesh_of(a))];
      const auto rounded = [&](const Spot& spot) {
        const Vec3 shift = shifts[mesh_of(spot)];
        return place_of(spot, grid->snap(Vec3::from(spot.own) - shift) + shift);
      };
      if (grid && length(rounded(a) - rounded(b)) > 2 * tolerance_) {
        grid.reset();
        ++parted;
      }
    }
    if (parted > 0) {
      report.warn("positions stay floats in " + count_of(parted, "group") +
                  " of meshes that touch, as rounding would part them");
    }
    std::vector<std::optional<Grid>> of_meshes(count);
    for (std::size_t mesh = 0; mesh < count; ++mesh) {
      if (const std::optional<Grid>& grid = grids[groups_.find_set(mesh)]) {
        of_meshes[mesh] = Grid{grid->origin + shifts[mesh], grid->step, grid->bits};
      }
    }
    return of_meshes;
  }

 private:
  [[nodiscard]] std::size_t mesh_of(const Spot& spot) const {
    return plain_.placements[spot.placement].instance.mesh;
  }
  [[nodiscard]] Vec3 place_of(const Spot& spot, Vec3 own) const {
    return plain_.placements[spot.placement].instance.transform.map_position(own);
  }

  void join_by_nodes() {
    const Field nodes = plain_.root()["nodes"];
    std::map<std::size_t, std::size_t> first_with_skin;
    for (const Field& node : nodes.items()) {
      const std::size_t mesh = node["mesh"].count_or(kNone);
      if (mesh != kNone && node["skin"]) {
        groups_.union_set(mesh,
                          first_with_skin.try_emplace(node["skin"].count(), mesh).first->second);
      }
      for (const Field& level : levels_of(node)) {
        if (const Field other = nodes.at(level.count())["mesh"]; other && mesh != kNone) {
          groups_.union_set(mesh, other.count());
        }
      }
    }
  }

  /// Fails if the scene places too many vertices to compare.
  bool find_contacts() {
    std::size_t total = 0;
    for (const Placement& placement : plain_.placements) {
      total += positions_[placement.instance.mesh].size();
    }
    if (plain_.placements.size() < 2 || total > kMaxBakedElements) {
      return plain_.placements.size() < 2;
    }
    constexpr Vec3 kSkew = {0.5257311, 0.6180339, 0.5844905};
    std::vector<Spot> spots;
    spots.reserve(total);
    Bounds scene;
    for (std::uint32_t n = 0; n < plain_.placements.size(); ++n) {
      for (const Vec3f own : positions_[plain_.placements[n].instance.mesh]) {
        Spot& spot = spots.emplace_back(Spot{0, own, n});
        const Vec3 place = place_of(spot, Vec3::from(own));
        spot.key = is_finite(place) ? dot(place, kSkew) : 0;
        scene.add(place);
      }
    }
    tolerance_ = 1e-6 * scene.diagonal();
    std::ranges::sort(spots, {}, [](const Spot& spot) {
      return std::tuple(spot.key, spot.placement, spot.own.x, spot.own.y, spot.own.z);
    });
    // Where more than this many meet, those in between link them.
    constexpr std::size_t kMostBefore = 64;
    for (std::size_t n = 0; n < spots.size(); ++n) {
      const Spot& a = spots[n];
      for (std::size_t back = 1;
           back <= std::min(n, kMostBefore) && a.key - spots[n - back].key <= tolerance_; ++back) {
        if (const Spot& b = spots[n - back];
            a.placement != b.placement &&
            length(place_of(a, Vec3::from(a.own)) - place_of(b, Vec3::from(b.own))) <= tolerance_) {
          contacts_.emplace_back(a, b);

          break;
        }
      }
    }
    return true;
  }

  /// Returns how far to move each mesh's grid, so that it lines up with those that it touches.
  std::vector<Vec3> join_by_contacts() {
    const std::size_t count = plain_.meshes.size();
    std::vector<std::vector<std::pair<std::size_t, Vec3>>> links(count);
    const auto link = [&](std::size_t a, std::size_t b, Vec3 shift) {
      links[a].emplace_back(b, shift);
      links[b].emplace_back(a, -shift);
    };
    for (std::size_t mesh = 0; mesh < count; ++mesh) {
      link(mesh, groups_.find_set(mesh), {});
    }
    for (const auto& [a, b] : contacts_) {
      if (groups_.find_set(mesh_of(a)) != groups_.find_set(mesh_of(b))) {
        groups_.union_set(mesh_of(a), mesh_of(b));
        const Transform& from = plain_.placements[a.placement].instance.transform;
        const Transform& to = plain_.placements[b.placement].instance.transform;
        link(mesh_of(a), mesh_of(b),
             to.is_invertible() ? to.inverse().map_offset(from.translation - to.translation)
                                : Vec3{});
      }
    }
    std::vector<Vec3> shifts(count);
    std::vector<bool> is_reached(count);
    for (std::size_t first = 0; first < count; ++first) {
      for (std::vector<std::size_t> waiting = {first}; !waiting.empty();) {
        const std::size_t mesh = waiting.back();
        waiting.pop_back();
        is_reached[mesh] = true;
        for (const auto& [other, shift] : std::exchange(links[mesh], {})) {
          if (!is_reached[other]) {
            shifts[other] = shifts[mesh] + shift;
            waiting.push_back(other);
          }
        }
      }
    }
    return shifts;
  }

  [[nodiscard]] std::vector<bool> find_free_meshes(bool needs_nodes) const {
    const Field root = plain_.root();
    std::vector<bool> is_free(plain_.meshes.size(), !needs_nodes);
    // An extension that arris does not know may rest on a node's scale.
    const bool may_scale = can_renumber(root);
    for (const bool is_instanced : {false, true}) {
      for (const Field& node : root["nodes"].items()) {
        if (needs_nodes && node["mesh"] && bool{instancing_of(node)} == is_instanced) {
          is_free[node["mesh"].count()] = !is_instanced && may_scale;
        }
      }
    }
    for (std::size_t mesh = 0; mesh < is_free.size(); ++mesh) {
      for (const PrimitiveLayout& primitive : plain_.meshes[mesh].primitives) {
        // A volume's thickness is in the mesh's own units.
        const Field volume =
            root["materials"].at(primitive.material)["extensions"]["KHR_materials_volume"];
        is_free[mesh] = is_free[mesh] && primitive.is_read && !(needs_nodes && volume);
      }
    }
    return is_free;
  }

  const Document& plain_;
  std::vector<std::vector<Vec3f>> positions_;
  MeshGroups groups_;
  std::vector<std::pair<Spot, Spot>> contacts_;
  double tolerance_ = 0;
};

/// Whether every material that a primitive may show is the one that it names.
bool materials_stay_put(const Field& root) {
  return can_renumber(root) && !uses_extension(root, "KHR_materials_variants") &&
         std::ranges::all_of(root["materials"].items(),
                             [](const Field& each) { return levels_of(each).empty(); });
}

bool can_decode_uvs(const Field& root, std::int32_t material, std::size_t set) {
  std::vector<Field> references =
      texture_references(root["materials"].at(material), root["textures"].size());
  std::erase_if(references, [&](const Field& each) { return uv_set_of(each) != set; });
  return !references.empty() && std::ranges::none_of(references, [](const Field& each) {
    return each["extensions"][kTextureTransform]["rotation"].number_or(0) != 0;
  });
}

}  // namespace

std::optional<Grid> Grid::over(const Bounds& box, int bits, int fine_bits) {
  const Vec3 size = box.max - box.min;
  const double extent = std::max({size.x, size.y, size.z});
  if (!(extent > 1e-20 && extent < 1e20)) {
    return std::nullopt;
  }
  const double density = std::ldexp(1 / extent, bits);
  const double unit = std::ldexp(1.0, std::ilogb(density) - fine_bits);
  Grid grid{{}, 1 / (std::round(density / unit) * unit), 0};
  grid.step *= extent / grid.step > 65534 ? 2 : 1;
  grid.origin = grid.snap(box.min);
  const Vec3 steps = (grid.snap(box.max) - grid.origin) / grid.step;
  grid.bits = static_cast<int>(
      std::bit_width(static_cast<unsigned>(std::max({steps.x, steps.y, steps.z}))));
  return length(box.min) + length(box.max) < grid.step * 0x1p24 ? std::optional(grid)
                                                                : std::nullopt;
}

std::vector<std::optional<Grid>> choose_position_grids(const Document& plain, int bits,
                                                       bool needs_nodes, Report& report) {
  return GridChooser(plain).choose(bits, needs_nodes, report);
}

UvGrids choose_uv_grids(const Document& plain, int bits, bool needs_materials) {
  if (needs_materials && !materials_stay_put(plain.root())) {
    return {};
  }
  std::map<UvGrids::key_type, Bounds> boxes;
  std::set<UvGrids::key_type> held;
  for (const MeshLayout& mesh : plain.meshes) {
    for (const PrimitiveLayout& primitive : mesh.primitives) {
      for (const auto& [semantic, number] : mesh.vertices[primitive.vertices]) {
        if (semantic.role == Role::uv &&
            (semantic.target || !primitive.is_read || mesh.is_cloud())) {
          held.emplace(primitive.material, semantic.set);
        } else if (semantic.role == Role::uv) {
          Bounds& box = boxes[{primitive.material, semantic.set}];
          for (std::size_t n = 0; n < plain.accessors[number].count; ++n) {
            box.add(Vec3::from(plain.accessors[number].vector(n)));
          }
        }
      }
    }
  }
  UvGrids grids;
  for (const auto& [key, box] : boxes) {
    // A texture that repeats many times needs more bits to keep its texels.
    const Vec3 size = box.max - box.min;
    const int repeats = std::clamp(std::ilogb(std::max({size.x, size.y, 4.0}) / 4), 0, 16);
    if (const auto grid = Grid::over(box, bits + repeats, 0);
        grid && bits + repeats <= 16 && !held.contains(key) &&
        (!needs_materials || can_decode_uvs(plain.root(), key.first, key.second))) {
      grids.emplace(key, *grid);
    }
  }
  return grids;
}

}  // namespace arris::io::gltf
