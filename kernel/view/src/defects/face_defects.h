#pragma once

#include <arris/measure.h>
#include <arris/mesh.h>
#include <arris/tiny_faces.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace arris::view {

struct FaceShape {
  Vec3 normal;
  /// The diagonal of its bounds.
  double size;
  bool is_degenerate;
};

/// The tests of `find_defects` that look at one face. `Across` maps a corner to the corner that
/// runs the other way along its edge, or to null.
template <class Across>
class FaceInspector {
 public:
  FaceInspector(const Mesh& mesh, const Across& across)
      : raw_(mesh.raw()),
        across_(across),
        normals_(mesh.raw_values(attributes::kNormal)),
        tangents_(mesh.raw_values(attributes::kTangent)),
        uvs_(mesh.raw_values(attributes::kUv)),
        tangent_sets_(mesh.raw_values(attributes::kTangentUvSet)) {
    if (!uvs_.empty()) {
      windings_.resize(raw_.face_slots());
      for (const FaceIndex face : raw_.faces()) {
        windings_[face.value] = {uv_winding(face, kAsIs), uv_winding(face, 0), uv_winding(face, 1)};
      }
    }
  }

  [[nodiscard]] FaceShape shape_of(FaceIndex face) const {
    Bounds box;
    for (const CornerIndex corner : raw_.corners(face)) {
      box.add(raw_.position(corner));
    }
    const Vec3 area = vector_area(raw_, face);
    const double size = box.diagonal();
    return {normalized(area), size, has_no_area(length(area), size)};
  }

  /// Whether none of its corners has a counterpart after welding.
  [[nodiscard]] bool welds_away(FaceIndex face, std::span<const CornerIndex> welded) const {
    return std::ranges::none_of(raw_.corners(face),
                                [&](CornerIndex corner) { return bool{welded[corner.value]}; });
  }

  [[nodiscard]] bool has_opposed_normal(FaceIndex face, Vec3 face_normal) const {
    return !normals_.empty() && std::ranges::any_of(raw_.corners(face), [&](CornerIndex corner) {
      const Vec3 normal = normalized(Vec3::from(normals_[corner]));
      return normal == Vec3{} || dot(normal, face_normal) < -kSlack;
    });
  }

  [[nodiscard]] bool has_bad_tangent(FaceIndex face) const {
    if (tangents_.empty()) {
      return false;
    }
    // The triangles of a larger face may differ in their UV winding.
    const int winding = uvs_.empty() || !raw_.is_triangle(face) ||
                                (!tangent_sets_.empty() && tangent_sets_[face] != 0)
                            ? 0
                            : windings_[face.value].as_is;
    return std::ranges::any_of(raw_.corners(face), [&](CornerIndex corner) {
      const Vec4f tangent = tangents_[corner];
      const Vec3f normal = normals_.empty() ? Vec3f{} : normalized(normals_[corner]);
      return !(std::abs(length(tangent.xyz()) - 1) <= kSlack) || std::abs(tangent.w) != 1 ||
             std::abs(dot(tangent.xyz(), normal)) > 5 * kSlack ||
             tangent.w * static_cast<float>(winding) < 0;
    });
  }

  /// A large face in an atlas spans much of the texture too. One that straddles the wrap of
  /// coordinate `axis` also runs against a neighbour whose UVs it shares, until it is unwrapped.
  [[nodiscard]] bool straddles(FaceIndex face, int axis) const {
    if (uvs_.empty() || !windings_[face.value].turns_over(axis)) {
      return false;
    }
    return std::ranges::any_of(raw_.corners(face), [&](CornerIndex corner) {
      const CornerIndex other = across_(corner);
      if (!other || uvs_[corner] != uvs_[raw_.next(other)] ||
          uvs_[other] != uvs_[raw_.next(corner)]) {
        return false;
      }
      const Windings& neighbor = windings_[raw_.face(other).value];
      return !neighbor.turns_over(axis) && neighbor.as_is == -windings_[face.value].as_is;
    });
  }

 private:
  // Leaves room for directions stored in eight bits.
  static constexpr float kSlack = 0.02F;
  static constexpr int kAsIs = -1;

  /// The signs of a face's UV area, as it is and with u or v unwrapped.
  struct Windings {
    int as_is;
    int without_u_wrap;
    int without_v_wrap;

    [[nodiscard]] bool turns_over(int axis) const {
      return as_is * (axis == 0 ? without_u_wrap : without_v_wrap) < 0;
    }
  };

  /// 0 where rounding could decide the sign, or the face is not one that unwrapping would shrink.
  [[nodiscard]] int uv_winding(FaceIndex face, int unwrapped_axis) const {
    const auto plain = [&](CornerIndex corner) { return Vec3{uvs_[corner].x, uvs_[corner].y, 0}; };
    Bounds box;
    for (const CornerIndex corner : raw_.corners(face)) {
      box.add(plain(corner));
    }
    if (unwrapped_axis != kAsIs && box.size()[unwrapped_axis] >= 1) {
      return 0;
    }
    const auto place = [&](CornerIndex corner) {
      Vec3 uv = plain(corner) - box.max;
      if (unwrapped_axis != kAsIs && uv[unwrapped_axis] < -0.5) {
        uv[unwrapped_axis] += 1;
      }
      return uv;
    };
    double area = 0;
    for (const CornerIndex corner : raw_.corners(face)) {
      area += cross(place(corner), place(raw_.next(corner))).z;
    }
    const double doubt = 1e-6 * box.diagonal() * (1 + length(box.max));
    return area > doubt ? 1 : area < -doubt ? -1 : 0;
  }

  RawMesh raw_;
  const Across& across_;
  Column<CornerIndex, const Vec3f> normals_;
  Column<CornerIndex, const Vec4f> tangents_;
  Column<CornerIndex, const Vec2f> uvs_;
  Column<FaceIndex, const std::uint32_t> tangent_sets_;
  std::vector<Windings> windings_;
};

}  // namespace arris::view
