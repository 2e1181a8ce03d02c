#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace arris {

/// The kinds of element in a mesh.
enum class Element : std::uint8_t { point, vertex, edge, half_edge, face, corner };

/// "point", "half-edge" and so on.
ARRIS_API std::string_view name_of(Element element);

/// An element's slot: the raw tier's unchecked name for it. Null by default.
template <Element Kind>
struct Index {
  static constexpr Element kElement = Kind;
  static constexpr std::uint32_t kNull = 0xFFFF'FFFF;

  std::uint32_t value = kNull;

  constexpr explicit operator bool() const { return value != kNull; }
  friend constexpr auto operator<=>(const Index&, const Index&) = default;
};

using PointIndex = Index<Element::point>;
using VertexIndex = Index<Element::vertex>;
using EdgeIndex = Index<Element::edge>;
using HalfEdgeIndex = Index<Element::half_edge>;
using FaceIndex = Index<Element::face>;
/// A corner shares its slot with the half-edge that leaves it along its face.
using CornerIndex = HalfEdgeIndex;

/// A checked name for an element: its slot, and the generation that tells it from every other
/// element that had or will have that slot. Null by default. `Mesh::contains` says if it is live.
template <Element Kind>
class Handle {
 public:
  static constexpr Element kElement = Kind;
  using IndexType = Index<Kind == Element::corner ? Element::half_edge : Kind>;

  constexpr Handle() = default;
  constexpr Handle(IndexType index, std::uint32_t generation)
      : index_(index), generation_(generation) {}

  [[nodiscard]] constexpr IndexType index() const { return index_; }
  [[nodiscard]] constexpr std::uint32_t generation() const { return generation_; }

  /// False for the null handle only: a stale handle is not null.
  constexpr explicit operator bool() const { return static_cast<bool>(index_); }
  friend constexpr auto operator<=>(const Handle&, const Handle&) = default;

 private:
  IndexType index_;
  std::uint32_t generation_ = 0;
};

using Point = Handle<Element::point>;         ///< A place in space. It alone owns a position.
using Vertex = Handle<Element::vertex>;       ///< One fan of faces round a point.
using Edge = Handle<Element::edge>;           ///< A pair of half-edges, with one or two faces.
using HalfEdge = Handle<Element::half_edge>;  ///< One side of an edge, with its face on its left.
using Face = Handle<Element::face>;           ///< A polygon, counter-clockwise from outside.
using Corner = Handle<Element::corner>;       ///< Where a face meets a vertex.

/// Thrown, in release builds too, on the use of a null, removed or foreign handle, and by a walk
/// whose mesh was edited under it.
class ARRIS_THROWN StaleHandle : public std::logic_error {
 public:
  using std::logic_error::logic_error;

  using Handler = void (*)(const char* message);
  /// For a host built without exceptions: the handler is called first, on the thread at fault, and
  /// should end the program. If it returns, the exception is thrown. Returns the handler before.
  ARRIS_API static Handler set_handler(Handler handler) noexcept;
};

/// Such as "face 12", for messages.
ARRIS_API std::string to_string(Element element, std::uint32_t index);

template <Element Kind>
std::string to_string(Handle<Kind> handle) {
  return to_string(Kind, handle.index().value);
}

namespace detail {
[[noreturn]] ARRIS_API void throw_stale(Element element, std::uint32_t index);
[[noreturn]] ARRIS_API void throw_edited_during_walk();
}  // namespace detail

}  // namespace arris

template <arris::Element Kind>
struct std::hash<arris::Index<Kind>> {
  std::size_t operator()(arris::Index<Kind> index) const noexcept { return index.value; }
};

/// Leaves out the generation, so that a container's order is the same in every run.
template <arris::Element Kind>
struct std::hash<arris::Handle<Kind>> {
  std::size_t operator()(arris::Handle<Kind> handle) const noexcept { return handle.index().value; }
};

#include <arris/detail/restore_macros.h>
