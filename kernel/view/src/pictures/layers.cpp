#include "pictures/layers.h"

#include <absl/strings/str_format.h>
#include <arris/equal_positions.h>
#include <arris/io/asset.h>
#include <arris/view/defects.h>

#include <map>

#include "edge_kinds.h"
#include "element_center.h"

namespace arris::view {
namespace {

constexpr Style kWire = {.ink = {{0.05F, 0.07F, 0.12F}, 1, 0.7F}, .fades = true};
constexpr Color kPale = {0.92F, 0.93F, 0.96F};
constexpr std::size_t kMostNumberedPoints = 100;
constexpr std::size_t kMostArrowPlaces = 1500;
constexpr std::size_t kMostDefectDots = 2000;

struct ArrowKind {
  std::string_view name;
  Color color;
};

constexpr ArrowKind kNormal = {"normal", {0.2F, 0.5F, 1}};
constexpr ArrowKind kFaceNormal = {"face normal", {0.2F, 0.5F, 1}};
constexpr ArrowKind kDisplacement = {"displacement", {0.75F, 0.35F, 1}};
constexpr ArrowKind kTangent = {"tangent +1", {1, 0.2F, 0.2F}};
constexpr ArrowKind kMirroredTangent = {"tangent -1", {1, 0.7F, 0}};
constexpr ArrowKind kBitangent = {"bitangent", {0.1F, 0.75F, 0.25F}};

class LayerArtist {
 public:
  LayerArtist(const Cell& cell, Pen& pen) : cell_(cell), scene_(*cell.scene), pen_(pen) {}

  absl::StatusOr<Legend> draw(const Palette& palette, const Context& context) && {
    remark_on_surface();
    if (cell_.has(Show::backfaces)) {
      explain("back face", kBackfaceColor);
    }
    if (cell_.surface.show == Show::attribute) {
      legend_.scale = {cell_.surface.attribute, palette.scale_of(cell_.surface.attribute)};
    }
    if (scene_.unfolded_from) {
      draw_uv_layout();
      return std::move(legend_);
    }
    if (cell_.has(Show::bounds) && !scene_.bounds.empty()) {
      draw_bounds();
    }
    const std::array<std::pair<bool, void (LayerArtist::*)(const Part&)>, 5> layers = {
        {{cell_.has(Show::wire), &LayerArtist::draw_wire},
         {legend_.scale.has_value(), &LayerArtist::draw_edge_values},
         {cell_.has(Show::edges), &LayerArtist::draw_edges},
         {cell_.has(Show::arrows), &LayerArtist::draw_arrows},
         {true, &LayerArtist::draw_points}}};
    for (const auto& [is_shown, draw_part] : layers) {
      for (std::size_t i = 0; is_shown && i < scene_.parts.size() && !context.cancelled(); ++i) {
        (this->*draw_part)(scene_.parts[i]);
      }
    }
    for (std::size_t kind = 0; cell_.has(Show::edges) && kind < kEdgeKinds.size(); ++kind) {
      explain(absl::StrFormat("%s %d", std::string(kEdgeKinds[kind].name), edge_counts_[kind]),
              kEdgeKinds[kind].color);
    }
    if (cell_.has(Show::defects)) {
      ARRIS_TRY(draw_defects(context));
    }
    draw_marks();
    return std::move(legend_);
  }

 private:
  void explain(std::string_view text, std::optional<Color> color = {}) {
    if (std::ranges::count(legend_.entries, text, &Legend::Entry::text) == 0) {
      legend_.entries.push_back({std::string(text), color});
    }
  }

  void remark_on_surface() {
    const Show surface = cell_.surface.show;
    const Scene& source = scene_.unfolded_from ? *scene_.unfolded_from : scene_;
    const auto any = [&](const auto& has) {
      return std::ranges::any_of(source.models, [&](const Model& m) { return bool{has(*m.mesh)}; });
    };
    if (source.point_count == 0) {
      explain("empty");
    } else if ((surface == Show::checker || surface == Show::uv) &&
               !any([](const Mesh& mesh) { return mesh.find_attribute(attributes::kUv); })) {
      explain("no UVs");
    } else if (surface == Show::attribute && !any([&](const Mesh& mesh) {
                 return Scalars::find(mesh, cell_.surface.attribute);
               })) {
      explain("no such attribute here");
    }
  }

