#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/view/panel.h>

#include <filesystem>
#include <vector>

namespace arris {

struct OverlayOptions {
  std::vector<Mode> show = {};
  /// Replaces the materials' images in `texture` and `triplanar`.
  const Image* texture = nullptr;
  /// Whether to add titles and legends.
  bool captions = true;
};

/// Writes what a picture would show as a GLB file, to turn round in any glTF viewer: colours as
/// vertex colours or textures, and arrows, edges and labels as lines. Panels stand in a row along
/// x. It fails where `render` does, and then no file is made or harmed. No handle goes stale.
ARRIS_API absl::Status write_overlay(const std::vector<Panel>& panels,
                                     const std::filesystem::path& path,
                                     const OverlayOptions& options = {},
                                     const Context& context = {});
ARRIS_API absl::Status write_overlay(const Panel& panel, const std::filesystem::path& path,
                                     const OverlayOptions& options = {},
                                     const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
