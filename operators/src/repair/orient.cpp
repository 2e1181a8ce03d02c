// A sheet is a group of faces joined by edges that have exactly two. Its faces are first made to
// agree; then whole sheets are turned, by their volume or by the sheets that they meet.

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <arris/graph.h>
#include <arris/operators/normals.h>
#include <arris/operators/orient.h>
#include <arris/remap.h>

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>

#include "repair/nesting.h"

namespace arris {
namespace {

/// Three times a signed volume, and the size of the terms that went into it.
struct Volume {
  double sum = 0;
  double scale = 0;

  void add(Volume part, int sign) {
    sum += sign * part.sum;
    scale += part.scale;
  }
  /// 0 where rounding could decide, as it would for a double-sided surface.
  [[nodiscard]] int sign() const { return std::abs(sum) <= 1e-9 * scale ? 0 : (sum > 0 ? 1 : -1); }
};

struct Sheet {
  double area = 0;
  /// The area that keeps its winding, less the area that is turned.
  double kept_area = 0;
  /// About the first point of the sheet's component.
  Volume volume;
  /// The sum of the faces' vector areas.
  Vec3 facing;
  /// The sum of the points along the branching edges, and how many went into it.
  Vec3 rim;
  double rim_count = 0;
  std::size_t clashes_before = 0;
  std::size_t clashes_after = 0;
  bool has_open_edge = false;
  /// For each branching edge, how many more of the sheet's faces run up it than down.
  std::map<std::size_t, int> flows;
  /// -1 to turn the whole sheet once more.
  int sign = 1;

  [[nodiscard]] bool is_closed() const {
    return !has_open_edge && clashes_after == 0 &&
           std::ranges::all_of(flows, [](const auto& flow) { return flow.second == 0; });
  }
};

/// How well a component's sheets are turned.
struct Merit {
  bool is_open = false;
  /// How many faces on branching edges have none that runs against them.
  int imbalance = 0;
  /// Of the sheets that close only together, such as the walls of adjoining cells.
  Volume volume;
};

struct HasTwoFaces {
  bool operator()(const DualEdge& e) const { return !e.branches; }
};

class Orientation {
 public:
  explicit Orientation(const Mesh& mesh)
      : mesh_(mesh),
        raw_(mesh.raw()),
        dual_(mesh),
        sheet_of_(raw_.face_slots(), 0),
        sign_of_(raw_.face_slots(), 1) {}

  void wind_sheets() {
    const boost::filtered_graph<DualGraph, HasTwoFaces> graph(dual_, {});
    std::vector<boost::default_color_type> colors(raw_.face_slots(), boost::white_color);
    boost::queue<Face> queue;
    for (const Face seed : mesh_.faces()) {
      if (colors[seed.index().value] == boost::white_color) {
        sheet_of_[seed.index()] = static_cast<std::uint32_t>(sheets_.size());
        sheets_.emplace_back();
        boost::breadth_first_visit(
            graph, seed, queue, boost::make_bfs_visitor(Spread{this}),
            boost::make_iterator_property_map(colors.data(), get(boost::vertex_index, dual_)));
      }
    }
    spare_one_sided_sheets();
  }

