#include "formats/gltf/decompress.h"
#include <algorithm>
#include <set>
#include "formats/gltf/codecs/draco_codec.h"
#include "formats/gltf/codecs/meshopt_codec.h"
#include "formats/gltf/storage.h"
#include "formats/gltf/vertex_data.h"

namespace arris::io::gltf {
namespace {

constexpr std::array kMeshoptNames = {kMeshopt, kKhronosMeshopt};

Field meshopt_of(const Field& holder) {
  const Field extensions = holder["extensions"];
  return extensions[extensions[kMeshopt] ? kMeshopt : kKhronosMeshopt];
}

/// Puts a codec's complaint after the place in the file that it is about.
template <class Job>
auto at_place(const Field& place, const Job& job) {
  try {
    return job();
  } catch (const BadInput& fault) {
    place.refuse(fault.what());
  }
}

class ViewReader {
 public:
  ViewReader(Document& document, Slot root, std::size_t input_size, Budget& budget)
      : document_(document),
        root_(std::move(root)),
        budget_(budget),
        draco_left_(kDracoFloor + (kDracoElementsPerByte * input_size)) {}

  std::size_t read() {
    for (const Field& view : document_.root()["bufferViews"].items()) {
      document_.views.push_back(read_view(view));
    }
    packed_ = document_.views;
    for (std::size_t mesh = 0; mesh < root_["meshes"].size(); ++mesh) {
      const Slot primitives = root_["meshes"].at(mesh)["primitives"];
      for (std::size_t n = 0; n < primitives.size(); ++n) {
        if (primitives.at(n).field()["extensions"][kDraco]) {
          unpack_primitive(primitives.at(n));
        }
      }
    }
    for (const std::string_view name : {kMeshopt, kKhronosMeshopt, kDraco}) {
      if (uses_extension(document_.root(), name) ||
          (name != kDraco && !document_.packed_buffers.empty())) {
        document_.was_compressed = true;
        for (const char* list : {"buffers", "bufferViews"}) {
          for (std::size_t n = 0, count = root_[list].size(); n < count; ++n) {
            erase_extension(root_[list].at(n), name);
          }
        }
        undeclare_if_unused(root_, name);
      }
    }
    return unpacked_;
  }

 private:
  [[nodiscard]] std::string_view bytes_of(const Field& range) const {
    const std::string_view buffer =
        document_.buffers[range["buffer"].index(document_.buffers.size())];
    const std::size_t offset = range["byteOffset"].count_or(0);
    const std::size_t size = range["byteLength"].count();
    if (offset + size > buffer.size()) {
      range.refuse("runs past the end of its buffer");
    }
    return buffer.substr(offset, size);
  }

  std::string_view hold(std::string_view bytes) {
    unpacked_ += bytes.size();
    return document_.contents.emplace_back(bytes).view();
  }

  View read_view(const Field& view) {
    const std::size_t stride = view["byteStride"].count_or(0);
    if (stride > 252) {
      view["byteStride"].refuse("must be at most 252");
    }
    const Field packing = meshopt_of(view);
    const bool has_plain_bytes =
        !document_.buffers[view["buffer"].index(document_.buffers.size())].empty();
    if (packing) {
      document_.packed_buffers.push_back(packing["buffer"].index(document_.buffers.size()));
    }
    if (!packing || has_plain_bytes) {
      const std::string_view bytes = bytes_of(view);
      budget_.spend(bytes.size(), 1);
      return {bytes, stride};
    }
    const MeshoptStream stream{packing["mode"].text(),
                               packing["filter"] ? packing["filter"].text() : "NONE",
                               packing["count"].count(), packing["byteStride"].index(257)};
    if (stream.count * stream.stride > view["byteLength"].count()) {
      packing.refuse("claims more bytes than its buffer view has");
    }
    const std::string_view bytes = bytes_of(packing);
    return {hold(at_place(packing,
                          [&] {
                            budget_.spend(stream.count * stream.stride, 1);
                            return decode_meshopt(bytes, stream);
                          })),
            stride};
  }

