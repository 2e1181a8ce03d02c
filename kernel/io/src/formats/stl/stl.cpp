#include "formats/stl/stl.h"

#include <arris/equal_positions.h>
#include <arris/polygon.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "files/input_files.h"
#include "files/input_limits.h"
#include "formats/binary.h"
#include "formats/block_output.h"
#include "formats/losses.h"
#include "formats/point_tables.h"
#include "formats/polygons.h"
#include "text/encoding.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kHeaderBytes = kTitleBytes + 4;
/// A normal, three corners and two spare bytes.
constexpr std::size_t kTriangleBytes = 50;

template <class T>
void join_equal_positions(const Array<Vector3<T>>& soup, Polygons& polygons) {
  polygons.indices = first_equal_positions(std::span<const Vector3<T>>(soup));
  polygons.positions = keep_first_positions(std::span<const Vector3<T>>(soup), polygons.indices);
}

std::size_t claimed_triangles(std::string_view bytes) {
  return load<std::uint32_t>(bytes.data() + kTitleBytes, std::endian::little);
}

absl::StatusOr<Asset> read_binary(const Source& source) {
  const std::string_view bytes = source.bytes;
  if (bytes.size() < kHeaderBytes) {
    throw BadInput(
        "not an STL file: it is not text that starts with \"solid\", and is too short "
        "to be binary");
  }
  const std::size_t count = claimed_triangles(bytes);
  const std::size_t room = (bytes.size() - kHeaderBytes) / kTriangleBytes;
  if (count > room || (count == 0 && room != 0)) {
    throw BadInput("cut short, or not an STL file: as binary it claims " +
                   count_of(count, "triangle") + ", but its size is that of " +
                   std::to_string(room));
  }
  if (const std::size_t extra = bytes.size() - kHeaderBytes - count * kTriangleBytes; extra != 0) {
    source.report.warn("left out " + count_of(extra, "byte") + " after the " +
                       count_of(count, "triangle") + " that the header declares");
  }
  Array<Vec3f> soup(3 * count);
  bool spare_bytes_vary = false;
  const char* const body = bytes.data() + kHeaderBytes;
  for (std::size_t t = 0; t < count; ++t) {
    const char* const record = body + t * kTriangleBytes;
    const auto number = [&](std::size_t i) {
      return load<float>(record + 4 * i, std::endian::little);
    };
    for (std::size_t c = 0; c < 3; ++c) {
      soup[3 * t + c] = {number(3 * c + 3), number(3 * c + 4), number(3 * c + 5)};
      if (!is_finite(soup[3 * t + c])) {
        throw BadInput("triangle " + std::to_string(t + 1) +
                       ": a coordinate is not a finite number");
      }
    }
    spare_bytes_vary = spare_bytes_vary || record[48] != body[48] || record[49] != body[49];
  }
  if (spare_bytes_vary) {
    source.report.warn("left out the triangles' spare bytes, which some programs use for colours");
  }
  ARRIS_TRY(source.context.checkpoint(kParsingShare / 2));
  Polygons polygons;
  polygons.face_count = count;
  join_equal_positions(soup, polygons);
  soup = Array<Vec3f>();
  ARRIS_ASSIGN(BuiltMesh built, BuiltMesh::from(polygons, false, source));
  return std::move(built).into_asset(source);
}

/// Takes the next word, on any line, if it is this one.
bool take(TextScanner& text, std::string_view keyword) {
  text.more_in_file();
  if (!same_word(text.rest().substr(0, keyword.size()), keyword)) {
    return false;
  }
  TextScanner after = text;
  after.advance(keyword.size());
  if (after.at_word_end()) {
    text = after;
    return true;
  }
  return false;
}

void expect(TextScanner& text, std::string_view keyword) {
  if (!take(text, keyword)) {
    text.fail_expecting(excerpt(keyword));
  }
}

