#include <arris/detail/paths.h>
#include <arris/parallel.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "files/companion_output.h"
#include "formats/block_output.h"
#include "formats/losses.h"
#include "formats/obj/mtl.h"
#include "formats/obj/obj.h"
#include "formats/point_tables.h"
#include "text/words.h"

namespace arris::io {
namespace {

/// What `usemtl` names to end a material, by Blender's custom.
constexpr std::string_view kNoMaterial = "(null)";

/// Names that OBJ can hold and tell apart.
std::vector<std::string> writable_names(const std::vector<std::string>& given,
                                        const std::string& kind, Report& report) {
  // For each name that is taken, the last number that was tried after it.
  std::map<std::string, std::size_t> taken = {{std::string(kNoMaterial), 1}};
  std::vector<std::string> names;
  std::size_t changed = 0;
  std::string example;
  for (const std::string& original : given) {
    std::string stem = single_line(original);
    stem = stem.empty() ? kind : stem;
    std::string name = stem;
    while (!taken.try_emplace(name, 1).second) {
      name = stem + "_" + std::to_string(++taken[stem]);
    }
    if (name != original && !original.empty() && changed++ == 0) {
      example = excerpt(original) + " to " + excerpt(name);
    }
    names.push_back(std::move(name));
  }
  if (changed != 0) {
    report.warn("renamed " + count_of(changed, kind) + " to suit OBJ, such as " + example);
  }
  return names;
}

/// A face attribute that a statement sets for the faces that follow.
struct NamedState {
  std::string_view keyword;
  Column<FaceIndex, const std::int32_t> values;
  std::vector<std::string> names;
  /// What follows the keyword for a face that has none.
  std::string none = {};

  [[nodiscard]] std::int32_t at(FaceIndex face) const {
    return face && !values.empty() ? std::max(values[face], -1) : -1;
  }

  void write(FaceIndex face, Block& out) const {
    const std::int32_t value = at(face);
    out << keyword;
    if (value < 0) {
      out << none;
    } else if (static_cast<std::size_t>(value) < names.size()) {
      out << ' ' << names[value];
    } else {
      out << " unnamed_" << value;
    }
    out << '\n';
  }
};

/// An index as text, which is copied whole.
struct Digits {
  std::array<char, 11> text;
  std::uint8_t length;
};

/// The text of 1 to `count`. Faces name most of them a dozen times or more.
Array<Digits> spell_indices(std::size_t count, const Context& context) {
  Array<Digits> indices(count);
  parallel_for(context, count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t n = begin; n < end; ++n) {
      char* const text = indices[n].text.data();
      indices[n].length = static_cast<std::uint8_t>(
          std::to_chars(text, text + sizeof(Digits::text), static_cast<std::uint32_t>(n + 1)).ptr -
          text);
    }
  });
  return indices;
}

class ObjWriter {
 public:
  ObjWriter(const Mesh& mesh, const Asset& asset, const Target& target)
      : mesh_(mesh),
        asset_(asset),
        target_(target),
        tables_(mesh, target.context),
        faces_(faces_in_runs(mesh)),
        indices_(spell_indices(faces_.empty()
                                   ? 0
                                   : std::max({mesh.point_count(), tables_.uvs.values.size(),
                                               tables_.normals.values.size()}),
                               target.context)),
        smoothing_groups_(mesh.raw_values(attributes::kSmoothingGroup)) {
    std::vector<std::string> material_names;
    material_names.reserve(asset.materials.size());
    for (const Material& material : asset.materials) {
      material_names.push_back(material.name);
    }
    states_ = {{
        {"o", mesh.raw_values(attributes::kObject),
         writable_names(asset.objects, "object", target.report)},
        {"g", mesh.raw_values(attributes::kGroup),
         writable_names(asset.groups, "group", target.report)},
        {"usemtl", mesh.raw_values(attributes::kMaterial),
         writable_names(material_names, "material", target.report), " " + std::string(kNoMaterial)},
    }};
  }

  absl::Status write() {
    note_losses();
    ARRIS_ASSIGN(BlockOutput file,
                 BlockOutput::open(target_, mesh_.point_count() + tables_.uvs.values.size() +
                                                tables_.normals.values.size() + faces_.size()));
    file.write("# Written by arris\n");
    if (!asset_.materials.empty()) {
      // Readers take a backslash in a file's name for a slash.
      std::string name = single_line(detail::as_text(target_.path.stem()) + ".mtl");
      std::replace(name.begin(), name.end(), '\\', '_');
      name.resize(name.size() - std::strlen(".mtl"));
      ARRIS_ASSIGN(std::string text, format_mtl(asset_, states_.back().names, target_));
      ARRIS_ASSIGN(const CompanionFile library,
                   add_companion(name, ".mtl", std::move(text), target_));
      file.write("mtllib " + library.name + "\n# Its checksum: " + library.stamp + "\n");
    }
    ARRIS_TRY(file.write_rows(mesh_.point_count(), [&](auto begin, auto end, Block& out) {
      write_points(begin, end, out);
    }));
    ARRIS_TRY(write_list(file, "vt ", tables_.uvs.values));
    ARRIS_TRY(write_list(file, "vn ", tables_.normals.values));
    return file.write_rows(faces_.size(),
                           [&](auto begin, auto end, Block& out) { write_faces(begin, end, out); });
  }

