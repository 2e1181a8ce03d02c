#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/new_faces.h>

#include <algorithm>

#include "face_normals.h"

namespace arris {
namespace {

class NewFaceShader {
 public:
  NewFaceShader(Mesh& mesh, std::span<const Face> faces)
      : mesh_(mesh),
        raw_(mesh.raw()),
        faces_(faces),
        is_new_(raw_.face_slots()),
        normals_(face_normals(raw_)) {
    for (const Face face : faces) {
      is_new_[mesh.index(face).value] = true;
    }
  }

  void flag_edges(Angle angle) {
    for (const Face face : faces_) {
      for (const HalfEdgeIndex h : raw_.corners(face.index())) {
        if (const HalfEdgeIndex other = across(raw_, h);
            other && angle_between(normals_[face.index()], normals_[raw_.face(other)]) >
                         angle.radians() + 1e-6) {
          const auto sharp = mesh_.raw_values(mesh_.add_attribute(attributes::kSharp));
          sharp[edge_of(h)] = sharp[edge_of(other)] = true;
        }
      }
    }
  }

  void set_normals(Column<CornerIndex, Vec3f> normals) {
    std::vector<bool> is_done(raw_.half_edge_slots());
    for (const Face face : faces_) {
      for (const CornerIndex first : raw_.corners(face.index())) {
        if (is_done[first.value]) {
          continue;
        }
        const Vec3 of_older = gather_fan(first, normals);
        Vec3 sum;
        for (const CornerIndex c : fan_) {
          sum += normals_[raw_.face(c)] *
                 angle_between(raw_.position(twin(c)) - raw_.position(c),
                               raw_.position(raw_.prev(c)) - raw_.position(c));
        }
        const Vec3 normal = normalized(
            of_older, normalized(sum, normalized(normals[first].as<Vec3>(), Vec3{0, 0, 1})));
        for (const CornerIndex c : fan_) {
          normals[c] = normal.as<Vec3f>();
          is_done[c.value] = true;
        }
      }
    }
  }

  void set_tangents(Column<CornerIndex, Vec4f> tangents) {
    const Mesh& mesh = mesh_;
    const auto normals = mesh.raw_values(attributes::kNormal);
    const auto sets = mesh.raw_values(attributes::kTangentUvSet);
    FaceTriangles triangles(raw_);
    for (const Face face : faces_) {
      const std::uint32_t set = sets.empty() ? 0 : sets[face.index()];
      const std::string name = "uv" + (set == 0 ? std::string() : std::to_string(set));
      const auto uvs = mesh.raw_values(AttributeKey<Corner, Vec2f>{name});
      Vec3 along_u;
      double uv_area = 0;
      for (const auto [a, b, c] :
           uvs.empty() ? std::span<const FaceTriangles::Corners>() : triangles.of(face.index())) {
        const Vec2f s = uvs[b] - uvs[a];
        const Vec2f t = uvs[c] - uvs[a];
        along_u += (double{t.y} * (raw_.position(b) - raw_.position(a))) -
                   (double{s.y} * (raw_.position(c) - raw_.position(a)));
        uv_area += (double{s.x} * t.y) - (double{s.y} * t.x);
      }
      const double sign = uv_area < 0 ? -1 : 1;
      for (const CornerIndex c : raw_.corners(face.index())) {
        const Vec3 normal = normals.empty() ? normals_[face.index()] : normals[c].as<Vec3>();
        const auto tangent =
            normalized(sign * (along_u - (dot(along_u, normal) * normal)), perpendicular(normal))
                .as<Vec3f>();
        tangents[c] = {tangent.x, tangent.y, tangent.z, static_cast<float>(sign)};
      }
    }
  }

  /// A morph's offsets were for the normals of the faces that these were copied from.
  void clear_morph_shading() {
    for (AttributeColumn& column : mesh_.attributes<Corner>().columns()) {
      if (const Meaning meaning = column.rules().meaning;
          column.type() == ValueType::vec3f &&
          (meaning == Meaning::normal_offset || meaning == Meaning::tangent_offset)) {
        for (const Face face : faces_) {
          std::ranges::for_each(raw_.corners(face.index()),
                                [&](CornerIndex c) { column.values<Vec3f>()[c.value] = {}; });
        }
      }
    }
  }

 private:
  /// Gathers the new corners that are smooth with one, and returns the sum of the older normals at
  /// the two ends of their run.
  Vec3 gather_fan(CornerIndex first, Column<CornerIndex, Vec3f> normals) {
    const auto sharp = std::as_const(mesh_).raw_values(attributes::kSharp);
    fan_.assign(1, first);
    Vec3 of_older;
    for (const bool is_clockwise : {true, false}) {
      for (CornerIndex c = first;;) {
        const HalfEdgeIndex side = is_clockwise ? c : raw_.prev(c);
        const HalfEdgeIndex other = across(raw_, side);
        if (!other || (!sharp.empty() && (sharp[edge_of(side)] || sharp[edge_of(other)]))) {
          break;
        }
        c = is_clockwise ? raw_.next(other) : other;
        if (c == first) {
          return of_older;
        }
        if (!is_new_[raw_.face(c).value]) {
          of_older += normals[c].as<Vec3>();
          break;
        }
        fan_.push_back(c);
      }
    }
    return of_older;
  }

  Mesh& mesh_;
  RawMesh raw_;
  std::span<const Face> faces_;
  std::vector<bool> is_new_;
  IndexedArray<FaceIndex, Vec3> normals_;
  std::vector<CornerIndex> fan_;
};

}  // namespace

void shade_new_faces(Mesh& mesh, std::span<const Face> faces, Angle angle) {
  NewFaceShader shader(mesh, faces);
  shader.flag_edges(angle);
  if (const auto normal = mesh.find_attribute(attributes::kNormal)) {
    shader.set_normals(mesh.raw_values(normal));
  }
  if (const auto tangent = mesh.find_attribute(attributes::kTangent)) {
    shader.set_tangents(mesh.raw_values(tangent));
  }
  shader.clear_morph_shading();
  mesh.attributes<Point>().remove(attributes::kDisplacementNormal.name);
}

}  // namespace arris
