#include <arris/describe.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

namespace arris {
namespace {

using Json = nlohmann::ordered_json;

template <class Flags>
std::vector<std::string> words_of_bits(Flags flags, std::initializer_list<const char*> words) {
  std::vector<std::string> found;
  unsigned bit = 1;
  for (const char* word : words) {
    if ((static_cast<unsigned>(flags) & bit) != 0) {
      found.emplace_back(word);
    }
    bit <<= 1U;
  }
  return found;
}

Json json_of(const Parameter& parameter) {
  Json json = {{"name", parameter.name},
               {"type", word_for(parameter.type)},
               {"help", parameter.help},
               {"required", parameter.required}};
  if (!parameter.default_value.empty()) {
    json["default"] = parameter.default_value;
  }
  const auto limit = [&](double value) {
    return parameter.type == ParameterType::integer ? Json(static_cast<std::int64_t>(value))
                                                    : Json(value);
  };
  if (std::isfinite(parameter.low)) {
    json[parameter.low_is_excluded ? "above" : "minimum"] = limit(parameter.low);
  }
  if (std::isfinite(parameter.high)) {
    json["maximum"] = limit(parameter.high);
  }
  if (!parameter.choices.empty()) {
    json["choices"] = parameter.choices;
  }
  if (parameter.list_size > 0) {
    json["size"] = parameter.list_size;
  }
  return json;
}

Json json_of(const Descriptor& descriptor) {
  Json parameters = Json::array();
  for (const Parameter& parameter : descriptor.parameters) {
    parameters.push_back(json_of(parameter));
  }
  return {{"name", descriptor.name},
          {"kind", word_for(descriptor.kind)},
          {"summary", descriptor.summary},
          {"details", descriptor.details},
          {"parameters", parameters},
          {"any_of", descriptor.alternatives},
          {"needs", words_for(descriptor.needs)},
          {"changes", words_for(descriptor.changes)},
          {"examples", descriptor.examples},
          {"origin", descriptor.origin},
          {"family", descriptor.family},
          {"hides_builtin", descriptor.hides_builtin},
          {"in_scene_space", descriptor.in_scene_space}};
}

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string word_for(OperatorKind kind) {
  return std::array{"mesh", "shape", "asset"}.at(static_cast<std::size_t>(kind));
}

std::string word_for(ParameterType type) {
  constexpr std::array kWords = {"flag",   "integer", "number", "length", "angle", "choice",
                                 "vector", "list",    "text",   "image",  "mesh",  "path"};
  return kWords.at(static_cast<std::size_t>(type));
}

std::vector<std::string> words_for(Need needs) {
  return words_of_bits(
      needs, {"triangles", "normals", "displacement-normals", "uvs", "closed", "unblended-uvs"});
}

std::vector<std::string> words_for(Change changes) {
  return words_of_bits(
      changes, {"positions", "topology", "borders", "normals", "uvs", "attributes", "cuts"});
}

std::string to_json(const Descriptor& descriptor) { return text_of(json_of(descriptor)); }

std::string to_json(std::span<const Descriptor* const> descriptors) {
  Json array = Json::array();
  for (const Descriptor* descriptor : descriptors) {
    array.push_back(json_of(*descriptor));
  }
  return text_of(array);
}

}  // namespace arris
