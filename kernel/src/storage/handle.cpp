#include <arris/handle.h>

#include <array>

namespace arris {

std::string_view name_of(Element element) {
  constexpr std::array<std::string_view, 6> kNames = {"point",     "vertex", "edge",
                                                      "half-edge", "face",   "corner"};
  return kNames.at(static_cast<std::size_t>(element));
}

std::string to_string(Element element, std::uint32_t index) {
  const std::string name(name_of(element));
  return index == PointIndex::kNull ? "null " + name : name + ' ' + std::to_string(index);
}

namespace detail {

void throw_stale(Element element, std::uint32_t index) {
  if (index == PointIndex::kNull) {
    throw StaleHandle("use of a " + to_string(element, index) + " handle");
  }
  throw StaleHandle("stale handle: " + to_string(element, index) +
                    " was removed, replaced or renumbered, or belongs to another mesh");
}

void throw_edited_during_walk() {
  throw StaleHandle(
      "the mesh was edited during a walk over it; loop over arris::snapshot(walk) instead");
}

}  // namespace detail
}  // namespace arris
