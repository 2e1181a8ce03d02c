#include <arris/analysis/laplacian.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <numeric>
#include <random>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

using Column = std::vector<double>;

/// The lowest eigenvalues of L x = e M x, by inverse iteration on columns kept orthonormal in M.
Column lowest_eigenvalues(const Laplacian& matrices, std::size_t count) {
  const auto product = [](const Column& a, const Column& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const SparseSolver solver =
      made(SparseSolver::factor(SparseMatrix(matrices.cotangents).add(matrices.masses, 0.1)));
  std::mt19937 random(1);
  std::vector<Column> found;
  Column values;
  while (found.size() < count) {
    Column x(matrices.masses.size);
    std::ranges::generate(x, [&] { return std::normal_distribution<double>()(random); });
    for (int round = 0; round < 20; ++round) {
      x = solver.solve(matrices.masses * x);
      const Column weighed = matrices.masses * x;
      for (const Column& other : found) {
        const double share = product(weighed, other);
        std::ranges::transform(x, other, x.begin(),
                               [&](double a, double b) { return a - (share * b); });
      }
      const double norm = std::sqrt(product(x, matrices.masses * x));
      std::ranges::for_each(x, [&](double& value) { value /= norm; });
    }
    values.push_back(product(x, matrices.cotangents * x));
    found.push_back(x);
  }
  return values;
}

TEST(Laplacian, HasTheSpheresEigenvalues) {
  const Column values = lowest_eigenvalues(laplacian(after(Mesh{}, {"icosphere:level=4"})), 9);
  EXPECT_NEAR(values[0], 0, 1e-9);
  for (std::size_t n = 1; n < 9; ++n) {
    EXPECT_NEAR(values[n], n < 4 ? 2.000 : 5.99, n < 4 ? 5e-4 : 5e-3) << n;
  }
}

TEST(Laplacian, IsFiniteAndWeighsTheWholeAreaOnAnyMesh) {
  for (const auto& [name, mesh] : all_fixtures()) {
    const Laplacian matrices = laplacian(mesh);
    const Column ones(mesh.raw().point_slots(), 1);
    const Column masses = matrices.masses * ones;
    EXPECT_NEAR(std::accumulate(masses.begin(), masses.end(), 0.0), area(mesh), 0.01) << name;
    EXPECT_THAT(matrices.cotangents * ones, ::testing::Each(::testing::DoubleNear(0, 1e-9)))
        << name;
  }
}

TEST(Laplacian, HasNoNegativeWeightOnceItFlips) {
  const Mesh slivers = after(ball(3), {"transform:scale=1,0.05,7"});
  const auto has_negative_weight = [&](bool intrinsic) {
    const SparseMatrix summed = laplacian(slivers, {intrinsic}).cotangents *
                                SparseMatrix::diagonal(Column(slivers.point_count(), 1));
    return std::ranges::any_of(summed.entries, [](const SparseMatrix::Entry& entry) {
      return entry.row != entry.column && entry.value > 1e-9;
    });
  };
  EXPECT_TRUE(has_negative_weight(false));
  EXPECT_FALSE(has_negative_weight(true));
}

TEST(SparseSolver, FindsTheLinearFunctionBetweenFixedValues) {
  const Mesh grid = triangle_grid(5);
  std::vector<bool> is_fixed;
  Column given;
  for (const Vec3 p : grid.raw_positions()) {
    is_fixed.push_back(p.x == 0 || p.x == 1);
    given.push_back(p.x == 1 ? 3 : 0);
  }
  const SparseSolver solver = made(SparseSolver::factor(laplacian(grid).cotangents, is_fixed));
  const Column found = solver.solve(given);
  for (const PointIndex p : grid.raw().points()) {
    EXPECT_NEAR(found[p.value], 3 * grid.raw().position(p).x, 1e-12);
  }
  EXPECT_THROW(static_cast<void>(solver.solve(Column(2))), std::invalid_argument);
  EXPECT_THAT(SparseSolver::factor({2, {{0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}}}),
              HasError("singular"));
}

}  // namespace
}  // namespace arris::testing