  void measure_sheets() {
    boost::disjoint_sets_with_storage<> groups(sheets_.size());
    std::vector<bool> is_linked(raw_.half_edge_slots());
    absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> branch_of;
    for (const DualEdge e : edges(dual_)) {
      const HalfEdgeIndex h = e.from.index();
      is_linked[h.value] = is_linked[e.to.index().value] = true;
      if (e.branches) {
        groups.union_set(sheet_of_[raw_.face(h)], sheet_of_[raw_.face(e.to.index())]);
        const std::uint32_t from = raw_.point(h).value;
        const std::uint32_t to = raw_.point(twin(h)).value;
        const std::size_t branch =
            branch_of.try_emplace({std::min(from, to), std::max(from, to)}, branch_of.size())
                .first->second;
        sheet_at(h).flows[branch] += (from < to ? 1 : -1) * sign_of_[raw_.face(h)];
        sheet_at(h).rim += raw_.position(h);
        ++sheet_at(h).rim_count;
      }
    }
    branch_count_ = branch_of.size();
    for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
      component_of_.push_back(groups.find_set(sheet));
    }
    origins_.resize(sheets_.size());
    for (const FaceIndex f : raw_.faces()) {
      Sheet& sheet = sheets_[sheet_of_[f]];
      PointIndex& origin = origins_[component_of_[sheet_of_[f]]];
      origin = origin ? origin : raw_.point(raw_.half_edge(f));
      const Vec3 area = vector_area(raw_, f);
      const Vec3 arm = face_center(mesh_, mesh_.handle(f)) - raw_.position(origin);
      sheet.facing += sign_of_[f] * area;
      sheet.area += length(area);
      sheet.kept_area += sign_of_[f] * length(area);
      sheet.volume.add({dot(area, arm), length(area) * length(arm)}, sign_of_[f]);
      sheet.has_open_edge |= !std::ranges::all_of(
          raw_.corners(f), [&](HalfEdgeIndex h) -> bool { return is_linked[h.value]; });
    }
  }

  void turn_sheets() {
    for (Sheet& sheet : sheets_) {
      const int outward = sheet.is_closed() ? sheet.volume.sign() : 0;
      sheet.sign = outward != 0 ? outward : (sheet.kept_area < 0 ? -1 : 1);
    }
    balance_branches();
    if (branch_count_ > 0) {
      turn_joint_shells_outward();
    }
  }

