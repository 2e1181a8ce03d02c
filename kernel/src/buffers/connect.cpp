// Indexed polygons to half-edges: a counting sort on each side's lower point, with no hashing and
// nothing quadratic in valence. It numbers edges in point order, which makes later walks local.

#include "buffers/connect.h"

#include <arris/parallel.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

namespace arris::detail {
namespace {

using Indices = std::span<const std::uint32_t>;

/// How many sides ahead scattered writes are fetched. Some processors otherwise wait for each in
/// turn.
constexpr std::uint32_t kAhead = 24;

/// For looking ahead past the end.
template <class Values>
auto or_last(const Values& values, std::size_t n) {
  return values[std::min(n, values.size() - 1)];
}

struct TriangleLayout {
  std::uint32_t count;
  static std::uint32_t begin(std::uint32_t face) { return 3 * face; }
  static std::uint32_t face_of(std::uint32_t corner) { return corner / 3; }
};

struct PolygonLayout {
  explicit PolygonLayout(Indices sizes)
      : count(static_cast<std::uint32_t>(sizes.size())), starts(sizes.size() + 1) {
    starts[0] = 0;
    std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
    faces.resize(starts.back());
    for (std::uint32_t face = 0; face < count; ++face) {
      std::fill_n(faces.begin() + starts[face], sizes[face], face);
    }
  }
  [[nodiscard]] std::uint32_t begin(std::uint32_t face) const { return starts[face]; }
  [[nodiscard]] std::uint32_t face_of(std::uint32_t corner) const { return faces[corner]; }

  std::uint32_t count;
  Array<std::uint32_t> starts;
  Array<std::uint32_t> faces;
};

/// Calls `body(corner, next_corner)` round each face of a range.
template <class Layout, class Body>
void for_each_side(const Layout& layout, std::uint32_t first_face, std::uint32_t end_face,
                   const Body& body) {
  for (std::uint32_t face = first_face; face < end_face; ++face) {
    const std::uint32_t first = layout.begin(face);
    if constexpr (std::is_same_v<Layout, TriangleLayout>) {
      body(first, first + 1);
      body(first + 1, first + 2);
      body(first + 2, first);
    } else {
      const std::uint32_t last = layout.begin(face + 1) - 1;
      for (std::uint32_t corner = first; corner < last; ++corner) {
        body(corner, corner + 1);
      }
      body(last, first);
    }
  }
}

/// One side of a face, filed under its lower point.
struct Side {
  std::uint32_t low;
  std::uint32_t high;
  std::uint32_t code;  // Twice its corner, plus 1 if it runs from the high point to the low.

  [[nodiscard]] std::uint32_t corner() const { return code / 2; }
  [[nodiscard]] std::uint32_t direction() const { return code % 2; }
};

/// Turns sides into edges. Half-edge 2e runs from the low point to the high one. It fills in the
/// mesh's `face` and `vertex_half_edge`, and its `origin` with point numbers.
template <class Layout>
class EdgeMatcher {
 public:
  /// `ends` has the end of each point's sides. `kAhead` blank sides follow the last.
  EdgeMatcher(MeshData& data, const Layout& layout, std::span<Side> sides, Indices ends,
              std::span<CornerIndex> corners)
      : data_(data),
        layout_(layout),
        sides_(sides),
        ends_(ends),
        corners_(corners),
        latest_(data.points.slots(), 0) {}

  /// Returns the number of edges.
  std::uint32_t match() {
    constexpr std::size_t kRun = 2048;
    for (std::size_t begin = 0; begin < corners_.size();) {
      const std::size_t end = ends_[sides_[std::min(begin + kRun, corners_.size() - 1)].low];
      make_room(2 * (edges_ + end - begin));
      while ((begin = match_manifold(begin, end)) < end) {
        const std::size_t next = ends_[sides_[begin].low];
        match_any(sides_.subspan(begin, next - begin));
        begin = next;
      }
    }
    for (std::uint32_t p = 0, begin = 0; p < latest_.size(); begin = ends_[p++]) {
      // A point that has no edge gets null.
      const std::uint32_t arriving = (2 * latest_[p]) - 1;
      std::uint32_t& link = data_.vertex_half_edge[{p}].value;
      link = ends_[p] == begin ? arriving : link;
    }
    return edges_;
  }

 private:
  void make_room(std::size_t half_edges) {
    if (half_edges > data_.face.size()) {
      const std::size_t room = std::max(half_edges + (half_edges / 2), corners_.size() + 8192);
      data_.face.resize(std::min(room, 2 * corners_.size()));
      data_.origin.resize(data_.face.size());
    }
    std::fill(data_.face.data() + (2 * edges_), data_.face.data() + half_edges, FaceIndex{});
  }

