#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "harness.h"

/// Jobs on one thread and with no peer, for comparing one input with another.
namespace arris::bench {

inline const Context kOneThread{.threads = 1};

/// What a job starts from, and the work, which returns how many elements it made.
struct Case {
  Mesh start;
  std::function<std::size_t(Mesh&)> work;
};

template <class Edit>
Case editing(Mesh start, Edit edit) {
  return {std::move(start), [edit = std::move(edit)](Mesh& mesh) mutable {
            edit(mesh);
            return mesh.face_count();
          }};
}

/// Per element of a job's result.
struct Cost {
  double ns = std::numeric_limits<double>::infinity();
  double bytes = 0;
  /// The part of `ns` that was spent outside the operating system.
  double own_ns = 0;
};

/// Freed memory goes back to the system first, so that small runs pay for their pages as large ones
/// do. Keeps the best time.
void measure(const Case& subject, Cost& cost);

/// Notes how much more time and memory each element of the large case takes.
void note_growth(const std::string& what, const Case& small, const Case& large, int rounds = 3);

/// Makes an icosphere of so many cells, perhaps with a flaw.
using SphereMaker = std::function<Input(std::uint32_t cells)>;

struct SphereJob {
  std::string name;
  /// The job's usual size is at 256 cells.
  std::function<Case(const SphereMaker& sphere, std::uint32_t cells)> make;
};

std::vector<SphereJob> sphere_jobs();

}  // namespace arris::bench
