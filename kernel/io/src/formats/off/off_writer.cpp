#include <algorithm>
#include <charconv>

#include "formats/block_output.h"
#include "formats/losses.h"
#include "formats/off/off.h"
#include "formats/point_tables.h"

namespace arris::io {
namespace {

/// Readers tell the range of 0 to 1 from that of 0 to 255 by the decimal point.
void write_color(const Vec4f& color, Block& out) {
  constexpr float kNegligible = 1e-9F;
  for (const float channel : {color.x, color.y, color.z, color.w}) {
    if (channel > kNegligible && channel < 1) {
      (out << ' ').append(kNumberRoom, [&](char* at) {
        return std::to_chars(at, at + kNumberRoom, channel, std::chars_format::fixed).ptr;
      });
    } else {
      out << (channel >= 1 ? " 1.0" : " 0.0");
    }
  }
}

}  // namespace

absl::Status write_off(const Mesh& mesh, const Asset& /*asset*/, const Target& target) {
  const RawMesh raw = mesh.raw();
  const StandardTables tables(mesh, target.context);
  const auto face_colors = mesh.raw_values(attributes::kFaceColor);
  const bool with_normals = !tables.normals.empty() && !tables.normals.has_seams();
  const bool with_uvs = !tables.uvs.empty() && !tables.uvs.has_seams();
  const bool with_colors = !tables.colors.empty();
  target.losses.add_attributes(mesh, [&](Element element, const AttributeColumn& column) {
    return StandardTables::covers(element, column) ||
           (element == Element::face && column.name() == attributes::kFaceColor.name);
  });
  if (tables.normals.has_seams()) {
    target.losses.add("normals with hard edges");
  }
  if (tables.uvs.has_seams()) {
    target.losses.add("UVs with seams");
  }
  if (tables.colors.has_seams()) {
    target.losses.add("several colours at one point");
  }

  ARRIS_ASSIGN(BlockOutput file, BlockOutput::open(target, mesh.point_count() + raw.face_slots()));
  Block header;
  header << (with_uvs ? "ST" : "") << (with_colors ? "C" : "") << (with_normals ? "N" : "")
         << "OFF\n"
         << mesh.point_count() << ' ' << mesh.face_count() << " 0\n";
  file.write(header.view());
  ARRIS_TRY(file.write_rows(mesh.point_count(), [&](auto begin, auto end, Block& out) {
    for (std::uint32_t n = begin; n < end; ++n) {
      out << raw.position(tables.numbers.point(n));
      if (with_normals) {
        out << ' ' << tables.normals.values[n];
      }
      if (with_colors) {
        write_color(tables.colors.values[n], out);
      }
      if (with_uvs) {
        out << ' ' << tables.uvs.values[n];
      }
      out << '\n';
    }
  }));
  return file.write_rows(raw.face_slots(), [&](std::uint32_t begin, std::uint32_t end, Block& out) {
    for (FaceIndex face{begin}; face.value < end; ++face.value) {
      if (!raw.is_live(face)) {
        continue;
      }
      out << corner_count(raw, face);
      for (const PointIndex point : raw.points(face)) {
        out << ' ' << tables.numbers.of(point);
      }
      if (!face_colors.empty()) {
        write_color(face_colors[face], out);
      }
      out << '\n';
    }
  });
}

}  // namespace arris::io
