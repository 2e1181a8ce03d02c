#pragma once

#include <arris/array.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gltf/document.h"

namespace arris::io::gltf {

enum class Usage : std::uint16_t { other = 0, vertices = 34962, indices = 34963 };

/// The bytes of a container of numbers, which it keeps.
class Bytes {
 public:
  Bytes() = default;
  template <class Number, class Allocator>
  explicit Bytes(std::vector<Number, Allocator> numbers)
      : view_(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)),
        owner_(std::make_shared<std::vector<Number, Allocator>>(std::move(numbers))) {}
  explicit Bytes(std::string_view bytes) : Bytes(std::vector<char>(bytes.begin(), bytes.end())) {}

  [[nodiscard]] std::string_view view() const { return view_; }
  friend bool operator==(const Bytes& a, const Bytes& b) { return a.view_ == b.view_; }

 private:
  std::string_view view_;
  std::shared_ptr<const void> owner_;
};

/// The elements of a new accessor.
struct Elements {
  Format format = {};
  std::size_t count = 0;
  Usage usage = Usage::vertices;
  Bytes bytes = {};
  /// If there are any, `bytes` has the values of these elements only, and the rest are zero.
  std::vector<std::uint32_t> sparse_indices = {};
  std::vector<double> min = {};
  std::vector<double> max = {};

  [[nodiscard]] std::string_view view() const { return bytes.view(); }

  /// 0 where elements are tightly packed.
  [[nodiscard]] std::size_t padded_stride() const {
    const std::size_t size = format.element_size();
    return usage == Usage::vertices && size != padded(size) ? padded(size) : 0;
  }

  friend bool operator==(const Elements&, const Elements&) = default;
};

/// Sets what an accessor says of its elements, but not where they are.
void describe_elements(const Elements& elements, const Slot& accessor);
void set_or_erase(const Slot& slot, std::size_t count);
/// What stands in a list of accessors only to keep the others' numbers.
inline constexpr std::string_view kStubAccessor =
    R"({"componentType":5126,"count":1,"type":"SCALAR"})";

/// The accessors, buffer views and buffers of a file being written.
///
/// Any extension may refer to these by number, so none is renumbered. Those that held the source's
/// faces and images are vacant, and their bytes are gone. New data takes over the number of what it
/// replaces, with its name and extensions; a number left vacant gets a stub.
class Storage {
 public:
  /// `root` is a copy of the document's JSON.
  Storage(const Document& document, Slot root);

  /// These return the number that the data got.
  std::size_t add_accessor(Elements elements, std::optional<std::size_t> replaced = {});
  std::size_t add_image(std::string bytes, std::optional<std::size_t> replaced);

  /// Lays the views out in buffer 0, whose URI is left to the caller, and returns its pieces.
  std::vector<std::string_view> finish();
  /// After that: each view's bytes, or nothing for a stub, and what an extension needs buffer 0 to
  /// start with.
  [[nodiscard]] std::span<const std::optional<std::string_view>> views() const { return views_; }
  [[nodiscard]] std::string_view lead() const { return lead_; }

 private:
  /// Bytes that a kept accessor needs, and the JSON object with their "byteOffset".
  struct KeptRun {
    Run run;
    Slot holder;
  };

  void pack_view(std::size_t view, std::vector<KeptRun>& runs);
  std::size_t add_view(std::string_view bytes, Usage usage, std::size_t stride,
                       std::optional<std::size_t> replaced);
  void describe(const Elements& elements, const Accessor* old, const Slot& accessor);
  void finish_accessors();
  void finish_other_buffers(const std::vector<bool>& is_viewed);

  const Document& document_;
  Slot root_;
  std::deque<std::string> own_bytes_;
  std::deque<Elements> own_elements_;
  /// Nothing for a vacant one.
  std::vector<std::optional<std::string_view>> views_;
  std::string_view lead_;
  std::vector<bool> is_vacant_;
  /// What took over each of the source's accessors.
  std::vector<const Elements*> successors_;
};

}  // namespace arris::io::gltf
