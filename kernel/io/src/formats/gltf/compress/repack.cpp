#include "formats/gltf/compress/repack.h"
#include "formats/gltf/codecs/meshopt_codec.h"
#include "formats/gltf/extensions.h"

namespace arris::io::gltf {
namespace {

/// Hands out the free numbers of a list, lowest first, and then new ones.
class FreeNumbers {
 public:
  FreeNumbers(std::set<std::size_t> vacant, std::size_t size)
      : vacant_(std::move(vacant)), size_(size) {}

  bool claim(std::size_t number) { return vacant_.erase(number) > 0; }
  std::size_t take() {
    return vacant_.empty() ? size_++ : vacant_.extract(vacant_.begin()).value();
  }

  /// Shortens the list as far as it can, and puts stubs in the gaps.
  void close(const Slot& list, std::string_view stub) {
    while (size_ > 0 && claim(size_ - 1)) {
      --size_;
    }
    list.truncate(size_);
    const auto json = parse_json(stub);
    for (const std::size_t number : vacant_) {
      list.at(number).set_copy(Field(*json));
    }
  }

 private:
  std::set<std::size_t> vacant_;
  std::size_t size_;
};

}  // namespace

Repack::Repack(const Document& plain, Slot root, std::string_view lead, bool uses_meshopt)
    : plain_(plain), root_(std::move(root)), uses_meshopt_(uses_meshopt), buffer_(lead) {}

void Repack::release(const Field& reference) {
  if (reference) {
    released_.insert(reference.index(plain_.accessors.size()));
  }
}

void Repack::keep(const Field& reference) {
  if (reference) {
    kept_.insert(reference.index(plain_.accessors.size()));
  }
}

void Repack::replace(const Slot& reference, Elements elements, std::string_view kind,
                     std::string_view filter) {
  release(reference.field());
  const auto replaced = reference.field().optional_index(plain_.accessors.size());
  const std::string bytes(elements.view());
  elements.bytes = {};
  if (bytes.empty()) {
    accessors_.push_back({std::move(elements), kNone, 0, replaced, {reference}});
    return;
  }
  const std::size_t stride = bytes.size() / elements.count;
  const auto [entry, is_new] =
      view_of_kind_.try_emplace({std::string(kind), stride, filter}, views_.size());
  if (is_new) {
    views_.push_back({.usage = elements.usage, .stride = stride, .filter = filter});
  }
  std::string& all = views_[entry->second].bytes;
  std::size_t& number =
      accessor_of_hash_
          .try_emplace(std::pair(entry->second, std::hash<std::string>{}(bytes)), kNone)
          .first->second;
  if (number == kNone || accessors_[number].elements != elements ||
      all.compare(accessors_[number].offset, bytes.size(), bytes) != 0) {
    number = accessors_.size();
    accessors_.push_back({std::move(elements), entry->second, all.size(), replaced});
    all += bytes;
  }
  accessors_[number].references.push_back(reference);
}

void Repack::add_view(const Slot& reference, std::string bytes) {
  views_.push_back({.bytes = std::move(bytes), .references = {reference}});
}

void Repack::number_accessors() {
  // An unknown extension may refer to an accessor, so its successor takes its number and extras.
  const bool keeps_numbers = !can_renumber(plain_.root());
  for (std::size_t number = 0; number < plain_.accessors.size() && !keeps_numbers; ++number) {
    if (!plain_.accessors[number].dense && !plain_.accessors[number].sparse) {
      released_.insert(number);
    }
  }
  std::erase_if(released_, [&](std::size_t number) { return kept_.contains(number); });
  FreeNumbers numbers(released_, plain_.accessors.size());
  for (NewAccessor& each : accessors_) {
    each.replaced = keeps_numbers && each.replaced && numbers.claim(*each.replaced) ? each.replaced
                                                                                    : std::nullopt;
  }
  for (const NewAccessor& each : accessors_) {
    const std::size_t number = each.replaced ? *each.replaced : numbers.take();
    const Slot slot = root_["accessors"].at(number);
    slot.set_copy({});
    for (const char* key : {"name", "extensions", "extras"}) {
      if (const Field old = plain_.root()["accessors"].at(each.replaced.value_or(kNone))[key]) {
        slot[key].set_copy(old);
      }
    }
    set_or_erase(slot["byteOffset"], each.offset);
    describe_elements(each.elements, slot);
    std::ranges::for_each(each.references,
                          [&](const Slot& reference) { reference.set_count(number); });
    if (each.view != kNone) {
      views_[each.view].references.push_back(slot["bufferView"]);
    }
  }
  numbers.close(root_["accessors"], kStubAccessor);
}

std::set<std::size_t> Repack::find_vacant_views() const {
  std::set<std::size_t> vacant;
  for (std::size_t view = 0; view < plain_.views.size(); ++view) {
    if (plain_.views[view].bytes.empty()) {
      vacant.insert(view);
    }
  }
  for (const Field& image : plain_.root()["images"].items()) {
    if (image["bufferView"]) {
      vacant.insert(image["bufferView"].count());
    }
  }
  for (const bool is_released : {true, false}) {
    const auto note = [&](const Run& run) {
      is_released ? void(vacant.insert(run.view)) : void(vacant.erase(run.view));
    };
    for (std::size_t number = 0; number < plain_.accessors.size(); ++number) {
      const Accessor& accessor = plain_.accessors[number];
      if (released_.contains(number) == is_released && accessor.dense) {
        note(*accessor.dense);
      }
      if (released_.contains(number) == is_released && accessor.sparse) {
        note(accessor.sparse->indices);
        note(accessor.sparse->values);
      }
    }
  }
  return vacant;
}

void Repack::append(std::string_view bytes, const Slot& range) {
  const std::size_t alignment = view_alignment(plain_.root());
  buffer_.resize((buffer_.size() + alignment - 1) / alignment * alignment);
  range["buffer"].set_count(0);
  set_or_erase(range["byteOffset"], buffer_.size());
  range["byteLength"].set_count(bytes.size());
  buffer_ += bytes;
}

void Repack::lay_out(const NewView& view, const Slot& slot) {
  slot.set_copy({});
  set_or_erase(slot["byteStride"], view.usage == Usage::vertices ? view.stride : 0);
  set_or_erase(slot["target"], static_cast<std::size_t>(view.usage));
  if (!uses_meshopt_ || view.stride == 0) {
    append(view.bytes, slot);
    return;
  }
  slot["buffer"].set_count(plain_.root()["buffers"].size());
  set_or_erase(slot["byteOffset"], unpacked_size_);
  slot["byteLength"].set_count(view.bytes.size());
  unpacked_size_ += padded(view.bytes.size());
  const MeshoptStream stream{view.usage == Usage::indices ? "TRIANGLES" : "ATTRIBUTES", view.filter,
                             view.bytes.size() / view.stride, view.stride};
  const Slot packing = slot["extensions"][kMeshopt];
  append(encode_meshopt(view.bytes, stream), packing);
  packing["byteStride"].set_count(stream.stride);
  packing["mode"].set_text(stream.mode);
  packing["filter"].set_name(stream.filter != "NONE" ? stream.filter : "");
  packing["count"].set_count(stream.count);
}

std::string Repack::finish() {
  number_accessors();
  for (std::size_t n = 0; n < root_["images"].size(); ++n) {
    if (const Slot reference = root_["images"].at(n)["bufferView"]; reference.field()) {
      add_view(reference, std::string(plain_.views[reference.field().count()].bytes));
    }
  }
  const Slot list = root_["bufferViews"];
  const std::set<std::size_t> vacant = find_vacant_views();
  for (std::size_t view = 0; view < plain_.views.size(); ++view) {
    if (!vacant.contains(view)) {
      append(plain_.views[view].bytes, list.at(view));
    }
  }
  FreeNumbers numbers(vacant, plain_.views.size());
  for (NewView& view : views_) {
    const std::size_t number = numbers.take();
    lay_out(view, list.at(number));
    view.bytes = {};
    std::ranges::for_each(view.references,
                          [&](const Slot& reference) { reference.set_count(number); });
  }
  numbers.close(list, R"({"buffer":0,"byteLength":4})");
  buffer_.resize(padded(std::max<std::size_t>(buffer_.size(), 1)));
  root_["buffers"].at(0)["byteLength"].set_count(buffer_.size());
  if (unpacked_size_ > 0) {
    const Slot placeholder = root_["buffers"].next();
    placeholder["byteLength"].set_count(unpacked_size_);
    placeholder["extensions"][kMeshopt]["fallback"].set_flag(true);
    require_extension(root_, kMeshopt);
  }
  return std::move(buffer_);
}

}  // namespace arris::io::gltf
