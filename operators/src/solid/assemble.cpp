#include "solid/assemble.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <arris/buffers.h>
#include <arris/parallel.h>
#include <arris/predicates.h>
#include <arris/raw_edit.h>

#include <algorithm>

#include "solid/source_trace.h"
#include "solid/touching.h"

namespace arris::solid {
namespace {

using Source = Operands::Source;

class Assembler {
 public:
  Assembler(const Soup& soup, const Operands& operands, const AssembleOptions& options,
            const Context& context)
      : soup_(soup),
        operands_(operands),
        options_(options),
        context_(context),
        trace_(soup, operands, options.slack, context) {}

  absl::StatusOr<Mesh> run() && {
    list_faces();
    number_points();
    ARRIS_TRY(context_.checkpoint(0.3));
    ARRIS_ASSIGN(mesh_,
                 from_buffers({.positions = positions_, .indices = indices_, .face_sizes = sizes_},
                              &map_, context_.without_progress()));
    ARRIS_TRY(context_.checkpoint(0.6));
    carry_values();
    mark_cuts();
    ARRIS_TRY(sew_sheets());
    return std::move(mesh_);
  }

 private:
  /// The sides round these triangles of one face, if they are the whole of it, and if the polygon
  /// would be divided as they are or lies in one plane.
  [[nodiscard]] std::vector<std::uint32_t> outline_of(std::uint32_t begin,
                                                      std::uint32_t end) const {
    const Source& first = trace_.source_of(begin);
    const RawMesh raw = trace_.raw_of(first);
    const bool is_reversed = soup_.origins[begin].is_reversed;
    absl::flat_hash_map<std::uint32_t, std::uint32_t> side_along;
    bool has_moved = false;
    for (std::uint32_t side = 3 * begin; side < 3 * end; ++side) {
      if (!trace_.is_uncut(side / 3) || soup_.origins[side / 3].is_reversed != is_reversed) {
        return {};
      }
      side_along[trace_.edge_under(side).value] = side;
      has_moved = has_moved ||
                  soup_.positions[soup_.tail(side)] !=
                      raw.position(trace_.source_of(side / 3).corners[trace_.own_corner(side)]);
    }
    std::vector<std::uint32_t> outline;
    for (const HalfEdgeIndex h : raw.corners(raw.face(first.corners[0]))) {
      const auto found = side_along.find(h.value);
      if (found == side_along.end()) {
        return {};
      }
      outline.push_back(found->second);
    }
    if (is_reversed) {
      std::ranges::reverse(outline);
    }
    return outline.size() == end - begin + 2 && !has_moved &&
                   (!is_reversed || keeps_shape(outline, begin))
               ? outline
               : std::vector<std::uint32_t>();
  }

  [[nodiscard]] bool keeps_shape(const std::vector<std::uint32_t>& outline,
                                 std::uint32_t triangle) const {
    const std::array<Vec3, 3> plane = soup_.corners(triangle);
    std::vector<Vec3> corners(outline.size());
    std::ranges::transform(outline, corners.begin(),
                           [&](std::uint32_t side) { return soup_.positions[soup_.tail(side)]; });
    std::vector<CornerTriple> now;
    triangulate_polygon(corners, now);
    std::vector<CornerTriple> before(soup_.triangles.begin() + triangle,
                                     soup_.triangles.begin() + triangle + std::ssize(now));
    for (std::size_t n = 0; n < now.size(); ++n) {
      std::ranges::transform(now[n], now[n].begin(),
                             [&](std::uint32_t i) { return soup_.tail(outline[i]); });
      std::ranges::sort(now[n]);
      std::ranges::sort(before[n]);
    }
    std::ranges::sort(now);
    std::ranges::sort(before);
    return now == before || std::ranges::all_of(corners, [&](Vec3 p) {
             return side_of_plane(plane[0], plane[1], plane[2], p) == 0;
           });
  }