  void draw_edge(const Part& part, EdgeIndex edge, const Style& style) {
    pen_.line(part.position(half_edge_of(edge, 0)), part.position(half_edge_of(edge, 1)), style);
  }

  void draw_wire(const Part& part) {
    for (const EdgeIndex edge : part.mesh().raw().edges()) {
      draw_edge(part, edge, kWire);
    }
  }

  /// A half-edge has the half of its edge that it starts on.
  void draw_edge_values(const Part& part) {
    const auto scalars = Scalars::find(part.mesh(), cell_.surface.attribute);
    const bool is_on_edges = scalars && scalars->element() == Element::edge;
    if (!is_on_edges && !(scalars && scalars->element() == Element::half_edge)) {
      return;
    }
    for (const HalfEdgeIndex h : part.mesh().raw().half_edges()) {
      const double value = scalars->at(is_on_edges ? edge_of(h).value : h.value);
      pen_.line(part.position(h), 0.5 * (part.position(h) + part.position(twin(h))),
                {{legend_.scale->second.color_of(value), 2}});
    }
  }

  /// An edge of several kinds is shared out between their colours.
  void draw_edges(const Part& part) {
    const EdgeClassifier classifier(part.mesh());
    std::vector<bool> is_drawn(part.mesh().raw().edge_slots());
    for (const EdgeIndex edge : part.mesh().raw().edges()) {
      // Mates lie in one place, and are drawn and counted as one.
      std::array<bool, kEdgeKinds.size()> kinds{};
      for (EdgeIndex mate = edge; !is_drawn[mate.value]; mate = classifier.mates().next(mate)) {
        is_drawn[mate.value] = true;
        std::ranges::transform(kinds, classifier.kinds_of(mate), kinds.begin(), std::logical_or());
      }
      const auto shares = static_cast<double>(std::ranges::count(kinds, true));
      if (shares == 0) {
        continue;
      }
      const HalfEdgeIndex h = half_edge_of(edge);
      Vec3 from = part.position(h);
      const Vec3 step = (part.position(twin(h)) - from) / shares;
      for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (kinds[kind]) {
          ++edge_counts_[kind];
          pen_.line(from, from + step, {{kEdgeKinds[kind].color, 2.5F}});
          from += step;
        }
      }
    }
  }

  void draw_arrow(Vec3 from, Vec3 direction, double share, const ArrowKind& kind) {
    const double crowding = 1 / std::sqrt(static_cast<double>(scene_.point_count));
    const double size = scene_.bounds.diagonal() * std::clamp(0.7 * crowding, 0.025, 0.09);
    if (const Vec3 unit = normalized(direction); unit != Vec3{}) {
      pen_.arrow(from, from + (share * size * unit), {{kind.color, 1.5F}});
      explain(kind.name, kind.color);
    }
  }

  /// All the points of a small scene, and an even scatter over a large one.
  [[nodiscard]] std::vector<PointIndex> arrow_places(const Part& part) const {
    std::vector<PointIndex> points = snapshot(part.mesh().raw().points());
    if (scene_.point_count <= kMostArrowPlaces || scene_.bounds.diagonal() == 0) {
      return points;
    }
    Array<Vec3> positions;
    for (const PointIndex point : points) {
      positions.push_back(part.position(point) - scene_.bounds.min);
    }
    const Array<std::uint32_t> first = first_in_cell(positions, scene_.bounds.diagonal() / 30);
    std::vector<PointIndex> chosen;
    for (std::size_t i = 0; i < points.size(); ++i) {
      // Unwelded copies come along, as their normals may differ.
      if (positions[first[i]] == positions[i]) {
        chosen.push_back(points[i]);
      }
    }
    return chosen;
  }

