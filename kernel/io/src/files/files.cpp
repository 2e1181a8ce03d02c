#include <arris/detail/paths.h>
#include <arris/detail/stored_scene.h>
#include <arris/io/files.h>
#include <arris/io/flatten.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <vector>

#include "files/input_files.h"
#include "files/output_files.h"
#include "formats/assimp/assimp_import.h"
#include "formats/format.h"
#include "formats/gltf/gltf.h"
#include "formats/losses.h"
#include "formats/obj/obj.h"
#include "formats/off/off.h"
#include "formats/ply/ply.h"
#include "formats/stl/stl.h"
#include "scene/colors.h"
#include "text/words.h"

namespace arris {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  std::string_view name;
  Asset::Colors colors;
  io::Reader read;
  /// A format that is written has one of these two.
  io::MeshWriter write_mesh = nullptr;
  io::SceneWriter write_scene = nullptr;
};

constexpr std::array kFormats = {
    Format{".obj", "OBJ", Asset::Colors::srgb, io::read_obj, io::write_obj},
    Format{".stl", "STL", Asset::Colors::unspecified, io::read_stl, io::write_stl},
    Format{".ply", "PLY", Asset::Colors::srgb, io::read_ply, io::write_ply},
    Format{".off", "OFF", Asset::Colors::srgb, io::read_off, io::write_off},
    Format{".gltf", "glTF", Asset::Colors::linear, io::read_gltf, nullptr, io::write_gltf},
    Format{".glb", "GLB", Asset::Colors::linear, io::read_gltf, nullptr, io::write_glb},
    Format{".fbx", "FBX", Asset::Colors::unspecified, io::read_with_assimp},
    Format{".dae", "COLLADA", Asset::Colors::unspecified, io::read_with_assimp},
    Format{".3mf", "3MF", Asset::Colors::unspecified, io::read_with_assimp},
};

absl::StatusOr<Format> format_of(const fs::path& path, bool to_write) {
  const std::string extension = detail::as_text(path.extension());
  std::string known;
  for (const Format& format : kFormats) {
    if (!to_write || format.write_mesh != nullptr || format.write_scene != nullptr) {
      if (io::same_word(extension, format.extension)) {
        return format;
      }
      known.append(known.empty() ? "" : ", ").append(format.extension);
    }
  }
  return absl::InvalidArgumentError(
      std::string(to_write ? "cannot write " : "cannot read ") +
      (extension.empty() ? "a file with no extension" : "the format " + io::excerpt(extension)) +
      "; the formats are " + known);
}

/// Runs a job on a file, and puts the file's name in front of its error.
template <class Job>
auto on_file(const fs::path& path, const Job& job) -> decltype(job()) {
  absl::Status status;
  try {
    auto result = job();
    if (result.ok()) {
      return result;
    }
    status = detail::status_of(result);
  } catch (const io::BadInput& fault) {
    status = absl::InvalidArgumentError(fault.what());
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError("not enough memory");
  }
  return io::in_file(path, status);
}

void name_file_in_warnings(const fs::path& path, Report& report) {
  for (std::string& warning : report.warnings) {
    warning.insert(0, detail::as_text(path) + ": ");
  }
}

bool is_one_mesh_in_place(const Asset& asset) {
  return asset.meshes.size() == 1 && asset.instances.size() <= 1 && !io::has_poses(asset) &&
         (asset.instances.empty() || asset.instances[0].transform == Transform{});
}

absl::Status check_positions(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  for (const PointIndex point : raw.points()) {
    if (!is_finite(raw.position(point))) {
      return absl::InvalidArgumentError("the position of " +
                                        to_string(Element::point, point.value) + " is not finite");
    }
  }
  return absl::OkStatus();
}

absl::Status write_one(const Mesh& mesh, const Asset& asset, const Format& format,
                       const io::Target& target) {
  ARRIS_TRY(check_positions(mesh));
  return format.write_mesh(mesh, asset, target);
}

absl::Status write_flat(const Asset& asset, const Format& format, const io::Target& target) {
  io::add_document_losses(asset, target.losses);
  if (is_one_mesh_in_place(asset)) {
    return write_one(asset.meshes[0].mesh, asset, format, target);
  }
  ARRIS_ASSIGN(const Asset flat, flatten(asset, nullptr, target.context));
  return write_one(flat.meshes[0].mesh, flat, format, target);
}

absl::Status write_whole(const Asset& asset, const Format& format, const io::Target& target) {
  if (io::needs_color_conversion(asset, format.colors)) {
    Asset converted = asset;
    io::convert_colors(converted, format.colors);
    return write_whole(converted, format, target);
  }
  return format.write_scene != nullptr ? format.write_scene(asset, target)
                                       : write_flat(asset, format, target);
}

absl::Status check_compression(const WriteOptions& options, const Format& format) {
  if (options.compress != WriteOptions::Compression::none && format.write_scene == nullptr) {
    return absl::InvalidArgumentError("only glTF can be compressed; write .glb or .gltf");
  }
  const auto [least, most] = std::minmax(options.position_bits, options.uv_bits);
  return least >= 8 && most <= 16
             ? absl::OkStatus()
             : absl::InvalidArgumentError("the bits of positions and UVs must be from 8 to 16");
}

