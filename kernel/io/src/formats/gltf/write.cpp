#include <arris/detail/mesh_warnings.h>
#include <arris/detail/paths.h>
#include <arris/measure.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "files/companion_output.h"
#include "files/output_files.h"
#include "files/textures.h"
#include "formats/gltf/compress/compress.h"
#include "formats/gltf/draft.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/read_material.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/vertex_data.h"
#include "formats/losses.h"
#include "scene/stand_ins.h"
#include "text/words.h"

namespace arris::io {
namespace gltf {
namespace {

// Zero, or a round point near positions that `float` would visibly move.
template <class Points, class PositionOf = std::identity>
absl::StatusOr<Vec3> choose_origin(const Points& points, const PositionOf& position_of = {}) {
  constexpr double kTolerableShare = 1e-5;
  constexpr double kLargest = std::numeric_limits<float>::max();
  Bounds box;
  double moved = 0;
  for (const auto& point : points) {
    const Vec3 position = position_of(point);
    if (!(std::abs(position.x) <= kLargest && std::abs(position.y) <= kLargest &&
          std::abs(position.z) <= kLargest)) {
      return absl::OutOfRangeError("a coordinate does not fit the format's 32-bit floats");
    }
    const Vec3 error = position - position.rounded_to_floats();
    moved = std::max({moved, std::abs(error.x), std::abs(error.y), std::abs(error.z)});
    box.add(position);
  }
  if (box.diagonal() == 0 || moved <= kTolerableShare * box.diagonal()) {
    return Vec3{};
  }
  const double grid = std::ldexp(1.0, std::ilogb(box.diagonal()));
  const Vec3 cell = box.center() / grid;
  return grid * Vec3{std::round(cell.x), std::round(cell.y), std::round(cell.z)};
}

// glTF has colours on vertices only.
std::optional<Mesh> with_face_colors_on_corners(const Mesh& mesh) {
  const auto face_colors = mesh.raw_values(attributes::kFaceColor);
  if (face_colors.empty() || mesh.attributes<Corner>().find(attributes::kColor.name) != nullptr) {
    return std::nullopt;
  }
  Mesh copy = mesh;
  const auto colors = copy.raw_values(copy.add_attribute(attributes::kColor));
  for (const CornerIndex corner : mesh.raw().corners()) {
    colors[corner] = face_colors[mesh.raw().face(corner)];
  }
  copy.attributes<Face>().remove(attributes::kFaceColor.name);
  return copy;
}

// glTF knows normals, not smoothing groups.
std::optional<Mesh> with_normals_of_smoothing_groups(const Mesh& mesh) {
  if (!is_smoothed_by_groups(mesh)) {
    return std::nullopt;
  }
  Mesh copy = mesh;
  give_normals_of_smoothing_groups(copy);
  return copy;
}

void write_surface(const Mesh& mesh, std::size_t layout, const WrittenMesh& written,
                   std::span<const std::size_t> uv_sets, Draft& draft) {
  const std::optional<Mesh> colored = with_face_colors_on_corners(mesh);
  const std::optional<Mesh> shaded = with_normals_of_smoothing_groups(colored ? *colored : mesh);
  write_primitives(shaded ? *shaded : (colored ? *colored : mesh), layout, written, uv_sets, draft);
}

/// A level is written as its finest mesh is, so that it fits the same nodes.
absl::StatusOr<WrittenMesh> write_level(std::size_t position, const WrittenMesh& finest,
                                        std::span<const std::size_t> uv_sets, Draft& draft) {
  const auto& [name, mesh] = draft.asset.meshes[position];
  if (!finest.number) {
    return WrittenMesh{};
  }
  if (finest.origin == Vec3{}) {
    ARRIS_TRY(check_float_positions(mesh, draft.target.report));
  }
  const Slot list = draft.root["meshes"];
  const WrittenMesh written{list.size(), finest.origin};
  list.next().set_copy(list.at(*finest.number).field());
  list.at(*written.number)["name"].set_name(name);
  write_surface(mesh, *finest.number, written, uv_sets, draft);
  return written;
}

absl::StatusOr<WrittenMesh> write_faces(std::size_t position, bool can_shift,
                                        std::span<const std::size_t> uv_sets, Draft& draft) {
  const auto& [name, mesh] = draft.asset.meshes[position];
  const bool is_new = draft.pairing.meshes.is_new(position);
  if (is_new && mesh.point_count() == 0) {
    return WrittenMesh{};
  }
  WrittenMesh written{is_new ? draft.root["meshes"].size()
                             : draft.pairing.meshes.number_of[position]};
  if (can_shift) {
    const RawMesh raw = mesh.raw();
    ARRIS_ASSIGN(written.origin,
                 choose_origin(raw.points(), [&](PointIndex p) { return raw.position(p); }));
  } else {
    ARRIS_TRY(check_float_positions(mesh, draft.target.report));
  }
  draft.root["meshes"].at(*written.number)["name"].set_name(name);
  write_surface(mesh, *written.number, written, uv_sets, draft);
  return written;
}

std::size_t add_unlit_material(const Slot& root) {
  const Slot material = root["materials"].next();
  material["name"].set_text("lines");
  material["extensions"][kUnlit].set_copy({});
  declare_extension(root, kUnlit);
  return root["materials"].size() - 1;
}

absl::StatusOr<WrittenMesh> write_lines(const LineSet& lines, std::optional<std::size_t>& material,
                                        Draft& draft) {
  if ((!lines.dots && lines.positions.size() % 2 != 0) ||
      (!lines.colors.empty() && lines.colors.size() != lines.positions.size())) {
    return absl::InvalidArgumentError("the line set " + excerpt(lines.name) +
                                      " needs two positions a line, and a colour for all or none");
  }
  if (lines.positions.empty()) {
    return WrittenMesh{};
  }
  WrittenMesh written{draft.root["meshes"].size()};
  ARRIS_ASSIGN(written.origin, choose_origin(lines.positions));
  Values positions{3};
  for (const Vec3 position : lines.positions) {
    const Vec3f p = Vec3f::from(position - written.origin);
    positions.numbers.insert(positions.numbers.end(), {p.x, p.y, p.z});
  }
  Values colors{4};
  for (const Vec4f color : lines.colors) {
    for (const float channel : {color.x, color.y, color.z, color.w}) {
      colors.numbers.push_back(channel > 0 ? std::min(channel, 1.0F) : 0);
    }
  }
  const Slot mesh = draft.root["meshes"].next();
  mesh["name"].set_name(lines.name);
  const Slot primitive = mesh["primitives"].at(0);
  const auto add = [&](Role role, Values& values) {
    const Semantic semantic = semantic_for(role);
    primitive["attributes"][semantic.attribute_name()].set_count(
        draft.storage.add_accessor(encode(semantic, std::move(values), nullptr)));
  };
  add(Role::position, positions);
  if (!lines.colors.empty()) {
    add(Role::color, colors);
  }
  primitive["mode"].set_count(static_cast<std::size_t>(lines.dots ? Mode::points : Mode::lines));
  material = material ? *material : add_unlit_material(draft.root);
  primitive["material"].set_count(*material);
  return written;
}

absl::Status write_contents(Draft& draft) {
  const Asset& asset = draft.asset;
  ARRIS_ASSIGN(const std::vector<std::size_t> uv_sets, write_materials(draft));
  const std::vector<bool> can_shift = find_shiftable_meshes(draft);
  std::vector<WrittenMesh> meshes(asset.meshes.size());
  const Report earlier = std::exchange(draft.target.report, {});
  detail::MeshWarnings warnings(asset);
  std::vector<std::size_t> finest(meshes.size(), kNone);
  for (const Asset::Levels& levels : asset.levels) {
    std::ranges::for_each(levels.coarser, [&](std::size_t mesh) { finest[mesh] = levels.mesh; });
  }
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    ARRIS_TRY(draft.target.context.checkpoint(static_cast<double>(i) /
                                              static_cast<double>(meshes.size())));
    ARRIS_ASSIGN(meshes[i], finest[i] < i && draft.pairing.meshes.is_new(i)
                                ? write_level(i, meshes[finest[i]], uv_sets, draft)
                                : write_faces(i, can_shift[i], uv_sets, draft));
    warnings.take_from(draft.target.report, i);
  }
  draft.target.report.merge(earlier);
  warnings.add_to(draft.target.report);
  for (std::size_t number = 0; number < draft.document.meshes.size() && !draft.closes_gaps;
       ++number) {
    if (draft.pairing.meshes.position_of[number] == kNone) {
      write_primitives({}, number, {number}, uv_sets, draft);
    }
  }
  std::vector<WrittenMesh> lines(asset.lines.size());
  std::optional<std::size_t> line_material;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    ARRIS_ASSIGN(lines[i], write_lines(asset.lines[i], line_material, draft));
  }
  ARRIS_TRY(write_scene(meshes, lines, draft));
  write_levels(meshes, draft);
  if (draft.closes_gaps) {
    close_gaps(draft);
  }
  remove_stale_extensions_of_root(draft.root, draft.target.losses);
  return absl::OkStatus();
}

absl::Status place_extension_files(Draft& draft) {
  absl::Status status;
  for_each_extension_uri(draft.document.root(), draft.root, [&](const Field& uri, const Slot& out) {
    if (const auto found = draft.document.extension_files.find(uri.text());
        found != draft.document.extension_files.end()) {
      const absl::StatusOr<std::string> path = place_texture(found->second, draft.target);
      path.ok() ? out.set_text(to_uri(*path)) : status.Update(path.status());
    }
  });
  return status;
}

// Where a buffer holds the stamp of its file. Extras that are no object have no room for one.
void set_stamp(const Slot& buffer, std::string_view stamp) {
  const Slot extras = buffer["extras"];
  if (!extras.field() || extras.field().is_object()) {
    extras["checksum_by_arris"].set_name(stamp);
    if (extras.field().members().empty()) {
      extras.erase();
    }
  }
}

// Beside a .gltf file, or within it if the source had it so.
absl::Status write_buffer(std::span<const std::string_view> pieces, Draft& draft) {
  const Slot uri = draft.root["buffers"].at(0)["uri"];
  std::string bytes;
  for (const std::string_view piece : pieces) {
    bytes += piece;
  }
  if (uri.field().text().starts_with("data:")) {
    uri.set_text(to_data_uri("application/octet-stream", bytes));
    return absl::OkStatus();
  }
  ARRIS_ASSIGN(const CompanionFile file, add_companion(detail::as_text(draft.target.path.stem()),
                                                       ".bin", std::move(bytes), draft.target));
  uri.set_text(to_uri(file.name));
  set_stamp(draft.root["buffers"].at(0), file.stamp);
  return absl::OkStatus();
}

absl::Status write_document(const Asset& asset, const Target& target, bool is_glb) {
  Document empty;
  empty.json = parse_json(kEmptyFile);
  const Document& document = asset.gltf ? *asset.gltf : empty;

  ARRIS_ASSIGN(OutputFile* const file, target.files.create(target.path));
  const std::shared_ptr<Json> json = copy_json(*document.json);
  Draft draft{asset,
              document,
              target,
              is_glb,
              Slot(*json),
              Storage(document, Slot(*json)),
              Pairing(asset, document),
              can_renumber(document.root())};
  ARRIS_TRY(write_contents(draft));
  ARRIS_TRY(place_extension_files(draft));
  std::vector<std::string_view> pieces = draft.storage.finish();
  std::string compressed;
  if (target.options.compress != WriteOptions::Compression::none && !pieces.empty()) {
    try {
      ARRIS_ASSIGN(compressed, compress(draft));
    } catch (const BadInput& fault) {
      return absl::FailedPreconditionError("compression failed: " + std::string(fault.what()));
    }
    pieces = {compressed};
  } else if (document.was_compressed) {
    target.report.warn(
        "the input was compressed, and this is written plain; --compress makes it small again");
  }
  if (is_glb) {
    draft.root["buffers"].at(0)["uri"].erase();
    set_stamp(draft.root["buffers"].at(0), "");
    std::string text = format_json(*json, false);
    // The two chunk headers and the file's take 28 bytes, after which the buffer starts.
    while (view_alignment(document.root()) == 8 && text.size() % 8 != 4) {
      text += ' ';
    }
    return write_chunks(text, pieces, document.extension_chunks, *file);
  }
  if (!document.extension_chunks.empty()) {
    target.losses.add("the extension chunks of a GLB file");
  }
  if (!pieces.empty()) {
    ARRIS_TRY(write_buffer(pieces, draft));
  }
  file->write(format_json(*json, true));
  file->write("\n");
  return absl::OkStatus();
}

}  // namespace

}  // namespace gltf

absl::Status write_gltf(const Asset& asset, const Target& target) {
  return gltf::write_document(asset, target, false);
}

absl::Status write_glb(const Asset& asset, const Target& target) {
  return gltf::write_document(asset, target, true);
}

}  // namespace arris::io