  void list_faces() {
    sides_.reserve(3 * soup_.triangles.size());
    sizes_.reserve(soup_.size());
    const auto face_of = [&](std::uint32_t t) {
      return std::pair(trace_.source_of(t).operand,
                       trace_.raw_of(trace_.source_of(t)).face(trace_.source_of(t).corners[0]));
    };
    for (std::uint32_t begin = 0, end = 0; begin < soup_.size(); begin = end) {
      for (const auto face = face_of(begin); end < soup_.size() && face_of(end) == face;) {
        ++end;
      }
      if (const auto outline =
              end - begin > 1 ? outline_of(begin, end) : std::vector<std::uint32_t>();
          !outline.empty()) {
        sides_.insert(sides_.end(), outline.begin(), outline.end());
        sizes_.push_back(static_cast<std::uint32_t>(outline.size()));
        continue;
      }
      for (std::uint32_t t = begin; t < end; ++t) {
        sides_.insert(sides_.end(), {3 * t, (3 * t) + 1, (3 * t) + 2});
        sizes_.push_back(3);
      }
    }
  }

  /// Per slot, the first with its position that is of another operand or has its values.
  [[nodiscard]] Array<std::uint32_t> find_stand_ins() const {
    Array<std::uint32_t> stand_ins = operands_.joined;
    absl::flat_hash_map<std::uint32_t, std::vector<std::uint32_t>> kinds_at;
    for (std::size_t operand = 0; operand < operands_.meshes.size() && !options_.joins_all;
         ++operand) {
      const Mesh& mesh = *operands_.meshes[operand];
      const std::uint32_t first = operands_.first_slots[operand];
      for (const PointIndex point : mesh.raw().points()) {
        const std::uint32_t joined = stand_ins[first + point.value];
        const auto is_alike = [&](std::uint32_t slot) {
          return slot < first || !mesh.raw().is_live(PointIndex{slot - first}) ||
                 std::ranges::all_of(
                     mesh.attributes<Point>().columns(),
                     [&](const AttributeColumn& column) {
                       return column.name() == attributes::kDisplacementNormal.name ||
                              column.equal(slot - first, point.value);
                     });
        };
        if (joined != first + point.value && !is_alike(joined)) {
          std::vector<std::uint32_t>& kinds = kinds_at[joined];
          const auto same = std::ranges::find_if(kinds, is_alike);
          stand_ins[first + point.value] =
              same == kinds.end() ? kinds.emplace_back(first + point.value) : *same;
        }
      }
    }
    return stand_ins;
  }

  void number_points() {
    const Array<std::uint32_t> stand_ins = find_stand_ins();
    indices_.resize(sides_.size());
    parallel_for(context_, sides_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t n = begin; n < end; ++n) {
        const std::uint32_t corner = sides_[n];
        const bool is_own = trace_.is_at_corner(corner);
        const std::uint32_t slot =
            is_own ? operands_.slot_of(trace_.source_of(corner / 3), trace_.own_corner(corner)) : 0;
        indices_[n] = is_own && operands_.joined[slot] == soup_.tail(corner) ? stand_ins[slot]
                                                                             : soup_.tail(corner);
      }
    });
    Array<std::uint32_t> numbers(soup_.positions.size(), kNone);
    for (std::size_t n = sides_.size(); n-- > 0;) {
      numbers[indices_[n]] = sides_[n];
    }
    for (std::uint32_t& number : numbers) {
      if (number != kNone) {
        first_corners_.push_back(number);
        positions_.push_back(soup_.positions[soup_.tail(number)]);
        number = static_cast<std::uint32_t>(positions_.size() - 1);
      }
    }
    std::ranges::transform(indices_, indices_.begin(),
                           [&](std::uint32_t point) { return numbers[point]; });
  }

