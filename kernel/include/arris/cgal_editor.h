#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/cgal.h>
#include <arris/detail/draft.h>

#include <boost/iterator/iterator_facade.hpp>
#include <deque>

namespace arris {

/// An edge of a `CgalEditor`, along one of its sides. The way back compares equal to it.
struct DraftEdge {
  HalfEdgeIndex half_edge = {};

  friend constexpr bool operator==(DraftEdge a, DraftEdge b) {
    return edge_of(a.half_edge) == edge_of(b.half_edge);
  }
  friend constexpr auto operator<=>(DraftEdge a, DraftEdge b) {
    return edge_of(a.half_edge) <=> edge_of(b.half_edge);
  }
};

/// A draft of a mesh that is a CGAL `MutableFaceGraph`, with points of type `Point3`. CGAL's
/// setters keep no invariant, so the mesh itself changes only when `commit` has checked the draft.
///
/// Descriptors are the draft's own plain indices. Cuts that can be sewn, such as those along seams,
/// are sewn in it. The mesh must outlive it.
template <class Point3>
class CgalEditor : public detail::Draft {
 public:
  explicit CgalEditor(Mesh& edited) { start(edited); }

  /// Puts the draft into the mesh, and starts a new one. It fails, changing neither, if the links
  /// are broken, a position is not finite, the draft would crack the surface, or the mesh's
  /// topology was edited meanwhile.
  ///
  /// If only points have moved, every handle and value stays. Otherwise element handles go stale,
  /// and each element takes the attributes of the nearest place on the old surface, from the side
  /// of any seam that its face lies on.
  absl::Status commit() { return commit(original); }

  /// The same, with attributes from another surface, such as both operands of a union. Points that
  /// no face used are kept only if they are in that one.
  absl::Status commit(const Mesh& values) {
    std::vector<Vec3> positions;
    positions.reserve(points_.size());
    for (std::size_t v = 0; v < points_.size(); ++v) {
      positions.push_back(removed_vertices[v] ? Vec3{}
                                              : Vec3{plain(points_[v].x()), plain(points_[v].y()),
                                                     plain(points_[v].z())});
    }
    ARRIS_TRY(store(positions, values));
    start(*mesh);
    return absl::OkStatus();
  }

  /// Whether the edge is a border that other sheets lie against, where the surface branches or
  /// changes its winding. `commit` refuses a draft that has changed one: tell CGAL to keep them.
  [[nodiscard]] bool is_cut(DraftEdge e) const {
    const std::uint32_t slot = edge_of(e.half_edge).value;
    return slot < cut_edges.size() && cut_edges[slot];
  }

  [[nodiscard]] Point3& point(VertexIndex v) { return points_.at(v.value); }
  [[nodiscard]] const Point3& point(VertexIndex v) const { return points_.at(v.value); }

  friend VertexIndex add_vertex(const Point3& position, CgalEditor& editor) {
    editor.points_.push_back(position);
    editor.into_vertex.emplace_back();
    return {editor.add(editor.removed_vertices)};
  }
  friend VertexIndex add_vertex(CgalEditor& editor) { return add_vertex(Point3(0, 0, 0), editor); }

 private:
  template <class Number>
  static double plain(const Number& number) {
    if constexpr (std::is_arithmetic_v<Number>) {
      return number;
    } else {
      return to_double(number);
    }
  }

  void start(Mesh& edited) {
    load(edited);
    points_.clear();
    for (const Point p : points) {
      const Vec3& position = edited.position(p);
      points_.emplace_back(position.x, position.y, position.z);
    }
  }

