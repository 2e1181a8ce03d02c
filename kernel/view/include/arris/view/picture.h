#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/units.h>
#include <arris/view/panel.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

/// @file
/// Anti-aliased pictures of meshes, with no GPU or display. No handle goes stale.

namespace arris {

/// Where the mesh is seen from. The distance and the framing are automatic.
struct Camera {
  /// Round the up axis: 0 looks from the front (+z), and 90 degrees from +x.
  Angle yaw = degrees(30);
  /// Above the horizon, from -90 to 90 degrees.
  Angle pitch = degrees(20);
  /// Up to 120 degrees. 0 is an orthographic view.
  Angle field_of_view = degrees(25);
  /// 1 fits everything in. From 0.01 to 1000.
  double zoom = 1;
  /// The place in the middle of the picture; by default, the middle of what is seen.
  std::optional<Vec3> target = {};
  /// Makes +z up and -y the front, as in most CAD files.
  bool z_up = false;
};

/// The longest side of one panel, and the most pixels of a whole picture.
inline constexpr std::size_t kMaxPanelSide = 4096;
inline constexpr std::size_t kMaxPicturePixels = std::size_t{8192} * 8192;

struct PictureOptions {
  std::vector<Mode> show = {};
  Camera camera = {};
  /// Of each panel, in pixels.
  std::size_t width = 768;
  std::size_t height = 768;
  /// Panels in a row; 0 chooses.
  std::size_t columns = 0;
  /// Replaces the materials' images in `texture` and `triplanar`.
  const Image* texture = nullptr;
  Vec3f background = {0.11F, 0.12F, 0.15F};
  /// Whether to draw titles and legends.
  bool captions = true;
};

/// Draws the panels side by side as an RGB image, which is the same at any thread count. Panels of
/// like size and place share one framing, so that they can be compared. A texture that cannot be
/// read is left out, with a warning in the context's log. Fails on an option out of range, a
/// position that is not finite, or an attribute that no panel has.
ARRIS_API absl::StatusOr<Image> render(const std::vector<Panel>& panels,
                                       const PictureOptions& options = {},
                                       const Context& context = {});
ARRIS_API absl::StatusOr<Image> render(const Panel& panel, const PictureOptions& options = {},
                                       const Context& context = {});

/// Renders to a PNG file. On failure, no file is made or harmed.
ARRIS_API absl::Status write_picture(const std::vector<Panel>& panels,
                                     const std::filesystem::path& path,
                                     const PictureOptions& options = {},
                                     const Context& context = {});
ARRIS_API absl::Status write_picture(const Panel& panel, const std::filesystem::path& path,
                                     const PictureOptions& options = {},
                                     const Context& context = {});

/// Fails if a size or the camera is out of range, as `render` would.
[[nodiscard]] ARRIS_API absl::Status validate(const PictureOptions& options);

}  // namespace arris

#include <arris/detail/restore_macros.h>