  void draw_arrows(const Part& part) {
    const Mesh& mesh = part.mesh();
    const RawMesh raw = mesh.raw();
    const auto normals = mesh.raw_values(attributes::kNormal);
    const auto tangents = mesh.raw_values(attributes::kTangent);
    const auto displacements = mesh.raw_values(attributes::kDisplacementNormal);
    const bool is_scatter = scene_.point_count > kMostArrowPlaces;
    std::vector<bool> has_arrow(raw.face_slots());
    for (const PointIndex point : arrow_places(part)) {
      const Vec3 at = part.position(point);
      if (!displacements.empty()) {
        draw_arrow(at, part.map_normal(displacements[point]), 1.3, kDisplacement);
      }
      CornerIndex last;
      for (const CornerIndex corner : raw.corners(point)) {
        const FaceIndex face = raw.face(corner);
        const Vec3 normal = normals.empty() ? Vec3{} : part.map_normal(normals[corner]);
        const bool is_new = !last || (!normals.empty() && normals[corner] != normals[last]);
        if (!normals.empty() && is_new) {
          draw_arrow(at, normal, 1, kNormal);
        } else if (normals.empty() && !has_arrow[face.value] && !(is_scatter && last)) {
          has_arrow[face.value] = true;
          draw_arrow(part.transform.map_position(center_of(raw, face)),
                     part.normal_transform.map_offset(vector_area(raw, face)), 1, kFaceNormal);
        }
        if (!tangents.empty() && (is_new || tangents[corner] != tangents[last])) {
          const Vec3 tangent = part.transform.map_offset(Vec3::from(tangents[corner].xyz()));
          const bool is_negative = (tangents[corner].w < 0) != part.is_mirrored;
          draw_arrow(at, tangent, 0.7, is_negative ? kMirroredTangent : kTangent);
          draw_arrow(at, (is_negative ? -1 : 1) * cross(normal, tangent), 0.7, kBitangent);
        }
        last = corner;
      }
    }
  }

  /// A point cloud shows its points unasked, since there is nothing else to see.
  void draw_points(const Part& part) {
    if (!cell_.has(Show::points) && part.mesh().face_count() > 0) {
      return;
    }
    const auto crowding = static_cast<float>(std::sqrt(static_cast<double>(scene_.point_count)));
    Style style{{{1, 0.5F, 0.1F}, std::clamp(250 / crowding, 1.5F, 8.0F)}};
    const auto scalars = legend_.scale && part.mesh().face_count() == 0
                             ? Scalars::find(part.mesh(), cell_.surface.attribute)
                             : std::nullopt;
    // Coincident points share one label, which would otherwise be a blot.
    std::map<std::array<double, 3>, std::string> numbers;
    for (const PointIndex point : part.mesh().raw().points()) {
      const Vec3 at = part.position(point);
      if (scalars && scalars->element() == Element::point) {
        style.ink.color = legend_.scale->second.color_of(scalars->at(point.value));
      }
      pen_.dot(at, style);
      if (scene_.point_count <= kMostNumberedPoints) {
        std::string& text = numbers[{at.x, at.y, at.z}];
        text += (text.empty() ? "" : ",") + std::to_string(point.value);
      }
    }
    for (const auto& [at, text] : numbers) {
      pen_.label(Vec3::from(at), text, {{kPale}});
    }
  }

  void draw_bounds() {
    const std::array<Vec3, 8> corners = corners_of(scene_.bounds);
    for (int axis = 0; axis < 3; ++axis) {
      Color color{0.35F, 0.4F, 0.35F};
      color[axis] = 1;
      for (std::size_t n = 0; n < corners.size(); ++n) {
        if ((n >> axis) % 2 == 0) {
          pen_.line(corners[n], corners[n + (1U << axis)], {{color, 1.5F}, true});
        }
      }
      explain(absl::StrFormat("%c %.6g to %.6g", 'x' + axis, scene_.bounds.min[axis],
                              scene_.bounds.max[axis]),
              color);
    }
  }

