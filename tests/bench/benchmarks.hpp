#pragma once

#include "tests/bench/results/results_table.hpp"

namespace breakeven::bench {

// Each is one section of the benchmark.
void simulated_coverage();
void identical_instances();
void reference_cpu_loops();
void cpu_kernel();
void import_speed();
void faults_on_cpu();
void faults_on_gpu();
void cholesky_speed();
void blob_speed();
void suite_speed();
void repeatability();
void reference_gpu_loops();
void idle_workers();
void better_offload();
void advice_accuracy();
void packed_solve();
void comm_suite();
void comm_fidelity();
void comm_netpipe();
void survey_speed();
/// Makes the suite's cuBLAS calls with no operands in host memory, as a baseline for peak memory.
void occupy_cuda(int top);

}  // namespace breakeven::bench
