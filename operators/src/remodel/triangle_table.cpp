#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/morton.h>
#include <arris/parallel.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <numeric>

#include "remodel/back_faces.h"
#include "remodel/triangle_table.h"

namespace arris::remodel {
namespace {

/// Where each item goes if they are put in order of their keys, which lie below `limit`. Those with
/// the key `kNothing` are left out. Returns where each key starts, and the end.
Array<std::uint32_t> turn_keys_to_places(Array<std::uint32_t>& keys, std::size_t limit) {
  Array<std::uint32_t> starts(limit + 2, 0);
  for (const std::uint32_t key : keys) {
    if (key != kNothing) {
      ++starts[key + 2];
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t& key : keys) {
    key = key != kNothing ? starts[key + 1]++ : key;
  }
  starts.pop_back();
  return starts;
}

/// The code is in the upper half of each key.
void sort_by_morton_code(Array<std::uint64_t>& keys) {
  Array<std::uint64_t> sorted(keys.size());
  for (const unsigned shift : {32U, 42U, 52U}) {
    std::array<std::uint32_t, kMortonSide> starts{};
    std::ranges::for_each(keys, [&](std::uint64_t key) { ++starts[(key >> shift) % kMortonSide]; });
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const std::uint64_t key : keys) {
      sorted[starts[(key >> shift) % kMortonSide]++] = key;
    }
    keys.swap(sorted);
  }
}

class TableBuilder {
 public:
  using Freedom = TriangleTable::Freedom;

  TableBuilder(TriangleTable& table, const Mesh& mesh, TriangleTable::Rules rules,
               const Context& context)
      : table_(table),
        mesh_(mesh),
        raw_(mesh.raw()),
        context_(context),
        rules_(rules),
        mates_(mesh, MateTable::Scope::all),
        traits_(find_creases(mesh, mates_)),
        kept_(rules.keep_seams ? kCreases | kValueBreaks : kCreases) {
    add_value_breaks(mesh, mates_, Bounds::kInfinity, traits_, context);
  }

  void build(const BackFaces& backs) {
    place_nodes();
    place_triangles(backs);
    link_sides();
    survey_fans();
  }

 private:
  static constexpr Traits kDarts = kDartAt0 | kDartAt1;

  void place_nodes() {
    const Bounds box = surface_bounds(mesh_);
    Array<std::uint64_t> keys;
    keys.reserve(mesh_.point_count());
    for (const PointIndex p : raw_.points()) {
      if (const Vec3 at = raw_.position(p) - box.min; raw_.vertex(p)) {
        keys.push_back((std::uint64_t{morton_code(at, box.size())} << 32U) | p.value);
      }
    }
    sort_by_morton_code(keys);
    node_of_.assign(raw_.point_slots(), kNothing);
    for (std::uint32_t node = 0; node < keys.size(); ++node) {
      node_of_[keys[node] & kNothing] = node;
    }
    table_.nodes.reserve(mesh_.vertex_count());
    table_.nodes.resize(keys.size());
    parallel_for_each<PointIndex>(context_, raw_, [&](PointIndex p) {
      if (const std::uint32_t node = node_of_[p.value]; node != kNothing) {
        table_.nodes[node] = {raw_.position(p), kNothing, p};
      }
    });
  }

  void place_triangles(const BackFaces& backs) {
    Array<std::uint32_t> places(raw_.face_slots(), kNothing);
    parallel_for_each<FaceIndex>(context_, raw_, [&](FaceIndex face) {
      const CornerIndex c = raw_.half_edge(face);
      places[face.value] = std::min({node_at(c), node_at(twin(c)), node_at(twin(raw_.next(c)))});
    });
    const Array<std::uint32_t> starts = turn_keys_to_places(places, table_.nodes.size());
    for (std::size_t node = 0; node < table_.nodes.size(); node += TriangleTable::kBlockNodes) {
      table_.block_starts.push_back(starts[node]);
    }
    table_.block_starts.push_back(starts.back());
    table_.triangles.resize(starts.back());
    table_.first_sources.resize(starts.back());
    sources_ = PerCorner<CornerIndex>(starts.back());
    corner_of_.resize(raw_.half_edge_slots());
    parallel_for_each<FaceIndex>(context_, raw_, [&](FaceIndex face) {
      if (const std::size_t soon = places[std::min(face.value + kLookAhead, raw_.face_slots() - 1)];
          soon != kNothing) {
        ARRIS_PREFETCH(&table_.triangles[soon]);
        ARRIS_PREFETCH(sources_.of_triangle(soon).data());
      }
      TriangleTable::Triangle& triangle = table_.triangles[places[face.value]];
      CornerIndex c = raw_.half_edge(face);
      for (std::uint32_t k = 0; k < 3; ++k, c = raw_.next(c)) {
        triangle.nodes[k] = node_at(c);
        corner_of_[c] = (4 * places[face.value]) + k;
        sources_[corner_of_[c]] = c;
      }
      triangle.weight = backs.has_back(face) ? 2 : 1;
    });
  }