  void place(Side side, std::uint32_t edge) {
    const HalfEdgeIndex h = half_edge_of({edge}, side.direction());
    latest_[side.high] = edge + 1;
    data_.origin[half_edge_of({edge}, 0)] = {side.low};
    data_.origin[half_edge_of({edge}, 1)] = {side.high};
    data_.face[h] = {layout_.face_of(side.corner())};
    corners_[side.corner()] = h;
  }

  /// The usual case, which takes no branch on where a point's sides end. If two of them claim one
  /// half-edge, it returns where they start.
  ARRIS_NEVER_INLINE std::size_t match_manifold(std::size_t begin, std::size_t end) {
    std::uint32_t edges = edges_;
    std::uint32_t first = edges;
    std::uint32_t low = PointIndex::kNull;
    for (const Side *at = &sides_[begin], *last = &sides_[end]; at != last; ++at) {
      ARRIS_PREFETCH(&corners_[at[kAhead].corner()]);
      ARRIS_PREFETCH(&latest_[at[kAhead].high]);
      const Side side = *at;
      first = std::max(first, edges * std::uint32_t{std::exchange(low, side.low) != side.low});
      const std::uint32_t latest = latest_[side.high];
      const std::uint32_t is_new = latest <= first ? 1 : 0;
      edges += is_new;
      const std::uint32_t edge = std::max(latest, edges * is_new) - 1;
      const HalfEdgeIndex h = half_edge_of({edge}, side.direction());
      if (data_.face[h] || (!std::is_same_v<Layout, TriangleLayout> &&
                            data_.face[twin(h)].value == layout_.face_of(side.corner())))
          [[unlikely]] {
        std::fill_n(&data_.face[half_edge_of({first})], 2 * (edges - first), FaceIndex{});
        edges_ = first;
        return low == 0 ? 0 : ends_[low - 1];
      }
      data_.vertex_half_edge[{low}] = half_edge_of({first});
      place(side, edge);
    }
    edges_ = edges;
    return end;
  }

  /// Takes all the sides of one point.
  void match_any(std::span<Side> sides) {
    std::ranges::sort(sides, {}, [](Side side) { return std::pair(side.high, side.code); });
    for (auto run = sides.begin(); run != sides.end();) {
      const auto end =
          std::find_if(run, sides.end(), [&](Side side) { return side.high != run->high; });
      if (end - run == 2 && run[0].direction() != run[1].direction() &&
          layout_.face_of(run[0].corner()) != layout_.face_of(run[1].corner())) {
        place(*run++, edges_);
      }
      while (run != end) {
        place(*run++, edges_++);
      }
    }
  }

