#pragma once

#include <arris/status.h>
#include <nanobind/nanobind.h>

#include <stdexcept>
#include <string>

namespace arris::python {

namespace nb = nanobind;

/// Becomes the exception of `arris._errors` that `kind` names.
struct Failure : std::runtime_error {
  Failure(const char* name, const std::string& message) : runtime_error(message), kind(name) {}

  const char* kind;
};

inline constexpr const char* kError = "Error";
inline constexpr const char* kBadValue = "BadValue";
inline constexpr const char* kBadType = "BadType";
inline constexpr const char* kBadIndex = "BadIndex";
inline constexpr const char* kBadName = "BadName";
inline constexpr const char* kStaleHandle = "StaleHandle";
inline constexpr const char* kBusy = "Busy";
inline constexpr const char* kCancelled = "Cancelled";

/// For an argument that is checked by hand, so that the message can name it.
inline bool is_anything(PyObject* /*object*/) { return true; }

/// These throw a `Failure` for an error.
void take(const absl::Status& status);
template <class T>
T take(absl::StatusOr<T> result) {
  take(result.status());
  return *std::move(result);
}

/// Makes the kernel's exceptions, and `Failure`, arrive in Python as those of arris.
void translate_exceptions();

}  // namespace arris::python
