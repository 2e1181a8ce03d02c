#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <arris/view/graphviz.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <map>
#include <set>
#include <sstream>

#include "edge_kinds.h"

namespace arris {
namespace {

/// A node holds its DOT attributes.
using Diagram = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, std::string>;

struct Selection {
  std::set<FaceIndex> faces;
  std::set<PointIndex> points;
};

absl::Status too_large(const GraphvizOptions& options) {
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the graph would have more than %d nodes; %s", options.max_nodes,
      options.around ? "ask for fewer rings" : "ask for the neighbourhood of one element"));
}

/// Graphviz reads backslashes and HTML entities in a label.
std::string dot_string(const std::string& text) {
  return '"' +
         absl::StrReplaceAll(text,
                             {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}, {"\n", "\\n"}}) +
         '"';
}

/// A half-edge gives its edge, and a corner its vertex.
absl::StatusOr<ElementIndex> find_center(RawMesh raw, ElementIndex wanted) {
  const std::uint32_t index = wanted.index;
  const HalfEdgeIndex h{index};
  if (wanted.kind == Element::half_edge && raw.is_live(h)) {
    return ElementIndex(Element::edge, edge_of(h).value);
  }
  if (wanted.kind == Element::corner && raw.is_live(h) && !raw.is_border(h)) {
    return ElementIndex(Element::vertex, raw.origin(h).value);
  }
  if ((wanted.kind == Element::point && raw.is_live(PointIndex{index})) ||
      (wanted.kind == Element::vertex && raw.is_live(VertexIndex{index})) ||
      (wanted.kind == Element::edge && raw.is_live(EdgeIndex{index})) ||
      (wanted.kind == Element::face && raw.is_live(FaceIndex{index}))) {
    return wanted;
  }
  return absl::NotFoundError("the mesh has no " + to_string(wanted.kind, index));
}

std::vector<PointIndex> points_of(RawMesh raw, ElementIndex element) {
  const EdgeIndex edge{element.index};
  switch (element.kind) {
    case Element::point:
      return {PointIndex{element.index}};
    case Element::vertex:
      return {raw.point(VertexIndex{element.index})};
    case Element::edge:
      return {raw.point(half_edge_of(edge, 0)), raw.point(half_edge_of(edge, 1))};
    default:
      return snapshot(raw.points(FaceIndex{element.index}));
  }
}

/// Stops growing once it is too large.
Selection neighborhood(RawMesh raw, ElementIndex center, const GraphvizOptions& options) {
  std::vector<PointIndex> rim = points_of(raw, center);
  Selection chosen{{}, {rim.begin(), rim.end()}};
  for (std::size_t ring = 0; ring < options.rings && !rim.empty(); ++ring) {
    for (const PointIndex point : std::exchange(rim, {})) {
      for (const FaceIndex face : raw.faces(point)) {
        if (chosen.faces.size() > options.max_nodes || !chosen.faces.insert(face).second) {
          continue;
        }
        for (const PointIndex other : raw.points(face)) {
          if (chosen.points.insert(other).second) {
            rim.push_back(other);
          }
        }
      }
    }
  }
  return chosen;
}

class DiagramBuilder {
 public:
  DiagramBuilder(const Mesh& mesh, std::optional<ElementIndex> center)
      : raw_(mesh.raw()), classifier_(mesh), center_(center) {}

  std::size_t add(PointIndex point) {
    const Vec3 p = raw_.position(point);
    return node(point, absl::StrFormat("p%d\n%.6g\n%.6g\n%.6g", point.value, p.x, p.y, p.z),
                "shape=box, style=\"filled,rounded\", fillcolor=\"#ffe2b8\"")
        .first;
  }

  std::size_t add(VertexIndex vertex) {
    const auto [own, is_new] =
        node(vertex, absl::StrFormat("v%d", vertex.value), "shape=circle, fillcolor=\"#d9f0d3\"");
    if (is_new) {
      link(own, add(raw_.point(vertex)));
    }
    return own;
  }

