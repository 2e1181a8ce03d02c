#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "formats/polygons.h"

namespace arris::io {

/// A face attribute that statements such as `usemtl` set for all the faces that follow.
template <class T>
class Runs {
 public:
  explicit Runs(const AttributeKey<Face, T>& key) : key_(key) {}

  void start(std::size_t face, T value) {
    if (value != (runs_.empty() ? key_.initial : runs_.back().value)) {
      runs_.push_back({face, value});
    }
  }
  void renumber(const std::vector<T>& numbers) {
    const std::vector<Run> old = std::exchange(runs_, {});
    for (const Run& run : old) {
      start(run.first_face, numbers[run.value]);
    }
  }
  [[nodiscard]] bool empty() const { return runs_.empty(); }

  void store(BuiltMesh& built) const {
    if (empty()) {
      return;
    }
    auto next = runs_.begin();
    T value = key_.initial;
    built.set(key_, [&](std::size_t face) {
      for (; next != runs_.end() && next->first_face <= face; ++next) {
        value = next->value;
      }
      return value;
    });
  }

 private:
  struct Run {
    std::size_t first_face;
    T value;
  };

  AttributeKey<Face, T> key_;
  std::vector<Run> runs_;
};

/// Numbers names in the order they first appear.
struct Names {
  std::int32_t number(const std::string& name) {
    const auto [entry, is_new] = numbers.try_emplace(name, static_cast<std::int32_t>(list.size()));
    if (is_new) {
      list.push_back(name);
    }
    return entry->second;
  }

  std::vector<std::string> list;
  absl::flat_hash_map<std::string, std::int32_t> numbers;
};

}  // namespace arris::io
