#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/io/files.h>
#include <arris/pipeline.h>

#include <map>
#include <memory>
#include <string>

namespace arris {

/// Where the steps' images and meshes come from. A value that is one of these names takes it from
/// memory, in place of a file or a shape.
struct Pipeline::Inputs {
  std::map<std::string, std::shared_ptr<const Image>> images = {};
  std::map<std::string, std::shared_ptr<const Mesh>> meshes = {};
  /// For the meshes that are files.
  ReadOptions read = {};
  /// Like `meshes`, with their scenes and materials.
  std::map<std::string, std::shared_ptr<const Asset>> assets = {};
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