  absl::Status draw_defects(const Context& context) {
    constexpr std::array<Color, 12> kColors = {{{1, 0.55F, 0.1F},
                                                {1, 0.2F, 0.2F},
                                                {1, 0.2F, 1},
                                                {0.6F, 0.35F, 1},
                                                {1, 0.9F, 0.1F},
                                                {0.1F, 0.9F, 0.9F},
                                                {0.2F, 0.5F, 1},
                                                {0.1F, 0.8F, 0.25F},
                                                {0.6F, 0.4F, 0.2F},
                                                {1, 0.6F, 0.7F},
                                                {0.7F, 1, 0.2F},
                                                {0.1F, 0.2F, 0.7F}}};
    static_assert(kColors.size() == static_cast<std::size_t>(Defect::inside_out_parts) + 1);
    const DefectOptions options{
        .join_equal_positions = scene_.asset != nullptr && scene_.asset->gltf,
        .max_locations = kMostDefectDots,
        .solid = true};
    std::map<const Model*, std::vector<Finding>> findings;
    std::map<Defect, std::size_t> counts;
    for (const Part& part : scene_.parts) {
      const auto [entry, is_new] = findings.try_emplace(part.model);
      if (is_new) {
        ARRIS_ASSIGN(entry->second, find_defects(part.mesh(), options, context.without_progress()));
      }
      for (const Finding& finding : entry->second) {
        if (finding.is_fault || finding.defect != Defect::coincident_points) {
          counts[finding.defect] += is_new ? finding.count : 0;
          const Style style{{kColors[static_cast<std::size_t>(finding.defect)], 7}, true};
          for (const Location& location : finding.locations) {
            pen_.dot(part.transform.map_position(location.position), style);
          }
        }
      }
    }
    for (const auto& [defect, count] : counts) {
      std::string name(describe(defect).name);
      std::ranges::replace(name, '_', ' ');
      explain(absl::StrFormat("%s %d", name, count), kColors[static_cast<std::size_t>(defect)]);
    }
    if (counts.empty()) {
      explain("no defects");
    }
    return absl::OkStatus();
  }

  void draw_marks() {
    for (const auto& [position, mark] : scene_.marks) {
      const Color color{saturate(mark.color.x), saturate(mark.color.y), saturate(mark.color.z)};
      if (mark.arrow == Vec3{}) {
        pen_.dot(position, {{color, 10}, true});
      } else {
        pen_.arrow(position, position + mark.arrow, {{color, 2.5F}, true});
      }
      if (!mark.label.empty()) {
        pen_.label(position + mark.arrow, mark.label, {{color}, true});
      }
    }
  }

  void draw_uv_layout() {
    const Style frame{{{0.55F, 0.58F, 0.65F}, 1.5F}, true};
    const std::array<Vec3, 8> square = corners_of({{0, 0, 0}, {1, 1, 0}});
    for (const auto& [from, to] : {std::pair(0, 1), {1, 3}, {3, 2}, {2, 0}}) {
      pen_.line(square[from], square[to], frame);
    }
    const Style border{{kEdgeKinds[2].color, 2}};
    for (const bool draws_borders : {false, true}) {
      for (const Model& model : scene_.unfolded_from->models) {
        const RawMesh raw = model.mesh->raw();
        const auto uvs = model.mesh->raw_values(attributes::kUv);
        if (uvs.empty()) {
          continue;
        }
        const EdgeClassifier classifier(*model.mesh);
        for (const CornerIndex h : raw.corners()) {
          const Vec3 from{uvs[h].x, uvs[h].y, 0};
          const Vec3 to{uvs[raw.next(h)].x, uvs[raw.next(h)].y, 0};
          if (classifier.ends_island(h) == draws_borders && is_finite(from) && is_finite(to) &&
              (draws_borders || raw.point(h) < raw.point(twin(h)))) {
            pen_.line(from, to, draws_borders ? border : kWire);
          }
        }
      }
    }
    pen_.label({0, 0, 0}, "0,0", {{kPale}, true});
    pen_.label({1, 1, 0}, "1,1", {{kPale}, true});
    explain("island border", border.ink.color);
    explain("mirrored", mix(kBackfaceColor, {1, 1, 1}, 0.3F));
  }

  const Cell& cell_;
  const Scene& scene_;
  Pen& pen_;
  Legend legend_;
  std::array<std::size_t, kEdgeKinds.size()> edge_counts_{};
};

}  // namespace

absl::StatusOr<Legend> draw_layers(const Cell& cell, const Palette& palette, Pen& pen,
                                   const Context& context) {
  return LayerArtist(cell, pen).draw(palette, context);
}

}  // namespace arris::view
