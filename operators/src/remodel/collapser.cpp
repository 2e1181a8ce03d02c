#include <arris/parallel.h>

#include <algorithm>
#include <cmath>

#include <numeric>
#include "remodel/collapse_attempt.h"

namespace arris::remodel {

namespace {

/// Only neighbours compete, so offers are sorted in runs that fit the cache.
constexpr std::size_t kRun = 256;

/// By cost, to within a quarter of an octave, over the dearest 32 octaves.
void sort_roughly(std::span<Collapser::Offer> run) {
  constexpr std::uint32_t kRanks = 128;
  const auto level = [](float cost) { return std::bit_cast<std::uint32_t>(cost) >> 21U; };
  std::array<Collapser::Offer, kRun> given;  // NOLINT(*-member-init)
  std::ranges::copy(run, given.begin());
  const std::uint32_t top = level(std::ranges::max(run, {}, &Collapser::Offer::cost).cost);
  const auto rank = [&](Collapser::Offer offer) {
    return kRanks - 1 - std::min(top - level(offer.cost), kRanks - 1);
  };
  std::array<std::uint32_t, kRanks> starts{};
  std::ranges::for_each(run, [&](Collapser::Offer offer) { ++starts[rank(offer)]; });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (const Collapser::Offer offer : std::span(given).first(run.size())) {
    run[starts[rank(offer)]++] = offer;
  }
}

}  // namespace

Collapser::Collapser(TriangleTable table, const ValueChannels& channels,
                     CollapseCosts::Limits limits, const Context& context)
    : table_(std::move(table)),
      costs_(table_, channels, limits, context),
      log_(table_, std::isfinite(limits.error)),
      prices_(table_.triangles.size()),
      states_(table_.nodes.size(), 0),
      blocks_(table_.block_count()) {
  if (std::isfinite(limits.error)) {
    bound_.emplace(table_, limits.error);
  }
  const auto start = [&](std::size_t n, std::size_t /*end*/) {
    Block& block = blocks_[n];
    block.triangles.reserve(table_.block_starts[n + 1] - table_.block_starts[n]);
    for (std::uint32_t f = table_.block_starts[n]; f < table_.block_starts[n + 1]; ++f) {
      block.triangles.push_back(f);
      for (const std::uint32_t node :
           table_.triangles[std::min(f + kLookAhead, table_.block_starts[n + 1] - 1)].nodes) {
        costs_.fetch(node);
      }
      for (std::uint32_t side = 4 * f; side < (4 * f) + 3; ++side) {
        if (side < table_.opposite(side)) {
          price(side);
        }
      }
    }
  };
  parallel_for(context, blocks_.size(), start, 1);
  std::ranges::for_each(table_.triangles,
                        [&](const TriangleTable::Triangle& each) { faces_ += each.weight; });
  most_faces_each_ = faces_ > table_.triangles.size() ? 4 : 2;
}

void Collapser::price(std::uint32_t side) {
  const auto [low, high] = std::minmax({side, table_.opposite(side)});
  prices_[low] = costs_.estimate(low);
  if (high != kNothing) {
    prices_[high] = CollapseCosts::kNever;
  }
}

/// An edge between two nodes with the mark is the lower one's to price.
void Collapser::price_round(std::uint32_t node, std::uint8_t mark) {
  const auto offer = [&](std::uint32_t side, std::uint32_t other) {
    if (other > node || (states_[other] & mark) == 0) {
      price(side);
    }
  };
  table_.walk_fan(table_.nodes[node].corner, [&](std::uint32_t c) {
    offer(c, table_.node(next_corner(c)));
    if (table_.opposite(prev_corner(c)) == kNothing) {
      offer(prev_corner(c), table_.node(prev_corner(c)));
    }
    return true;
  });
}

/// A walk round a node would wait for each triangle in turn, so this asks for most of them at once.
ARRIS_ALWAYS_INLINE inline void Collapser::fetch_round(std::span<const Offer> offers) const {
  for (const Offer offer : offers) {
    ARRIS_PREFETCH(&table_.triangles[offer.side / 4]);
  }
  for (const Offer offer : offers) {
    const TriangleTable::Triangle& triangle = table_.triangles[offer.side / 4];
    for (std::size_t k = 0; k < 3; ++k) {
      ARRIS_PREFETCH(&table_.triangles[std::min<std::size_t>(triangle.opposites[k] / 4,
                                                             table_.triangles.size() - 1)]);
      ARRIS_PREFETCH(&table_.nodes[triangle.nodes[k]]);
      costs_.fetch(triangle.nodes[k]);
    }
  }
  for (const Offer offer : offers) {
    for (const std::uint32_t other : table_.triangles[offer.side / 4].opposites) {
      if (other != kNothing) {
        ARRIS_PREFETCH(&prices_[other]);
        if (table_.has_wedges()) {
          ARRIS_PREFETCH(&table_.wedges[other]);
        }
        for (const std::uint32_t further :
             {table_.opposite(next_corner(other)), table_.opposite(prev_corner(other))}) {
          ARRIS_PREFETCH(&table_.triangles[(further != kNothing ? further : other) / 4]);
        }
      }
    }
  }
}

void Collapser::sample_costs(std::size_t step, std::vector<float>& costs) const {
  for (const Block& block : blocks_) {
    for (std::size_t n = 0; n < block.triangles.size(); n += step) {
      std::ranges::copy_if(prices_.of_triangle(block.triangles[n]), std::back_inserter(costs),
                           [](float cost) { return cost >= 0 && cost < CollapseCosts::kNever; });
    }
  }
}

std::size_t Collapser::pick(float threshold, std::size_t spare, const Context& context) {
  const auto takes_too_many = [&](Offer offer) {
    return table_.triangles[offer.side / 4].weight *
               (table_.opposite(offer.side) == kNothing ? 1U : 2U) >
           spare;
  };
  const auto scan = [&](std::size_t n, std::size_t /*end*/) {
    Block& block = blocks_[n];
    Array<Offer> offers(block.triangles.size());
    std::size_t kept = 0;
    std::size_t offered = 0;
    // It has no branch, since none could be foretold.
    for (const std::uint32_t f : block.triangles) {
      const std::span costs = prices_.of_triangle(f);
      // An edge that is dearer than another of its triangle would find one of its ends taken.
      const float least = std::min({costs[0], costs[1], costs[2]});
      block.triangles[kept] = f;
      kept += least >= 0 ? 1 : 0;
      const std::uint32_t past_first = least < costs[0] ? 1 : 0;
      const std::uint32_t past_second = least < costs[1] ? 1 : 0;
      offers[offered] = {least, (4 * f) + past_first + (past_first & past_second)};
      offered += (least <= threshold ? 1U : 0U) & (least >= 0 ? 1U : 0U);
    }
    block.offers.assign(offers.data(), offers.data() + offered);
    block.triangles.resize(kept);
    if (spare < most_faces_each_) {
      std::erase_if(block.offers, takes_too_many);
    }
  };
  parallel_for(context, blocks_.size(), scan, 1);
  std::size_t count = 0;
  std::ranges::for_each(blocks_, [&](const Block& block) { count += block.offers.size(); });
  return count;
}

void Collapser::list_picked_costs(std::vector<float>& costs) const {
  for (const Block& block : blocks_) {
    std::ranges::transform(block.offers, std::back_inserter(costs), &Offer::cost);
  }
}

void Collapser::sweep(float threshold, std::size_t& ties, const Context& context) {
  for (Block& block : blocks_) {
    std::erase_if(block.offers, [&](Offer offer) {
      const bool is_tie_taken = offer.cost == threshold && ties > 0;
      ties -= is_tie_taken ? 1 : 0;
      return offer.cost >= threshold && !is_tie_taken;
    });
  }
  const auto take = [&](std::size_t block, bool is_confined, std::span<Offer> offers) {
    Attempt attempt(*this, block, is_confined, threshold);
    for (std::size_t first = 0; first < offers.size(); first += kRun) {
      const std::span run = offers.subspan(first, std::min(kRun, offers.size() - first));
      fetch_round(run);
      sort_roughly(run);
      std::ranges::for_each(run, [&](Offer offer) { attempt.make(offer); });
      attempt.price_what_moved();
    }
  };
  const auto each_block = [&](const auto& body) {
    parallel_for(context, blocks_.size(), [&](std::size_t n, std::size_t /*end*/) { body(n); }, 1);
  };
  // A triangle with a node in one block is never changed by another.
  each_block([&](std::size_t n) {
    std::erase_if(blocks_[n].offers, [&](Offer offer) {
      const bool is_foreign =
          table_.node(offer.side) / TriangleTable::kBlockNodes != n ||
          table_.node(next_corner(offer.side)) / TriangleTable::kBlockNodes != n;
      if (is_foreign) {
        blocks_[n].deferred.push_back(offer);
      }
      return is_foreign;
    });
  });
  each_block([&](std::size_t n) { take(n, blocks_.size() > 1, blocks_[n].offers); });
  for (std::size_t n = 0; n < blocks_.size(); ++n) {
    take(n, false, blocks_[n].deferred);
    blocks_[n].deferred.clear();
    faces_ -= std::exchange(blocks_[n].faces_removed, 0);
  }
  log_.end_sweep();
  each_block([&](std::size_t n) {
    for (const std::uint32_t node : blocks_[n].stale) {
      if ((states_[node] & kStale) != 0) {
        price_round(node, kStale);
      }
    }
  });
  for (Block& block : blocks_) {
    for (std::vector<std::uint32_t>* nodes : {&block.stale, &block.moved}) {
      std::ranges::for_each(*nodes, [&](std::uint32_t node) { states_[node] = 0; });
      nodes->clear();
    }
  }
}

void Collapser::finish(Mesh& mesh, const Context& context) {
  costs_.release();
  prices_ = {};
  blocks_.clear();
  if (bound_) {
    bound_->enforce(log_, context);
    bound_.reset();
  }
  log_.write_to(mesh, context);
}

absl::Status collapse_down_to(std::span<Collapser* const> meshes, std::size_t target,
                              const Context& context) {
  constexpr double kMostShare = 0.25;
  constexpr std::size_t kSamples = 4096;
  const auto count_faces = [&] {
    std::size_t count = 0;
    std::ranges::for_each(meshes, [&](const Collapser* mesh) { count += mesh->face_count(); });
    return count;
  };
  const std::size_t at_start = count_faces();
  std::size_t most_each = 1;
  for (const Collapser* mesh : meshes) {
    most_each = std::max(most_each, mesh->most_faces_each());
  }
  std::vector<float> costs;
  const auto nth_cost = [&](std::size_t n) {
    if (n >= costs.size()) {
      return std::numeric_limits<float>::max();
    }
    std::ranges::nth_element(costs, costs.begin() + static_cast<std::ptrdiff_t>(n));
    return costs[n];
  };
  for (std::size_t faces = at_start; faces > target; faces = count_faces()) {
    ARRIS_TRY(context.checkpoint(static_cast<double>(at_start - faces) /
                                 static_cast<double>(at_start - target)));
    // Near the end it takes fewer edges, as each collapse may uncover a cheaper one.
    const std::size_t left = faces - target;
    const std::size_t most = std::max<std::size_t>(
        std::min(left / most_each / (left > 256 ? 1 : 2),
                 static_cast<std::size_t>(kMostShare * static_cast<double>(faces))),
        1);
    const std::size_t step = 1 + (faces / kSamples);
    costs.clear();
    std::ranges::for_each(meshes, [&](const Collapser* mesh) { mesh->sample_costs(step, costs); });
    std::size_t picked = 0;
    float threshold = 0;
    const auto pick = [&](std::size_t rank, std::size_t spare) {
      threshold = nth_cost(rank);
      std::ranges::for_each(
          meshes, [&](Collapser* mesh) { picked += mesh->pick(threshold, spare, context); });
    };
    // To end on the very number, the last edge may be one of middling cost.
    if (left < most_each) {
      pick(costs.size() / 2, left);
    }
    if (picked == 0) {
      pick(most / step, most_each);
    }
    if (picked == 0) {
      break;
    }
    std::size_t ties = picked;
    if (picked > most || threshold == std::numeric_limits<float>::max()) {
      costs.clear();
      std::ranges::for_each(meshes, [&](const Collapser* mesh) { mesh->list_picked_costs(costs); });
      threshold = nth_cost(std::min(most, picked) - 1);
      ties = most - std::ranges::count_if(costs, [&](float cost) { return cost < threshold; });
    }
    std::ranges::for_each(meshes, [&](Collapser* mesh) { mesh->sweep(threshold, ties, context); });
  }
  return absl::OkStatus();
}

}  // namespace arris::remodel