  /// Turns back inward the closed components that are the walls of cavities.
  void spare_cavities() {
    const std::vector<Merit> merit = merits();
    std::vector<std::uint32_t> shell_of(sheets_.size(), detail::Shells::kNone);
    detail::Shells shells;
    std::vector<double> kept_area;
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      if (const std::size_t component = component_of_[i]; !merit[component].is_open) {
        std::uint32_t& shell = shell_of[component];
        shell = shell == detail::Shells::kNone ? static_cast<std::uint32_t>(shells.count++) : shell;
        kept_area.resize(shells.count);
        kept_area[shell] += sheets_[i].sign * sheets_[i].kept_area;
      }
    }
    if (shells.count < 2 || std::ranges::min(kept_area) >= 0) {
      return;
    }
    shells.of_face.resize(raw_.face_slots());
    for (const FaceIndex f : raw_.faces()) {
      shells.of_face[f] = shell_of[component_of_[sheet_of_[f]]];
    }
    const detail::Nesting nesting = detail::find_nesting(mesh_, shells);
    std::vector<bool> is_cavity(shells.count);
    for (const std::uint32_t shell : nesting.outermost_first) {
      const std::uint32_t outer = nesting.container[shell];
      is_cavity[shell] = outer != detail::Shells::kNone && !is_cavity[outer] &&
                         (kept_area[shell] < 0 || kept_area[outer] < 0);
    }
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      const std::uint32_t shell = shell_of[component_of_[i]];
      sheets_[i].sign *= shell != detail::Shells::kNone && is_cavity[shell] ? -1 : 1;
    }
  }

  [[nodiscard]] std::vector<Face> faces_to_turn() const {
    std::vector<Face> faces;
    std::ranges::copy_if(mesh_.faces(), std::back_inserter(faces), [&](Face f) {
      return sign_of_[f.index()] != sheets_[sheet_of_[f.index()]].sign;
    });
    return faces;
  }

  [[nodiscard]] Report report() const {
    Report report;
    std::size_t clashes = 0;
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      report.add("components", component_of_[i] == i ? 1 : 0);
      clashes += sheets_[i].clashes_after;
    }
    if (clashes > 0) {
      report.warn(absl::StrCat("the surface is one-sided, so the winding still changes at ",
                               clashes, clashes == 1 ? " edge" : " edges",
                               "; double-side lets it be seen from everywhere"));
    }
    return report;
  }

 private:
  struct Spread {
    using event_filter = boost::on_tree_edge;
    Orientation* self;

    template <class Graph>
    void operator()(const DualEdge& e, const Graph& /*graph*/) const {
      const FaceIndex from = self->raw_.face(e.from.index());
      const FaceIndex to = self->raw_.face(e.to.index());
      self->sheet_of_[to] = self->sheet_of_[from];
      self->sign_of_[to] = self->clashes(e) ? -self->sign_of_[from] : self->sign_of_[from];
    }
  };

  [[nodiscard]] bool clashes(const DualEdge& e) const {
    return raw_.point(e.from.index()) == raw_.point(e.to.index());
  }
  Sheet& sheet_at(HalfEdgeIndex h) { return sheets_[sheet_of_[raw_.face(h)]]; }

  /// Turning faces only moves the clash round a one-sided sheet, unless it leaves fewer.
  void spare_one_sided_sheets() {
    for (const DualEdge e : edges(dual_)) {
      if (!e.branches) {
        const bool parted =
            sign_of_[raw_.face(e.from.index())] != sign_of_[raw_.face(e.to.index())];
        sheet_at(e.from.index()).clashes_before += clashes(e) ? 1 : 0;
        sheet_at(e.from.index()).clashes_after += clashes(e) != parted ? 1 : 0;
      }
    }
    for (const FaceIndex f : raw_.faces()) {
      if (Sheet& sheet = sheets_[sheet_of_[f]]; sheet.clashes_after >= sheet.clashes_before) {
        sheet.clashes_after = sheet.clashes_before;
        sign_of_[f] = 1;
      }
    }
  }

  /// Turns each sheet that leaves the branching edges nearer to balance by it, smallest first.
  void balance_branches() {
    // A pass is linear. Each mends one more layer of a patch of wrong sheets.
    constexpr int kMostPasses = 64;
    std::vector<int> flows(branch_count_);
    std::vector<Sheet*> branching;
    for (Sheet& sheet : sheets_) {
      for (const auto& [branch, flow] : sheet.flows) {
        flows[branch] += sheet.sign * flow;
      }
      if (!sheet.flows.empty()) {
        branching.push_back(&sheet);
      }
    }
    std::ranges::sort(branching, {}, [](const Sheet* s) { return std::pair(s->area, s); });
    bool turned = true;
    for (int pass = 0; pass < kMostPasses && std::exchange(turned, false); ++pass) {
      for (Sheet* sheet : branching) {
        int gain = 0;
        for (const auto& [branch, flow] : sheet->flows) {
          gain += std::abs(flows[branch]) - std::abs(flows[branch] - (2 * sheet->sign * flow));
        }
        if (gain > 0) {
          for (const auto& [branch, flow] : sheet->flows) {
            flows[branch] -= 2 * sheet->sign * flow;
          }
          sheet->sign = -sheet->sign;
          turned = true;
        }
      }
    }
  }

  [[nodiscard]] std::vector<Merit> merits() const {
    std::vector<Merit> merits(sheets_.size());
    std::vector<int> flows(branch_count_);
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      const Sheet& sheet = sheets_[i];
      Merit& merit = merits[component_of_[i]];
      merit.is_open |= sheet.has_open_edge || sheet.clashes_after > 0;
      merit.volume.add(sheet.is_closed() ? Volume{} : sheet.volume, sheet.sign);
      for (const auto& [branch, flow] : sheet.flows) {
        merit.imbalance -= std::abs(flows[branch]);
        flows[branch] += sheet.sign * flow;
        merit.imbalance += std::abs(flows[branch]);
      }
    }
    return merits;
  }

  /// Tries each sheet facing the way that it bulges from its rim, and keeps that in the closed
  /// components where it encloses more and balances as well.
  void turn_joint_shells_outward() {
    const std::vector<Merit> before = merits();
    std::vector<int> old_signs;
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      Sheet& sheet = sheets_[i];
      old_signs.push_back(sheet.sign);
      if (!sheet.is_closed() && sheet.rim_count > 0) {
        const Vec3 arm = (sheet.rim / sheet.rim_count) - raw_.position(origins_[component_of_[i]]);
        const Volume bulge{sheet.volume.sum - dot(sheet.facing, arm), sheet.volume.scale};
        sheet.sign = bulge.sign() != 0 ? bulge.sign() : sheet.sign;
      }
    }
    balance_branches();
    const std::vector<Merit> after = merits();
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      const Merit& old = before[component_of_[i]];
      const Merit& tried = after[component_of_[i]];
      Volume gain = tried.volume;
      gain.add(old.volume, -1);
      const bool is_better =
          tried.imbalance < old.imbalance || (tried.imbalance == old.imbalance && gain.sign() > 0);
      if (old.is_open || sheets_[i].is_closed()) {
        sheets_[i].sign = old_signs[i];
      } else {
        const bool is_inward = (is_better ? tried : old).volume.sign() < 0;
        sheets_[i].sign = (is_better ? sheets_[i].sign : old_signs[i]) * (is_inward ? -1 : 1);
      }
    }
  }

  const Mesh& mesh_;
  RawMesh raw_;
  DualGraph dual_;
  IndexedArray<FaceIndex, std::uint32_t> sheet_of_;
  /// -1 where a face must turn to agree with the first face of its sheet.
  IndexedArray<FaceIndex, int> sign_of_;
  std::vector<Sheet> sheets_;
  /// For each sheet, the one that stands for its component.
  std::vector<std::size_t> component_of_;
  std::vector<PointIndex> origins_;
  std::size_t branch_count_ = 0;
};