  // CGAL holds references to points while it adds vertices.
  std::deque<Point3> points_;
};

/// For `boost::hash`.
template <Element Kind>
std::size_t hash_value(Index<Kind> index) {
  return index.value;
}
/// For `boost::hash`.
inline std::size_t hash_value(DraftEdge e) { return edge_of(e.half_edge).value; }

/// @cond
namespace detail {

/// Steps over the slots that are not removed, and stays valid while CGAL adds and removes others.
template <class Descriptor>
class DraftIterator : public boost::iterator_facade<DraftIterator<Descriptor>, Descriptor,
                                                    std::bidirectional_iterator_tag, Descriptor> {
  static constexpr std::uint32_t kPerSlot = std::same_as<Descriptor, HalfEdgeIndex> ? 2 : 1;

 public:
  DraftIterator() = default;

  static GraphRange<DraftIterator> all(const std::vector<bool>& removed) {
    return {{removed, 0}, {removed, kPerSlot * static_cast<std::uint32_t>(removed.size())}};
  }

 private:
  friend class boost::iterator_core_access;

  DraftIterator(const std::vector<bool>& removed, std::uint32_t at) : removed_(&removed), at_(at) {
    skip(1);
  }

  void skip(int step) {
    while (at_ / kPerSlot < removed_->size() && (*removed_)[at_ / kPerSlot]) {
      at_ += step;
    }
  }
  void increment() {
    ++at_;
    skip(1);
  }
  void decrement() {
    --at_;
    skip(-1);
  }
  [[nodiscard]] bool equal(const DraftIterator& other) const { return at_ == other.at_; }
  [[nodiscard]] Descriptor dereference() const {
    if constexpr (std::same_as<Descriptor, DraftEdge>) {
      return {half_edge_of({at_})};
    } else {
      return {at_};
    }
  }

  const std::vector<bool>* removed_ = nullptr;
  std::uint32_t at_ = 0;
};

/// Goes once round a vertex, yielding its edges inward or outward, or its neighbours.
template <class Yield, bool Inward = false>
class DraftCirculator : public boost::iterator_facade<DraftCirculator<Yield, Inward>, Yield,
                                                      std::forward_iterator_tag, Yield> {
 public:
  DraftCirculator() = default;

  static GraphRange<DraftCirculator> round(VertexIndex v, const Draft& draft) {
    DraftCirculator first;
    first.draft_ = &draft;
    first.start_ = first.at_ = draft.into_vertex.at(v.value);
    return {first, {}};
  }

 private:
  friend class boost::iterator_core_access;

  void increment() {
    at_ = twin(draft_->read(at_).next);
    at_ = at_ == start_ ? HalfEdgeIndex{} : at_;
  }
  [[nodiscard]] bool equal(const DraftCirculator& other) const { return at_ == other.at_; }
  [[nodiscard]] Yield dereference() const {
    if constexpr (std::same_as<Yield, VertexIndex>) {
      return draft_->read(twin(at_)).target;
    } else {
      return {Inward ? at_ : twin(at_)};
    }
  }

  const Draft* draft_ = nullptr;
  HalfEdgeIndex start_;
  HalfEdgeIndex at_;
};

template <class Key>
struct DraftIndexMap {
  using key_type = Key;
  using value_type = std::size_t;
  using reference = std::size_t;
  using category = boost::readable_property_map_tag;

  std::size_t operator[](Key key) const { return hash_value(key); }
  friend std::size_t get(DraftIndexMap map, Key key) { return map[key]; }
};

template <class Tag>
using DraftIndexMapFor = DraftIndexMap<
    std::conditional_t<HalfEdgeIndexTag<Tag>, HalfEdgeIndex,
                       std::conditional_t<FaceIndexTag<Tag>, FaceIndex,
                                          std::conditional_t<std::same_as<Tag, boost::edge_index_t>,
                                                             DraftEdge, VertexIndex>>>>;

/// CGAL takes one type of map for an editor whether that is const or not.
template <class Point3>
struct DraftPointMap {
  using key_type = VertexIndex;
  using value_type = Point3;
  using reference = Point3&;
  using category = boost::lvalue_property_map_tag;

  CgalEditor<Point3>* editor = nullptr;

