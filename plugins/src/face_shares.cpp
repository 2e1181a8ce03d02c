#include "face_shares.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "value_text.h"

namespace arris::detail {

FaceShares::FaceShares(const BoundStep& step, std::vector<std::size_t> selected)
    : step_(step),
      selected_(std::move(selected)),
      waiting_(std::accumulate(selected_.begin(), selected_.end(), 0.0)) {}

bool FaceShares::has_any() const {
  return std::ranges::any_of(step_.target->bindings,
                             [](const Binding& binding) { return binding.faces != FaceCount::no; });
}

std::vector<std::size_t> FaceShares::order() const {
  std::vector<std::size_t> meshes(selected_.size());
  std::iota(meshes.begin(), meshes.end(), 0);
  if (std::ranges::count(step_.target->bindings, FaceCount::budget, &Binding::faces) > 0) {
    std::ranges::sort(meshes, {},
                      [&](std::size_t mesh) { return std::pair(selected_[mesh], mesh); });
  }
  return meshes;
}

void FaceShares::assign(std::size_t mesh, BoundStep& step) const {
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    const FaceCount meaning = step.target->bindings[i].faces;
    const Parameter& parameter = step.descriptor().parameters[i];
    if (meaning == FaceCount::no || (!step_.values[i] && parameter.default_value.empty())) {
      continue;
    }
    const double total = (step_.values[i] ? *step_.values[i]
                                          : parse_value(parameter, parameter.default_value).value())
                             .numbers.at(0);
    const double share = meaning == FaceCount::budget
                             ? static_cast<double>(selected_[mesh]) / std::max(waiting_, 1.0)
                             : 1;
    step.values[i] =
        Value{.numbers = {std::max({std::floor((total - made_) * share), parameter.low, 0.0})}};
  }
}

void FaceShares::note_result(std::size_t mesh, std::size_t faces_before, std::size_t faces_after) {
  waiting_ -= static_cast<double>(selected_[mesh]);
  made_ += static_cast<double>(selected_[mesh] + faces_after) - static_cast<double>(faces_before);
}

}  // namespace arris::detail
