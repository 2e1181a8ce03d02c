#pragma once

#include <absl/strings/str_format.h>
#include <arris/handle.h>
#include <arris/status.h>

#include <algorithm>
#include <cstddef>

namespace arris::detail {

/// An operator's `max_faces`, lowered to what a mesh can hold.
class FaceLimit {
 public:
  /// A face that may be a quad takes the room of two triangles.
  explicit FaceLimit(std::size_t max_faces, std::size_t triangles_per_face = 1)
      : most_(std::min(max_faces, kMaxElements / 2 / triangles_per_face)) {}

  [[nodiscard]] bool allows(std::size_t faces) const { return faces <= most_; }

  /// Refuses a job before it starts. The forecast may be too high by the factor `doubt`.
  [[nodiscard]] absl::Status check_forecast(double faces, double doubt = 1) const {
    return faces > doubt * static_cast<double>(most_)
               ? refusal(absl::StrFormat("about %.2g faces", faces))
               : absl::OkStatus();
  }

  /// Ends a job whose mesh has outgrown the limit.
  [[nodiscard]] absl::Status passed() const { return refusal("too many faces"); }

 private:
  [[nodiscard]] absl::Status refusal(const std::string& size) const {
    return absl::ResourceExhaustedError(
        absl::StrFormat("the result would have %s, and the limit is %d (max-faces)", size, most_));
  }

  std::size_t most_;
};

}  // namespace arris::detail
