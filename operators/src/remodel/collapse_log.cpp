#include <arris/bulk_edit.h>
#include <arris/edit.h>
#include <arris/parallel.h>

#include <algorithm>

#include "remodel/collapse_log.h"

namespace arris::remodel {
namespace {

/// Holds the shading of some corners while the mesh is relinked.
class KeptShading {
 public:
  KeptShading(const Mesh& mesh, std::span<const CornerIndex> corners) {
    for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
      for (const CornerIndex corner : is_shading(column) ? corners : corners.first(0)) {
        std::ranges::copy(column.bytes(corner.value), std::back_inserter(bytes_));
      }
    }
  }

  void give_to(Mesh& mesh, std::span<const CornerIndex> corners) const {
    const std::byte* next = bytes_.data();
    for (AttributeColumn& column : mesh.attributes<Corner>().columns()) {
      visit(column.type(), [&]<class T>(T /*zero*/) {
        for (const CornerIndex corner : is_shading(column) ? corners : corners.first(0)) {
          std::copy_n(std::exchange(next, next + sizeof(T)), sizeof(T),
                      std::as_writable_bytes(column.values<T>().subspan(corner.value)).begin());
        }
      });
    }
  }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace

CollapseLog::CollapseLog(TriangleTable& table, bool undoable)
    : table_(table),
      entries_(table.nodes.size()),
      lanes_(table.block_count()),
      saved_(undoable ? table.nodes.size() : 0),
      last_changes_(undoable ? table.triangles.size() : 0, kNothing) {
  // A collapse takes two triangles, and has about twelve corners round it.
  for (std::size_t n = 0; n < lanes_.size() && undoable; ++n) {
    lanes_[n].saved.reserve(std::size_t{7} * (table.block_starts[n + 1] - table.block_starts[n]));
  }
}

void CollapseLog::collapse(std::uint32_t side, std::uint32_t from, Entry entry,
                           const Wedges& wedges, Vec3 position,
                           std::span<const std::uint32_t> corners, std::size_t lane) {
  entries_[from] = entry;
  lanes_[lane].made.push_back(from);
  if (wedges != plain_wedges(from)) {
    lanes_[lane].on_seams.emplace_back(from, wedges);
  }
  if (!saved_.empty()) {
    save(side, from, corners, lane);
  }
  remove_triangle(side);
  if (const std::uint32_t other = table_.opposite(side); other != kNothing) {
    remove_triangle(other);
  }
  for (const std::uint32_t c : corners) {
    if (TriangleTable::Triangle& triangle = table_.triangles[c / 4]; triangle.weight != 0) {
      table_.nodes[entry.to].corner = c;
      if (std::exchange(triangle.nodes[c % 4], entry.to) == from && table_.has_wedges()) {
        std::uint32_t& wedge = table_.wedges[c];
        wedge =
            wedge == wedges[0][0] ? wedges[0][1] : (wedge == wedges[1][0] ? wedges[1][1] : wedge);
      }
    }
  }
  table_.nodes[entry.to].position = position;
}

/// The triangle keeps its own links, by which it can be put back.
void CollapseLog::remove_triangle(std::uint32_t side) {
  const std::array inner = {next_corner(side), prev_corner(side)};
  const std::array outer = {table_.opposite(inner[0]), table_.opposite(inner[1])};
  table_.triangles[side / 4].weight = 0;
  table_.nodes[table_.node(inner[1])].corner =
      outer[0] != kNothing ? outer[0] : next_corner(outer[1]);
  for (std::size_t n = 0; n < 2; ++n) {
    if (outer[n] == kNothing) {
      continue;
    }
    TriangleTable::Triangle& beyond = table_.triangles[outer[n] / 4];
    beyond.opposites[outer[n] % 4] = outer[1 - n];
    if (const std::uint8_t gained = table_.bits(inner[1 - n]); gained != 0) {
      if (gained > beyond.bits[outer[n] % 4]) {
        set_donor(outer[n], donor_of(inner[1 - n]));
      }
      beyond.bits[outer[n] % 4] |= gained;
    }
  }
}

std::uint32_t CollapseLog::donor_of(std::uint32_t side) {
  if (table_.bits(side) == 0) {
    return side;
  }
  const std::scoped_lock lock(donors_mutex_);
  const auto found = donors_.find(side);
  return found != donors_.end() ? found->second : side;
}

void CollapseLog::set_donor(std::uint32_t side, std::uint32_t donor) {
  const std::scoped_lock lock(donors_mutex_);
  donors_[side] = donor;
}

void CollapseLog::save(std::uint32_t side, std::uint32_t from,
                       std::span<const std::uint32_t> corners, std::size_t lane) {
  Array<SavedCorner>& list = lanes_[lane].saved;
  Saved& saved = saved_[from];
  saved = {table_.nodes[entries_[from].to].position,
           side,
           static_cast<std::uint32_t>(lane),
           static_cast<std::uint32_t>(list.size()),
           static_cast<std::uint32_t>(corners.size()),
           {},
           {}};
  for (const std::uint32_t c : corners) {
    list.push_back(
        {c, table_.node(c), table_.has_wedges() ? table_.wedges[c] : 0, last_changes_[c / 4]});
  }
  std::ranges::for_each(corners, [&](std::uint32_t c) { last_changes_[c / 4] = from; });
  for (std::size_t n = 0; n < 4; ++n) {
    if (const std::uint32_t own = n < 2 ? side : table_.opposite(side); own != kNothing) {
      const std::uint32_t outer = table_.opposite(n % 2 == 0 ? next_corner(own) : prev_corner(own));
      saved.weights[n / 2] = table_.triangles[own / 4].weight;
      saved.donors[n] = outer != kNothing ? donor_of(outer) : kNothing;
    }
  }
}

std::span<const CollapseLog::SavedCorner> CollapseLog::corners_of(std::uint32_t collapse) const {
  const Saved& saved = saved_[collapse];
  return std::span(lanes_[saved.lane].saved).subspan(saved.first, saved.count);
}

std::uint32_t CollapseLog::heir_of(std::uint32_t triangle) const {
  while (table_.triangles[triangle].weight == 0) {
    std::uint32_t side = saved_[last_changes_[triangle]].side;
    side = side / 4 == triangle ? side : table_.opposite(side);
    triangle = std::min(table_.opposite(next_corner(side)), table_.opposite(prev_corner(side))) / 4;
  }
  return triangle;
}

void CollapseLog::undo(std::uint32_t collapse, std::vector<std::uint32_t>& changed) {
  for (std::vector<std::uint32_t> waiting = {collapse};
       !waiting.empty() && entries_[collapse].to != kNothing;) {
    const std::span corners = corners_of(waiting.back());
    const auto later = std::ranges::find_if(corners, [&](const SavedCorner& each) {
      return last_changes_[each.corner / 4] != waiting.back();
    });
    if (later != corners.end()) {
      waiting.push_back(last_changes_[later->corner / 4]);
    } else {
      restore(waiting.back());
      waiting.pop_back();
      std::ranges::for_each(corners,
                            [&](const SavedCorner& each) { changed.push_back(each.corner / 4); });
    }
  }
}

void CollapseLog::restore(std::uint32_t collapse) {
  const Saved& saved = saved_[collapse];
  table_.nodes[std::exchange(entries_[collapse].to, kNothing)].position = saved.position;
  for (const auto& [c, node, wedge, last_change] : corners_of(collapse)) {
    table_.triangles[c / 4].nodes[c % 4] = node;
    last_changes_[c / 4] = last_change;
    if (table_.has_wedges()) {
      table_.wedges[c] = wedge;
    }
  }
  for (std::size_t n = 4; n-- > 0;) {
    if (const std::uint32_t own = n < 2 ? saved.side : table_.opposite(saved.side);
        own != kNothing) {
      const std::uint32_t inner = n % 2 == 0 ? next_corner(own) : prev_corner(own);
      table_.triangles[own / 4].weight = saved.weights[n / 2];
      if (const std::uint32_t outer = table_.opposite(inner); outer != kNothing) {
        table_.triangles[outer / 4].opposites[outer % 4] = inner;
        table_.triangles[outer / 4].bits[outer % 4] = table_.bits(inner);
        set_donor(outer, saved.donors[n]);
      }
    }
  }
}

void CollapseLog::end_sweep() {
  for (Lane& lane : lanes_) {
    order_.insert(order_.end(), lane.made.begin(), lane.made.end());
    lane.made.clear();
    on_seams_.insert(lane.on_seams.begin(), lane.on_seams.end());
    lane.on_seams.clear();
  }
}

CollapseLog::Wedges CollapseLog::wedges_of(std::uint32_t collapse) const {
  const auto found = on_seams_.find(collapse);
  return found != on_seams_.end() ? found->second : plain_wedges(collapse);
}

void CollapseLog::blend_values(Mesh& mesh, const Context& context) {
  struct Blend {
    std::uint32_t from;
    std::uint32_t to;
    float t;
  };
  const auto play = [&](std::size_t which, std::size_t /*end*/) {
    AttributeTable& values = mesh.attributes(which == 0 ? Element::corner : Element::point);
    Array<Blend> blends;
    blends.reserve(values.empty() ? 0 : order_.size());
    for (const std::uint32_t from : std::span(order_).first(values.empty() ? 0 : order_.size())) {
      const Entry& entry = entries_[from];
      if (entry.to == kNothing || entry.t == 1) {
        continue;
      }
      if (which == 1) {
        blends.push_back(
            {table_.nodes[from].point.value, table_.nodes[entry.to].point.value, entry.t});
        continue;
      }
      const Wedges wedges = wedges_of(from);
      for (const auto [gone, heir] : std::span(wedges).first(wedges[1][0] == kNothing ? 1 : 2)) {
        blends.push_back({table_.wedge_rows[gone].value, table_.wedge_rows[heir].value, entry.t});
      }
    }
    for (std::size_t n = 0; n < blends.size(); ++n) {
      const Blend soon = blends[std::min(n + kLookAhead, blends.size() - 1)];
      for (const AttributeColumn& column : values.columns()) {
        ARRIS_PREFETCH(column.bytes(soon.from).data());
        ARRIS_PREFETCH(column.bytes(soon.to).data());
      }
      const auto [from, to, t] = blends[n];
      values.blend(to, std::array{WeightedRow{from, 1.0 - t}, WeightedRow{to, t}});
    }
  };
  parallel_for(context, 2, play, 1);
}

void CollapseLog::write_to(Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const auto source_of = [&](std::uint32_t c) {
    const CornerIndex first = table_.first_sources[c / 4];
    return c % 4 == 0 ? first : raw.next(c % 4 == 1 ? first : raw.next(first));
  };
  std::vector<bool> is_heir(table_.wedge_rows.size());
  for (const std::uint32_t from :
       std::span(order_).first(table_.has_wedges() ? order_.size() : 0)) {
    for (const auto [gone, heir] : wedges_of(from)) {
      if (gone != kNothing && entries_[from].to != kNothing) {
        is_heir[heir] = true;
        table_.is_faceted[heir] |= table_.is_faceted[gone];
      }
    }
  }
  Array<RawTriangle> triangles;
  std::vector<std::size_t> cut;
  std::vector<std::size_t> faceted;
  std::vector<CornerIndex> shaded;
  for (std::uint32_t f = 0; f < table_.triangles.size(); ++f) {
    if (table_.triangles[f].weight == 0) {
      continue;
    }
    RawTriangle& triangle = triangles.emplace_back();
    triangle.face = raw.face(table_.first_sources[f]);
    for (std::uint32_t k = 0, c = 4 * f; k < 3; ++k, ++c) {
      const TriangleTable::Node& node = table_.nodes[table_.node(c)];
      const bool takes_row = table_.has_wedges() && is_heir[table_.wedges[c]];
      mesh.raw_positions()[node.point] = node.position;
      triangle.points[k] = node.point;
      triangle.corners[k] = takes_row ? table_.wedge_rows[table_.wedges[c]] : source_of(c);
      triangle.sides[k] = source_of(donor_of(c));
      if (takes_row && table_.is_faceted[table_.wedges[c]] != 0) {
        faceted.push_back((3 * triangles.size()) + k - 3);
        shaded.push_back(source_of(c));
      }
      if ((table_.bits(c) & TriangleTable::kWasCut) != 0) {
        cut.push_back((3 * triangles.size()) + k - 3);
      }
    }
  }
  const KeptShading flat_shading(mesh, shaded);
  blend_values(mesh, context);
  const Array<CornerIndex> corners = raw_relink_triangles(mesh, triangles, context);
  std::ranges::transform(faceted, shaded.begin(), [&](std::size_t n) { return corners[n]; });
  flat_shading.give_to(mesh, shaded);
  std::vector<Edge> edges(cut.size());
  std::ranges::transform(cut, edges.begin(),
                         [&](std::size_t n) { return mesh.handle(edge_of(corners[n])); });
  if (!edges.empty()) {
    cut_edges(mesh, edges);
  }
}

}  // namespace arris::remodel
