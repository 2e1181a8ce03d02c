#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pictures/paint.h"

namespace arris::view {

/// How a line or a dot is drawn, beside its ink.
struct Style {
  Ink ink;
  /// Shows faintly through the surface.
  bool shows_through = false;
  /// Fades where lines are so short that they would blot out the surface.
  bool fades = false;
};

/// Takes lines, dots and words in a scene's space: into a picture, or into an overlay.
class Pen {
 public:
  virtual ~Pen() = default;

  virtual void line(Vec3 from, Vec3 to, const Style& style) = 0;
  virtual void arrow(Vec3 from, Vec3 tip, const Style& style) = 0;
  virtual void dot(Vec3 position, const Style& style) = 0;
  virtual void label(Vec3 position, std::string_view text, const Style& style) = 0;
};

struct Legend {
  struct Entry {
    std::string text;
    /// Unset for a remark.
    std::optional<Color> color = {};
  };

  std::vector<Entry> entries;
  /// With the attribute's name.
  std::optional<std::pair<std::string, ColorScale>> scale;
};

/// Draws the cell's layers and marks, and says what their colours mean.
absl::StatusOr<Legend> draw_layers(const Cell& cell, const Palette& palette, Pen& pen,
                                   const Context& context);

}  // namespace arris::view