  std::size_t add(EdgeIndex edge) {
    std::string label = absl::StrFormat("e%d", edge.value);
    Vec3f color;
    const auto kinds = classifier_.kinds_of(edge);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if (kinds[kind]) {
        label += '\n' + std::string(view::kEdgeKinds[kind].name);
        color = color == Vec3f{} ? 255 * view::kEdgeKinds[kind].color : color;
      }
    }
    const auto [own, is_new] =
        node(edge, label,
             absl::StrFormat("shape=ellipse, fillcolor=white, color=\"#%02x%02x%02x\"",
                             std::lround(color.x), std::lround(color.y), std::lround(color.z)));
    for (int side = 0; is_new && side < 2; ++side) {
      link(own, add(raw_.origin(half_edge_of(edge, side))));
    }
    return own;
  }

  void add(FaceIndex face) {
    const std::size_t own =
        node(face, absl::StrFormat("f%d", face.value), "shape=box, fillcolor=\"#cfe0f7\"").first;
    for (const CornerIndex corner : raw_.corners(face)) {
      link(own, add(edge_of(corner)));
    }
  }

  [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }

  [[nodiscard]] std::string text(const std::string& title) const {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    const auto write_node = [&](std::ostream& to, std::size_t n) {
      to << " [" << diagram_[n] << ']';
    };
    const auto write_defaults = [&](std::ostream& to) {
      to << "graph [label=" << dot_string(title)
         << ", labelloc=t, ranksep=0.8, fontname=Helvetica];\n"
         << "node [style=filled, fontname=Helvetica, fontsize=11, penwidth=1.5];\n"
         << "edge [color=gray45, arrowsize=0.6];\n";
    };
    boost::write_graphviz(out, diagram_, write_node, boost::default_writer(), write_defaults);
    return out.str();
  }

 private:
  template <Element Kind>
  std::pair<std::size_t, bool> node(Index<Kind> index, const std::string& label,
                                    const std::string& look) {
    const auto [entry, is_new] = nodes_.try_emplace({Kind, index.value}, nodes_.size());
    if (is_new) {
      const bool is_center = center_ && center_->kind == Kind && center_->index == index.value;
      boost::add_vertex(
          "label=" + dot_string(label) + ", " + look + (is_center ? ", penwidth=5" : ""), diagram_);
    }
    return {entry->second, is_new};
  }

  void link(std::size_t from, std::size_t to) { boost::add_edge(from, to, diagram_); }

  RawMesh raw_;
  view::EdgeClassifier classifier_;
  std::optional<ElementIndex> center_;
  Diagram diagram_;
  std::map<std::pair<Element, std::uint32_t>, std::size_t> nodes_;
};

}  // namespace

absl::StatusOr<std::string> to_graphviz(const Mesh& mesh, const GraphvizOptions& options) {
  const RawMesh raw = mesh.raw();
  Selection chosen;
  std::optional<ElementIndex> center;
  if (options.around) {
    if (options.rings == 0) {
      return absl::InvalidArgumentError("a neighbourhood has at least one ring");
    }
    ARRIS_ASSIGN(center, find_center(raw, *options.around));
    chosen = neighborhood(raw, *center, options);
  } else if (mesh.face_count() + mesh.point_count() > options.max_nodes) {
    return too_large(options);
  } else {
    std::ranges::copy(raw.faces(), std::inserter(chosen.faces, chosen.faces.end()));
    std::ranges::copy(raw.points(), std::inserter(chosen.points, chosen.points.end()));
  }
  if (chosen.faces.size() + chosen.points.size() > options.max_nodes) {
    return too_large(options);
  }
  DiagramBuilder diagram(mesh, center);
  for (const FaceIndex face : chosen.faces) {
    diagram.add(face);
  }
  for (const PointIndex point : chosen.points) {
    diagram.add(point);
  }
  if (diagram.node_count() > options.max_nodes) {
    return too_large(options);
  }
  return diagram.text(options.title);
}

}  // namespace arris
