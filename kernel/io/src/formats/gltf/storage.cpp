#include "formats/gltf/storage.h"

#include <algorithm>
#include <utility>

#include "formats/gltf/extensions.h"
#include "formats/gltf/uri.h"

namespace arris::io::gltf {
namespace {

constexpr std::string_view kZeros("\0\0\0\0", 4);

// An accessor that nothing known refers to is kept, as an extension may.
std::vector<bool> find_face_accessors(const Document& document) {
  std::vector<bool> found(document.accessors.size());
  for (const MeshLayout& mesh : document.meshes) {
    for (const PrimitiveLayout& primitive : mesh.primitives) {
      for (const auto& [semantic, accessor] : mesh.vertices[primitive.vertices]) {
        found[accessor] = true;
      }
      if (primitive.indices) {
        found[*primitive.indices] = true;
      }
    }
  }
  for (std::size_t mesh = 0; mesh < document.meshes.size(); ++mesh) {
    if (std::ranges::any_of(document.meshes[mesh].primitives, &PrimitiveLayout::is_read)) {
      for (const std::size_t accessor :
           accessors_of_stale_extensions(document.root()["meshes"].at(mesh), found.size())) {
        found[accessor] = true;
      }
    }
  }
  for (const std::size_t accessor : document.kept_accessors) {
    found[accessor] = false;
  }
  return found;
}

}  // namespace

void set_or_erase(const Slot& slot, std::size_t count) {
  count != 0 ? slot.set_count(count) : slot.erase();
}

void describe_elements(const Elements& elements, const Slot& accessor) {
  accessor["componentType"].set_count(static_cast<std::size_t>(elements.format.component));
  if (elements.format.normalized) {
    accessor["normalized"].set_flag(true);
  }
  accessor["count"].set_count(elements.count);
  accessor["type"].set_text(elements.format.type_name());
  if (!elements.min.empty()) {
    accessor["min"].set_numbers(elements.min);
    accessor["max"].set_numbers(elements.max);
  }
}

Storage::Storage(const Document& document, Slot root)
    : document_(document),
      root_(std::move(root)),
      is_vacant_(find_face_accessors(document)),
      successors_(is_vacant_.size()) {
  std::vector<bool> has_old_data(document.views.size());
  std::vector<std::vector<KeptRun>> kept(document.views.size());
  for (std::size_t number = 0; number < document.accessors.size(); ++number) {
    const Accessor& accessor = document.accessors[number];
    const Slot slot = root_["accessors"].at(number);
    const auto sort_out = [&](const Run& run, const Slot& holder) {
      if (is_vacant_[number]) {
        has_old_data[run.view] = true;
      } else {
        kept[run.view].push_back({run, holder});
      }
    };
    if (accessor.dense) {
      sort_out(*accessor.dense, slot);
    }
    if (accessor.sparse) {
      sort_out(accessor.sparse->indices, slot["sparse"]["indices"]);
      sort_out(accessor.sparse->values, slot["sparse"]["values"]);
    }
  }
  for (const Field& image : document.root()["images"].items()) {
    if (const auto view = image["bufferView"].optional_index(kept.size())) {
      has_old_data[*view] = true;
    }
  }
  views_.resize(kept.size());
  for (std::size_t view = 0; view < kept.size(); ++view) {
    if (!has_old_data[view]) {
      views_[view] = document.views[view].bytes;
    } else if (!kept[view].empty()) {
      pack_view(view, kept[view]);
    }
  }
}

// Closes the gaps in a view that faces shared with other data.
void Storage::pack_view(std::size_t view, std::vector<KeptRun>& runs) {
  const View& source = document_.views[view];
  std::sort(runs.begin(), runs.end(),
            [](const KeptRun& a, const KeptRun& b) { return a.run.first < b.run.first; });
  std::string& packed = own_bytes_.emplace_back();
  std::size_t copied_to = 0;
  std::size_t removed = 0;
  for (const auto& [run, holder] : runs) {
    const std::size_t begin = run.first - source.bytes.data();
    const std::size_t end = begin + ((run.count - 1) * run.stride) + run.element_size;
    if (begin > copied_to) {
      const std::size_t gap = (begin - copied_to) / 4 * 4;
      copied_to += gap;
      removed += gap;
    }
    if (end > copied_to) {
      packed += source.bytes.substr(copied_to, end - copied_to);
      copied_to = end;
    }
    set_or_erase(holder["byteOffset"], begin - removed);
  }
  packed.resize(std::max(packed.size(), source.stride));
  views_[view] = packed;
}

std::size_t Storage::add_view(std::string_view bytes, Usage usage, std::size_t stride,
                              std::optional<std::size_t> replaced) {
  const std::size_t number = replaced && !views_[*replaced] ? *replaced : views_.size();
  views_.resize(std::max(views_.size(), number + 1));
  views_[number] = bytes;
  const Slot view = root_["bufferViews"].at(number);
  view["buffer"].set_count(0);
  set_or_erase(view["byteStride"], stride);
  set_or_erase(view["target"], static_cast<std::size_t>(usage));
  return number;
}

std::size_t Storage::add_image(std::string bytes, std::optional<std::size_t> replaced) {
  return add_view(own_bytes_.emplace_back(std::move(bytes)), Usage::other, 0, replaced);
}

void Storage::describe(const Elements& elements, const Accessor* old, const Slot& accessor) {
  for (const char* key : {"bufferView", "byteOffset", "sparse", "componentType", "normalized",
                          "count", "type", "min", "max"}) {
    accessor[key].erase();
  }
  if (elements.sparse_indices.empty()) {
    accessor["bufferView"].set_count(
        add_view(elements.view(), elements.usage, elements.padded_stride(),
                 old != nullptr && old->dense ? std::optional(old->dense->view) : std::nullopt));
  } else {
    const auto add = [&](std::string_view bytes, Run Accessor::Sparse::* run) {
      const bool had_one = old != nullptr && old->sparse;
      return add_view(bytes, Usage::other, 0,
                      had_one ? std::optional((*old->sparse.*run).view) : std::nullopt);
    };
    const std::span indices(elements.sparse_indices);
    const Slot sparse = accessor["sparse"];
    sparse["count"].set_count(indices.size());
    sparse["indices"]["bufferView"].set_count(
        add({reinterpret_cast<const char*>(indices.data()), indices.size_bytes()},
            &Accessor::Sparse::indices));
    sparse["indices"]["componentType"].set_count(static_cast<std::size_t>(Component::uint32));
    sparse["values"]["bufferView"].set_count(add(elements.view(), &Accessor::Sparse::values));
  }
  describe_elements(elements, accessor);
}

std::size_t Storage::add_accessor(Elements elements, std::optional<std::size_t> replaced) {
  // Meshes that shared an accessor go on sharing it while they agree.
  if (replaced && successors_[*replaced] != nullptr && *successors_[*replaced] == elements) {
    return *replaced;
  }
  const Elements& own = own_elements_.emplace_back(std::move(elements));
  std::size_t number = is_vacant_.size();
  if (replaced && is_vacant_[*replaced]) {
    number = *replaced;
    is_vacant_[number] = false;
    successors_[number] = &own;
  } else {
    is_vacant_.push_back(false);
  }
  describe(own, replaced ? &document_.accessors[*replaced] : nullptr,
           root_["accessors"].at(number));
  return number;
}

void Storage::finish_accessors() {
  while (!is_vacant_.empty() && is_vacant_.back()) {
    is_vacant_.pop_back();
  }
  root_["accessors"].truncate(is_vacant_.size());
  const auto stub = parse_json(kStubAccessor);
  for (std::size_t number = 0; number < is_vacant_.size(); ++number) {
    if (is_vacant_[number]) {
      root_["accessors"].at(number).set_copy(Field(*stub));
    }
  }
}

// A buffer with views has moved into the first. One without is there for an extension.
void Storage::finish_other_buffers(const std::vector<bool>& is_viewed) {
  std::size_t count = is_viewed.size();
  while (count > 1 && is_viewed[count - 1]) {
    --count;
  }
  root_["buffers"].truncate(count);
  for (std::size_t number = 1; number < count; ++number) {
    const std::string_view bytes = is_viewed[number] ? kZeros : document_.buffers[number];
    const Slot buffer = root_["buffers"].at(number);
    buffer["uri"].set_text(to_data_uri("application/octet-stream", bytes));
    buffer["byteLength"].set_count(bytes.size());
  }
}

std::vector<std::string_view> Storage::finish() {
  finish_accessors();
  std::vector<bool> is_viewed(document_.buffers.size());
  for (const Field& view : document_.root()["bufferViews"].items()) {
    is_viewed[view["buffer"].count()] = true;
  }
  for (const std::size_t buffer : document_.packed_buffers) {
    is_viewed[buffer] = true;
  }
  finish_other_buffers(is_viewed);

  std::vector<std::string_view> pieces;
  std::size_t size = 0;
  const std::size_t alignment = view_alignment(document_.root());
  const auto add_piece = [&](std::string_view bytes) {
    pieces.push_back(bytes.empty() ? kZeros : bytes);
    size += padded(pieces.back().size());
    pieces.push_back(kZeros.substr(0, padded(bytes.size()) - bytes.size()));
    if (size % alignment != 0) {
      pieces.push_back(kZeros);
      size += kZeros.size();
    }
  };
  if (!is_viewed.empty() && !is_viewed[0]) {
    add_piece(lead_ = document_.buffers[0]);
  }
  while (!views_.empty() && !views_.back()) {
    views_.pop_back();
  }
  root_["bufferViews"].truncate(views_.size());
  for (std::size_t number = 0; number < views_.size(); ++number) {
    const Slot view = root_["bufferViews"].at(number);
    if (!views_[number]) {
      view.set_copy({});
    }
    view["buffer"].set_count(0);
    // The stubs all show the buffer's first bytes.
    set_or_erase(view["byteOffset"], views_[number] ? size : 0);
    view["byteLength"].set_count(views_[number].value_or(kZeros).size());
    if (views_[number]) {
      add_piece(*views_[number]);
    }
  }
  if (size == 0 && root_["buffers"].size() <= 1) {
    root_["buffers"].erase();
    return {};
  }
  if (size == 0) {
    add_piece(kZeros);
  }
  root_["buffers"].at(0)["byteLength"].set_count(size);
  return pieces;
}

}  // namespace arris::io::gltf
