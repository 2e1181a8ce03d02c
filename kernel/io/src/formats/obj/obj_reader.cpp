#include <absl/container/flat_hash_map.h>
#include <arris/mates.h>
#include <arris/parallel.h>

#include <algorithm>
#include <string>
#include <vector>

#include "files/input_files.h"
#include "formats/obj/face_runs.h"
#include "formats/obj/mtl.h"
#include "formats/obj/obj.h"
#include "formats/obj/obj_piece.h"
#include "formats/polygons.h"
#include "text/encoding.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

constexpr std::array<std::string_view, 3> kListNouns = {"position", "texture coordinate", "normal"};

/// Statements of one kind that a mesh cannot hold.
struct Skipped {
  std::string_view noun;
  std::size_t count = 0;
  std::size_t first_offset = 0;
  std::string_view first_keyword = {};
};

void mark_smoothing_borders(Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh, MateTable::Scope::borders);
  const auto sharp = mesh.raw_values(mesh.add_attribute(attributes::kSharp));
  const auto groups = mesh.raw_values(attributes::kSmoothingGroup);
  for (const CornerIndex side : raw.corners()) {
    if (const HalfEdgeIndex other = mates.across(side)) {
      const std::uint32_t group = groups[raw.face(side)];
      sharp[edge_of(side)] = group == 0 || group != groups[raw.face(other)];
    }
  }
}

class ObjReader {
 public:
  ObjReader(const Source& source, std::string_view text)
      : source_(source),
        text_(text),
        ends_its_last_line_(text.ends_with('\n') || text.ends_with('\r')) {}

  absl::StatusOr<Asset> read() {
    ARRIS_TRY(read_pieces());
    if (polygons_.positions.empty()) {
      return absl::InvalidArgumentError("not an OBJ mesh: the file has no \"v\" line");
    }
    check_not_cut_short();
    for (std::size_t list = 0; list < reaches_.size(); ++list) {
      if (const auto [index, offset] = reaches_[list]; std::cmp_greater(index, counts()[list])) {
        text_.fail_at(offset, out_of_range(index, counts()[list], kListNouns[list]));
      }
    }
    if (const auto unplaced = polygons_.find_unplaced_in_use()) {
      text_.fail_at(unplaced->second, kUnplacedInUse);
    }
    for (const Skipped& skipped : {lines_, points_, curves_, others_}) {
      if (skipped.count != 0) {
        source_.report.warn("left out " + count_of(skipped.count, skipped.noun) + ", from " +
                            excerpt(skipped.first_keyword) + " on " +
                            text_.line_at(skipped.first_offset));
      }
    }
    resolve_materials();
    return build();
  }

 private:
  /// Threads read the pieces, and one at a time adds them to the lists.
  absl::Status read_pieces() {
    // Guesses at a typical file: pages that stay untouched cost nothing, while growth copies.
    const std::size_t bytes = text_.rest().size();
    polygons_.positions.reserve(bytes / 64);
    polygons_.indices.reserve(bytes / 8);
    const std::vector<TextScanner> starts = cut_into_pieces(text_);
    const std::size_t count = starts.size() - 1;
    text_ = starts.back();
    std::vector<ObjPiece> lanes(lane_count(source_.context));
    const std::size_t per_checkpoint = std::max<std::size_t>(count / 16, 16);
    for (std::size_t first = 0; first < count; first += per_checkpoint) {
      ARRIS_TRY(source_.context.checkpoint(kParsingShare * starts[first].progress()));
      parallel_in_order(
          source_.context, std::min(per_checkpoint, count - first),
          [&](std::size_t n, std::size_t end, std::size_t lane) {
            lanes[lane].read(starts[first + n], starts[first + end].offset());
          },
          [&](std::size_t lane) { add(lanes[lane]); }, 1);
    }
    return absl::OkStatus();
  }

  [[nodiscard]] std::array<std::size_t, 3> counts() const {
    return {polygons_.positions.size(), lists_.uvs.size(), lists_.normals.size()};
  }

