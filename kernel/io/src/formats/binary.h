#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace arris::io {

/// A number's bytes in an order.
template <class T>
std::array<char, sizeof(T)> bytes_of(T number, std::endian order) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(number);
  if (order != std::endian::native) {
    std::reverse(bytes.begin(), bytes.end());
  }
  return bytes;
}

/// The number whose bytes, in that order, start at any address.
template <class T>
T load(const char* at, std::endian order) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), at, sizeof(T));
  if (order != std::endian::native) {
    std::reverse(bytes.begin(), bytes.end());
  }
  return std::bit_cast<T>(bytes);
}

}  // namespace arris::io
