#include "moments.h"
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <arris/detail/names.h>
#include <arris/io/frames.h>
#include <algorithm>
#include <cmath>

namespace arris::cli {
namespace {

absl::StatusOr<std::size_t> find_animation(std::span<const AnimationInfo> all,
                                           const std::string& word) {
  std::size_t number = std::ranges::find(all, word, &AnimationInfo::name) - all.begin();
  if (!all.empty() && word.empty()) {
    return 0;
  }
  if (number < all.size() || (absl::SimpleAtoi(word, &number) && number < all.size())) {
    return number;
  }
  std::vector<std::string> names;
  for (const AnimationInfo& each : all) {
    names.push_back(each.name.empty() ? std::to_string(names.size()) : each.name);
  }
  return wrong_usage(all.empty()
                         ? "--animation and --time need an input with animations"
                         : "--animation takes a number from 0, or " + detail::one_of(names));
}

absl::Status pose(TitledAsset& panel, const std::string& animation, const std::string& time) {
  ARRIS_ASSIGN(const std::vector<AnimationInfo> all, list_animations(panel.asset));
  ARRIS_ASSIGN(const std::size_t number, find_animation(all, animation));
  const bool is_share = time.ends_with('%');
  double seconds = 0;
  if (!absl::SimpleAtod(time.substr(0, time.size() - (is_share ? 1 : 0)), &seconds) ||
      !std::isfinite(seconds) || seconds < 0) {
    return wrong_usage("--time takes seconds, or a share of the animation such as 50%");
  }
  seconds *= is_share ? all[number].seconds / 100 : 1;
  ARRIS_ASSIGN(panel.asset, bake_frame(std::move(panel.asset), number, seconds));
  absl::StrAppend(&panel.title, ", at ", std::round(100 * seconds) / 100, " s");
  return absl::OkStatus();
}

absl::Status coarsen(TitledAsset& panel, std::size_t level, std::size_t most) {
  if (level > most) {
    return wrong_usage(absl::StrCat("--lod counts from 0, and the last level is ", most,
                                    "; the step lods makes more"));
  }
  absl::StrAppend(&panel.title, ", level ", level);
  return switch_to_level(panel.asset, level);
}

}  // namespace

std::size_t count_moments(const ViewArguments& arguments) {
  return std::max<std::size_t>(arguments.levels.size(), 1) *
         std::max<std::size_t>(arguments.times.size(), 1);
}

absl::StatusOr<std::deque<TitledAsset>> take_moments(std::deque<TitledAsset> assets,
                                                     const ViewArguments& arguments) {
  std::size_t most = 0;
  for (std::size_t n = 0; n < assets.size() && !arguments.levels.empty(); ++n) {
    ARRIS_ASSIGN(const std::size_t own, count_levels(assets[n].asset));
    most = std::max(most, own);
  }
  const std::size_t count = count_moments(arguments);
  const std::size_t times = std::max<std::size_t>(arguments.times.size(), 1);
  std::deque<TitledAsset> panels;
  for (TitledAsset& each : assets) {
    panels.insert(panels.end(), count - 1, each);
    panels.push_back(std::move(each));
    for (std::size_t n = 0; n < count; ++n) {
      TitledAsset& panel = panels[panels.size() - count + n];
      if (!arguments.levels.empty()) {
        ARRIS_TRY(coarsen(panel, arguments.levels[n / times], most));
      }
      if (!arguments.times.empty() || !arguments.animation.empty()) {
        ARRIS_TRY(pose(panel, arguments.animation,
                       arguments.times.empty() ? "50%" : arguments.times[n % times]));
      }
    }
  }
  return panels;
}

}  // namespace arris::cli
