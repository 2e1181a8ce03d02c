// What can be wrong with one result of an operator.

#include "faults.h"

#include <arris/measure.h>
#include <arris/surface_search.h>
#include <arris/testing/matchers.h>
#include <arris/validate.h>

#include <algorithm>
#include <cstring>

namespace arris::testing {
namespace {

using ::testing::PrintToString;

/// No operator knows of this attribute, so only the kernel's edits and `copy` can carry it.
constexpr std::string_view kProbe = "conformance_probe";

/// Calls `visitor(index, place)` on each live element of a kind, until it returns true.
template <class Visitor>
void find_element(const Mesh& mesh, Element kind, const Visitor& visitor) {
  const RawMesh raw = mesh.raw();
  const auto among = [&](auto elements, const auto& place_of) {
    for (const auto element : elements) {
      if (visitor(element.value, place_of(element))) {
        return;
      }
    }
  };
  const auto position = [&](auto element) { return raw.position(element); };
  const auto middle = [&](HalfEdgeIndex h) {
    return (raw.position(h) + raw.position(twin(h))) / 2;
  };
  switch (kind) {
    case Element::point:
      return among(raw.points(), position);
    case Element::vertex:
      return among(raw.vertices(), position);
    case Element::corner:
      return among(raw.corners(), position);
    case Element::half_edge:
      return among(raw.half_edges(), middle);
    case Element::edge:
      return among(raw.edges(), [&](EdgeIndex e) { return middle(half_edge_of(e)); });
    case Element::face:
      return among(raw.faces(), [&](FaceIndex f) { return face_center(mesh, mesh.handle(f)); });
  }
}

/// The first element of a kind that `complain` has something to say about.
template <class Complain>
std::optional<Fault> first_fault(const Mesh& mesh, Element kind, Check check,
                                 const Complain& complain) {
  std::optional<Fault> fault;
  find_element(mesh, kind, [&](std::uint32_t index, Vec3 place) {
    if (const std::string complaint = complain(index); !complaint.empty()) {
      fault = {check, to_string(kind, index) + " at " + PrintToString(place) + ' ' + complaint,
               place};
    }
    return fault.has_value();
  });
  return fault;
}

using Numbers = std::array<double, 4>;

Numbers numbers_of(const AttributeColumn& column, std::uint32_t row) {
  return visit(column.type(), [&]<class T>(T /*zero*/) -> Numbers {
    const T value = column.values<T>()[row];
    if constexpr (std::is_arithmetic_v<T>) {
      return {static_cast<double>(value)};
    } else if constexpr (std::is_same_v<T, Joints>) {
      return {1.0 * value[0], 1.0 * value[1], 1.0 * value[2], 1.0 * value[3]};
    } else if constexpr (std::is_same_v<T, Vec2f>) {
      return {value.x, value.y};
    } else if constexpr (std::is_same_v<T, Vec4f>) {
      return {value.x, value.y, value.z, value.w};
    } else {
      return {value.x, value.y, value.z};
    }
  });
}

bool is_near(const Numbers& a, const Numbers& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) < 1e-4; });
}

/// The value that every element has, if they all have the same.
std::optional<Numbers> uniform_value(const Mesh& mesh, Element kind,
                                     const AttributeColumn& column) {
  std::optional<Numbers> value;
  find_element(mesh, kind, [&](std::uint32_t row, Vec3 /*place*/) {
    const Numbers own = numbers_of(column, row);
    value = value.value_or(own) == own ? std::optional(own) : std::nullopt;
    return !value;
  });
  return value;
}

struct Permit {
  Change change;
  std::string undeclared;
};

Permit permit_for(const AttributeColumn& column) {
  const Meaning meaning = column.rules().meaning;
  const std::string& name = column.name();
  if (meaning == Meaning::normal || meaning == Meaning::tangent) {
    return {Change::normals, ", but Change::normals is not declared"};
  }
  if (name.starts_with("uv") && name.find_first_not_of("0123456789", 2) == std::string::npos) {
    return {Change::uvs, ", but Change::uvs is not declared"};
  }
  return {Change::attributes, ", but Change::attributes is not declared"};
}

