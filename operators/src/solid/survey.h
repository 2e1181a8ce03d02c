#pragma once

#include <arris/triangle_tree.h>

#include <functional>
#include <vector>

#include "solid/soup.h"

namespace arris::solid {

/// What to keep of the operands.
struct Rule {
  enum class Kind : std::uint8_t { unite, subtract, intersect };

  Kind kind = Kind::unite;
  std::uint32_t operands = 1;
  /// A negative winding number is inside too.
  bool is_nonzero = false;
  /// Faces that lie back to back, outside their own solid, stay.
  bool spares_backs = false;

  /// Whether an operand's surface is wanted even where it encloses nothing. A cutter's is not.
  [[nodiscard]] bool has_sheets(std::uint32_t operand) const {
    return kind != Kind::subtract || operand == 0;
  }
  /// A sheet is judged by the other operands alone.
  [[nodiscard]] bool is_sheet(const Origin& origin) const {
    return origin.is_backed || (origin.is_open && has_sheets(origin.operand));
  }
};

/// How a soup's triangles lie to each other. It refers to the soup.
struct Survey {
  TriangleTree tree;
  SideRings rings = {};
  /// The sides that nothing cancels.
  std::vector<std::uint32_t> border = {};
  /// But for those that only cut an operand's sheets by its own faces, far from any other.
  std::vector<TriangleTree::Meeting> meetings = {};
};

/// Runs two jobs that have little to share out among threads by themselves.
void side_by_side(const Context& context, const std::function<void()>& one,
                  const std::function<void()>& other);

/// Also sets `Origin::is_open`. `meanwhile`, if given, is called with the rings, perhaps on another
/// thread. `groups` is as for `TriangleTree::meetings`.
absl::StatusOr<Survey> survey(Soup& soup, const Rule& rule, Array<std::uint32_t> groups,
                              std::size_t max_faces, const Context& context,
                              const std::function<void(const SideRings&)>& meanwhile = {});

}  // namespace arris::solid