  /// Calls `carry(transfer of its operand, n)` for the n-th of some sides, if any operand has
  /// values of this kind.
  template <class Carry>
  void carry_each(Element kind, std::span<const std::uint32_t> sides, const Context& context,
                  const Carry& carry) {
    AttributeTable& table = mesh_.attributes(kind);
    for (const Mesh* operand : operands_.meshes) {
      table.add_columns_of(operand->attributes(kind), context_.without_progress());
    }
    std::vector<AttributeTransfer> transfers;
    transfers.reserve(operands_.meshes.size());
    for (const Mesh* operand : operands_.meshes) {
      transfers.emplace_back(table, operand->attributes(kind));
    }
    parallel_for(
        context, table.empty() ? 0 : sides.size(), [&](std::size_t begin, std::size_t end) {
          for (std::size_t n = begin; n < end; ++n) {
            carry(transfers[trace_.source_of(sides[n] / 3).operand], static_cast<std::uint32_t>(n));
          }
        });
  }

  template <class RowOf>
  void blend(const AttributeTransfer& transfer, std::uint32_t to, std::uint32_t corner,
             const RowOf& row_of) const {
    const Source& source = trace_.source_of(corner / 3);
    if (trace_.is_at_corner(corner)) {
      transfer.copy(to,
                    row_of(trace_.raw_of(source), source.corners[trace_.own_corner(corner)]).value);
      return;
    }
    const SourceTrace::Place place = trace_.place_of(corner);
    absl::InlinedVector<WeightedRow, 3> rows;
    for (const std::size_t i : place.corners) {
      rows.push_back({row_of(trace_.raw_of(source), source.corners[i]).value, place.shares[i]});
    }
    transfer.blend(to, rows);
  }

  void carry_values() {
    const RawMesh raw = mesh_.raw();
    carry_each(Element::point, first_corners_, context_,
               [&](const AttributeTransfer& transfer, std::uint32_t n) {
                 blend(transfer, n, first_corners_[n],
                       [](RawMesh from, CornerIndex c) { return from.point(c); });
               });
    carry_each(Element::corner, sides_, context_,
               [&](const AttributeTransfer& transfer, std::uint32_t n) {
                 if (const CornerIndex corner = map_.corners[n]) {
                   blend(transfer, corner.value, sides_[n],
                         [](RawMesh /*from*/, CornerIndex c) { return c; });
                 }
               });
    // Several corners write to each of the rest, and the first operand's should do so last.
    std::vector<std::uint32_t> backwards;
    const auto carry_along = [&](Element kind, const auto& carry) {
      if (std::ranges::any_of(operands_.meshes,
                              [&](const Mesh* each) { return !each->attributes(kind).empty(); })) {
        backwards.assign(sides_.rbegin(), sides_.rend());
        carry_each(kind, backwards, {.threads = 1},
                   [&](const AttributeTransfer& transfer, std::uint32_t n) {
                     if (const CornerIndex corner = map_.corners[sides_.size() - 1 - n]) {
                       carry(transfer, corner, backwards[n]);
                     }
                   });
      }
    };
    carry_along(Element::vertex,
                [&](const AttributeTransfer& transfer, CornerIndex c, std::uint32_t side) {
                  blend(transfer, raw.origin(c).value, side,
                        [](RawMesh from, CornerIndex old) { return from.origin(old); });
                });
    carry_along(
        Element::face, [&](const AttributeTransfer& transfer, CornerIndex c, std::uint32_t side) {
          if (const Source& source = trace_.source_of(side / 3); raw.half_edge(raw.face(c)) == c) {
            transfer.copy(raw.face(c).value, trace_.raw_of(source).face(source.corners[0]).value);
          }
        });
    for (const Element kind : {Element::edge, Element::half_edge}) {
      carry_along(kind, [&](const AttributeTransfer& transfer, CornerIndex c, std::uint32_t side) {
        if (const HalfEdgeIndex old = trace_.edge_under(side)) {
          transfer.copy(kind == Element::edge ? edge_of(c).value : c.value,
                        kind == Element::edge ? edge_of(old).value : old.value);
        }
      });
    }
    mesh_.attributes<Point>().remove(attributes::kDisplacementNormal.name);
    side_at_.assign(raw.half_edge_slots(), kNone);
    std::vector<bool> is_reversed(raw.face_slots());
    for (std::size_t n = 0; n < sides_.size(); ++n) {
      if (const CornerIndex corner = map_.corners[n]) {
        side_at_[corner.value] = sides_[n];
        if (soup_.origins[sides_[n] / 3].is_reversed) {
          is_reversed[raw.face(corner).value] = true;
        }
      }
    }
    raw_reverse_values(mesh_, is_reversed);
  }

