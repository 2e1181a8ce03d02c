#include <arris/measure.h>
#include <arris/testing/matchers.h>
#include <arris/validate.h>

#include <algorithm>
#include <ostream>
#include <utility>

namespace arris {

void PrintTo(const Mesh& mesh, std::ostream* out) {
  *out << "a mesh of " << mesh.point_count() << " points and " << mesh.face_count() << " faces";
}
void PrintTo(const Vec2f& v, std::ostream* out) { *out << '(' << v.x << ", " << v.y << ')'; }
void PrintTo(const Vec3f& v, std::ostream* out) { PrintTo(v.as<Vec3>(), out); }
void PrintTo(const Vec3& v, std::ostream* out) {
  *out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}
void PrintTo(const Vec4f& v, std::ostream* out) {
  *out << '(' << v.x << ", " << v.y << ", " << v.z << ", " << v.w << ')';
}

namespace testing {
namespace {

using ::testing::PrintToString;

/// Matches where `find_fault` has nothing to say.
struct Faultless {
  using is_gtest_matcher = void;

  std::string quality;
  std::function<std::string(const Mesh&)> find_fault;

  bool MatchAndExplain(const Mesh& mesh, std::ostream* out) const {
    const std::string fault = find_fault(mesh);
    if (out != nullptr) {
      *out << fault;
    }
    return fault.empty();
  }
  void DescribeTo(std::ostream* out) const { *out << "is " << quality; }
  void DescribeNegationTo(std::ostream* out) const { *out << "is not " << quality; }
};

std::string invalidity(const Mesh& mesh) { return std::string(validate(mesh).message()); }

std::string openness(const Mesh& mesh) {
  if (std::string fault = invalidity(mesh); !fault.empty() || is_closed(mesh)) {
    return fault;
  }
  const auto borders = open_borders(mesh);
  const HalfEdge first = borders.front().front();
  return "with " + std::to_string(borders.size()) + " open borders, one along " +
         to_string(mesh.edge(first)) + " from " + PrintToString(mesh.position(mesh.origin(first))) +
         " to " + PrintToString(mesh.position(mesh.target(first)));
}

/// The first element of a kind that differs in its slot, its links or an attribute.
template <class On, class Range, class SameLinks>
std::string difference(const Mesh& a, const Mesh& b, Range in_a, Range in_b,
                       const SameLinks& same_links) {
  const std::string kind(name_of(On::kElement));
  const auto columns = a.attributes<On>().columns();
  if (!std::ranges::equal(in_a, in_b)) {
    return "whose " + kind + " slots differ";
  }
  if (!std::ranges::equal(columns, b.attributes<On>().columns(), {}, &AttributeColumn::name,
                          &AttributeColumn::name)) {
    return "whose list of " + kind + " attributes differs";
  }
  for (const auto index : in_a) {
    if (!same_links(index)) {
      return "whose " + to_string(On::kElement, index.value) + " differs";
    }
    for (const AttributeColumn& column : columns) {
      if (!std::ranges::equal(column.bytes(index.value),
                              b.attributes<On>().find(column.name())->bytes(index.value))) {
        return "whose " + to_string(On::kElement, index.value) + " differs in \"" + column.name() +
               '"';
      }
    }
  }
  return {};
}

std::string difference(const Mesh& a, const Mesh& b) {
  const RawMesh x = a.raw();
  const RawMesh y = b.raw();
  const auto no_links = [](auto /*index*/) { return true; };
  for (const std::string& fault :
       {difference<Point>(a, b, x.points(), y.points(),
                          [&](PointIndex p) { return x.position(p) == y.position(p); }),
        difference<Vertex>(a, b, x.vertices(), y.vertices(),
                           [&](VertexIndex v) { return x.point(v) == y.point(v); }),
        difference<Face>(a, b, x.faces(), y.faces(),
                         [&](FaceIndex f) { return x.half_edge(f) == y.half_edge(f); }),
        difference<HalfEdge>(
            a, b, x.half_edges(), y.half_edges(),
            [&](HalfEdgeIndex h) { return x.next(h) == y.next(h) && x.origin(h) == y.origin(h); }),
        difference<Edge>(a, b, x.edges(), y.edges(), no_links),
        difference<Corner>(a, b, x.corners(), y.corners(), no_links)}) {
    if (!fault.empty()) {
      return fault;
    }
  }
  return {};
}

}  // namespace

::testing::Matcher<const Mesh&> IsValid() { return Faultless{"valid", invalidity}; }

::testing::Matcher<const Mesh&> IsClosed() { return Faultless{"closed", openness}; }

::testing::Matcher<const Mesh&> IsIdenticalTo(const Mesh& expected) {
  return Faultless{"identical to " + PrintToString(expected),
                   [&expected](const Mesh& mesh) { return difference(mesh, expected); }};
}

}  // namespace testing
}  // namespace arris