  void unpack_primitive(const Slot& primitive) {
    const Field source = primitive.field();
    const Field packing = source["extensions"][kDraco];
    const std::size_t view = packing["bufferView"].index(packed_.size());
    const std::string key =
        format_json(packing.json(), false) +
        format_json(source["attributes"] ? source["attributes"].json() : packing.json(), false);
    const auto [first, is_new] = unpacked_primitives_.try_emplace(key, primitive);
    if (is_new) {
      unpack_first(primitive, view);
    } else {
      primitive["attributes"].set_copy(first->second["attributes"].field());
      primitive["indices"].set_copy(first->second["indices"].field());
    }
    primitive["mode"].erase();
    erase_extension(primitive, kDraco);
  }

  void unpack_first(const Slot& primitive, std::size_t view) {
    const Field packing = primitive.field()["extensions"][kDraco];
    const Field accessors = document_.root()["accessors"];
    std::vector<std::string> names;
    std::vector<std::pair<std::size_t, Format>> wanted;
    for (const auto& [name, id] : packing["attributes"].members()) {
      if (const auto accessor =
              primitive.field()["attributes"][name].optional_index(accessors.size())) {
        names.emplace_back(name);
        wanted.emplace_back(id.count(), read_format(accessors.at(*accessor)));
      }
    }
    DracoMesh mesh = at_place(packing, [&] {
      const std::size_t count = peek_draco_count(packed_[view].bytes);
      if (count > draco_left_) {
        throw BadInput("claims " + std::to_string(count) +
                       " faces or vertices, past the limit for a file of this size");
      }
      draco_left_ -= count;
      budget_.allow(count, 1024);
      budget_.spend(count, 16 * (wanted.size() + 1));
      return decode_draco(packed_[view].bytes, wanted);
    });
    fill(primitive["indices"],
         encode_indices({mesh.indices.begin(), mesh.indices.end()}, mesh.vertex_count), view);
    for (std::size_t n = 0; n < names.size(); ++n) {
      fill(primitive["attributes"][names[n]],
           {wanted[n].second, mesh.vertex_count, Usage::vertices, Bytes(mesh.attributes[n])}, view);
    }
  }

  /// Gives an accessor its data. The first to come from a view takes over that view's number.
  void fill(const Slot& reference, const Elements& elements, std::size_t packed_view) {
    const Slot accessors = root_["accessors"];
    const auto given = reference.field().optional_index(accessors.size());
    const std::size_t number = given && !filled_.contains(*given) ? *given : accessors.size();
    filled_.insert(number);
    if (given != number) {
      accessors.at(number).set_copy(given ? accessors.at(*given).field() : Field());
      reference.set_count(number);
    }
    const bool is_unspent =
        document_.views[packed_view].bytes.data() == packed_[packed_view].bytes.data();
    const std::size_t view = is_unspent ? packed_view : document_.views.size();
    document_.views.resize(std::max(document_.views.size(), view + 1));
    document_.views[view] = {hold(std::string(elements.view())), elements.padded_stride()};
    const Slot slot = root_["bufferViews"].at(view);
    slot["buffer"].set_count(root_["bufferViews"].at(packed_view)["buffer"].field().count());
    slot["target"].set_count(static_cast<std::size_t>(elements.usage));
    set_or_erase(slot["byteStride"], elements.padded_stride());
    const Slot accessor = accessors.at(number);
    accessor["bufferView"].set_count(view);
    accessor["byteOffset"].erase();
    describe_elements(elements, accessor);
  }

  Document& document_;
  Slot root_;
  Budget& budget_;
  std::size_t draco_left_;
  std::size_t unpacked_ = 0;
  /// The views as the file has them.
  std::vector<View> packed_;
  std::set<std::size_t> filled_;
  /// By the JSON that says what to unpack, and where to.
  std::map<std::string, Slot> unpacked_primitives_;
};

}  // namespace

bool is_placeholder(const Field& buffer, const Field& root) {
  return meshopt_of(buffer)["fallback"].flag() ||
         (!buffer["uri"] && &buffer.json() != &root["buffers"].at(0).json() &&
          std::ranges::any_of(kMeshoptNames,
                              [&](std::string_view name) { return uses_extension(root, name); }));
}

std::size_t read_views(Document& document, const Slot& root, std::size_t input_size,
                       Budget& budget) {
  return ViewReader(document, root, input_size, budget).read();
}

}  // namespace arris::io::gltf