/// Says how the two differ in their elements or links; nothing if they do not.
std::optional<Fault> topology_difference(const Mesh& before, const Mesh& after) {
  const auto counts = [](const Mesh& mesh) {
    return std::to_string(mesh.point_count()) + " points, " + std::to_string(mesh.vertex_count()) +
           " vertices, " + std::to_string(mesh.edge_count()) + " edges and " +
           std::to_string(mesh.face_count()) + " faces";
  };
  if (counts(before) != counts(after)) {
    return Fault{Check::declared, counts(before) + " became " + counts(after)};
  }
  const RawMesh was = before.raw();
  const RawMesh is = after.raw();
  std::optional<Fault> fault =
      first_fault(after, Element::point, Check::declared,
                  [&](std::uint32_t p) { return was.is_live(PointIndex{p}) ? "" : "is new"; });
  return fault ? fault
               : first_fault(after, Element::half_edge, Check::declared, [&](std::uint32_t index) {
                   const HalfEdgeIndex h{index};
                   const bool same = was.is_live(h) && was.next(h) == is.next(h) &&
                                     was.face(h) == is.face(h) && was.point(h) == is.point(h);
                   return same ? "" : "is linked anew";
                 });
}

/// A point that outlived the operator must not have moved, and a new one lies on the old surface.
std::optional<Fault> shape_difference(const Mesh& before, const Mesh& after, bool same_slots) {
  const SurfaceSearch surface(before);
  const double slack = 1e-9 * bounds(before).diagonal();
  return first_fault(after, Element::point, Check::declared, [&](std::uint32_t index) {
    const Point point = after.handle(PointIndex{index});
    const Vec3 position = after.position(point);
    if (same_slots || before.contains(point)) {
      const Vec3 old = before.raw().position(point.index());
      return old == position ? "" : "has moved from " + PrintToString(old);
    }
    const double distance = surface.nearest(position).distance;
    const auto was_here = [&](Point p) { return before.position(p) == position; };
    return distance <= slack || std::ranges::any_of(before.points(), was_here)
               ? ""
               : "is " + PrintToString(distance) + " off the old surface";
  });
}

std::optional<Fault> column_difference(const Mesh& before, const Mesh& after, Element kind,
                                       const AttributeColumn& old, Change declared,
                                       bool same_slots) {
  const std::string name = '"' + old.name() + '"';
  const Permit permit = permit_for(old);
  const bool is_probe = old.name() == kProbe;
  const AttributeColumn* now = after.attributes(kind).find(old.name());
  if (!is_probe && has(declared, permit.change)) {
    return {};
  }
  if (now == nullptr || now->type() != old.type()) {
    const std::string text = std::string(name_of(kind)) + " attribute " + name + " is gone";
    return is_probe ? Fault{Check::attributes, text + "; a new mesh needs an AttributeTransfer"}
                    : Fault{Check::declared, text + permit.undeclared};
  }
  if (same_slots) {
    return first_fault(after, kind, Check::declared, [&](std::uint32_t row) {
      return std::ranges::equal(old.bytes(row), now->bytes(row))
                 ? ""
                 : "has another " + name + permit.undeclared;
    });
  }
  const std::optional<Numbers> value = uniform_value(before, kind, old);
  if (!value) {
    return {};
  }
  if (is_probe) {
    return first_fault(after, kind, Check::attributes, [&](std::uint32_t row) {
      return is_near(numbers_of(*now, row), *value)
                 ? ""
                 : "was given no attributes; copy_attributes gives it those of a neighbour";
    });
  }
  // An element that lacks the probe lacks this too, and has been reported for that.
  const AttributeColumn* probe = after.attributes(kind).find(kProbe);
  if (probe == nullptr) {
    return {};
  }
  // Reversing a face negates its normals and its tangents' signs.
  const auto unsigned_numbers = [&](Numbers numbers) {
    for (double& number : numbers) {
      number = permit.change == Change::normals ? std::abs(number) : number;
    }
    return numbers;
  };
  return first_fault(after, kind, Check::declared, [&](std::uint32_t row) {
    const bool is_bare = kind != Element::edge && !is_near(numbers_of(*probe, row), {1});
    return is_bare || is_near(unsigned_numbers(numbers_of(*now, row)), unsigned_numbers(*value))
               ? ""
               : "has another " + name + permit.undeclared;
  });
}

