#include <arris/io/files.h>
#include <arris/validate.h>

#include <array>
#include <string>

#include "checks.h"

namespace arris::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUserOfLibrary =
    "mtllib input.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

std::size_t face_count(const Asset& asset) {
  std::size_t count = 0;
  for (const NamedMesh& named : asset.meshes) {
    count += named.mesh.face_count();
  }
  return count;
}

absl::StatusOr<Asset> read_valid(const fs::path& path, const Context& context) {
  ARRIS_ASSIGN(Asset asset, read_asset(path, {}, nullptr, context));
  for (const NamedMesh& named : asset.meshes) {
    if (const absl::Status status = validate(named.mesh); !status.ok()) {
      return absl::InternalError(status.message());
    }
  }
  return asset;
}

absl::Status check_round_trip(const Asset& asset, const fs::path& path, const WriteOptions& options,
                              const Context& context) {
  ARRIS_TRY(write_asset(asset, path, options, context));
  ARRIS_ASSIGN(const Asset again, read_valid(path, context));
  // STL has its polygons triangulated.
  const bool is_stl = path.extension() == ".stl";
  if (!is_stl && face_count(again) != face_count(asset)) {
    return absl::InternalError(std::to_string(face_count(asset)) + " faces came back as " +
                               std::to_string(face_count(again)));
  }
  if (again.materials.size() < asset.materials.size()) {
    return absl::InternalError("a material did not come back");
  }
  return absl::OkStatus();
}

/// Only Netpbm is arris's own to decode, so the bytes are made to start as that.
absl::Status check_netpbm(std::string_view bytes) {
  std::string text(bytes);
  text.replace(0, 3, bytes.starts_with("P6") ? "P6 " : "P5 ");
  const auto given = std::as_bytes(std::span(text));
  const absl::StatusOr<Image> image = decode_image({.bytes = {given.begin(), given.end()}});
  return image.ok() && !image->is_valid() ? absl::InternalError("the image's sizes do not agree")
                                          : absl::OkStatus();
}

}  // namespace

absl::Status check_file(std::string_view extension, std::string_view bytes,
                        const fs::path& folder) {
  if (extension == "pgm") {
    return check_netpbm(bytes);
  }
  const Context context{.threads = 1};
  fs::path input = folder / ("input." + std::string(extension));
  ARRIS_TRY(write_file(bytes, input));
  if (extension == "mtl") {
    ARRIS_TRY(write_file(kUserOfLibrary, input.replace_extension("obj")));
  }
  const absl::StatusOr<Asset> asset = read_valid(input, context);
  if (!asset.ok()) {
    // A faulty library costs a warning, never the mesh.
    const bool is_fault = absl::IsInternal(asset.status()) || extension == "mtl";
    return is_fault ? asset.status() : absl::OkStatus();
  }

  // The size picks the options, so that one byte more leads the fuzzer to other ones.
  const WriteOptions options{.text = extension == "stl" || bytes.size() % 3 == 0,
                             .big_endian = bytes.size() % 3 == 1};
  const fs::path own = fs::path(input).replace_filename("own" + input.extension().string());
  ARRIS_TRY(check_round_trip(*asset, own, options, context));

  constexpr std::array kOthers = {"other.obj", "other.stl", "other.ply", "other.off", "other.glb"};
  const fs::path other = folder / kOthers[bytes.size() % kOthers.size()];
  if (face_count(*asset) == 0 || !write_asset(*asset, other, options, context).ok()) {
    return absl::OkStatus();
  }
  return read_valid(other, context).status();
}

}  // namespace arris::fuzz
