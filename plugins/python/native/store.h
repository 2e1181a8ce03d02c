#pragma once

#include <arris/io/asset.h>

#include <cstdint>
#include <memory>

/// @file
/// What Python's meshes and assets hold, and who may touch it when. All of it runs under the
/// interpreter's lock. No Python code may run while a reference from `read` or `edit` is in use,
/// unless a `Claim` covers it.

namespace arris::python {

/// A mesh by itself is an asset of one mesh.
struct Store {
  Asset asset = {};
  /// The long calls under way.
  int readers = 0;
  bool has_editor = false;
  /// It was lent to an operator, which has returned.
  bool is_taken_back = false;
  /// Grows when the positions of the meshes change their meaning.
  std::uint64_t numbering = 0;

  /// These throw unless that use is safe now.
  void check_readable() const;
  void check_editable() const;
};

struct AssetRef {
  std::shared_ptr<Store> store = std::make_shared<Store>();

  [[nodiscard]] const Asset& read() const;
  [[nodiscard]] Asset& edit() const;
  static AssetRef holding(Asset asset);
};

struct MeshRef {
  std::shared_ptr<Store> store;
  std::size_t position = 0;
  std::uint64_t numbering = 0;

  [[nodiscard]] const Mesh& read() const;
  [[nodiscard]] Mesh& edit() const;
  static MeshRef holding(Mesh mesh);
};

/// Keeps other threads and callbacks off a store, while the interpreter's lock is released.
class Claim {
 public:
  enum class To : std::uint8_t { read, edit };

  Claim(std::shared_ptr<Store> store, To use);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

 private:
  std::shared_ptr<Store> store_;
  To use_;
};

}  // namespace arris::python
