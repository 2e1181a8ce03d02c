#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>
#include <arris/view/marks.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// @file
/// What a picture or an overlay shows.

namespace arris {

struct Asset;

/// A *surface* colours the faces, and each one asked for gets a panel of its own. A *layer* is
/// drawn over every surface.
enum class Show : std::uint8_t {
  shaded,       ///< Surface, the default: lit by normals, flat without, and by normal and occlusion
                ///< maps.
  texture,      ///< Surface: the same, in the colour of material, texture and vertices.
  triplanar,    ///< Surface: the texture, or else the checker, projected along the three axes.
  checker,      ///< Surface: a UV test pattern whose arrows point to +u.
  normals,      ///< Surface: 0.5 n + 0.5.
  abs_normals,  ///< Surface: the normal without its signs.
  lights,       ///< Surface: red, green and blue lights from +x, +y and +z.
  lights6,      ///< Surface: those, and cyan, magenta and yellow ones from the other sides.
  uv,           ///< Surface: the flat UV layout.
  attribute,    ///< Surface: see `Mode::of_attribute`.
  wire,         ///< Layer: every edge.
  arrows,       ///< Layer: normals, and tangents coloured by their sign.
  edges,        ///< Layer: sharp, seam, cut and open edges.
  backfaces,    ///< Layer: faces seen from behind, in red.
  points,       ///< Layer: dots, with indices on a small mesh.
  bounds,       ///< Layer: the bounding box with its sizes.
  defects,      ///< Layer: where `find_defects` finds something.
};

/// One thing to show. A `Show` converts to it.
struct Mode {
  Mode(Show what) : show(what) {}

  /// An attribute of any kind of element on a colour scale. A vector shows its length, or one
  /// component if the name ends in ".x", ".y", ".z" or ".w".
  static Mode of_attribute(std::string name) {
    Mode mode(Show::attribute);
    mode.attribute = std::move(name);
    return mode;
  }

  friend bool operator==(const Mode&, const Mode&) = default;

  Show show;
  std::string attribute;
};

/// Reads a mode as the command line spells it, such as "abs-normals" or "attribute=height".
/// "selection" is the attribute that `RunOptions::leave_selection` leaves.
ARRIS_API absl::StatusOr<Mode> parse_mode(std::string_view text);
/// The spelling that `parse_mode` reads.
[[nodiscard]] ARRIS_API std::string to_string(const Mode& mode);
/// The name of every `Show`, in order.
[[nodiscard]] ARRIS_API std::vector<std::string> mode_names();

/// A mesh, or an asset with its instances and materials, to stand beside others. It refers to the
/// mesh or asset, which must outlive it.
struct Panel {
  Panel(const Mesh& subject, std::string heading = {}, std::vector<Mark> own_marks = {})
      : mesh(&subject), title(std::move(heading)), marks(std::move(own_marks)) {}
  Panel(const Asset& subject, std::string heading = {}, std::vector<Mark> own_marks = {})
      : asset(&subject), title(std::move(heading)), marks(std::move(own_marks)) {}

  const Mesh* mesh = nullptr;
  const Asset* asset = nullptr;
  std::string title;
  /// In the scene's space.
  std::vector<Mark> marks;
  /// If not empty, this panel shows these instead of the options' modes.
  std::vector<Mode> show;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
