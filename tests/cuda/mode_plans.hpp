#pragma once

#include <gtest/gtest.h>

#include "core/analysis/points.hpp"
#include "core/report/format.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::test {

/// Options that together take every path through the calls and the transfers.
inline std::vector<Options> list_edge_case_options() {
  return {{},
          {{"transa", "t"}, {"alpha", "-0.75"}},
          {{"transb", "t"}, {"beta", "2.5"}},
          {{"transa", "t"}, {"beta", "-1"}, {"lda", "3d+41"}, {"ldb", "3d+7"}, {"ldc", "3d+1"}}};
}

/// Both workloads and precisions on shapes whose dimensions all differ, on the GPU alone.
inline Plan make_edge_case_plan(std::vector<TransferMode> modes, Options options,
                                std::string_view sizes) {
  return {.workloads = {"gemm", "gemv"},
          .precisions = {Precision::fp32, Precision::fp64},
          .shapes = {"d,d/2+3,d/3+1", "d,d/2+3"},
          .sizes = parse_sizes(sizes),
          .reuse = {1, 3},
          .modes = std::move(modes),
          .hosts = {HostMemoryKind::pinned, HostMemoryKind::pageable},
          .options = std::move(options),
          .cpu = false};
}

inline void expect_all_passed(const Run& run) {
  ASSERT_EQ(run.end()->outcome, Outcome::complete) << run.end()->reason;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    const Series& series = run.series(id);
    SCOPED_TRACE(format_problem(series.problem) + ", " + format_series(series));
    for (const auto& [size, skip] : run.skips(id)) ADD_FAILURE() << skip.reason;
    EXPECT_EQ(run.measurements(id).size(),
              series.problem.shape.varies() ? run.header().plan.sizes.list.size() : 1);
    for (const Point& point : compute_points(run, id)) {
      EXPECT_EQ(point.check, VerificationStatus::passed) << point.size << ": " << point.fault;
      EXPECT_EQ(point.split.has_value(), series.mode != TransferMode::pipelined);
      EXPECT_EQ(point.timeline.empty(), series.mode != TransferMode::pipelined);
      EXPECT_TRUE(!point.split || point.split->compute > 0);
    }
  }
}

}  // namespace breakeven::test
