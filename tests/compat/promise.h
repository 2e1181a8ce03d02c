#pragma once

#include <arris/mesh.h>

#include <cmath>
#include <stdexcept>
#include <string>

#define PROMISE(...) compat::require(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__)

namespace compat {

inline void require(bool holds, const char* file, int line) {
  if (!holds) {
    throw std::logic_error(std::string(file) + ':' + std::to_string(line) + ": broken promise");
  }
}

inline bool about(double a, double b) { return std::abs(a - b) < 1e-5; }
inline bool about(arris::Vec3 a, arris::Vec3 b) { return about(length(a - b), 0); }

template <class Range>
std::size_t count_of(const Range& range) {
  std::size_t count = 0;
  for ([[maybe_unused]] const auto& element : range) {
    ++count;
  }
  return count;
}

/// Six quads from -1 to 1, with no attributes.
arris::Mesh box_of_quads();

void use_kernel();
/// It writes files into the working directory.
void use_libraries();

}  // namespace compat