  void add(ObjPiece& piece) {
    resolve_relatives(piece);
    if (piece.failure) {
      std::rethrow_exception(piece.failure);
    }
    for (const ObjPiece::Statement& statement : piece.statements) {
      apply(statement);
    }
    for (std::size_t list = 0; list < reaches_.size(); ++list) {
      reaches_[list] =
          std::ranges::max(reaches_[list], piece.reaches[list], {}, &ObjPiece::Reach::index);
    }
    const std::size_t corners = polygons_.indices.size();
    const std::size_t positions = polygons_.positions.size();
    const auto extend = [&]<class T>(Array<T>& all, const Array<T>& more, std::size_t place,
                                     T blank) {
      if (!more.empty()) {
        all.reserve(sizeof(T) > 4 ? polygons_.positions.capacity() : polygons_.indices.capacity());
        all.resize(place, blank);
        all.resize(place + more.size());
        std::ranges::copy(more, &all[place]);
      }
    };
    for (const auto& [number, offset] : piece.polygons.unplaced) {
      polygons_.unplaced.emplace(positions + number, offset);
    }
    extend(polygons_.positions, piece.polygons.positions, positions, {});
    extend(polygons_.indices, piece.polygons.indices, corners, {});
    extend(polygons_.sizes, piece.polygons.sizes, polygons_.face_count, 3U);
    extend(lists_.uvs, piece.uvs, lists_.uvs.size(), {});
    extend(lists_.normals, piece.normals, lists_.normals.size(), {});
    extend(lists_.colors, piece.colors, positions, kNoColor);
    extend(lists_.uv_indices, piece.uv_indices, corners, kNoIndex);
    extend(lists_.normal_indices, piece.normal_indices, corners, kNoIndex);
    polygons_.face_count += piece.polygons.face_count;
    polygons_.sizes.resize(polygons_.sizes.empty() ? 0 : polygons_.face_count, 3);
  }

  void resolve_relatives(ObjPiece& piece) const {
    const std::array indices = {&piece.polygons.indices, &piece.uv_indices, &piece.normal_indices};
    for (const auto& [list, corner, index, own_count, offset] : piece.relatives) {
      const auto count = static_cast<std::int64_t>(counts()[list] + own_count);
      if (index < -count) {
        text_.fail_at(offset, out_of_range(index, count, kListNouns[list]) + " before this line");
      }
      (*indices[list])[corner] = static_cast<std::uint32_t>(count + index);
    }
  }

  void apply(const ObjPiece::Statement& statement) {
    const std::string& keyword = statement.keyword;
    const std::string& name = statement.name;
    const std::size_t face = polygons_.face_count + statement.faces_before;
    if (keyword == "g") {
      groups_.start(face, name.empty() ? -1 : group_names_.number(name));
    } else if (keyword == "o") {
      objects_.start(face, name.empty() ? -1 : object_names_.number(name));
    } else if (keyword == "s") {
      smoothing_groups_.start(face, statement.smoothing_group);
      has_smoothing_ = true;
    } else if (keyword == "usemtl") {
      materials_.start(face, material_names_.number(name));
    } else if (keyword == "mtllib") {
      libraries_.number(name);
    } else {
      const bool is_curve = keyword == "curv" || keyword == "curv2" || keyword == "surf";
      Skipped& skipped =
          keyword == "l" ? lines_ : (keyword == "p" ? points_ : (is_curve ? curves_ : others_));
      if (skipped.count++ == 0) {
        skipped.first_offset = statement.offset;
        skipped.first_keyword = statement.word;
      }
    }
  }

  /// OBJ declares no counts, so a file that stops before its faces would pass for a point cloud.
  void check_not_cut_short() const {
    if (polygons_.face_count + lines_.count + points_.count + curves_.count != 0) {
      return;
    }
    const auto is_partial = [&](std::size_t count) {
      return count != 0 && count != polygons_.positions.size();
    };
    if (is_partial(lists_.uvs.size()) || is_partial(lists_.normals.size())) {
      text_.fail("the file seems cut short: it has no faces to use its UVs or normals");
    }
    if (!ends_its_last_line_) {
      text_.fail("the file seems cut short: it has no faces, and its last line has no line end");
    }
  }