  MeshData& data_;
  const Layout& layout_;
  std::span<Side> sides_;
  Indices ends_;
  std::span<CornerIndex> corners_;
  Array<std::uint32_t> latest_;  // Per high point, its latest edge plus 1.
  std::uint32_t edges_ = 0;
};

template <class Layout>
std::uint32_t make_edges(MeshData& data, Indices indices, const Layout& layout,
                         std::span<CornerIndex> corners) {
  Array<std::uint32_t> ends(data.points.slots() + 1, 0);
  for_each_side(layout, 0, layout.count, [&](std::uint32_t c, std::uint32_t n) {
    ++ends[std::min(indices[c], indices[n]) + 1];
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Array<Side> sides(indices.size() + kAhead);
  std::fill_n(&sides[indices.size()], kAhead, Side{});
  const std::size_t last_ahead = indices.size() - std::min<std::size_t>(indices.size(), 2 * kAhead);
  for_each_side(layout, 0, layout.count, [&](std::uint32_t c, std::uint32_t n) {
    if (c < last_ahead) {
      ARRIS_PREFETCH(&ends[indices[c + (2 * kAhead)]]);
      ARRIS_PREFETCH(&sides[ends[indices[c + kAhead]]]);
    }
    const std::uint32_t from = indices[c];
    const std::uint32_t to = indices[n];
    const std::uint32_t low = std::min(from, to);
    sides[ends[low]++] = {low, from ^ to ^ low, (2 * c) + (from > to ? 1 : 0)};
  });
  return EdgeMatcher(data, layout, sides, ends, corners).match();
}

/// How many half-edges the walks round all vertices reach. Many walks advance together, so that
/// their cache misses overlap.
std::size_t count_fan_members(const MeshData& data, const Context& context) {
  constexpr std::size_t kWalks = 256;
  std::atomic<std::size_t> total = 0;
  parallel_for(context, data.vertices.slots(), [&](std::size_t begin, std::size_t end) {
    std::size_t members = 0;
    std::array<std::array<std::uint32_t, 2>, kWalks> walks;
    std::size_t active = 0;
    while (begin < end || active > 0) {
      for (; begin < end && active < kWalks; ++begin) {
        const HalfEdgeIndex start = data.vertex_half_edge[{static_cast<std::uint32_t>(begin)}];
        walks[active] = {start.value, start.value};
        active += start ? 1 : 0;
      }
      members += active;
      std::size_t kept = 0;
      for (const auto [start, at] : std::span(walks).first(active)) {
        const HalfEdgeIndex onward = data.rotate({at});
        ARRIS_PREFETCH(&data.next[onward]);
        walks[kept] = {start, onward.value};
        kept += start != onward.value ? 1 : 0;
      }
      active = kept;
    }
    total += members;
  });
  return total;
}

/// Gives a vertex to each closed fan that shares its point with another fan.
void part_closed_fans(Surgeon& surgeon) {
  MeshData& data = surgeon.data;
  std::vector<bool> reached(data.slots<Element::half_edge>());
  const auto reach = [&](VertexIndex v) {
    for (const HalfEdgeIndex h : surgeon.raw.outgoing(v)) {
      reached[h.value] = true;
    }
  };
  std::ranges::for_each(surgeon.raw.vertices(), reach);
  for (const HalfEdgeIndex h : surgeon.raw.half_edges()) {
    if (!reached[h.value]) {
      const VertexIndex copy = surgeon.copy_vertex(data.origin[h]);
      surgeon.set_origin_round(h, copy);
      data.vertex_half_edge[copy] = h;
      reach(copy);
    }
  }
}

template <class Layout>
Array<CornerIndex> connect_clean(Surgeon& surgeon, Indices indices, const Layout& layout,
                                 const Context& context) {
  MeshData& data = surgeon.data;
  Array<CornerIndex> corners(indices.size());
  surgeon.fill(Element::vertex, data.points.slots());
  const std::uint32_t edges = make_edges(data, indices, layout, corners);
  surgeon.fill(Element::edge, edges);
  surgeon.fill(Element::face, layout.count);
  if (data.face.capacity() > data.face.size() + (data.face.size() / 8)) {
    data.face.shrink_to_fit();
    data.origin.shrink_to_fit();
  }

  parallel_for(context, layout.count, [&](std::size_t begin, std::size_t end) {
    const auto first = static_cast<std::uint32_t>(begin);
    for_each_side(layout, first, static_cast<std::uint32_t>(end),
                  [&](std::uint32_t c, std::uint32_t n) {
                    ARRIS_PREFETCH(&data.next[or_last(corners, c + kAhead)]);
                    data.next[corners[c]] = corners[n];
                  });
    for (std::uint32_t face = first; face < end; ++face) {
      data.face_half_edge[{face}] = corners[layout.begin(face)];
    }
  });
  for (std::uint32_t i = data.points.slots(); i-- > 0;) {
    data.point_vertex[{i}] = {};
    if (data.vertex_half_edge[{i}]) {
      surgeon.attach({i}, {i});
    } else {
      data.vertices.erase(i, data.clock);
    }
  }
  if (2 * std::size_t{edges} != indices.size()) {
    link_borders(surgeon);
  }
  if (count_fan_members(data, context) != 2 * std::size_t{edges}) {
    part_closed_fans(surgeon);
  }
  return corners;
}

Array<CornerIndex> connect_clean(Surgeon& surgeon, Indices indices, Indices sizes,
                                 std::size_t faces, const Context& context) {
  if (indices.size() == 3 * faces) {
    return connect_clean(surgeon, indices, TriangleLayout{static_cast<std::uint32_t>(faces)},
                         context);
  }
  return connect_clean(surgeon, indices, PolygonLayout(sizes), context);
}

/// Edge n leaves corner n.
template <class Layout>
ARRIS_FLATTEN void link_soup(MeshData& data, const Layout& layout, BufferMap& map) {
  const auto number = [](auto& links, std::uint32_t step) {
    auto* const out = links.data();
    for (std::size_t n = 0, value = 0, end = links.size(); n < end; ++n, value += step) {
      out[n].value = static_cast<std::uint32_t>(value);
    }
  };
  number(data.point_vertex, 1);
  number(data.vertex_point, 1);
  number(data.sibling, 1);
  number(map.faces, 1);
  number(map.corners, 2);
  for (std::uint32_t face = 0; face < layout.count; ++face) {
    data.face_half_edge[{face}] = half_edge_of({layout.begin(face)});
    for_each_side(layout, face, face + 1, [&](std::uint32_t c, std::uint32_t n) {
      const HalfEdgeIndex side = half_edge_of({c});
      const HalfEdgeIndex back = half_edge_of({c}, 1);
      data.origin[side] = {c};
      data.origin[back] = {n};
      data.next[side] = half_edge_of({n});
      data.next[half_edge_of({n}, 1)] = data.vertex_half_edge[{n}] = back;
      data.face[side] = {face};
      data.face[back] = {};
    });
  }
}

/// Whether every face has three corners or more, and none repeats a point one or two corners on.
bool is_plainly_clean(Indices indices, Indices sizes) {
  bool repeats = false;
  if (sizes.empty()) {
    for (std::size_t c = 0; c < indices.size(); c += 3) {
      repeats |= indices[c] == indices[c + 1] || indices[c + 1] == indices[c + 2] ||
                 indices[c] == indices[c + 2];
    }
  }
  for (const std::uint32_t size : sizes) {
    const Indices face = indices.first(size);
    indices = indices.subspan(size);
    repeats |= size < 3 || face[0] == face[2] || face.front() == face.back() ||
               std::ranges::adjacent_find(face) != face.end();
  }
  return !repeats;
}

}  // namespace

void link_borders(Surgeon& surgeon) {
  MeshData& data = surgeon.data;
  std::vector<bool> claimed(data.vertices.slots());
  for (const HalfEdgeIndex start : surgeon.raw.borders()) {
    VertexIndex v = data.origin[start];
    if (claimed[v.value]) {
      v = surgeon.copy_vertex(v);
    } else {
      claimed[v.value] = true;
    }
    HalfEdgeIndex h = start;
    for (data.origin[h] = v; data.face[twin(h)]; data.origin[h] = v) {
      h = data.rotate(h);
    }
    data.next[twin(h)] = start;
    data.vertex_half_edge[v] = start;
  }
}

BufferMap connect_soup(Surgeon& surgeon, Indices face_sizes, const Context& context) {
  MeshData& data = surgeon.data;
  const std::uint32_t corners = data.points.slots();
  if (std::ranges::any_of(face_sizes, [](std::uint32_t size) { return size < 3; })) {
    Array<std::uint32_t> in_order(corners);
    std::iota(in_order.begin(), in_order.end(), 0);
    return connect(surgeon, in_order, face_sizes, context);
  }
  BufferMap map{Array<FaceIndex>(face_sizes.empty() ? corners / 3 : face_sizes.size()),
                Array<CornerIndex>(corners)};
  surgeon.fill(Element::vertex, corners);
  surgeon.fill(Element::edge, corners);
  surgeon.fill(Element::face, static_cast<std::uint32_t>(map.faces.size()));
  if (face_sizes.empty()) {
    link_soup(data, TriangleLayout{corners / 3}, map);
  } else {
    link_soup(data, PolygonLayout(face_sizes), map);
  }
  return map;
}

BufferMap connect(Surgeon& surgeon, Indices indices, Indices face_sizes, const Context& context) {
  BufferMap map;
  map.faces.resize(face_sizes.empty() ? indices.size() / 3 : face_sizes.size());
  if (is_plainly_clean(indices, face_sizes)) {
    map.corners = connect_clean(surgeon, indices, face_sizes, map.faces.size(), context);
    for (std::uint32_t face = 0; face < map.faces.size(); ++face) {
      map.faces[face] = {face};
    }
    return map;
  }

  Array<std::uint32_t> kept_indices;
  Array<std::uint32_t> kept_sizes;
  Array<std::uint32_t> sources;
  kept_indices.reserve(indices.size());
  sources.reserve(indices.size());
  for (std::uint32_t face = 0, first = 0; face < map.faces.size(); ++face) {
    const std::uint32_t size = face_sizes.empty() ? 3 : face_sizes[face];
    const std::size_t start = kept_indices.size();
    for (std::uint32_t i = 0; i < size; ++i) {
      if (indices[first + i] != indices[first + ((i + 1) % size)]) {
        kept_indices.push_back(indices[first + i]);
        sources.push_back(first + i);
      }
    }
    first += size;
    const Indices kept = Indices(kept_indices).subspan(start);
    if (std::ranges::any_of(kept, [&](std::uint32_t p) { return p != kept[0] && p != kept[1]; })) {
      map.faces[face] = {static_cast<std::uint32_t>(kept_sizes.size())};
      kept_sizes.push_back(static_cast<std::uint32_t>(kept.size()));
    } else {
      map.faces[face] = {};
      ++map.dropped_faces;
      kept_indices.resize(start);
      sources.resize(start);
    }
  }
  const Array<CornerIndex> corners =
      connect_clean(surgeon, kept_indices, kept_sizes, kept_sizes.size(), context);
  map.corners.assign(indices.size(), {});
  for (std::size_t c = 0; c < corners.size(); ++c) {
    map.corners[sources[c]] = corners[c];
  }
  return map;
}

}  // namespace arris::detail