/// Takes "endloop" or "end loop", and the like.
bool take_end(TextScanner& text, std::string_view what, std::string_view joined) {
  return take(text, joined) || (take(text, "end") && take(text, what));
}

/// Reads what follows "facet". Its normal only repeats the winding, and is often zero or NaN.
void read_facet(TextScanner& text, Array<Vec3>& soup, Polygons& polygons) {
  if (take(text, "normal")) {
    for (int axis = 0; axis < 3 && text.more_on_line(); ++axis) {
      text.any_number();
    }
  }
  if (!take(text, "outerloop")) {
    expect(text, "outer");
    expect(text, "loop");
  }
  std::size_t corners = 0;
  for (; take(text, "vertex"); ++corners) {
    if (corners == kMaxCornersPerFace) {
      text.fail(too_many_corners());
    }
    soup.push_back({text.finite_number(), text.finite_number(), text.finite_number()});
  }
  if (corners < 3) {
    text.fail_expecting("\"vertex\"");
  }
  if (!take_end(text, "loop", "endloop")) {
    text.fail_expecting("\"endloop\"");
  }
  if (!take_end(text, "facet", "endfacet")) {
    text.fail_expecting("\"endfacet\"");
  }
  polygons.end_face(corners);
}

absl::StatusOr<Asset> read_text(const Source& source, TextScanner text) {
  Asset asset;
  Polygons polygons;
  Array<Vec3> soup;
  Array<std::int32_t> solids;
  while (text.more_in_file()) {
    expect(text, "solid");
    asset.objects.push_back(text.name());
    while (take(text, "facet")) {
      read_facet(text, soup, polygons);
      if (polygons.face_count % kCheckpointInterval == 0) {
        ARRIS_TRY(source.context.checkpoint(kParsingShare * text.progress()));
      }
    }
    if (!take_end(text, "solid", "endsolid")) {
      text.fail_expecting(R"("facet" or "endsolid")");
    }
    text.skip_line();
    solids.resize(polygons.face_count, static_cast<std::int32_t>(asset.objects.size() - 1));
  }
  join_equal_positions(soup, polygons);
  soup = Array<Vec3>();
  const bool has_several = asset.objects.size() > 1;
  ARRIS_ASSIGN(BuiltMesh built, BuiltMesh::from(polygons, has_several, source));
  if (has_several) {
    built.set(attributes::kObject, [&](std::size_t face) { return solids[face]; });
  } else {
    asset.objects.clear();
  }
  return std::move(built).into_asset(source, std::move(asset));
}

void write_triangle(const std::array<Vec3, 3>& corners, bool as_text, Block& out) {
  const Vec3f normal = unit_normal(cross(corners[1] - corners[0], corners[2] - corners[0]));
  if (as_text) {
    out << "facet normal " << normal << "\n outer loop\n";
    for (const Vec3& corner : corners) {
      out << "  vertex " << corner << '\n';
    }
    out << " endloop\nendfacet\n";
    return;
  }
  for (const Vec3f& v :
       {normal, corners[0].as<Vec3f>(), corners[1].as<Vec3f>(), corners[2].as<Vec3f>()}) {
    for (int axis = 0; axis < 3; ++axis) {
      out.put_binary(v[axis], std::endian::little);
    }
  }
  out.put_binary(std::uint16_t{0}, std::endian::little);
}

/// Triangulates faces, keeping its scratch space from one to the next.
class FaceWriter {
 public:
  void write(RawMesh raw, FaceIndex face, bool as_text, Block& out) {
    corners_.clear();
    for (const PointIndex point : raw.points(face)) {
      corners_.push_back(raw.position(point));
    }
    triangles_.clear();
    if (corners_.size() == 3) {
      triangles_.push_back({0, 1, 2});
    } else {
      triangulate_polygon(corners_, triangles_);
    }
    for (const auto [a, b, c] : triangles_) {
      write_triangle({corners_[a], corners_[b], corners_[c]}, as_text, out);
    }
  }

