#include "json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace arris::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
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
  Json uvs = Json::array();
  for (const auto& [set, uv] : figures.uvs) {
    uvs.push_back({{"set", set},
                   {"charts", uv.charts},
                   {"stretch", uv.stretch},
                   {"coverage", uv.coverage},
                   {"seam_length", uv.seam_length}});
  }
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
      {"volume", figures.volume ? Json(*figures.volume) : Json()},
      {"uv_sets", uvs}};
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

template <class Item>
Json array_of(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) {
    array.push_back(json_of(item));
  }
  return array;
}

}  // namespace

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
               {"objects", asset.objects},
               {"levels", summary.levels},
               {"animations", Json::array()}});
  for (const auto& [name, seconds] : summary.animations) {
    json["animations"].push_back({{"name", name}, {"seconds", seconds}});
  }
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

std::string to_json(const Difference& difference) {
  const auto one_way = [](const SurfaceDistance& way) {
    const auto [x, y, z] = way.furthest;
    return Json{{"max", way.largest}, {"rms", way.rms}, {"mean", way.mean}, {"max_at", {x, y, z}}};
  };
  return dump({{"a", difference.files[0]},
               {"b", difference.files[1]},
               {"max", difference.largest()},
               {"rms", difference.rms()},
               {"diagonal", difference.diagonal},
               {"a_to_b", one_way(difference.ways[0])},
               {"b_to_a", one_way(difference.ways[1])}});
}

}  // namespace arris::cli
