// It succeeds only by way of the handler of stale handles.

#include <cstdlib>
#include <string_view>

// Those of Unreal, Windows and Qt, which come before any header of ours.
// NOLINTBEGIN(readability-identifier-naming,cppcoreguidelines-macro-usage)
#define check(condition) ((condition) ? void() : std::abort())
#define verify(condition) check(condition)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define near
#define far
#define small char
#define signals public
#define slots
#define emit
// NOLINTEND(readability-identifier-naming,cppcoreguidelines-macro-usage)

#include "every_header.h"

int main() {
  arris::Mesh mesh;
  const auto pipeline =
      arris::Pipeline::create(arris::builtin_registry(), {"cube", "bevel:width=0.1"});
  check(pipeline.ok() && pipeline->run(mesh).ok());
  check(max(mesh.face_count(), 1U) == 26);
  check(!arris::bevel(mesh, {.width = -1}).ok());

  arris::StaleHandle::set_handler([](const char* message) {
    std::_Exit(std::string_view(message).starts_with("stale handle: face") ? 0 : 1);
  });
  const arris::Face face = *mesh.faces().begin();
  arris::remove_face(mesh, face);
  return static_cast<int>(mesh.degree(face));
}
