#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "core/workloads/potrf/fault_campaign.hpp"
#include "core/workloads/potrf/spd_matrix.hpp"

// Expectations that every Cholesky backend must meet.
namespace breakeven::test {

/// |A - L L'| / |A| in the Frobenius norm, computed directly.
inline double exact_residual(const std::vector<double>& a, const std::vector<double>& l,
                             potrf::Index n) {
  double error = 0;
  double norm = 0;
  for (potrf::Index j = 0; j < n; ++j) {
    for (potrf::Index i = j; i < n; ++i) {
      long double rest = a[i + j * n];
      for (potrf::Index k = 0; k <= j; ++k) {
        rest -= static_cast<long double>(l[i + k * n]) * l[j + k * n];
      }
      error += (i == j ? 1 : 2) * static_cast<double>(rest * rest);
      norm += (i == j ? 1 : 2) * a[i + j * n] * a[i + j * n];
    }
  }
  return std::sqrt(error / norm);
}

inline void expect_right_factors(potrf::Backend& backend, const potrf::Grid& grid) {
  const std::vector<double> matrix =
      potrf::SpdMatrixSpec{grid.n, potrf::Spectrum::smooth, 1e10}.matrix();
  potrf::Trial trial(backend, matrix, grid.n, 1);
  for (const potrf::AbftScheme protection : potrf::protections) {
    SCOPED_TRACE(testing::Message()
                 << grid.n << " by " << grid.block << ", variant " << static_cast<int>(protection));
    EXPECT_EQ(trial.run({protection, grid, 1, backend.default_depth()}).fault_outcome,
              potrf::FaultOutcome::harmless);
    const std::vector<double>& factor = trial.fetch();
    if (grid.n < 300) {
      EXPECT_LE(exact_residual(matrix, factor, grid.n), potrf::residual_limit(grid.n) / 4);
    }
    for (potrf::Index j = 0; j < grid.n; ++j) {
      const auto above = matrix.begin() + j * grid.n;
      ASSERT_TRUE(std::equal(above, above + j, factor.begin() + j * grid.n)) << "column " << j;
    }
  }
}

/// `column` is 1-based. Off-diagonal entries of value `wild` disturb the checksums long before the
/// factorization reaches that column.
inline void expect_indefinite_at(potrf::Backend& backend, const potrf::Grid& grid,
                                 potrf::Index column, double wild) {
  std::vector<double> matrix =
      potrf::SpdMatrixSpec{grid.n, potrf::Spectrum::scattered, 10}.matrix();
  const potrf::Index last = column - 1;
  for (potrf::Index j = 0; j <= last; ++j) {
    matrix[last + j * grid.n] = matrix[j + last * grid.n] = j == last ? -1 : wild;
  }
  potrf::Trial trial(backend, matrix, grid.n, 1);
  for (const potrf::AbftScheme protection : potrf::protections) {
    const potrf::Result result = trial.run({protection, grid, 1, backend.default_depth()}).result;
    EXPECT_EQ(result.indefinite_at, column);
    EXPECT_FALSE(result.gave_up);
    EXPECT_TRUE(result.incidents.empty());
  }
}

inline void expect_single_faults_repaired(potrf::Backend& backend, const potrf::Grid& grid,
                                          potrf::Index runs) {
  const potrf::CampaignStatistics campaign_statistics =
      potrf::run_campaign(backend, {.grid = grid, .runs = runs});
  const auto& [own, offline, online, enhanced] = campaign_statistics;
  const potrf::Index harmful = potrf::harmful_runs(campaign_statistics);
  EXPECT_GT(harmful, runs / 4);
  EXPECT_EQ(own.recoveries(), 0);
  EXPECT_EQ(enhanced.count(potrf::FaultOutcome::wrong), 0);
  EXPECT_GE(100 * enhanced.saved, 99 * harmful);
  EXPECT_GT(offline.count(potrf::FaultOutcome::restarted),
            offline.count(potrf::FaultOutcome::repaired));
  EXPECT_LT(online.saved, enhanced.saved);
  EXPECT_LT(enhanced.redone, offline.redone / 2);
}

inline void expect_no_false_alarms(potrf::Backend& backend, const potrf::Grid& grid,
                                   potrf::Index runs) {
  for (const potrf::VariantStatistics& statistics :
       potrf::run_campaign(backend, {.grid = grid, .runs = runs, .faults = 0})) {
    EXPECT_EQ(statistics.count(potrf::FaultOutcome::harmless), runs);
  }
}

}  // namespace breakeven::test
