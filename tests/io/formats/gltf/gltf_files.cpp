#include "io/formats/gltf/gltf_files.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <arris/operators/weld.h>

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

namespace arris::testing {
namespace {

std::string more(std::string_view members) {
  return members.empty() ? "" : "," + std::string(members);
}

struct Parts {
  nlohmann::json json;
  std::string binary;
};

Parts parse(const std::string& bytes) {
  if (!bytes.starts_with("glTF")) {
    return {nlohmann::json::parse(bytes), ""};
  }
  std::uint32_t size = 0;
  std::memcpy(&size, &bytes[12], sizeof(size));
  return {nlohmann::json::parse(bytes.substr(20, size)),
          bytes.substr(std::min<std::size_t>(28 + size, bytes.size()))};
}

// Parsing is slow without optimisation, and tests ask about one file many times.
const Parts& parts_of(const std::filesystem::path& file) {
  static std::map<std::string, Parts> known;
  const auto [entry, is_new] = known.try_emplace(must(read_file(file)));
  if (is_new) {
    entry->second = parse(entry->first);
  }
  return entry->second;
}

std::string view_of(const Parts& parts, std::size_t number) {
  const nlohmann::json& view = parts.json.at("bufferViews").at(number);
  return parts.binary.substr(view.value("byteOffset", 0), view.at("byteLength").get<std::size_t>());
}

}  // namespace

GltfText& GltfText::view(std::string_view bytes, std::string_view members) {
  views_.push_back(absl::StrCat(R"({"buffer":0,"byteOffset":)", buffer_.size(), R"(,"byteLength":)",
                                bytes.size(), more(members), "}"));
  buffer_ += bytes;
  buffer_.resize((buffer_.size() + 3) / 4 * 4);
  return *this;
}

GltfText& GltfText::accessor(std::string_view members) {
  accessors_.push_back("{" + std::string(members) + "}");
  return *this;
}

GltfText& GltfText::packed(std::string_view bytes, int type, std::size_t components,
                           std::size_t count, std::string_view members) {
  const std::string shape = components == 16 ? "MAT4" : absl::StrCat("VEC", components);
  accessor(absl::StrCat(R"("bufferView":)", views_.size(), R"(,"componentType":)", type,
                        R"(,"count":)", count, R"(,"type":")", components == 1 ? "SCALAR" : shape,
                        "\"", more(members)));
  return view(bytes);
}

GltfText& GltfText::square() {
  return data<float>(3, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0})
      .data<std::uint16_t>(1, {0, 1, 2, 0, 2, 3});
}

std::string GltfText::with(std::string_view members) const {
  return absl::StrCat(R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":)", buffer_.size(),
                      R"(,"uri":"data:application/octet-stream;base64,)",
                      absl::Base64Escape(buffer_), R"("}],"bufferViews":[)",
                      absl::StrJoin(views_, ","), R"(],"accessors":[)",
                      absl::StrJoin(accessors_, ","), "]", more(members), "}");
}

std::string GltfText::with_primitives(std::string_view primitives, std::string_view members) const {
  return with(R"("scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],"meshes":[{"primitives":[)" +
              std::string(primitives) + "]}]" + more(members));
}

absl::StatusOr<Asset> read_text(std::string_view text, Report* report) {
  return read_asset(ScratchDir().write("in.gltf", text), {}, report);
}

std::string json_at(const std::filesystem::path& file, const std::string& pointer) {
  const nlohmann::json& json = parts_of(file).json;
  const nlohmann::json::json_pointer place(pointer);
  return json.contains(place) ? json.at(place).dump() : "";
}

std::size_t count_at(const std::filesystem::path& file, const std::string& pointer) {
  const std::string text = json_at(file, pointer);
  return text.empty() ? 0 : nlohmann::json::parse(text).size();
}

std::string json_outside_geometry(const std::filesystem::path& file) {
  nlohmann::json json = parts_of(file).json;
  for (const char* list : {"meshes", "images", "accessors", "bufferViews", "buffers"}) {
    json.erase(list);
  }
  return json.dump();
}

std::string view_bytes(const std::filesystem::path& glb, std::size_t view) {
  return view_of(parts_of(glb), view);
}

std::string accessor_bytes(const std::filesystem::path& glb, std::size_t accessor) {
  const std::map<std::string, std::size_t> components = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const Parts& parts = parts_of(glb);
  const nlohmann::json& json = parts.json.at("accessors").at(accessor);
  const int type = json.at("componentType");
  const std::size_t size = type >= 5125 ? 4 : 1 + std::size_t{type >= 5122};
  return view_of(parts, json.at("bufferView"))
      .substr(json.value("byteOffset", 0),
              json.at("count").get<std::size_t>() * components.at(json.at("type")) * size);
}

std::string warnings_of(const Report& report) { return absl::StrJoin(report.warnings, "\n"); }

Mesh joined(Mesh mesh) {
  AttributeTable& table = mesh.attributes<Point>();
  while (!table.empty()) {
    table.remove(std::string(table.columns().back().name()));
  }
  must(weld(mesh, {.distance = 0}));
  return mesh;
}

}  // namespace arris::testing