/// Reversal negates a face's shading, so shading that is already right is negated beforehand.
void spare_right_normals(Mesh& mesh, const std::vector<Face>& faces) {
  const RawMesh raw = mesh.raw();
  const auto normals = mesh.raw_values(attributes::kNormal);
  if (normals.empty()) {
    return;
  }
  for (const Face face : faces) {
    Vec3 shading;
    for (const CornerIndex c : raw.corners(face.index())) {
      shading += normals[c].as<Vec3>();
    }
    if (dot(shading, vector_area(raw, face.index())) >= 0) {
      continue;
    }
    for (AttributeColumn& column : mesh.attributes<Corner>().columns()) {
      const Meaning meaning = column.rules().meaning;
      for (const CornerIndex c : raw.corners(face.index())) {
        if (meaning == Meaning::tangent && column.type() == ValueType::vec4f) {
          column.values<Vec4f>()[c.value].w *= -1;
        } else if ((meaning == Meaning::normal || meaning == Meaning::normal_offset) &&
                   column.type() == ValueType::vec3f) {
          column.values<Vec3f>()[c.value] *= -1;
        }
      }
    }
  }
}

}  // namespace

absl::StatusOr<Report> orient(Mesh& mesh, const OrientOptions& options, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  Orientation orientation(mesh);
  orientation.wind_sheets();
  ARRIS_TRY(context.checkpoint(0.4));
  orientation.measure_sheets();
  orientation.turn_sheets();
  if (options.keep_cavities) {
    orientation.spare_cavities();
  }
  ARRIS_TRY(context.checkpoint(0.7));

  Report report = orientation.report();
  const std::vector<Face> faces = orientation.faces_to_turn();
  report.add("faces_flipped", faces.size());
  if (!faces.empty()) {
    spare_right_normals(mesh, faces);
    reverse_faces(mesh, faces);
    // Those that were summed over clashing faces point neither out nor in.
    if (mesh.find_attribute(attributes::kDisplacementNormal)) {
      ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::displacement}, context.unstoppable()));
    }
  }
  return report;
}

}  // namespace arris
