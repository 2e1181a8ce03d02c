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
  std::uint32_t high;
  std::uint32_t code;  // Twice its corner, plus 1 if it runs from the high point to the low.

  [[nodiscard]] std::uint32_t corner() const { return code / 2; }
  [[nodiscard]] std::uint32_t direction() const { return code % 2; }
};

/// Turns sides into edges. Half-edge 2e runs from the low point to the high one. It fills in the
/// mesh's `face`, and its `origin` with point numbers.
template <class Layout>
class EdgeMatcher {
 public:
  EdgeMatcher(MeshData& data, const Layout& layout, std::span<CornerIndex> corners)
      : data_(data), layout_(layout), corners_(corners), latest_(data.points.slots(), 0) {}

  void match(std::uint32_t low, std::span<Side> sides) {
    if (const std::size_t needed = 2 * (edges_ + sides.size()); needed > data_.face.size()) {
      const std::size_t room = std::max(needed + (needed / 2), corners_.size() + 64);
      data_.face.resize(room);
      data_.origin.resize(room);
    }
    std::fill_n(data_.face.begin() + (2 * edges_), 2 * sides.size(), FaceIndex{});
    const HalfEdgeIndex arriving = half_edge_of({latest_[low] - 1}, 1);
    const HalfEdgeIndex leaving = half_edge_of({edges_});
    data_.vertex_half_edge[{low}] =
        !sides.empty() ? leaving : (latest_[low] != 0 ? arriving : HalfEdgeIndex{});
    if (!match_manifold(low, sides)) {
      match_any(low, sides);
    }
  }

  ARRIS_ALWAYS_INLINE void prefetch(Side side) const {
    ARRIS_PREFETCH(&corners_[side.corner()]);
    ARRIS_PREFETCH(&latest_[side.high]);
  }

  [[nodiscard]] std::uint32_t edges() const { return edges_; }

 private:
  void place(std::uint32_t low, Side side, std::uint32_t edge) {
    const HalfEdgeIndex h = half_edge_of({edge}, side.direction());
    latest_[side.high] = edge + 1;
    data_.origin[half_edge_of({edge}, 0)] = {low};
    data_.origin[half_edge_of({edge}, 1)] = {side.high};
    data_.face[h] = {layout_.face_of(side.corner())};
    corners_[side.corner()] = h;
  }

  /// The usual case, without a branch. Gives up if two sides claim one half-edge.
  bool match_manifold(std::uint32_t low, std::span<const Side> sides) {
    const std::uint32_t first = edges_;
    std::uint32_t edges = first;
    bool clash = false;
    for (const Side side : sides) {
      const std::uint32_t latest = latest_[side.high];
      edges += latest <= first ? 1 : 0;
      const std::uint32_t edge = (latest <= first ? edges : latest) - 1;
      const HalfEdgeIndex h = half_edge_of({edge}, side.direction());
      clash |= static_cast<bool>(data_.face[h]);
      if constexpr (!std::is_same_v<Layout, TriangleLayout>) {
        clash |= data_.face[twin(h)].value == layout_.face_of(side.corner());
      }
      place(low, side, edge);
    }
    edges_ = clash ? first : edges;
    return !clash;
  }

  void match_any(std::uint32_t low, std::span<Side> sides) {
    std::fill_n(data_.face.begin() + (2 * edges_), 2 * sides.size(), FaceIndex{});
    std::ranges::sort(sides, {}, [](Side side) { return std::pair(side.high, side.code); });
    for (auto run = sides.begin(); run != sides.end();) {
      const auto end =
          std::find_if(run, sides.end(), [&](Side side) { return side.high != run->high; });
      if (end - run == 2 && run[0].direction() != run[1].direction() &&
          layout_.face_of(run[0].corner()) != layout_.face_of(run[1].corner())) {
        place(low, *run++, edges_);
      }
      while (run != end) {
        place(low, *run++, edges_++);
      }
    }
  }

  MeshData& data_;
  const Layout& layout_;
  std::span<CornerIndex> corners_;
  Array<std::uint32_t> latest_;  // Per high point, its latest edge plus 1.
  std::uint32_t edges_ = 0;
};

template <class Layout>
std::uint32_t make_edges(MeshData& data, Indices indices, const Layout& layout,
                         std::span<CornerIndex> corners) {
  const std::uint32_t points = data.points.slots();
  Array<std::uint32_t> ends(points + 1, 0);
  for_each_side(layout, 0, layout.count, [&](std::uint32_t c, std::uint32_t n) {
    ++ends[std::min(indices[c], indices[n]) + 1];
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Array<Side> sides(indices.size());
  for_each_side(layout, 0, layout.count, [&](std::uint32_t c, std::uint32_t n) {
    ARRIS_PREFETCH(&ends[or_last(indices, c + (2 * kAhead))]);
    ARRIS_PREFETCH(sides.data() + ends[or_last(indices, c + kAhead)]);
    const std::uint32_t from = indices[c];
    const std::uint32_t to = indices[n];
    const std::uint32_t low = std::min(from, to);
    sides[ends[low]++] = {from ^ to ^ low, (2 * c) + (from > to ? 1 : 0)};
  });

  EdgeMatcher matcher(data, layout, corners);
  for (std::uint32_t low = 0, begin = 0; low < points; begin = ends[low++]) {
    for (std::size_t n = begin + kAhead;
         n < std::min<std::size_t>(ends[low] + kAhead, sides.size()); ++n) {
      matcher.prefetch(sides[n]);
    }
    matcher.match(low, std::span(sides).subspan(begin, ends[low] - begin));
  }
  return matcher.edges();
}

/// How many half-edges the walks round all vertices reach. Many walks advance together, so that
/// their cache misses overlap.
std::size_t count_fan_members(const MeshData& data, const Context& context) {
  constexpr std::size_t kWalks = 256;
  std::atomic<std::size_t> total = 0;
  parallel_for(context, data.vertices.slots(), [&](std::size_t begin, std::size_t end) {
    std::size_t members = 0;
    std::array<std::pair<HalfEdgeIndex, HalfEdgeIndex>, kWalks> walks;
    std::size_t active = 0;
    while (begin < end || active > 0) {
      for (; begin < end && active < kWalks; ++begin) {
        const HalfEdgeIndex start = data.vertex_half_edge[{static_cast<std::uint32_t>(begin)}];
        walks[active] = {start, start};
        active += start ? 1 : 0;
      }
      members += active;
      std::size_t kept = 0;
      for (const auto& [start, at] : std::span(walks).first(active)) {
        const std::pair step = {start, data.rotate(at)};
        ARRIS_PREFETCH(&data.next[step.second]);
        walks[kept] = step;
        kept += step.first != step.second ? 1 : 0;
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
  for (std::uint32_t face = 0, first = 0; face < map.faces.size(); ++face) {
    const std::uint32_t end = first + (face_sizes.empty() ? 3 : face_sizes[face]);
    data.face_half_edge[map.faces[face] = {face}] = half_edge_of({first});
    for (std::uint32_t before = end - 1, c = std::exchange(first, end); c < end; before = c++) {
      const HalfEdgeIndex in = half_edge_of({before});
      const HalfEdgeIndex out = map.corners[c] = half_edge_of({c});
      data.origin[out] = data.origin[twin(in)] = data.point_vertex[{c}] = data.sibling[{c}] = {c};
      data.vertex_point[{c}] = {c};
      data.next[in] = out;
      data.next[twin(out)] = data.vertex_half_edge[{c}] = twin(in);
      data.face[out] = {face};
      data.face[twin(out)] = {};
    }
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
