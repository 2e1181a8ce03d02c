#include "formats/gltf/pairing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <string_view>
#include <tuple>

#include "formats/gltf/gltf.h"

namespace arris::io::gltf {
namespace {

template <class Item>
Pairs pair_up(const std::vector<Item>& items, const std::vector<std::size_t>& homes,
              const Document& document) {
  Pairs pairs{std::vector(items.size(), kNone), std::vector(homes.size(), kNone)};
  const auto join = [&](std::size_t position, std::size_t number) {
    const bool are_free = pairs.number_of[position] == kNone && pairs.position_of[number] == kNone;
    if (are_free) {
      pairs.number_of[position] = number;
      pairs.position_of[number] = position;
    }
    return are_free;
  };
  // An item that has been copied is known by the copy that stayed at home.
  bool any_has_moved = false;
  for (const bool at_home : {true, false}) {
    for (std::size_t position = 0; position < items.size(); ++position) {
      const auto [serial, number] = items[position].origin;
      if (serial == document.serial && number < homes.size() &&
          (homes[number] == position) == at_home) {
        any_has_moved = (join(position, number) && !at_home) || any_has_moved;
      }
    }
  }
  // What was assigned over an item takes its part.
  for (std::size_t number = 0; number < homes.size() && !any_has_moved; ++number) {
    if (homes[number] < items.size() && items[homes[number]].origin.number != kNone) {
      join(homes[number], number);
    }
  }
  std::size_t next = homes.size();
  for (std::size_t& number : pairs.number_of) {
    number = number == kNone ? next++ : number;
  }
  return pairs;
}

std::vector<std::size_t> count_up(std::size_t size) {
  std::vector<std::size_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// What an instance and a placement must have in common.
struct Likeness {
  bool mesh;
  bool name;
  bool transform;
};

}  // namespace

std::vector<bool> Pairs::removed() const {
  std::vector<bool> is_removed;
  is_removed.reserve(position_of.size());
  for (const std::size_t position : position_of) {
    is_removed.push_back(position == kNone);
  }
  return is_removed;
}

Pairing::Pairing(const Asset& asset, const Document& document)
    : meshes(pair_up(asset.meshes, count_up(document.meshes.size()), document)),
      materials(pair_up(asset.materials, document.material_homes, document)),
      images(pair_up(asset.textures, document.image_homes, document)) {}

std::vector<std::size_t> match_instances(std::span<const Instance> instances,
                                         const Document& document, const Pairs& meshes) {
  const std::vector<Placement>& placements = document.placements;
  if (std::ranges::equal(instances, placements, [&](const Instance& now, const Placement& then) {
        return meshes.number_of[now.mesh] == then.instance.mesh && now.name == then.instance.name;
      })) {
    return count_up(placements.size());
  }
  std::vector<std::size_t> matches(placements.size(), kNone);
  std::vector<bool> is_matched(instances.size());
  for (const Likeness like : {Likeness{true, true, true},
                              {true, true, false},
                              {true, false, true},
                              {false, true, true},
                              {true, false, false}}) {
    const auto key_of = [like](const Instance& instance, std::size_t mesh) {
      return std::tuple(like.mesh ? mesh : 0, like.name ? std::string_view(instance.name) : "",
                        std::bit_cast<std::array<std::uint64_t, 12>>(
                            like.transform ? instance.transform : Transform{}));
    };
    std::multimap<decltype(key_of({}, 0)), std::size_t> waiting;
    for (std::size_t n = 0; n < instances.size(); ++n) {
      if (!is_matched[n]) {
        waiting.emplace(key_of(instances[n], meshes.number_of[instances[n].mesh]), n);
      }
    }
    for (std::size_t n = 0; n < placements.size() && !waiting.empty(); ++n) {
      const auto key = key_of(placements[n].instance, placements[n].instance.mesh);
      if (const auto found = waiting.lower_bound(key);
          matches[n] == kNone && found != waiting.end() && found->first == key) {
        matches[n] = found->second;
        is_matched[found->second] = true;
        waiting.erase(found);
      }
    }
  }
  return matches;
}

}  // namespace arris::io::gltf

void arris::io::pin_origins(Asset& asset) {
  if (!asset.gltf) {
    return;
  }
  const gltf::Pairing pairing(asset, *asset.gltf);
  const auto pin = [&](auto& items, const gltf::Pairs& pairs) {
    for (std::size_t n = 0; n < items.size(); ++n) {
      if (items[n].origin.document != asset.gltf->serial) {
        items[n].origin = {asset.gltf->serial, pairs.is_new(n) ? gltf::kNone : pairs.number_of[n]};
      }
    }
  };
  pin(asset.materials, pairing.materials);
  pin(asset.textures, pairing.images);
}
