#include <arris/buffers.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/validate.h>

#include <future>
#include <ranges>
#include <tuple>
#include <vector>

namespace arris {
namespace {

TEST(ConcurrentReads, AgreeWithEachOther) {
  const Mesh mesh = testing::ball(4);
  const auto read = [&mesh] {
    std::size_t neighbors = 0;
    for (const Vertex vertex : mesh.vertices()) {
      neighbors += std::ranges::distance(mesh.neighbors(vertex));
    }
    return std::tuple(neighbors, validate(mesh).ok(), topology(mesh).euler_characteristic(),
                      volume(Mesh(mesh)), to_buffers(mesh).indices);
  };
  std::vector<std::future<decltype(read())>> readers(4);
  for (auto& reader : readers) {
    reader = std::async(std::launch::async, read);
  }
  const auto own = read();
  EXPECT_THAT(
      own, ::testing::FieldsAre(2 * mesh.edge_count(), true, 2, ::testing::DoubleEq(volume(mesh)),
                                ::testing::SizeIs(3 * mesh.face_count())));
  for (auto& reader : readers) {
    EXPECT_EQ(reader.get(), own);
  }
}

}  // namespace
}  // namespace arris