 private:
  std::vector<Vec3> corners_;
  std::vector<CornerTriple> triangles_;
};

/// Each object becomes a solid.
absl::Status write_text(const Mesh& mesh, const Asset& asset, BlockOutput& file) {
  const Array<FaceIndex> faces = faces_in_runs(mesh);
  const auto objects = mesh.raw_values(attributes::kObject);
  const auto object_at = [&](std::size_t n) {
    return n < faces.size() && !objects.empty() ? objects[faces[n]] : -1;
  };
  const auto name_at = [&](std::size_t n) {
    const auto object = static_cast<std::size_t>(object_at(n));
    return object < asset.objects.size() ? single_line(asset.objects[object]) : "mesh";
  };
  file.write("solid " + name_at(0) + "\n");
  ARRIS_TRY(file.write_rows(faces.size(), [&](std::uint32_t begin, std::uint32_t end, Block& out) {
    FaceWriter writer;
    for (std::uint32_t n = begin; n < end; ++n) {
      if (n != 0 && object_at(n) != object_at(n - 1)) {
        out << "endsolid " << name_at(n - 1) << "\nsolid " << name_at(n) << '\n';
      }
      writer.write(mesh.raw(), faces[n], true, out);
    }
  }));
  file.write("endsolid " + name_at(faces.size() - 1) + "\n");
  return absl::OkStatus();
}

absl::Status write_binary(RawMesh raw, BlockOutput& file) {
  std::uint32_t triangles = 0;
  for (const FaceIndex face : raw.faces()) {
    triangles += corner_count(raw, face) - 2;
  }
  std::string title = "Binary STL written by arris";
  title.resize(kTitleBytes);
  Block header;
  (header << title).put_binary(triangles, std::endian::little);
  file.write(header.view());
  return file.write_rows(raw.face_slots(), [&](std::uint32_t begin, std::uint32_t end, Block& out) {
    FaceWriter writer;
    for (FaceIndex face{begin}; face.value < end; ++face.value) {
      if (raw.is_live(face)) {
        writer.write(raw, face, false, out);
      }
    }
  });
}

}  // namespace

absl::StatusOr<Asset> read_stl(const Source& source) {
  // Binary files often start with "solid" too, so the size decides first.
  const std::string_view bytes = source.bytes;
  if (bytes.size() >= kHeaderBytes &&
      bytes.size() == kHeaderBytes + claimed_triangles(bytes) * kTriangleBytes) {
    return read_binary(source);
  }
  FileBytes decoded;
  Report of_text;
  const std::string_view content =
      without_end_marks(without_byte_order_mark(bytes, decoded), decoded, of_text);
  const bool has_zeros = content.substr(0, 8 * kTriangleBytes).find('\0') != std::string_view::npos;
  const bool looks_like_text =
      lower_case(content.substr(0, 8 * kTriangleBytes)).find("solid") != std::string::npos;
  if (!looks_like_text || has_zeros) {
    return read_binary(source);
  }
  source.report.merge(of_text);
  return read_text(source, TextScanner(content));
}

absl::Status write_stl(const Mesh& mesh, const Asset& asset, const Target& target) {
  const RawMesh raw = mesh.raw();
  const bool as_text = target.options.text;
  target.losses.add_attributes(mesh, [&](Element element, const AttributeColumn& column) {
    // Every edge of an STL is sharp.
    return (element == Element::edge && column.name() == attributes::kSharp.name) ||
           (as_text && element == Element::face && column.name() == attributes::kObject.name);
  });
  for (const PointIndex point : raw.points()) {
    if (!raw.vertex(point)) {
      target.losses.add("points that no face uses");
      break;
    }
  }
  if (!as_text) {
    ARRIS_TRY(check_float_positions(mesh, target.report));
  }
  ARRIS_ASSIGN(BlockOutput file, BlockOutput::open(target, mesh.face_count()));
  return as_text ? write_text(mesh, asset, file) : write_binary(raw, file);
}

}  // namespace arris::io
