#include "edge_traits.h"

#include <arris/measure.h>

#include <arris/parallel.h>
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cstring>

#include "face_normals.h"

namespace arris::remodel {
namespace {

/// Normals within about a degree are the same to the eye, and exporters round them differently.
constexpr float kSameNormal = 0.9998F;

/// Nearly all rows that are compared have the same bytes, which is quicker to see.
bool breaks(const AttributeColumn& column, std::uint32_t a, std::uint32_t b) {
  const std::span<const std::byte> first = column.bytes(a);
  const std::span<const std::byte> second = column.bytes(b);
  bool is_same = first.size() % 4 == 0;
  for (std::size_t n = 0; n + 4 <= first.size(); n += 4) {
    is_same &= std::memcmp(&first[n], &second[n], 4) == 0;
  }
  return !is_same && !column.equal(a, b);
}

class BreakFinder {
 public:
  explicit BreakFinder(const Mesh& mesh)
      : mesh_(mesh),
        raw_(mesh.raw()),
        normals_(mesh.raw_values(attributes::kNormal)),
        tangents_(mesh.raw_values(attributes::kTangent)) {
    for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
      if (!is_shading(column)) {
        seamed_.push_back(&column);
      }
    }
  }

  [[nodiscard]] Traits between(HalfEdgeIndex h, HalfEdgeIndex other) const {
    Traits traits = at_end(h, raw_.next(other)) | at_end(raw_.next(h), other);
    if ((traits & kShading) != 0 && is_flat(h) && is_flat(other)) {
      traits ^= kShading | kFaceted;
    }
    const auto differs = [&](const AttributeColumn& column) {
      return breaks(column, raw_.face(h).value, raw_.face(other).value);
    };
    if (std::ranges::any_of(mesh_.attributes<Face>().columns(), differs)) {
      traits |= kRegion;
    }
    return traits;
  }

  [[nodiscard]] Traits at_end(CornerIndex a, CornerIndex b) const {
    const auto differs = [&](const AttributeColumn* column) {
      return breaks(*column, a.value, b.value);
    };
    const bool is_seam =
        std::ranges::any_of(seamed_, differs) ||
        (!tangents_.empty() && tangents_[a].w != tangents_[b].w) ||
        (raw_.origin(a) != raw_.origin(b) &&
         !mesh_.attributes<Vertex>().equal(raw_.origin(a).value, raw_.origin(b).value));
    return (is_seam ? kSeam : 0) | (!normals_.empty() && !shade_alike(a, b) ? kShading : 0);
  }

 private:
  [[nodiscard]] bool shade_alike(CornerIndex a, CornerIndex b) const {
    return normals_[a] == normals_[b] ||
           dot(normalized(normals_[a]), normalized(normals_[b])) > kSameNormal;
  }

  [[nodiscard]] bool is_flat(CornerIndex c) const {
    return shade_alike(c, raw_.next(c)) && shade_alike(c, raw_.prev(c));
  }

  const Mesh& mesh_;
  RawMesh raw_;
  Column<CornerIndex, const Vec3f> normals_;
  Column<CornerIndex, const Vec4f> tangents_;
  std::vector<const AttributeColumn*> seamed_;
};

}  // namespace

EdgeTraits find_creases(const Mesh& mesh, const MateTable& mates) {
  const RawMesh raw = mesh.raw();
  const auto sharp = mesh.raw_values(attributes::kSharp);
  EdgeTraits traits(raw.edge_slots(), 0);
  for (const EdgeIndex e : raw.edges()) {
    if (traits[e] == kEcho) {
      continue;
    }
    bool is_sharp = !sharp.empty() && sharp[e];
    for (EdgeIndex mate = mates.next(e); mate != e; mate = mates.next(mate)) {
      traits[mate] = kEcho;
      is_sharp = is_sharp || (!sharp.empty() && sharp[mate]);
    }
    if (mates.next(e) != e) {
      traits[e] = raw.is_border(e) && mates.across(inner_side(raw, e)) ? kCut : kBranch;
    } else if (raw.is_border(e)) {
      traits[e] = kOpen;
    }
    traits[e] |= is_sharp ? kSharp : 0;
  }
  return traits;
}

