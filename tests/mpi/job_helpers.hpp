#pragma once

#include <format>
#include <set>

#include "core/io/run_file.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/mpirun.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {

/// Insert the result between `mpirun` and the program. See fakes/fault_injecting_mpi.cpp.
inline std::string with_fault(std::string_view fault, int rank = 0) {
  return std::format("env LD_PRELOAD={} BREAKEVEN_FAULT={} BREAKEVEN_FAULTY_RANK={} ",
                     BREAKEVEN_FAULTY_MPI, fault, rank);
}

/// A finished job and the run file that it wrote.
struct JobResult : ProcessResult {
  explicit JobResult(const std::string& command, const TemporaryDirectory& directory = {})
      : ProcessResult(shell(command + " --output " + directory / "run.jsonl")),
        text(read_text(directory / "run.jsonl")) {}

  Run run() const { return parse_run(text); }

  std::string text;
};

using Names = std::set<std::string>;

/// The names of the benchmarks that have a point with the verification status `check`.
inline Names benchmarks_that(VerificationStatus check, const Run& run) {
  Names names;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    for (const auto& [size, indices] : run.measurements(id)) {
      if (find_samples(run.measurement(indices.front()), id)->check == check)
        names.insert(get_comm_benchmark(run.series(id)).name());
    }
  }
  return names;
}

}  // namespace breakeven::test
