#include <arris/io/files.h>
#include <arris/io/flatten.h>
#include <arris/io/frames.h>
#include <arris/io/materials.h>
#include <arris/measure.h>
#include <arris/view/defects.h>

#include <algorithm>

#include "pins.h"

using namespace arris;

namespace compat {
namespace {

void use_scenes(const std::filesystem::path& animated) {
  Asset asset = read_asset(animated, {.allow_outside_files = false,
                                      .keep_colors = true,
                                      .hidden_nodes = true,
                                      .bind_pose = true})
                    .value();
  PROMISE(asset.instances.size() == 2 && asset.colors == Asset::Colors::unspecified);
  asset = read_asset(animated).value();
  PROMISE(asset.instances.size() == 1 && asset.colors == Asset::Colors::linear);
  PROMISE(!asset.sources.empty() && asset.gltf_transform == Transform{});
  const AnimationInfo slide = list_animations(asset).value().at(0);
  PROMISE(slide.name == "slide" && about(slide.seconds, 1));
  const auto [name, mesh] = bake_frame(asset, 0, 0.5).value().meshes.at(0);
  PROMISE(about(bounds(mesh).min, {1, 0, 0}));
}

void use_levels() {
  using Compression = WriteOptions::Compression;
  // A build may lack the codecs.
  static_assert(std::array{Compression::quantize, Compression::meshopt, Compression::draco}[0] !=
                Compression::none);
  const Asset asset{.meshes = {{"fine", sheet(2)}, {"coarse", sheet()}},
                    .instances = {{.mesh = 0}},
                    .colors = Asset::Colors::srgb,
                    .sources = {},
                    .gltf_transform = {},
                    .levels = {Asset::Levels{.mesh = 0, .coarser = {1}, .as_nodes = false}}};
  PROMISE(write_asset(asset, "levels.gltf",
                      {.big_endian = false,
                       .replace_companions = true,
                       .compress = Compression::none,
                       .position_bits = 14,
                       .uv_bits = 12})
              .ok());
  Asset again = read_asset("levels.gltf").value();
  PROMISE(count_levels(again).value() == 1 && switch_to_level(again, 1).ok());
  PROMISE(flatten(again).value().meshes.at(0).mesh.face_count() == 2);
}

void use_materials() {
  const Image grey{.width = 1, .height = 1, .channels = 1, .samples = {12345}};
  Asset asset{.meshes = {{"tile", sheet()}},
              .materials = {{.name = "unused"}, {.name = "stone", .unlit = false, .maps = {}}},
              .textures = {encode_height_png(grey).value()}};
  PROMISE(decode_image(asset.textures[0]).value().samples == grey.samples);
  const Material::Map map{.slot = MaterialLook::Slot::occlusion,
                          .texture = 0,
                          .uv_set = 0,
                          .alpha = MaterialLook::Alpha::opaque,
                          .range = 0};
  set_map(asset.materials[1], map);
  PROMISE(asset.materials[1].maps.at(0) == map);
  remove_materials(asset, {true, false}, {true});
  PROMISE(asset.materials.size() == 1 && asset.textures.size() == 1);
  Report report;
  PROMISE(looks_of(asset, MaterialLook::kSlots, &report).value().at(0).map(map.slot).image);
  PROMISE(write_file("P5 1 1 255 A", "grey.pgm").ok() && read_image("grey.pgm").value().width == 1);
}

void use_defects() {
  Mesh mesh = block();
  Mesh other = block();
  apply_transform(other, Transform::translate({1, 1, 1}));
  PROMISE(append(mesh, other).ok());
  reverse_faces(mesh);
  const auto findings =
      find_defects(mesh, {.max_locations = 1, .solid = true, .uv_set = 0}).value();
  for (const Defect defect : {Defect::crossing_faces, Defect::inside_out_parts, Defect::flipped_uvs,
                              Defect::overlapping_uvs}) {
    PROMISE(std::ranges::count(findings, defect, &Finding::defect) == 1);
  }
}

}  // namespace

void use_new_files(const std::filesystem::path& animated) {
  use_scenes(animated);
  use_levels();
  use_materials();
  use_defects();
}

}  // namespace compat