  void mark_cuts() {
    const RawMesh raw = mesh_.raw();
    std::vector<std::uint8_t> is_cut(raw.edge_slots());
    parallel_for_each<EdgeIndex>(context_, raw, [&](EdgeIndex e) {
      is_cut[e.value] = !raw.is_border(e) && trace_.is_bent_cut(side_at_[half_edge_of(e, 0).value],
                                                                side_at_[half_edge_of(e, 1).value])
                            ? 1
                            : 0;
    });
    if (std::ranges::count(is_cut, 1) > 0) {
      const auto sharp = mesh_.raw_values(mesh_.add_attribute(attributes::kSharp));
      for (const EdgeIndex e : raw.edges()) {
        sharp[e] = sharp[e] || is_cut[e.value] != 0;
      }
    }
  }

  /// `from_buffers` leaves cut every edge with more than two faces.
  absl::Status sew_sheets() {
    const RawMesh raw = mesh_.raw();

    std::vector<std::uint32_t> triangles;
    absl::flat_hash_map<std::uint32_t, Edge> edge_at;
    for (const EdgeIndex e : raw.edges()) {
      if (raw.is_border(e)) {
        const std::uint32_t side =
            std::min(side_at_[half_edge_of(e, 0).value], side_at_[half_edge_of(e, 1).value]);
        edge_at[side] = mesh_.handle(e);
        triangles.push_back(side / 3);
      }
    }
    std::ranges::sort(triangles);
    triangles.erase(std::ranges::unique(triangles).begin(), triangles.end());
    Soup rims{triangles.empty() ? Array<Vec3>() : soup_.positions, {}, {}};
    for (const std::uint32_t t : triangles) {
      rims.add(soup_.triangles[t], soup_.origins[t]);
    }
    for (const auto [a, b] : pair_round_edges(rims, rings_of_sides(rims))) {
      const auto one = edge_at.find((3 * triangles[a / 3]) + (a % 3));
      const auto other = edge_at.find((3 * triangles[b / 3]) + (b % 3));
      if (one != edge_at.end() && other != edge_at.end()) {
        // Points that were kept apart leave the two no mates, and they then stay as they are.
        sew_edges(mesh_, one->second, other->second).IgnoreError();
      }
    }
    return context_.checkpoint(1);
  }

  const Soup& soup_;
  const Operands& operands_;
  const AssembleOptions& options_;
  const Context& context_;
  SourceTrace trace_;
  /// The soup's side for each corner of each face in turn, and for each point the first such.
  Array<std::uint32_t> sides_;
  Array<std::uint32_t> first_corners_;
  Array<std::uint32_t> sizes_;
  Array<std::uint32_t> indices_;
  Array<Vec3> positions_;
  Mesh mesh_;
  BufferMap map_;
  Array<std::uint32_t> side_at_;
};

}  // namespace

bool is_first_operand(const Soup& soup, const Operands& operands) {
  for (std::uint32_t t = 0; t < soup.size(); ++t) {
    if (soup.origins[t].source != t || operands.sources[t].operand != 0 ||
        soup.corners(t) != operands.corners_of(t)) {
      return false;
    }
  }
  return soup.size() == operands.sources.size() || operands.sources[soup.size()].operand != 0;
}

absl::StatusOr<Mesh> assemble(const Soup& soup, const Operands& operands,
                              const AssembleOptions& options, const Context& context) {
  return Assembler(soup, operands, options, context).run();
}

}  // namespace arris::solid
