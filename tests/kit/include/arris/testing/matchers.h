#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/mesh.h>
#include <arris/status.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iosfwd>
#include <string>

namespace arris {

void PrintTo(const Mesh& mesh, std::ostream* out);
void PrintTo(const Vec2f& v, std::ostream* out);
void PrintTo(const Vec3f& v, std::ostream* out);
void PrintTo(const Vec3& v, std::ostream* out);
void PrintTo(const Vec4f& v, std::ostream* out);
template <Element Kind>
void PrintTo(Handle<Kind> handle, std::ostream* out) {
  *out << to_string(handle);
}

namespace testing {

/// `validate` passes.
::testing::Matcher<const Mesh&> IsValid();
/// Valid, with no open border.
::testing::Matcher<const Mesh&> IsClosed();
/// The same elements in the same slots, with the same bytes in every position and attribute.
/// `expected` must outlive the matcher.
::testing::Matcher<const Mesh&> IsIdenticalTo(const Mesh& expected);

/// A `Vec3` or `Vec3f` within a distance of another.
MATCHER_P2(IsWithin, distance, expected, "") {
  const double apart = length(Vec3::from(arg) - Vec3::from(expected));
  *result_listener << "which is " << apart << " away";
  return apart <= distance;
}

/// A `Status` or `StatusOr` that failed with this text in its message.
MATCHER_P(HasError, text, "") {
  const absl::Status status = detail::status_of(arg);
  *result_listener << "whose status is " << status;
  return !status.ok() && std::string(status.message()).find(text) != std::string::npos;
}

/// Success for a `Status` or `StatusOr` that is OK, and otherwise its message.
template <class Result>
::testing::AssertionResult succeeded(const Result& result) {
  return result.ok() ? ::testing::AssertionSuccess()
                     : ::testing::AssertionFailure() << detail::status_of(result);
}

}  // namespace testing
}  // namespace arris

#ifndef ASSERT_OK
#define ASSERT_OK(...) ASSERT_TRUE(::arris::testing::succeeded(__VA_ARGS__))
#endif
#ifndef EXPECT_OK
#define EXPECT_OK(...) EXPECT_TRUE(::arris::testing::succeeded(__VA_ARGS__))
#endif

#include <arris/detail/restore_macros.h>