  /// Those of its edge or of the mate that stands for it. `kDartAt0` means the side's own start.
  [[nodiscard]] Traits traits_along(HalfEdgeIndex h) const {
    const bool is_echo = traits_[edge_of(h)] == kEcho;
    const HalfEdgeIndex other = is_echo ? mates_.across(h) : h;
    if (!other || traits_[edge_of(other)] == kEcho) {
      return kBranch;
    }
    const Traits own = traits_[edge_of(other)];
    return (own & kDarts) != 0 && (other.value % 2 == 1) != is_echo ? own ^ kDarts : own;
  }

  void link_sides() {
    std::vector<std::span<const bool>> flags;
    for (const AttributeColumn& column : mesh_.attributes<Edge>().columns()) {
      if (column.type() == ValueType::flag) {
        flags.push_back(column.values<bool>());
      }
    }
    side_traits_ = PerCorner<Traits>(table_.triangles.size());
    parallel_for(context_, table_.triangles.size(), [&](std::size_t begin, std::size_t end) {
      for (auto f = static_cast<std::uint32_t>(begin); f < end; ++f) {
        TriangleTable::Triangle& triangle = table_.triangles[f];
        const std::size_t soon = std::min<std::size_t>(f + kLookAhead, end - 1);
        for (std::uint32_t k = 0; k < 3; ++k) {
          ARRIS_PREFETCH(&corner_of_[sources_.of_triangle(soon)[k]]);
          ARRIS_PREFETCH(&traits_[edge_of(sources_.of_triangle(soon)[k])]);
          const HalfEdgeIndex h = sources_[(4 * f) + k];
          const Traits own = traits_along(h);
          const HalfEdgeIndex other = (own & kBranch) != 0 ? HalfEdgeIndex{} : mates_.across(h);
          const bool is_flagged = std::ranges::any_of(flags, [&](auto column) {
            return column[h.value / 2] || (other && column[other.value / 2]);
          });
          triangle.opposites[k] = other ? corner_of_[other] : kNothing;
          triangle.bits[k] = ((own & kept_) != 0 ? TriangleTable::kLine : 0) |
                             ((own & kCut) != 0 ? TriangleTable::kWasCut : 0) |
                             (is_flagged ? TriangleTable::kFlagged : 0);
          side_traits_[(4 * f) + k] = own;
        }
        table_.first_sources[f] = sources_[4 * f];
        const auto [a, b, c] = table_.corners_of(f);
        const Vec3 facing = 127 * normalized(cross(b - a, c - a));
        triangle.facing = {static_cast<std::int8_t>(facing.x), static_cast<std::int8_t>(facing.y),
                           static_cast<std::int8_t>(facing.z)};
      }
    });
  }

  void survey_fans() {
    const std::size_t count = table_.nodes.size();
    const bool has_values = !mesh_.attributes<Corner>().empty();
    table_.freedoms.resize(count);
    table_.wedges = PerCorner<std::uint32_t>(has_values ? table_.triangles.size() : 0);
    table_.wedge_rows.resize(has_values ? count : 0);
    table_.is_faceted.assign(has_values ? count : 0, 0);
    // Most nodes are inside a surface, with no seam. The rest wait, as they add nodes and wedges.
    Array<std::uint8_t> is_plain(count);
    parallel_for_each<PointIndex>(context_, raw_, [&](PointIndex p) {
      if (const VertexIndex vertex = raw_.vertex(p)) {
        table_.nodes[node_of_[p.value]].corner = corner_of_[*raw_.corners(vertex).begin()];
        is_plain[node_of_[p.value]] = raw_.sibling(vertex) == vertex ? 1 : 0;
      }
    });
    parallel_for(context_, count, [&](std::size_t begin, std::size_t end) {
      for (auto node = static_cast<std::uint32_t>(begin); node < end; ++node) {
        is_plain[node] = is_plain[node] != 0 && survey_plain_fan(node) ? 1 : 0;
      }
    });
    std::vector<bool> is_reached(4 * table_.triangles.size());
    for (std::uint32_t node = 0; node < count; ++node) {
      if (is_plain[node] == 0) {
        survey_point(node, is_reached);
      }
    }
  }

  [[nodiscard]] bool is_held(std::uint32_t node) const {
    return !held_.empty() && held_[table_.nodes[node].point];
  }

  bool survey_plain_fan(std::uint32_t node) {
    const std::uint32_t start = table_.nodes[node].corner;
    Traits all = 0;
    table_.walk_fan(start, [&](std::uint32_t c) {
      all |= side_traits_[c];
      if (table_.has_wedges()) {
        table_.wedges[c] = node;
      }
      return true;
    });
    if (table_.has_wedges()) {
      table_.wedge_rows[node] = sources_[start];
      table_.is_faceted[node] = (all & kFaceted) != 0 ? 1 : 0;
    }
    table_.freedoms[node] = is_held(node) ? Freedom::fixed : Freedom::free;
    return (all & ~kFaceted) == 0;
  }