 private:
  void note_losses() const {
    target_.losses.add_attributes(mesh_, [&](Element element, const AttributeColumn& column) {
      const std::string& name = column.name();
      if (element == Element::edge && name == attributes::kSharp.name) {
        return !tables_.normals.empty() || !smoothing_groups_.empty();
      }
      return StandardTables::covers(element, column) ||
             (element == Element::face &&
              (name == attributes::kMaterial.name || name == attributes::kGroup.name ||
               name == attributes::kObject.name || name == attributes::kSmoothingGroup.name));
    });
    const Array<Vec4f>& colors = tables_.colors.values;
    if (tables_.colors.has_seams()) {
      target_.losses.add("several colours at one point");
    }
    if (std::any_of(colors.begin(), colors.end(), [](const Vec4f& c) { return c.w != 1; })) {
      target_.losses.add("the alpha of colours");
    }
  }

  template <class T>
  static absl::Status write_list(BlockOutput& file, std::string_view keyword,
                                 const Array<T>& values) {
    return file.write_rows(values.size(), [&](std::uint32_t begin, std::uint32_t end, Block& out) {
      for (std::uint32_t n = begin; n < end; ++n) {
        out << keyword << values[n] << '\n';
      }
    });
  }

  void write_points(std::uint32_t begin, std::uint32_t end, Block& out) const {
    for (std::uint32_t n = begin; n < end; ++n) {
      out << "v " << mesh_.raw().position(tables_.numbers.point(n));
      if (!tables_.colors.empty()) {
        out << ' ' << tables_.colors.values[n].xyz();
      }
      out << '\n';
    }
  }

  void write_faces(std::uint32_t begin, std::uint32_t end, Block& out) const {
    // Gathering first lets the cache misses overlap, which formatting between them would prevent.
    const FaceCorners gathered(mesh_.raw(), tables_.numbers, {faces_.data() + begin, end - begin});
    for (const NumberedCorner corner : gathered.all()) {
      ARRIS_PREFETCH(&indices_[corner.number]);
    }
    for (std::uint32_t n = begin; n < end; ++n) {
      write_states(n == 0 ? FaceIndex{} : faces_[n - 1], faces_[n], out);
      const std::span<const NumberedCorner> corners = gathered.of(n - begin);
      out.append(3 * kNumberRoom * corners.size(), [&](char* at) {
        *at++ = 'f';
        for (const NumberedCorner corner : corners) {
          at = put_corner(at, corner);
        }
        *at++ = '\n';
        return at;
      });
    }
  }

  char* put_corner(char* at, NumberedCorner corner) const {
    const auto put = [&](char before, std::uint32_t position) {
      const Digits& digits = indices_[position];
      *at = before;
      std::memcpy(at + 1, &digits, sizeof(digits));
      at += 1 + digits.length;
    };
    put(' ', corner.number);
    if (!tables_.uvs.empty()) {
      put('/', tables_.uvs.position(corner));
    } else if (!tables_.normals.empty()) {
      *at++ = '/';
    }
    if (!tables_.normals.empty()) {
      put('/', tables_.normals.position(corner));
    }
    return at;
  }

  void write_states(FaceIndex before, FaceIndex face, Block& out) const {
    for (const NamedState& state : states_) {
      if (state.at(before) != state.at(face)) {
        state.write(face, out);
      }
    }
    if (!smoothing_groups_.empty() &&
        (!before || smoothing_groups_[before] != smoothing_groups_[face])) {
      const std::uint32_t group = smoothing_groups_[face];
      (group == 0 ? out << "s off" : out << "s " << group) << '\n';
    }
  }

  const Mesh& mesh_;
  const Asset& asset_;
  const Target& target_;
  StandardTables tables_;
  Array<FaceIndex> faces_;
  Array<Digits> indices_;
  Column<FaceIndex, const std::uint32_t> smoothing_groups_;
  std::array<NamedState, 3> states_;
};

}  // namespace

absl::Status write_obj(const Mesh& mesh, const Asset& asset, const Target& target) {
  return ObjWriter(mesh, asset, target).write();
}

}  // namespace arris::io