  Point3& operator[](VertexIndex v) const { return editor->point(v); }
  friend Point3& get(DraftPointMap map, VertexIndex v) { return map[v]; }
  friend void put(DraftPointMap map, VertexIndex v, const Point3& position) { map[v] = position; }
};

// CGAL's functions, which argument-dependent lookup finds through the editor's base.

inline auto vertices(const Draft& d) { return DraftIterator<VertexIndex>::all(d.removed_vertices); }
inline auto edges(const Draft& d) { return DraftIterator<DraftEdge>::all(d.removed_edges); }
inline auto halfedges(const Draft& d) { return DraftIterator<HalfEdgeIndex>::all(d.removed_edges); }
inline auto faces(const Draft& d) { return DraftIterator<FaceIndex>::all(d.removed_faces); }
inline std::size_t num_vertices(const Draft& d) { return d.removed_vertices.size(); }
inline std::size_t num_edges(const Draft& d) { return d.removed_edges.size(); }
inline std::size_t num_halfedges(const Draft& d) { return d.sides.size(); }
inline std::size_t num_faces(const Draft& d) { return d.removed_faces.size(); }

inline HalfEdgeIndex next(HalfEdgeIndex h, const Draft& d) { return d.read(h).next; }
inline HalfEdgeIndex prev(HalfEdgeIndex h, const Draft& d) { return d.read(h).prev; }
inline HalfEdgeIndex opposite(HalfEdgeIndex h, const Draft& /*d*/) { return twin(h); }
inline VertexIndex target(HalfEdgeIndex h, const Draft& d) { return d.read(h).target; }
inline VertexIndex source(HalfEdgeIndex h, const Draft& d) { return target(twin(h), d); }
inline VertexIndex target(DraftEdge e, const Draft& d) { return target(e.half_edge, d); }
inline VertexIndex source(DraftEdge e, const Draft& d) { return source(e.half_edge, d); }
inline FaceIndex face(HalfEdgeIndex h, const Draft& d) { return d.read(h).face; }
inline DraftEdge edge(HalfEdgeIndex h, const Draft& /*d*/) { return {h}; }
inline HalfEdgeIndex halfedge(DraftEdge e, const Draft& /*d*/) { return e.half_edge; }
inline HalfEdgeIndex halfedge(VertexIndex v, const Draft& d) { return d.into_vertex.at(v.value); }
inline HalfEdgeIndex halfedge(FaceIndex f, const Draft& d) { return d.round_face.at(f.value); }

inline auto out_edges(VertexIndex v, const Draft& d) {
  return DraftCirculator<DraftEdge>::round(v, d);
}
inline auto in_edges(VertexIndex v, const Draft& d) {
  return DraftCirculator<DraftEdge, true>::round(v, d);
}
inline auto adjacent_vertices(VertexIndex v, const Draft& d) {
  return DraftCirculator<VertexIndex>::round(v, d);
}
inline std::size_t degree(VertexIndex v, const Draft& d) { return out_edges(v, d).size(); }
inline std::size_t out_degree(VertexIndex v, const Draft& d) { return degree(v, d); }
inline std::size_t in_degree(VertexIndex v, const Draft& d) { return degree(v, d); }
inline std::size_t degree(FaceIndex f, const Draft& d) {
  std::size_t count = 1;
  for (HalfEdgeIndex h = next(halfedge(f, d), d); h != halfedge(f, d); h = next(h, d)) {
    ++count;
  }
  return count;
}
inline std::pair<HalfEdgeIndex, bool> halfedge(VertexIndex from, VertexIndex to, const Draft& d) {
  for (const DraftEdge e : out_edges(from, d)) {
    if (target(e, d) == to) {
      return {e.half_edge, true};
    }
  }
  return {{}, false};
}
inline std::pair<DraftEdge, bool> edge(VertexIndex from, VertexIndex to, const Draft& d) {
  const auto [h, found] = halfedge(from, to, d);
  return {{h}, found};
}

inline void set_next(HalfEdgeIndex h, HalfEdgeIndex after, Draft& d) {
  d.write(h).next = after;
  if (after) {
    d.write(after).prev = h;
  }
}
inline void set_target(HalfEdgeIndex h, VertexIndex v, Draft& d) { d.write(h).target = v; }
inline void set_face(HalfEdgeIndex h, FaceIndex f, Draft& d) { d.write(h).face = f; }
inline void set_halfedge(VertexIndex v, HalfEdgeIndex h, Draft& d) {
  d.into_vertex.at(v.value) = h;
}
inline void set_halfedge(FaceIndex f, HalfEdgeIndex h, Draft& d) { d.round_face.at(f.value) = h; }

inline DraftEdge add_edge(Draft& d) {
  d.sides.resize(d.sides.size() + 2);
  return {half_edge_of({d.add(d.removed_edges)})};
}
inline FaceIndex add_face(Draft& d) {
  d.round_face.emplace_back();
  return {d.add(d.removed_faces)};
}
inline void remove_vertex(VertexIndex v, Draft& d) { d.remove(d.removed_vertices, v.value); }
inline void remove_edge(DraftEdge e, Draft& d) {
  d.remove(d.removed_edges, edge_of(e.half_edge).value);
}
inline void remove_face(FaceIndex f, Draft& d) { d.remove(d.removed_faces, f.value); }
inline void remove_all_elements(Draft& d) {
  d.is_relinked = true;
  for (std::vector<bool>* removed : {&d.removed_vertices, &d.removed_edges, &d.removed_faces}) {
    removed->assign(removed->size(), true);
  }
}
inline void reserve(Draft& /*d*/, std::size_t /*vertices*/, std::size_t /*edges*/,
                    std::size_t /*faces*/) {}

template <IndexTag Tag>
DraftIndexMapFor<Tag> get(Tag /*tag*/, const Draft& /*d*/) {
  return {};
}
template <PointTag Tag, class Point3>
DraftPointMap<Point3> get(Tag /*tag*/, const CgalEditor<Point3>& editor) {
  return {const_cast<CgalEditor<Point3>*>(&editor)};
}
template <class Tag, class Point3, class Key>
decltype(auto) get(Tag tag, const CgalEditor<Point3>& editor, Key key) {
  return get(get(tag, editor), key);
}
template <PointTag Tag, class Point3>
void put(Tag /*tag*/, CgalEditor<Point3>& editor, VertexIndex v, const Point3& position) {
  editor.point(v) = position;
}

}  // namespace detail
/// @endcond
}  // namespace arris

