#include "solid/survey.h"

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

}  // namespace

absl::StatusOr<Survey> survey(Soup& soup, const Rule& rule, Array<std::uint32_t> groups,
                              std::size_t max_faces, const Context& context) {
  Survey result{TriangleTree(soup.positions, soup.triangles, context)};
  result.rings = rings_of_sides(soup, context);
  result.border = mark_open_parts(soup, result.rings);
  ARRIS_TRY(context.checkpoint(0.3));

  // A triangle with no area will go, and its neighbours must then be cut to close the gap.
  PointFlags is_by_gap(soup.positions.size());
  bool has_gap = false;
  for (std::uint32_t t = 0; t < soup.size(); ++t) {
    if (result.tree.facing(t).sign == 0) {
      flag_all(soup.triangles[t], is_by_gap);
      has_gap = true;
    }
  }
  for (std::uint32_t t = 0; has_gap && t < groups.size(); ++t) {
    groups[t] = has_any(soup.triangles[t], is_by_gap) ? TriangleTree::kNoGroup : groups[t];
  }
  // Two triangles that cross are cut into about four more.
  auto meetings = result.tree.meetings(groups, max_faces / 4, context.part(0.3, 1));
  if (absl::IsResourceExhausted(meetings.status())) {
    return detail::FaceLimit(max_faces).passed();
  }
  ARRIS_ASSIGN(result.meetings, std::move(meetings));
  drop_idle_meetings(soup, rule, is_by_gap, result.meetings);
  return result;
}

}  // namespace arris::solid
