#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/status.h>

#include <exception>
#include <new>
#include <string>

/// @file
/// Not API: errors that the pipeline and the program make of exceptions.

namespace arris::detail {

/// The same error, with "`where`: " before its message.
inline absl::Status located(const std::string& where, const absl::Status& status) {
  return status.ok() ? status
                     : absl::Status(status.code(), where + ": " + std::string(status.message()));
}

#ifdef __cpp_exceptions
/// Calls a function that returns a `Status` or `StatusOr`, and turns what it throws into an error.
template <class Function>
auto contain(const Function& function) -> decltype(function()) {
  try {
    return function();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  } catch (const std::exception& error) {
    return absl::InternalError(std::string("threw an exception: ") + error.what());
  } catch (...) {
    return absl::InternalError("threw something that is not a std::exception");
  }
}
#endif

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
