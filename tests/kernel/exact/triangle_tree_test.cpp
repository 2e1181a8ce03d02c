#include <arris/testing/matchers.h>
#include <arris/triangle_tree.h>

#include <random>

namespace arris {
namespace {

using Contact = TriangleTree::Contact;
using ::testing::UnorderedElementsAre;

/// With the triangle on (0,0,0), (4,0,0) and (0,4,0), whose corners are the points 0 to 2.
std::vector<Contact> contacts_with(std::vector<Vec3> positions, const CornerTriple& triangle) {
  positions.insert(positions.begin(), {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}});
  const std::array<CornerTriple, 2> triangles = {CornerTriple{0, 1, 2}, triangle};
  const auto meetings = TriangleTree(positions, triangles).meetings({}, 1).value();
  std::vector<Contact> contacts;
  for (const TriangleTree::Meeting& meeting : meetings) {
    for (const Contact contact : meeting.contacts()) {
      contacts.push_back(meeting.triangles[0] == 0 ? contact : Contact{contact[1], contact[0]});
    }
  }
  return contacts;
}

TEST(TriangleTree, NamesEachContactByItsFeatures) {
  EXPECT_THAT(contacts_with({{1, 1, -1}, {1, 1, 1}, {1, -3, 1}}, {3, 4, 5}),
              UnorderedElementsAre(Contact{7, 3}, Contact{3, 7}));
  EXPECT_THAT(contacts_with({{1, 1, 0}, {1, 1, 1}, {2, 1, 1}}, {3, 4, 5}),
              UnorderedElementsAre(Contact{7, 1}));
  EXPECT_THAT(contacts_with({{1, 0, -1}, {1, 0, 1}, {1, -3, 0}}, {3, 4, 5}),
              UnorderedElementsAre(Contact{3, 3}));
  // A neighbour that is folded flat onto it.
  EXPECT_THAT(contacts_with({{1, 1, 0}}, {1, 0, 3}),
              UnorderedElementsAre(Contact{1, 2}, Contact{2, 1}, Contact{7, 4}));
  EXPECT_THAT(contacts_with({{1, 1, 1e-300}}, {1, 0, 3}), ::testing::IsEmpty());
  EXPECT_THAT(contacts_with({{-1, 0, 0}, {0, -1, 0}}, {0, 3, 4}), ::testing::IsEmpty());
}

TEST(TriangleTree, FindsWhatTestingEveryPairFindsAndSkipsTrustedOnes) {
  std::mt19937 random(1);
  const auto any = [&](int range) {
    return Vec3::from(std::array{random() % range, random() % range, random() % range});
  };
  std::vector<Vec3> positions;
  std::vector<CornerTriple> triangles;
  std::vector<std::uint32_t> groups;
  for (std::uint32_t t = 0; t < 150; ++t) {
    const Vec3 place = t == 0 ? Vec3{1e9, 0, 0} : any(6);
    positions.insert(positions.end(), {place + any(4), place + any(4), place + any(4)});
    triangles.push_back({3 * t, (3 * t) + 1, (3 * t) + 2});
    groups.push_back(t % 2);
  }
  std::array<std::size_t, 2> counts{};
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::array pair = {triangles[i], triangles[j]};
      counts[(i + j) % 2] += TriangleTree(positions, pair).meetings({}, 1)->size();
    }
  }
  const TriangleTree tree(positions, triangles);
  EXPECT_EQ(tree.meetings({}, 10'000)->size(), counts[0] + counts[1]);
  EXPECT_EQ(tree.meetings(groups, 10'000)->size(), counts[1]);
  EXPECT_THAT(tree.meetings({}, 10), testing::HasError("more than 10 pairs"));
}

}  // namespace
}  // namespace arris
