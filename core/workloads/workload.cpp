#include "core/workloads/workload.hpp"

#include "core/workloads/axpy/axpy.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "core/workloads/csrmv/csrmv.hpp"
#include "core/workloads/gemm/gemm.hpp"
#include "core/workloads/level2/level2.hpp"
#include "core/workloads/potrf/potrf.hpp"
#include "core/workloads/svd3/svd3.hpp"
#include "core/workloads/syrk/syrk.hpp"
#include "core/workloads/transfer/transfer.hpp"
#include "core/workloads/trsm/trsm.hpp"

namespace breakeven {

std::span<const Workload* const> workloads() {
  static const std::vector all = [] {
    std::vector<const Workload*> list;
    list.push_back(&gemm_workload());
    list.push_back(&batched_gemm_workload());
    list.push_back(&complex_gemm_workload());
    list.push_back(&syrk_workload());
    list.push_back(&trsm_workload());
    for (const Workload& workload : level2::all_workloads()) list.push_back(&workload);
    list.push_back(&axpy_workload());
    list.push_back(&csrmv_workload());
    list.push_back(&svd3_workload());
    list.push_back(&transfer_workload());
    list.push_back(&potrf_workload());
    return list;
  }();
  return all;
}

const Workload& find_workload(std::string_view name) {
  if (const Workload* pattern = pattern_workload(name)) return *pattern;
  static const std::vector names = [] {
    std::vector<std::string_view> all;
    for (const Workload* workload : workloads()) all.push_back(workload->name);
    return all;
  }();
  return *workloads()[choose("workload", name, names)];
}

OperationCounts compute_operation_counts(const SizedProblem& task) {
  const Workload& workload = find_workload(task.problem.workload);
  OperationCounts work{.flops = workload.flops(task)};
  for (const Operand& operand : workload.operands(task)) {
    work.bytes += operand.bytes();
    if (operand.read) work.bytes_read += operand.bytes();
    if (operand.written) work.bytes_written += operand.bytes();
  }
  work.traffic =
      workload.traffic != nullptr ? workload.traffic(task) : work.bytes_read + work.bytes_written;
  if (workload.items != nullptr) work.items = workload.items(task);
  return work;
}

OperationCounts compute_operation_counts(const Series& series, std::int64_t size) {
  return compute_operation_counts({series.computed(), size, series.impl});
}

std::string_view SizedProblem::option(std::string_view name) const {
  return option_value(find_workload(problem.workload).options, problem.options, name);
}

}  // namespace breakeven
