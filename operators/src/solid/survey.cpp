#include "solid/survey.h"

#include <arris/parallel.h>
#include <boost/pending/disjoint_sets.hpp>

#include "face_limit.h"

namespace arris::solid {
namespace {

/// Meetings that share a triangle share points, and so must be cut, or left, together.
void drop_idle_meetings(const Soup& soup, const Rule& rule, const PointFlags& is_by_gap,
                        std::vector<TriangleTree::Meeting>& meetings) {
  const auto is_idle = [&](const TriangleTree::Meeting& meeting) {
    const auto [a, b] = meeting.triangles;
    return soup.origins[a].operand == soup.origins[b].operand &&
           (rule.is_sheet(soup.origins[a]) || rule.is_sheet(soup.origins[b])) &&
           !(has_any(soup.triangles[a], is_by_gap) && has_any(soup.triangles[b], is_by_gap));
  };
  if (std::ranges::none_of(meetings, is_idle)) {
    return;
  }
  boost::disjoint_sets_with_storage<> chains(soup.size());
  for (const TriangleTree::Meeting& meeting : meetings) {
    chains.union_set(meeting.triangles[0], meeting.triangles[1]);
  }
  std::vector<bool> is_needed(soup.size());
  for (const TriangleTree::Meeting& meeting : meetings) {
    if (!is_idle(meeting)) {
      is_needed[chains.find_set(meeting.triangles[0])] = true;
    }
  }
  std::erase_if(meetings, [&](const TriangleTree::Meeting& meeting) {
    return !is_needed[chains.find_set(meeting.triangles[0])];
  });
}

/// A triangle with no area will go, and its neighbours must then be cut to close the gap.
PointFlags distrust_round_gaps(const Soup& soup, const TriangleTree& tree,
                               Array<std::uint32_t>& groups) {
  PointFlags is_by_gap(soup.positions.size());
  bool has_gap = false;
  for (std::uint32_t t = 0; t < soup.size(); ++t) {
    if (tree.facing(t).sign == 0) {
      flag_all(soup.triangles[t], is_by_gap);
      has_gap = true;
    }
  }
  for (std::uint32_t t = 0; has_gap && t < groups.size(); ++t) {
    groups[t] = has_any(soup.triangles[t], is_by_gap) ? TriangleTree::kNoGroup : groups[t];
  }
  return is_by_gap;
}

}  // namespace

void side_by_side(const Context& context, const std::function<void()>& one,
                  const std::function<void()>& other) {
  parallel_for(
      context, 2, [&](std::size_t job, std::size_t /*end*/) { (job == 0 ? one : other)(); }, 1);
}

absl::StatusOr<Survey> survey(Soup& soup, const Rule& rule, Array<std::uint32_t> groups,
                              std::size_t max_faces, const Context& context,
                              const std::function<void(const SideRings&)>& meanwhile) {
  const Context quiet = context.without_progress();
  Survey result{TriangleTree({}, {})};
  PointFlags is_by_gap;
  absl::StatusOr<std::vector<TriangleTree::Meeting>> meetings;
  const auto search = [&] {
    result.tree = TriangleTree(soup.positions, soup.triangles, quiet);
    is_by_gap = distrust_round_gaps(soup, result.tree, groups);
    // Two triangles that cross are cut into about four more.
    meetings = result.tree.meetings(groups, max_faces / 4, quiet);
  };
  const auto connect = [&] {
    result.rings = rings_of_sides(soup);
    result.border = mark_open_parts(soup, result.rings);
    if (meanwhile) {
      meanwhile(result.rings);
    }
  };
  side_by_side(context, search, connect);
  ARRIS_TRY(context.checkpoint(1));
  if (absl::IsResourceExhausted(meetings.status())) {
    return detail::FaceLimit(max_faces).passed();
  }
  ARRIS_ASSIGN(result.meetings, std::move(meetings));
  drop_idle_meetings(soup, rule, is_by_gap, result.meetings);
  return result;
}

}  // namespace arris::solid
