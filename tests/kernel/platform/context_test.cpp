#include <arris/context.h>
#include <arris/report.h>
#include <arris/testing/matchers.h>

#include <algorithm>

namespace arris::testing {
namespace {

using ::testing::ElementsAre;

TEST(Context, ReportsProgressCancelsAndLogs) {
  std::atomic<bool> stop = false;
  double done = 0;
  std::vector<std::string> lines;
  const Context context{.cancel = &stop,
                        .on_progress = [&](double share) { done = share; },
                        .log = Log::to_callback([&](LogLevel /*level*/, std::string_view line) {
                          lines.emplace_back(line);
                        })};
  EXPECT_OK(context.checkpoint(0.25));
  EXPECT_EQ(done, 0.25);
  stop = true;
  EXPECT_TRUE(absl::IsCancelled(context.checkpoint(0.5)));
  context.log.write(LogLevel::debug, "too quiet");
  context.log.write(LogLevel::warning, "braces {} stay");
  EXPECT_THAT(lines, ElementsAre("braces {} stay"));
}

TEST(Report, AddsCountsAndKeepsEachWarningOnce) {
  Report report{{{"faces", 2}}, {"careful"}};
  report.merge(Report(report));
  EXPECT_EQ(report.count("faces"), 4U);
  EXPECT_EQ(report.count("edges"), 0U);
  EXPECT_THAT(report.warnings, ElementsAre("careful"));
}

}  // namespace
}  // namespace arris::testing
