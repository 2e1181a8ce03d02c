#include <random>

#include "support/inspect.h"

namespace arris::testing {
namespace {

TEST(Noise, IsBoundedSmoothCentredAndSeeded) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> coordinate(-50, 50);
  double sum = 0;
  double squares = 0;
  double across_seeds = 0;
  for (int i = 0; i < 20000; ++i) {
    const Vec3 p = {coordinate(random), coordinate(random), coordinate(random)};
    const double value = gradient_noise(p);
    ASSERT_LE(std::abs(value), 1);
    ASSERT_NEAR(gradient_noise(p + Vec3{0.01, 0.01, 0.01}), value, 0.06);
    sum += value;
    squares += value * value;
    across_seeds += value * gradient_noise(p, 1);
  }
  EXPECT_NEAR(sum / 20000, 0, 0.01);
  EXPECT_GT(squares / 20000, 0.04);
  EXPECT_LT(std::abs(across_seeds / squares), 0.05);
  EXPECT_EQ(gradient_noise({3, -4, 5}), 0);
}

}  // namespace
}  // namespace arris::testing
