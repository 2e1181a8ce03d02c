#include <arris/handle.h>

#include <array>
#include <atomic>

namespace arris {
namespace {

std::atomic<StaleHandle::Handler> stale_handler = nullptr;

[[noreturn]] void report_stale(const std::string& message) {
  if (const StaleHandle::Handler handler = stale_handler) {
    handler(message.c_str());
  }
  throw StaleHandle(message);
}

}  // namespace

StaleHandle::Handler StaleHandle::set_handler(Handler handler) noexcept {
  return stale_handler.exchange(handler);
}

std::string_view name_of(Element element) {
  constexpr std::array<std::string_view, 6> kNames = {"point",     "vertex", "edge",
                                                      "half-edge", "face",   "corner"};
  return kNames.at(static_cast<std::size_t>(element));
}

std::string to_string(Element element, std::uint32_t index) {
  const std::string name(name_of(element));
  return index == PointIndex::kNull ? "null " + name : name + ' ' + std::to_string(index);
}

namespace detail {

void throw_stale(Element element, std::uint32_t index) {
  if (index == PointIndex::kNull) {
    report_stale("use of a " + to_string(element, index) + " handle");
  }
  report_stale("stale handle: " + to_string(element, index) +
               " was removed, replaced or renumbered, or belongs to another mesh");
}

void throw_edited_during_walk() {
  report_stale(
      "the mesh was edited during a walk over it; loop over arris::snapshot(walk) instead");
}

}  // namespace detail
}  // namespace arris
