#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <string>
#include <vector>

/// @file
/// Dots, arrows and labels of your own, for pictures and overlays. A caller lists them in
/// `Panel::marks`; an operator, which sees only its mesh, pins them to elements.

namespace arris {

/// A dot, or an arrow, with or without a label.
struct MarkStyle {
  /// Red, green and blue as displayed, from 0 to 1.
  Vec3f color = {1, 0.8F, 0.1F};
  /// From the mark's position to the arrow's tip. Zero makes a dot.
  Vec3 arrow = {};
  /// Characters outside ASCII are drawn as question marks.
  std::string label = {};
};

/// A mark at a place in space.
struct Mark {
  Vec3 position = {};
  MarkStyle style = {};
};

/// @name Pinning
/// A pinned mark is a set of attributes whose names start with "mark_", so it follows its element
/// through later edits and transforms, and the pieces of a split edge or face inherit it. An
/// element has one mark, the latest. Each distinct label costs a byte per element. No handle goes
/// stale.
/// @{
ARRIS_API void pin_mark(Mesh& mesh, Point point, const MarkStyle& style = {});
ARRIS_API void pin_mark(Mesh& mesh, Edge edge, const MarkStyle& style = {});
ARRIS_API void pin_mark(Mesh& mesh, Face face, const MarkStyle& style = {});
/// @}

/// The pinned marks, at the centres of their elements. Pictures and overlays draw these unasked.
[[nodiscard]] ARRIS_API std::vector<Mark> pinned_marks(const Mesh& mesh);

/// Removes every pinned mark's attributes. No element's handle goes stale.
ARRIS_API void remove_marks(Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
