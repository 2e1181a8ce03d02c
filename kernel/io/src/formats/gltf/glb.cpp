#include "formats/gltf/glb.h"

#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include "formats/gltf/accessor.h"
#include "formats/gltf/json.h"

namespace arris::io::gltf {
namespace {

constexpr std::string_view kMagic = "glTF";
constexpr std::string_view kJsonType = "JSON";
constexpr std::string_view kBinaryType("BIN\0", 4);
constexpr std::size_t kFileHeaderSize = 12;
constexpr std::size_t kChunkHeaderSize = 8;

std::size_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof(word));
  return word;
}

void write_word(std::size_t value, OutputFile& file) {
  const auto word = static_cast<std::uint32_t>(value);
  file.write({reinterpret_cast<const char*>(&word), sizeof(word)});
}

// Takes the next chunk off `rest` if it has that type. Some exporters do not pad their chunks, so
// no alignment is asked for.
std::optional<std::string_view> take_chunk(std::string_view& rest, std::string_view type) {
  if (rest.size() < kChunkHeaderSize || rest.substr(4, 4) != type) {
    return std::nullopt;
  }
  const std::size_t size = word_at(rest, 0);
  if (size > rest.size() - kChunkHeaderSize) {
    throw BadInput("a GLB chunk of " + std::to_string(size) +
                   " bytes runs past the end of the file");
  }
  const std::string_view chunk = rest.substr(kChunkHeaderSize, size);
  rest.remove_prefix(kChunkHeaderSize + size);
  return chunk;
}

// The leading chunks that are whole, aligned and of no standard type.
std::string_view extension_chunks(std::string_view bytes) {
  std::size_t end = 0;
  while (bytes.size() - end >= kChunkHeaderSize) {
    const std::size_t size = word_at(bytes, end);
    const std::string_view type = bytes.substr(end + 4, 4);
    if (size == 0 || size != padded(size) || size > bytes.size() - end - kChunkHeaderSize ||
        type == kJsonType || type == kBinaryType) {
      break;
    }
    end += kChunkHeaderSize + size;
  }
  return bytes.substr(0, end);
}

}  // namespace

Chunks split_chunks(std::string_view file) {
  if (!file.starts_with(kMagic)) {
    return {.json = file};
  }
  if (file.size() < kFileHeaderSize) {
    throw BadInput("the file ends within its GLB header");
  }
  if (const std::size_t version = word_at(file, 4); version != 2) {
    throw BadInput("this is GLB version " + std::to_string(version) + "; only 2 is supported");
  }
  const std::size_t size = word_at(file, 8);
  if (size > file.size() || size < kFileHeaderSize) {
    throw BadInput("the GLB header gives " + std::to_string(size) + " bytes, but the file has " +
                   std::to_string(file.size()));
  }
  std::string_view rest = file.substr(kFileHeaderSize, size - kFileHeaderSize);
  const std::optional<std::string_view> json = take_chunk(rest, kJsonType);
  if (!json) {
    throw BadInput("the first GLB chunk is not JSON");
  }
  const std::optional<std::string_view> binary = take_chunk(rest, kBinaryType);
  return {*json, binary, extension_chunks(rest)};
}

absl::Status write_chunks(std::string_view json, std::span<const std::string_view> binary,
                          std::string_view others, OutputFile& file) {
  std::size_t binary_size = 0;
  for (const std::string_view piece : binary) {
    binary_size += piece.size();
  }
  const std::size_t size = kFileHeaderSize + kChunkHeaderSize + padded(json.size()) +
                           (binary_size > 0 ? kChunkHeaderSize + binary_size : 0) + others.size();
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    return absl::OutOfRangeError("a GLB file cannot pass 4 GiB; write a .gltf instead");
  }
  file.write(kMagic);
  write_word(2, file);
  write_word(size, file);
  write_word(padded(json.size()), file);
  file.write(kJsonType);
  file.write(json);
  file.write(std::string(padded(json.size()) - json.size(), ' '));
  if (binary_size > 0) {
    write_word(binary_size, file);
    file.write(kBinaryType);
    for (const std::string_view piece : binary) {
      file.write(piece);
    }
  }
  if (!others.empty()) {
    file.write(others);
  }
  return absl::OkStatus();
}

}  // namespace arris::io::gltf