/// @cond
template <class Point3>
struct boost::graph_traits<arris::CgalEditor<Point3>> {
  using vertex_descriptor = arris::VertexIndex;
  using edge_descriptor = arris::DraftEdge;
  using halfedge_descriptor = arris::HalfEdgeIndex;
  using face_descriptor = arris::FaceIndex;
  using directed_category = boost::undirected_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  using traversal_category = arris::detail::GraphTraversal;
  using vertex_iterator = arris::detail::DraftIterator<vertex_descriptor>;
  using edge_iterator = arris::detail::DraftIterator<edge_descriptor>;
  using halfedge_iterator = arris::detail::DraftIterator<halfedge_descriptor>;
  using face_iterator = arris::detail::DraftIterator<face_descriptor>;
  using out_edge_iterator = arris::detail::DraftCirculator<edge_descriptor>;
  using in_edge_iterator = arris::detail::DraftCirculator<edge_descriptor, true>;
  using adjacency_iterator = arris::detail::DraftCirculator<vertex_descriptor>;
  using vertices_size_type = std::size_t;
  using edges_size_type = std::size_t;
  using halfedges_size_type = std::size_t;
  using faces_size_type = std::size_t;
  using degree_size_type = std::size_t;

  static vertex_descriptor null_vertex() { return {}; }
  static halfedge_descriptor null_halfedge() { return {}; }
  static face_descriptor null_face() { return {}; }
};
template <class Point3>
struct boost::graph_traits<const arris::CgalEditor<Point3>>
    : boost::graph_traits<arris::CgalEditor<Point3>> {};

template <class Point3, arris::detail::IndexTag Tag>
struct boost::property_map<arris::CgalEditor<Point3>, Tag>
    : arris::detail::MapTraits<arris::detail::DraftIndexMapFor<Tag>> {};
template <class Point3, arris::detail::PointTag Tag>
struct boost::property_map<arris::CgalEditor<Point3>, Tag>
    : arris::detail::MapTraits<arris::detail::DraftPointMap<Point3>> {};
template <class Point3, class Tag>
  requires arris::detail::IndexTag<Tag> || arris::detail::PointTag<Tag>
struct boost::property_map<const arris::CgalEditor<Point3>, Tag>
    : boost::property_map<arris::CgalEditor<Point3>, Tag> {};
template <class Point3, class Tag>
  requires arris::detail::IndexTag<Tag> || arris::detail::PointTag<Tag>
struct CGAL::graph_has_property<arris::CgalEditor<Point3>, Tag> : arris::detail::TrueTag {};

template <>
struct std::hash<arris::DraftEdge> {
  std::size_t operator()(arris::DraftEdge e) const noexcept { return hash_value(e); }
};
/// @endcond

#include <arris/detail/restore_macros.h>
