#pragma once
#include <arris/detail/hide_macros.h>

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <utility>

namespace arris::detail {
inline absl::Status status_of(const absl::Status& status) { return status; }
template <class T>
absl::Status status_of(const absl::StatusOr<T>& result) {
  return result.status();
}
}  // namespace arris::detail

#define ARRIS_DETAIL_PASTE(a, b) a##b
#define ARRIS_DETAIL_JOIN(a, b) ARRIS_DETAIL_PASTE(a, b)

/// Evaluates a `Status` or `StatusOr`, and returns its error, if any, from the enclosing function.
#define ARRIS_TRY(...)                                                \
  do {                                                                \
    if (const auto& arris_tried = (__VA_ARGS__); !arris_tried.ok()) { \
      return ::arris::detail::status_of(arris_tried);                 \
    }                                                                 \
  } while (false)

/// Like `ARRIS_TRY`, and keeps the value: `ARRIS_ASSIGN(Mesh mesh, from_buffers(buffers));`
#define ARRIS_ASSIGN(target, ...)                                  \
  auto ARRIS_DETAIL_JOIN(arris_result_, __LINE__) = (__VA_ARGS__); \
  if (!ARRIS_DETAIL_JOIN(arris_result_, __LINE__).ok()) {          \
    return ARRIS_DETAIL_JOIN(arris_result_, __LINE__).status();    \
  }                                                                \
  target = *std::move(ARRIS_DETAIL_JOIN(arris_result_, __LINE__))

#include <arris/detail/restore_macros.h>
