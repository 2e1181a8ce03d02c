#pragma once

#include <absl/container/flat_hash_map.h>
#include <deque>
#include <set>
#include "formats/gltf/document.h"
#include "formats/gltf/storage.h"

namespace arris::io::gltf {

/// Gives a finished file new accessors, with all data of one kind in one view, which is what makes
/// it compress. What nothing replaces keeps its number, as an extension may refer to it.
class Repack {
 public:
  /// `root` is a copy of the plain file's JSON, and `lead` what its buffer must start with.
  Repack(const Document& plain, Slot root, std::string_view lead, bool uses_meshopt);

  [[nodiscard]] bool uses_meshopt() const { return uses_meshopt_; }

  /// `reference` will hold the number of an accessor with these elements. With no bytes, it has no
  /// view. A `filter` of meshopt's has been applied already.
  void replace(const Slot& reference, Elements elements, std::string_view kind,
               std::string_view filter = "NONE");
  /// The accessor that `reference` holds is no longer needed there, or must stay as it is.
  void release(const Field& reference);
  void keep(const Field& reference);
  /// `reference` will hold the number of a view of these bytes.
  void add_view(const Slot& reference, std::string bytes);

  /// Returns buffer 0.
  std::string finish();

 private:
  struct NewView {
    std::string bytes = {};
    Usage usage = Usage::other;
    /// 0 for bytes that are no accessor's.
    std::size_t stride = 0;
    std::string_view filter = {};
    std::vector<Slot> references = {};
  };
  struct NewAccessor {
    /// Its bytes are in the view.
    Elements elements;
    std::size_t view;
    std::size_t offset;
    std::optional<std::size_t> replaced;
    std::vector<Slot> references = {};
  };

  void number_accessors();
  [[nodiscard]] std::set<std::size_t> find_vacant_views() const;
  void lay_out(const NewView& view, const Slot& slot);
  void append(std::string_view bytes, const Slot& range);

  const Document& plain_;
  Slot root_;
  bool uses_meshopt_;
  std::set<std::size_t> released_;
  std::set<std::size_t> kept_;
  std::deque<NewView> views_;
  std::deque<NewAccessor> accessors_;
  std::map<std::tuple<std::string, std::size_t, std::string_view>, std::size_t> view_of_kind_;
  /// By view and a hash of the bytes, so that equal data is stored once.
  absl::flat_hash_map<std::pair<std::size_t, std::size_t>, std::size_t> accessor_of_hash_;
  std::string buffer_;
  std::size_t unpacked_size_ = 0;
};

}  // namespace arris::io::gltf
