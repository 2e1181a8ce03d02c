// Whether one flaw in a large mesh costs no more than its share.

#include <absl/strings/str_cat.h>
#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>

#include <algorithm>

#include "workloads.h"

namespace arris::bench {
namespace {

enum class Flaw : std::uint8_t { none, hole, fin, back_face };
constexpr std::array kFlawNames = {"", "a hole", "a non-manifold edge", "a double-sided face"};

Input with_flaw(Input input, Flaw flaw) {
  const auto face =
      input.indices.begin() + static_cast<std::ptrdiff_t>(3 * (input.triangle_count() / 3));
  const auto [a, b, c] = std::array{face[0], face[1], face[2]};
  if (flaw == Flaw::hole) {
    input.indices.erase(face, face + 3);
  } else if (flaw == Flaw::fin) {
    const Vec3 middle = 0.5 * (input.positions[a] + input.positions[b]);
    input.positions.push_back((1 + length(input.positions[a] - middle)) * middle);
    input.indices.insert(input.indices.end(),
                         {a, b, static_cast<std::uint32_t>(input.positions.size() - 1)});
  } else if (flaw == Flaw::back_face) {
    input.indices.insert(input.indices.end(), {c, b, a});
  }
  return input;
}

/// Each round runs the four one after another, so a slow spell of the machine falls on all of them.
/// The median round counts.
void note_flaws(const SphereJob& job, Order order) {
  constexpr std::size_t kRounds = 7;
  std::vector<Case> cases;
  for (const Flaw flaw : {Flaw::none, Flaw::hole, Flaw::fin, Flaw::back_face}) {
    cases.push_back(job.make(
        [&](std::uint32_t cells) { return with_flaw(noisy_icosphere(order, cells), flaw); }, 256));
  }
  std::array<std::array<double, kRounds>, kFlawNames.size()> ratios{};
  for (std::size_t round = 0; round < kRounds; ++round) {
    std::array<Timer, kFlawNames.size()> timers;
    for (std::size_t turn = 0; turn < cases.size(); ++turn) {
      const std::size_t n = (turn + round) % cases.size();
      Mesh mesh = cases[n].start;
      timers[n].time([&] { return cases[n].work(mesh); });
    }
    for (std::size_t n = 1; n < cases.size(); ++n) {
      ratios[n][round] = timers[n].ms / timers[0].ms;
    }
  }
  for (std::size_t n = 1; n < cases.size(); ++n) {
    std::ranges::sort(ratios[n]);
    note(absl::StrCat(job.name, ", ", name_of(order), ", with ", kFlawNames[n]),
         ratios[n][kRounds / 2], "times as long", 1.1);
  }
}

void bench_flaws() {
  std::vector<SphereJob> jobs = sphere_jobs();
  jobs.push_back({"simplify", [](const SphereMaker& sphere, std::uint32_t cells) {
                    return editing(sphere(cells / 4).mesh(), [](Mesh& mesh) {
                      take(simplify(mesh, {.faces = mesh.face_count() / 10}, kOneThread));
                    });
                  }});
  jobs.push_back({"remesh", [](const SphereMaker& sphere, std::uint32_t cells) {
                    return editing(sphere(cells / 4).mesh(), [](Mesh& mesh) {
                      take(remesh(mesh, {.edge = 0.035}, kOneThread));
                    });
                  }});
  for (const SphereJob& job : jobs) {
    note_flaws(job, Order::coherent);
    if (job.name.ends_with("normals") || job.name == "subdivide") {
      note_flaws(job, Order::shuffled);
    }
  }
}

const Job kFlaws("flaws", bench_flaws, 132);

}  // namespace
}  // namespace arris::bench
