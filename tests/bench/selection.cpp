#include <arris/pipeline.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "harness.h"

namespace arris::bench {
namespace {

/// The same steps, with and without a selection before them.
void bench_selection() {
  constexpr double kMostCost = 1.2;
  const Mesh sphere = noisy_icosphere(Order::coherent, 64).mesh();
  const Registry registry = builtin_registry();
  const auto time_of = [&](const std::vector<std::string_view>& texts) {
    std::vector<Step> steps;
    steps.reserve(texts.size());
    for (const std::string_view text : texts) {
      steps.push_back(take(parse_step(text)));
    }
    const Pipeline pipeline = take(Pipeline::create(registry, steps));
    return best_ms([&](Timer& timer, const Context& context) {
      Mesh mesh = sphere;
      take(timer.time([&] { return pipeline.run(mesh, {.atomic = false}, context); }));
    });
  };
  for (const std::vector<std::string_view>& job :
       std::initializer_list<std::vector<std::string_view>>{
           {"roughen:edge=0.25%"},
           {"subdivide:max-edge=0.25%", "displace:noise=fbm:amount=1%", "split-fans"}}) {
    const double whole = time_of(job);
    note(std::string(job.front()) + " and on, with no selection", whole, "ms");
    for (const std::string_view selection :
         {"select:away-from=bounds:falloff=5%", "select:facing=0,1,0:within=160",
          "select:box=0,-2,-2,2,2,2:falloff=5%"}) {
      std::vector<std::string_view> steps = job;
      steps.insert(steps.begin(), selection);
      note("  after " + std::string(selection), time_of(steps) / whole, "times", kMostCost);
    }
  }
}

const Job kSelection("selection", bench_selection);

}  // namespace

}  // namespace arris::bench