  void survey_point(std::uint32_t first, std::vector<bool>& is_reached) {
    std::uint32_t last = kNothing;
    for (const CornerIndex source : raw_.corners(table_.nodes[first].point)) {
      const std::uint32_t start = corner_of_[source];
      if (is_reached[start]) {
        continue;
      }
      const auto node = last == kNothing ? first : static_cast<std::uint32_t>(table_.nodes.size());
      if (node != first) {
        table_.nodes.push_back(TriangleTable::Node(table_.nodes[first]));
        table_.freedoms[last] = table_.freedoms.emplace_back(Freedom::shared);
        table_.siblings[last] = node;
        table_.siblings[node] = first;
      }
      table_.nodes[node].corner = start;
      fan_.clear();
      table_.walk_fan(start, [&](std::uint32_t c) {
        is_reached[c] = true;
        table_.triangles[c / 4].nodes[c % 4] = node;
        fan_.push_back(c);
        return true;
      });
      if (node == first) {
        table_.freedoms[node] = is_held(node) ? Freedom::fixed : freedom_of_fan();
      }
      divide_fan_into_wedges(node == first ? node : kNothing);
      last = node;
    }
  }

  [[nodiscard]] Freedom freedom_of_fan() const {
    std::size_t lines = 0;
    Traits any = 0;
    Traits every = kept_;
    const auto add = [&](Traits side) {
      any |= side;
      lines += (side & kept_) != 0 ? 1 : 0;
      every &= (side & kept_) != 0 ? side : kept_;
    };
    for (const std::uint32_t c : fan_) {
      add(side_traits_[c]);
      if (table_.opposite(prev_corner(c)) == kNothing) {
        add(side_traits_[prev_corner(c)]);
      }
    }
    if ((any & kBranch) != 0 || (rules_.lock_borders && (any & kOpen) != 0)) {
      return Freedom::fixed;
    }
    const bool is_dart = rules_.keep_seams && (any & kDartAt0) != 0;
    if (!is_dart && (lines == 0 || (lines == 2 && every == (any & kept_)))) {
      return lines == 0 ? Freedom::free : Freedom::line;
    }
    return (any & kCreases) != 0 ? Freedom::fixed : Freedom::junction;
  }

  /// A fan that is all one wedge gives it the number `own`, unless that is `kNothing`.
  void divide_fan_into_wedges(std::uint32_t own) {
    if (!table_.has_wedges()) {
      return;
    }
    const auto starts_one = [&](std::uint32_t c) {
      return table_.opposite(c) == kNothing || (side_traits_[c] & (kValueBreaks | kDartAt0)) != 0;
    };
    const auto starts = std::ranges::count_if(fan_, starts_one);
    for (const std::uint32_t start : fan_) {
      if (starts == 0 ? start != fan_.front() : !starts_one(start)) {
        continue;
      }
      std::uint32_t wedge = starts <= 1 ? own : kNothing;
      if (wedge == kNothing) {
        wedge = static_cast<std::uint32_t>(table_.wedge_rows.size());
        table_.wedge_rows.emplace_back();
        table_.is_faceted.emplace_back();
      }
      table_.wedge_rows[wedge] = sources_[start];
      table_.is_faceted[wedge] = 0;
      table_.walk_fan(start, [&](std::uint32_t c) {
        const bool goes_on = c == start || !starts_one(c);
        if (goes_on) {
          table_.wedges[c] = wedge;
          table_.is_faceted[wedge] =
              (side_traits_[c] & kFaceted) != 0 ? 1 : table_.is_faceted[wedge];
        }
        return goes_on;
      });
    }
  }

  [[nodiscard]] std::uint32_t node_at(CornerIndex c) const { return node_of_[raw_.point(c).value]; }

  TriangleTable& table_;
  const Mesh& mesh_;
  RawMesh raw_;
  const Context& context_;
  TriangleTable::Rules rules_;
  MateTable mates_;
  EdgeTraits traits_;
  Traits kept_;
  Column<PointIndex, const bool> held_ = mesh_.raw_values(attributes::kHeld);
  Array<std::uint32_t> node_of_;
  IndexedArray<CornerIndex, std::uint32_t> corner_of_;
  PerCorner<CornerIndex> sources_;
  PerCorner<Traits> side_traits_;
  std::vector<std::uint32_t> fan_;
};

}  // namespace

TriangleTable::TriangleTable(const Mesh& mesh, const BackFaces& backs, Rules rules,
                             const Context& context) {
  TableBuilder(*this, mesh, rules, context).build(backs);
}

}  // namespace arris::remodel
