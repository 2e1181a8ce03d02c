#include "json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "descriptor_words.h"

namespace arris::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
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
          {"origin", descriptor.origin}};
}

Json counts_of(const Report& report) {
  Json counts = Json::object();
  for (const Report::Count& count : report.counts) {
    counts[count.name] = count.value;
  }
  return counts;
}

Json json_of(const StepReport& report) {
  Json json = Json::object();
  if (!report.step.empty()) {
    json["name"] = report.step.substr(0, report.step.find(':'));
    json["step"] = report.step;
  }
  json.update({{"seconds", report.seconds},
               {"points", report.points},
               {"faces", report.faces},
               {"counts", counts_of(report)},
               {"warnings", report.warnings}});
  return json;
}

Json json_of(const JobReport& report) {
  Json json = {{"inputs", Json::array()},
               {"output", report.job.output.string()},
               {"ok", report.status.ok()}};
  for (const std::filesystem::path& input : report.job.inputs) {
    json["inputs"].push_back(input.string());
  }
  if (!report.status.ok()) {
    json["error"] = std::string(report.status.message());
    return json;
  }
  json["read"] = json_of(report.read);
  json["steps"] = Json::array();
  for (const StepReport& step : report.steps) {
    json["steps"].push_back(json_of(step));
  }
  json["write"] = json_of(report.write);
  return json;
}

Json json_of(Vec3 v) { return {v.x, v.y, v.z}; }

Json json_of(const Figures& figures) {
  const Topology& surface = figures.topology;
  const Bounds& box = figures.bounds;
  return {
      {"points", figures.points},
      {"vertices", figures.vertices},
      {"edges", surface.edges},
      {"faces", surface.faces},
      {"triangles", surface.triangles},
      {"open_edges", surface.open_edges},
      {"non_manifold_edges", surface.non_manifold_edges},
      {"closed", surface.open_edges == 0},
      {"bounds", box.empty() ? Json() : Json{{"min", json_of(box.min)}, {"max", json_of(box.max)}}},
      {"area", figures.area},
      {"volume", figures.volume ? Json(*figures.volume) : Json()}};
}

Json json_of(const MeshSummary& mesh) {
  Json json = {{"name", mesh.name}};
  json.update(json_of(mesh.figures));
  json["attributes"] = Json::array();
  for (const auto& [element, name, type] : mesh.attributes) {
    json["attributes"].push_back({{"name", name}, {"on", element}, {"type", type}});
  }
  return json;
}

Json json_of(const Material& material) {
  const auto position = [](std::optional<std::size_t> texture) {
    return texture ? Json(*texture) : Json();
  };
  const Vec4f color = material.base_color;
  return {{"name", material.name},
          {"base_color", {color.x, color.y, color.z, color.w}},
          {"base_color_texture", position(material.base_color_texture)},
          {"normal_texture", position(material.normal_texture)},
          {"emissive_texture", position(material.emissive_texture)}};
}

Json json_of(const Texture& texture) {
  return {{"name", texture.name},
          {"file", texture.file.empty() ? Json() : Json(texture.file.string())},
          {"mime_type", texture.mime_type}};
}

Json json_of(const Descriptor* descriptor) { return json_of(*descriptor); }

template <class Item>
Json array_of(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) {
    array.push_back(json_of(item));
  }
  return array;
}

}  // namespace

std::string to_json(const Descriptor& descriptor) { return dump(json_of(descriptor)); }

std::string to_json(const std::vector<const Descriptor*>& descriptors) {
  return dump(array_of(descriptors));
}

std::string to_json(const JobReport& report) { return dump(json_of(report)); }

std::string to_json(const std::vector<JobReport>& batch) {
  return dump({{"files", array_of(batch)}});
}

std::string to_json(const std::string& file, const Asset& asset, const AssetSummary& summary) {
  Json json = {{"file", file}};
  json.update(json_of(summary.total));
  json.update({{"instances", asset.instances.size()},
               {"meshes", array_of(summary.meshes)},
               {"materials", array_of(asset.materials)},
               {"textures", array_of(asset.textures)},
               {"groups", asset.groups},
               {"objects", asset.objects}});
  return dump(json);
}

std::string to_json(const std::string& file, const Checkup& checkup) {
  Json findings = Json::array();
  for (const MeshFinding& finding : checkup.findings) {
    Json locations = Json::array();
    for (const auto& [element, index, p] : finding.locations) {
      locations.push_back(
          {{"element", name_of(element)}, {"index", index}, {"position", {p.x, p.y, p.z}}});
    }
    findings.push_back({{"name", describe(finding.defect).name},
                        {"mesh", finding.mesh},
                        {"count", finding.count},
                        {"fault", finding.is_fault},
                        {"step", finding.step},
                        {"locations", locations}});
  }
  return dump({{"file", file},
               {"ok", checkup.is_clean()},
               {"defects", counts_of(checkup.faults)},
               {"findings", findings}});
}

}  // namespace arris::cli
