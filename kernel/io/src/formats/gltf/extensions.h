#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gltf/json.h"

namespace arris::io::gltf {

/// Refuses a file whose geometry is stored in a way that arris cannot read.
void refuse_unreadable_extensions(const Field& root);
/// The first extension that the file requires and arris does not know, or nothing.
std::optional<std::string> find_unknown_requirement(const Field& root);
/// Whether arris knows every place where the file refers to a mesh, material, texture or image.
[[nodiscard]] bool can_renumber(const Field& root);
/// What the offset of each buffer view must be a multiple of.
[[nodiscard]] std::size_t view_alignment(const Field& root);

/// The accessors that only a mesh's extensions need, of those that go when its faces are written.
std::vector<std::size_t> accessors_of_stale_extensions(const Field& mesh,
                                                       std::size_t accessor_count);
/// These remove what new faces would belie, and name it in `losses`.
void remove_stale_extensions_of_mesh(const Slot& mesh, Losses& losses);
void remove_stale_extensions_of_primitive(const Slot& primitive, Losses& losses);
/// The same for the scenes. It also takes what is gone off the root's lists.
void remove_stale_extensions_of_root(const Slot& root, Losses& losses);

/// Visits each URI in the root's extensions, and the same place in a copy.
void for_each_extension_uri(const Field& root, const Slot& copy,
                            const std::function<void(const Field&, const Slot&)>& visit);

}  // namespace arris::io::gltf
