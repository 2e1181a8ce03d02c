#pragma once

#include <arris/context.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include "formats/binary.h"
#include "formats/format.h"

namespace arris::io {

/// More bytes than any number takes as text.
inline constexpr std::size_t kNumberRoom = 32;

/// A piece of a file under construction. Numbers take the fewest digits that read back exactly,
/// whatever the locale.
class Block {
 public:
  [[nodiscard]] std::string_view view() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }

  Block& operator<<(char c) {
    *room(1) = c;
    ++size_;
    return *this;
  }
  Block& operator<<(std::string_view text) {
    size_ += text.copy(room(text.size()), text.size());
    return *this;
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  Block& operator<<(T number) {
    append(kNumberRoom, [&](char* at) { return std::to_chars(at, at + kNumberRoom, number).ptr; });
    return *this;
  }
  Block& operator<<(Vec2f v) { return *this << v.x << ' ' << v.y; }
  template <class T>
  Block& operator<<(Vector3<T> v) {
    return *this << v.x << ' ' << v.y << ' ' << v.z;
  }

  /// Lends `fill` room for `most` bytes. It returns the end of those that it wrote.
  template <class Fill>
  void append(std::size_t most, const Fill& fill) {
    char* const start = room(most);
    size_ += fill(start) - start;
  }

  template <class T>
  void put_binary(T number, std::endian order) {
    std::memcpy(room(sizeof(T)), bytes_of(number, order).data(), sizeof(T));
    size_ += sizeof(T);
  }

 private:
  char* room(std::size_t count) {
    if (bytes_.size() - size_ < count) [[unlikely]] {
      grow(count);
    }
    return bytes_.data() + size_;
  }
  void grow(std::size_t count);

  std::string bytes_;
  std::size_t size_ = 0;
};

class OutputFile;

/// Streams a target's main file, formatting it in blocks on the context's threads.
class BlockOutput {
 public:
  using Format = std::function<void(std::uint32_t begin, std::uint32_t end, Block& out)>;

  /// `total_rows` is the sum of the counts that `write_rows` will get, for progress.
  static absl::StatusOr<BlockOutput> open(const Target& target, std::size_t total_rows);

  void write(std::string_view bytes);
  /// Writes, in order, what `format` makes of each range of `[0, count)`. Fails if cancelled.
  absl::Status write_rows(std::size_t count, const Format& format);

 private:
  BlockOutput(OutputFile& file, const Context& context, std::size_t total_rows)
      : file_(&file), context_(&context), total_rows_(total_rows) {}

  OutputFile* file_;
  const Context* context_;
  std::size_t total_rows_;
  std::size_t rows_written_ = 0;
};

/// A colour channel from 0 to 1 as the nearest of 0 to 255.
inline unsigned channel_byte(float channel) {
  return channel > 0 ? static_cast<unsigned>(std::lround(std::min(channel, 1.0F) * 255)) : 0;
}

}  // namespace arris::io
