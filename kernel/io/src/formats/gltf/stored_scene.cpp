// The first part is JSON that says what the others are. Users keep these in pickles, so its members
// may only be added to.

#include <arris/detail/paths.h>
#include <arris/detail/stored_scene.h>

#include "formats/gltf/document.h"
#include "formats/gltf/read_mesh.h"
#include "formats/gltf/read_scene.h"

namespace arris::io::gltf {
namespace {

class SceneStorer {
 public:
  explicit SceneStorer(const Document& document) : document_(document) {}

  std::vector<std::string> store() && {
    head_["serial"].set_count(document_.serial);
    head_["bindPose"].set_flag(document_.keeps_bind_pose);
    head_["hidden"].set_flag(document_.has_hidden_meshes);
    head_["compressed"].set_flag(document_.was_compressed);
    add_part(head_["json"], format_json(*document_.json, false));
    add_part(head_["chunks"], document_.extension_chunks);
    for (const std::string_view buffer : document_.buffers) {
      add_part(head_["buffers"].next(), buffer);
    }
    for (const View& view : document_.views) {
      add_view(head_["views"].next(), view);
    }
    add_numbers("packed", document_.packed_buffers);
    add_numbers("imageHomes", document_.image_homes);
    add_numbers("materialHomes", document_.material_homes);
    for (const auto& [uri, texture] : document_.extension_files) {
      add_part(head_["files"][uri]["path"], detail::as_text(texture.file));
      head_["files"][uri]["offLimits"].set_flag(texture.off_limits);
    }
    for (const auto& [material, decoders] : document_.uv_decoders) {
      for (const auto& [set, transform] : decoders) {
        const Slot slot = head_["decoders"].next();
        slot["material"].set_count(material);
        slot["set"].set_count(set);
        slot["scale"].set_numbers(transform.scale);
        slot["offset"].set_numbers(transform.offset);
      }
    }
    parts_.front() = format_json(*json_, false);
    return std::move(parts_);
  }

 private:
  void add_part(const Slot& slot, std::string_view bytes) {
    slot.set_count(parts_.size());
    parts_.emplace_back(bytes);
  }

  /// A position of `kNone` is stored as 0, and any other as one more.
  void add_numbers(std::string_view name, const std::vector<std::size_t>& numbers) {
    for (const std::size_t number : numbers) {
      head_[name].next().set_count(number + 1);
    }
  }

  /// One that was unpacked lies in no buffer.
  void add_view(const Slot& slot, const View& view) {
    const auto holder = std::ranges::find_if(document_.buffers, [&](std::string_view buffer) {
      return std::less_equal<>()(buffer.data(), view.bytes.data()) &&
             std::less_equal<>()(view.bytes.data() + view.bytes.size(),
                                 buffer.data() + buffer.size());
    });
    if (holder == document_.buffers.end()) {
      add_part(slot["part"], view.bytes);
    } else {
      slot["part"].set_count(
          head_["buffers"].at(holder - document_.buffers.begin()).field().count());
      slot["offset"].set_count(view.bytes.data() - holder->data());
    }
    slot["size"].set_count(view.bytes.size());
    slot["stride"].set_count(view.stride);
  }

  const Document& document_;
  std::shared_ptr<Json> json_ = parse_json("{}");
  Slot head_{*json_};
  std::vector<std::string> parts_ = {""};
};

std::vector<std::size_t> stored_numbers(const Field& list) {
  std::vector<std::size_t> numbers;
  for (const Field& item : list.items()) {
    numbers.push_back(item.count() - 1);
  }
  return numbers;
}

std::shared_ptr<Document> restored(const Field& head, std::span<const std::string_view> parts) {
  const auto document = std::make_shared<Document>();
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += document->contents.emplace_back(part).view().size();
  }
  const auto part = [&](const Field& number) {
    return document->contents[number.index(parts.size())].view();
  };
  document->json = parse_json(part(head["json"]));
  document->extension_chunks = part(head["chunks"]);
  document->keeps_bind_pose = head["bindPose"].flag();
  document->was_compressed = head["compressed"].flag();
  for (const Field& buffer : head["buffers"].items()) {
    document->buffers.push_back(part(buffer));
  }
  for (const Field& view : head["views"].items()) {
    document->views.push_back(
        {part(view["part"]).substr(view["offset"].count_or(0), view["size"].count()),
         view["stride"].count()});
  }
  document->packed_buffers = stored_numbers(head["packed"]);
  document->image_homes = stored_numbers(head["imageHomes"]);
  document->material_homes = stored_numbers(head["materialHomes"]);
  for (const auto& [uri, file] : head["files"].members()) {
    document->extension_files.emplace(uri, Texture{.file = detail::as_path(part(file["path"])),
                                                   .off_limits = file["offLimits"].flag()});
  }
  for (const Field& decoder : head["decoders"].items()) {
    document->uv_decoders[decoder["material"].count()][decoder["set"].count()] = {
        decoder["scale"].numbers_or<2>({}), decoder["offset"].numbers_or<2>({})};
  }
  Budget budget(size);
  read_layouts(*document, size, budget);
  Report unheard;
  std::vector<std::filesystem::path> unsought;
  read_scene(*document, budget,
             {{}, {}, {.hidden_nodes = !head["hidden"].flag()}, unheard, {}, unsought});
  return document;
}

}  // namespace
}  // namespace arris::io::gltf

namespace arris::detail {

std::vector<std::string> store_scene(const Asset& asset) {
  return asset.gltf ? io::gltf::SceneStorer(*asset.gltf).store() : std::vector<std::string>{};
}

absl::Status restore_scene(Asset& asset, std::span<const std::string_view> parts) try {
  std::uint64_t old_serial = 0;
  if (!parts.empty()) {
    const std::shared_ptr<io::gltf::Json> json = io::gltf::parse_json(parts.front());
    const io::gltf::Field head(*json);
    asset.gltf = io::gltf::restored(head, parts);
    old_serial = head["serial"].count();
  }
  const auto renumber = [&](auto& items) {
    for (auto& item : items) {
      const bool is_own = asset.gltf && item.origin.document == old_serial;
      item.origin.document = is_own ? asset.gltf->serial : 0;
    }
  };
  renumber(asset.meshes);
  renumber(asset.materials);
  renumber(asset.textures);
  return absl::OkStatus();
} catch (const io::BadInput& fault) {
  return absl::InvalidArgumentError(std::string("the stored scene is damaged: ") + fault.what());
}

}  // namespace arris::detail