void add_value_breaks(const Mesh& mesh, const MateTable& mates, double longest_dart,
                      EdgeTraits& traits, const Context& context) {
  if (mesh.attributes<Corner>().empty() && mesh.attributes<Face>().empty() &&
      mesh.attributes<Vertex>().empty()) {
    return;
  }
  const RawMesh raw = mesh.raw();
  const BreakFinder finder(mesh);
  parallel_for_each<EdgeIndex>(context, raw, [&](EdgeIndex e) {
    if ((traits[e] & (kOpen | kBranch | kEcho)) != 0) {
      return;
    }
    const HalfEdgeIndex h = inner_side(raw, e);
    const HalfEdgeIndex other = mates.across(h);
    traits[e] |= finder.between(h, other);
    if ((traits[e] & (kSeam | kShading)) == 0 || (traits[e] & (kRegion | kSharp)) != 0 ||
        length(raw.position(twin(h)) - raw.position(h)) >= longest_dart) {
      return;
    }
    const bool is_whole_at_origin = finder.at_end(h, raw.next(other)) == 0;
    if (is_whole_at_origin || finder.at_end(raw.next(h), other) == 0) {
      const HalfEdgeIndex broken = is_whole_at_origin ? twin(h) : h;
      traits[e] = (traits[e] & kCut) | (broken == half_edge_of(e, 0) ? kDartAt0 : kDartAt1);
    }
  });
}

std::vector<bool> find_pinches(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  std::vector<bool> is_pinched(raw.point_slots());
  if (std::ranges::any_of(raw.vertices(), [&](VertexIndex v) { return raw.sibling(v) != v; })) {
    for (const Point p : pinched_points(mesh)) {
      is_pinched[p.index().value] = true;
    }
  }
  return is_pinched;
}

std::vector<bool> find_fixed_points(const Mesh& mesh) {
  std::vector<bool> is_fixed = find_pinches(mesh);
  const auto held = mesh.raw_values(attributes::kHeld);
  for (PointIndex p{0}; p.value < held.size(); ++p.value) {
    is_fixed[p.value] = is_fixed[p.value] || held[p];
  }
  return is_fixed;
}

void add_folds(const Mesh& mesh, const MateTable& mates, Angle angle, double scale,
               EdgeTraits& traits) {
  constexpr double kLeastLength = 3;
  constexpr double kLengthPerEnd = 8;
  constexpr Traits kLines = kCreases | kValueBreaks | kCut;
  const double smooth_cosine = std::cos(angle.radians());
  const double faceted_cosine = std::max(smooth_cosine, std::cos(degrees(30).radians()));
  const RawMesh raw = mesh.raw();
  const auto normals = face_normals(raw);
  std::vector<HalfEdgeIndex> folds;
  boost::disjoint_sets_with_storage<> patches(raw.point_slots());
  for (const EdgeIndex e : raw.edges()) {
    if ((traits[e] & (kLines | kEcho)) != 0 || angle.degrees() >= 180) {
      continue;
    }
    const HalfEdgeIndex h = inner_side(raw, e);
    const Vec3 a = normals[raw.face(h)];
    const Vec3 b = normals[raw.face(mates.across(h))];
    const double limit = traits[e] == kFaceted ? faceted_cosine : smooth_cosine;
    if (a != Vec3{} && b != Vec3{} && dot(a, b) < limit) {
      traits[e] |= kFold;
      folds.push_back(h);
      patches.union_set(raw.point(h).value, raw.point(twin(h)).value);
    }
  }
  std::vector<std::uint32_t> lines_at(raw.point_slots());
  for (const HalfEdgeIndex h : raw.half_edges()) {
    lines_at[raw.point(h).value] += (traits[edge_of(h)] & (kLines | kFold)) != 0 ? 1 : 0;
  }
  // What each patch's length leaves after paying for itself and for its loose ends.
  std::vector<double> spare(raw.point_slots(), -kLeastLength * scale);
  for (const HalfEdgeIndex h : folds) {
    const int loose_ends = (lines_at[raw.point(h).value] == 1 ? 1 : 0) +
                           (lines_at[raw.point(twin(h)).value] == 1 ? 1 : 0);
    spare[patches.find_set(raw.point(h).value)] +=
        length(raw.position(twin(h)) - raw.position(h)) - (loose_ends * kLengthPerEnd * scale);
  }
  for (const HalfEdgeIndex h : folds) {
    if (spare[patches.find_set(raw.point(h).value)] < 0) {
      traits[edge_of(h)] ^= kFold;
    }
  }
}

}  // namespace arris::remodel