template <class On, class T>
void fill(Mesh& mesh, const AttributeKey<On, T>& key, const T& value) {
  const Attribute<On, T> attribute = mesh.add_attribute(key);
  find_element(mesh, On::kElement, [&](std::uint32_t row, Vec3 /*place*/) {
    mesh.raw_values(attribute)[{row}] = value;
    return false;
  });
}

}  // namespace

Mesh dressed(Mesh mesh) {
  fill(mesh, AttributeKey<Point, float>{kProbe}, 1.0F);
  fill(mesh, AttributeKey<Corner, float>{kProbe}, 1.0F);
  fill(mesh, AttributeKey<Face, float>{kProbe}, 1.0F);
  // A new edge rightly starts with the initial values, so on edges those are the ones to keep.
  fill(mesh, AttributeKey<Edge, float>{kProbe}, 0.0F);
  fill(mesh, attributes::kSharp, false);
  fill(mesh, attributes::kJoints, {3, 0, 0, 0});
  fill(mesh, attributes::kWeights, {1, 0, 0, 0});
  fill(mesh, attributes::kUv, {0.25F, 0.625F});
  fill(mesh, attributes::kNormal, {0.6F, 0, 0.8F});
  fill(mesh, attributes::kTangent, {0.8F, 0, -0.6F, 1});
  fill(mesh, attributes::kColor, {0.5F, 0.25F, 0.75F, 1});
  fill(mesh, attributes::kMaterial, 2);
  return mesh;
}

std::optional<Fault> find_invalidity(const Mesh& mesh) {
  if (const absl::Status status = validate(mesh); !status.ok()) {
    return Fault{Check::valid, std::string(status.message())};
  }
  for (const Element kind : kAllElements) {
    for (const AttributeColumn& column : mesh.attributes(kind).columns()) {
      if (auto fault = first_fault(mesh, kind, Check::valid, [&](std::uint32_t row) {
            const Numbers numbers = numbers_of(column, row);
            return std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })
                       ? ""
                       : "has a \"" + column.name() + "\" that is not finite";
          })) {
        return fault;
      }
    }
  }
  return {};
}

std::optional<Fault> find_opening(const Mesh& before, const Mesh& after, Change declared) {
  if (has(declared, Change::borders) || !is_closed(before) || is_closed(after)) {
    return {};
  }
  const EdgeIndex open = edge_of(open_borders(after).front().front().index());
  return first_fault(after, Element::edge, Check::closed, [&](std::uint32_t edge) {
    return edge == open.value ? "is open, but Change::borders is not declared" : "";
  });
}

std::vector<Fault> find_undeclared_changes(const Mesh& before, const Mesh& after, Change declared) {
  std::vector<Fault> faults;
  const std::optional<Fault> relinked = topology_difference(before, after);
  if (relinked && !has(declared, Change::topology)) {
    faults.push_back(*relinked);
    faults.back().text += ", but Change::topology is not declared";
  }
  if (!has(declared, Change::positions)) {
    if (const std::optional<Fault> moved = shape_difference(before, after, !relinked)) {
      faults.push_back(*moved);
      faults.back().text += ", but Change::positions is not declared";
    }
  }
  // A face that was removed and added again may well land in its old slots.
  const bool same_elements =
      !relinked && (!has(declared, Change::topology) ||
                    std::ranges::all_of(after.faces(), [&](Face f) { return before.contains(f); }));
  for (const Element kind : kAllElements) {
    for (const AttributeColumn& old : before.attributes(kind).columns()) {
      if (auto fault = column_difference(before, after, kind, old, declared, same_elements)) {
        faults.push_back(*std::move(fault));
      }
    }
    for (const AttributeColumn& column : after.attributes(kind).columns()) {
      const Permit permit = permit_for(column);
      if (before.attributes(kind).find(column.name()) == nullptr && !has(declared, permit.change)) {
        faults.push_back({Check::declared, std::string(name_of(kind)) + " attribute \"" +
                                               column.name() + "\" is new" + permit.undeclared});
      }
    }
  }
  return faults;
}

}  // namespace arris::testing