  /// A library may be named after its materials are used, so this comes last.
  void resolve_materials() {
    if (!libraries_.list.empty()) {
      MtlReader reader(source_, asset_);
      for (const std::string& names : libraries_.list) {
        reader.read(names);
      }
    }
    absl::flat_hash_map<std::string, std::int32_t> defined;
    for (std::size_t i = 0; i < asset_.materials.size(); ++i) {
      defined.try_emplace(asset_.materials[i].name, static_cast<std::int32_t>(i));
    }
    const std::size_t defined_count = asset_.materials.size();
    std::vector<std::int32_t> numbers;
    for (const std::string& name : material_names_.list) {
      if (const auto found = defined.find(name); found != defined.end()) {
        numbers.push_back(found->second);
      } else if (name.empty() || name == "(null)") {
        numbers.push_back(-1);
      } else {
        numbers.push_back(static_cast<std::int32_t>(asset_.materials.size()));
        asset_.materials.push_back({.name = name});
      }
    }
    materials_.renumber(numbers);
    if (const std::size_t undefined = asset_.materials.size() - defined_count; undefined != 0) {
      source_.report.warn("no library defines " + count_of(undefined, "material") +
                          ", starting with " + excerpt(asset_.materials[defined_count].name));
    }
  }

  template <class T>
  void store(BuiltMesh& built, const AttributeKey<Corner, T>& key, const Array<T>& values,
             Array<std::uint32_t>& indices) const {
    if (!indices.empty()) {
      indices.resize(polygons_.indices.size(), kNoIndex);
      built.set(key,
                [&](std::size_t n) { return indices[n] == kNoIndex ? T{} : values[indices[n]]; });
    } else if (polygons_.face_count == 0 && values.size() == polygons_.positions.size()) {
      built.set_by_position(key, [&](std::size_t n) { return values[n]; });
    }
  }

  absl::StatusOr<Asset> build() {
    const bool is_bare = lists_.uvs.empty() && lists_.normals.empty() && lists_.colors.empty() &&
                         groups_.empty() && objects_.empty() && materials_.empty() &&
                         smoothing_groups_.empty();
    ARRIS_ASSIGN(BuiltMesh built, BuiltMesh::from(polygons_, !is_bare, source_));
    store(built, attributes::kUv, lists_.uvs, lists_.uv_indices);
    store(built, attributes::kNormal, lists_.normals, lists_.normal_indices);

    if (!lists_.colors.empty()) {
      lists_.colors.resize(polygons_.positions.size(), kNoColor);
      scale_colors(lists_.colors);
      built.set_by_position(attributes::kColor, [&](std::size_t n) { return lists_.colors[n]; });
    }
    materials_.store(built);
    groups_.store(built);
    objects_.store(built);
    smoothing_groups_.store(built);
    if (lists_.normal_indices.empty() && !smoothing_groups_.empty()) {
      mark_smoothing_borders(built.mesh());
    } else if (lists_.normal_indices.empty() && has_smoothing_ && polygons_.face_count != 0) {
      built.mesh().add_attribute(attributes::kSmoothingGroup);  // "s off" throughout.
    }
    asset_.groups = std::move(group_names_.list);
    asset_.objects = std::move(object_names_.list);
    return std::move(built).into_asset(source_, std::move(asset_));
  }

  const Source& source_;
  TextScanner text_;
  bool ends_its_last_line_;
  bool has_smoothing_ = false;
  Asset asset_;

  ObjLists lists_;
  Polygons& polygons_ = lists_.polygons;
  std::array<ObjPiece::Reach, 3> reaches_;

  Runs<std::int32_t> materials_{attributes::kMaterial};
  Runs<std::int32_t> groups_{attributes::kGroup};
  Runs<std::int32_t> objects_{attributes::kObject};
  Runs<std::uint32_t> smoothing_groups_{attributes::kSmoothingGroup};
  Names material_names_;
  Names group_names_;
  Names object_names_;
  Names libraries_;

  Skipped lines_{"line element"};
  Skipped points_{"point element"};
  Skipped curves_{"free-form element"};
  Skipped others_{"other statement"};
};

}  // namespace

absl::StatusOr<Asset> read_obj(const Source& source) {
  FileBytes decoded;
  return ObjReader(source, without_end_marks(without_byte_order_mark(source.bytes, decoded),
                                             decoded, source.report))
      .read();
}

}  // namespace arris::io