/// Calls `write(format, target)`, and puts its files in place if it succeeds.
template <class Write>
absl::StatusOr<Report> write_files(const fs::path& path, std::span<const fs::path> sources,
                                   const WriteOptions& options, const Context& context,
                                   const Write& write) {
  // Another run may take the name of a companion while this one writes.
  constexpr int kMostTries = 20;
  return on_file(path, [&]() -> absl::StatusOr<Report> {
    ARRIS_ASSIGN(const Format format, format_of(path, true));
    ARRIS_TRY(check_compression(options, format));
    ARRIS_TRY(context.checkpoint(0));
    for (int tries = 1;; ++tries) {
      io::OutputFiles files;
      io::Losses losses;
      Report report;
      ARRIS_TRY(write(format, io::Target{path, options, files, losses, report, context, sources}));
      ARRIS_TRY(context.checkpoint(1));
      if (const absl::Status status = files.commit();
          !absl::IsAborted(status) || tries == kMostTries) {
        ARRIS_TRY(status);
        losses.warn(format.name, report);
        name_file_in_warnings(path, report);
        return report;
      }
    }
  });
}

}  // namespace

absl::Status detail::check_references(const Asset& asset) {
  for (const Instance& instance : asset.instances) {
    if (instance.mesh >= asset.meshes.size()) {
      return absl::InvalidArgumentError("an instance refers to a mesh that the asset lacks");
    }
  }
  for (const Asset::Levels& levels : asset.levels) {
    if (levels.mesh >= asset.meshes.size() ||
        !std::ranges::all_of(levels.coarser, [&](std::size_t mesh) {
          return mesh > levels.mesh && mesh < asset.meshes.size();
        })) {
      return absl::InvalidArgumentError(
          "a level of detail is no mesh of the asset that comes after its finest");
    }
  }
  const auto is_absent = [&](std::optional<std::size_t> n) { return n >= asset.textures.size(); };
  for (const Material& material : asset.materials) {
    if (is_absent(material.base_color_texture) || is_absent(material.normal_texture) ||
        is_absent(material.emissive_texture) ||
        std::any_of(material.maps.begin(), material.maps.end(),
                    [&](const Material::Map& map) { return is_absent(map.texture); }) ||
        std::any_of(material.mtl_statements.begin(), material.mtl_statements.end(),
                    [&](const MtlStatement& statement) { return is_absent(statement.texture); })) {
      return absl::InvalidArgumentError("the material " + io::excerpt(material.name) +
                                        " refers to a texture that the asset lacks");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Asset> read_asset(const fs::path& path, const ReadOptions& options, Report* report,
                                 const Context& context) {
  return on_file(path, [&]() -> absl::StatusOr<Asset> {
    ARRIS_TRY(io::check_regular(path));
    ARRIS_ASSIGN(const Format format, format_of(path, false));
    ARRIS_TRY(context.checkpoint(0));
    ARRIS_ASSIGN(const io::FileBytes file, io::FileBytes::read(path, context));
    if (file.view().empty()) {
      return absl::InvalidArgumentError("the file is empty");
    }
    if (file.view().starts_with("version https://git-lfs.")) {
      return absl::InvalidArgumentError("the file is only a Git LFS pointer; run \"git lfs pull\"");
    }
    Report own;
    std::vector<fs::path> sources = {io::folder_of(path) / path.filename()};
    ARRIS_ASSIGN(Asset asset, format.read({file.view(), path, options, own, context, sources}));
    std::ranges::sort(sources);
    asset.sources.assign(sources.begin(), std::unique(sources.begin(), sources.end()));
    asset.colors = options.keep_colors ? Asset::Colors::unspecified : format.colors;
    ARRIS_TRY(context.checkpoint(1));
    if (report != nullptr) {
      name_file_in_warnings(path, own);
      report->merge(own);
    }
    return asset;
  });
}

absl::StatusOr<Mesh> read_mesh(const fs::path& path, const ReadOptions& options, Report* report,
                               const Context& context) {
  ARRIS_ASSIGN(Asset asset, read_asset(path, options, report, context));
  return on_file(path, [&]() -> absl::StatusOr<Mesh> {
    ARRIS_ASSIGN(Asset flat, flatten(std::move(asset), report, context));
    return std::move(flat.meshes[0].mesh);
  });
}

absl::StatusOr<Report> write_asset(const Asset& asset, const fs::path& path,
                                   const WriteOptions& options, const Context& context) {
  return write_files(path, asset.sources, options, context,
                     [&](const Format& format, const io::Target& target) -> absl::Status {
                       ARRIS_TRY(detail::check_references(asset));
                       return write_whole(asset, format, target);
                     });
}

absl::StatusOr<Report> write_mesh(const Mesh& mesh, const fs::path& path,
                                  const WriteOptions& options, const Context& context) {
  return write_files(path, {}, options, context,
                     [&](const Format& format, const io::Target& target) {
                       Asset asset;
                       if (format.write_scene == nullptr) {
                         return write_one(mesh, asset, format, target);
                       }
                       asset.meshes.push_back({detail::as_text(path.stem()), mesh});
                       return format.write_scene(asset, target);
                     });
}

absl::Status check_readable_format(const fs::path& path) {
  return io::in_file(path, format_of(path, false).status());
}

absl::Status check_writable_format(const fs::path& path) {
  return io::in_file(path, format_of(path, true).status());
}

absl::Status write_file(std::string_view contents, const fs::path& path) {
  return on_file(path, [&]() -> absl::Status {
    io::OutputFiles files;
    ARRIS_TRY(files.add(path, contents));
    return files.commit();
  });
}

absl::StatusOr<std::string> read_file(const fs::path& path) {
  return on_file(path, [&]() -> absl::StatusOr<std::string> {
    ARRIS_ASSIGN(const io::FileBytes file, io::FileBytes::read(path));
    return std::string(file.view());
  });
}

}  // namespace arris
