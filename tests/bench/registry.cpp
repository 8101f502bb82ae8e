#include "tests/bench/registry.hpp"

#include <format>

#include "core/model/error.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/svd3.hpp"
#include "tests/support/process.hpp"

namespace breakeven::bench {
namespace {

/// The GUI's sections run in a separate executable, so that Qt does not affect the other sections'
/// results.
Section of_window(std::string_view name, std::string_view group, std::string_view method) {
  const auto run = [name] {
    if (test::shell("command -v breakeven-gui-bench").status != 0)
      return mention("Skipped", "this build has no window");
    const test::ProcessResult finished =
        test::shell(std::format("exec breakeven-gui-bench {}", name));
    if (finished.status != 0 && finished.status != 1) throw MeasurementError(finished.err);
    relay(finished.out, finished.status == 0);
  };
  return {name, group, run, method};
}

}  // namespace

std::vector<Section> sections() {
  return {
#ifdef BREAKEVEN_HAS_CUDA
      {"suite", "speed", suite_speed,
       "Whole processes of `run --workload gemm,gemv --precision fp32,fp64 --shape all`. CUDA "
       "alone is a process that makes the same cuBLAS calls with no operands on the host.",
       true},
      {"blob", "speed", blob_speed, "A whole process that writes GPU-BLOB's 28 files.", true},
      {"offload", "speed", better_offload,
       "One DGEMM with its transfers, in mode `pipelined`. Serial uploads A, B and C from pinned "
       "memory, multiplies, and downloads C. cuBLASXt has its best block size.",
       true},
      {"advice", "speed", advice_accuracy,
       "A calibration, then 200 other GEMM and GEMV problems with log-uniform dimensions from 8 to "
       "3000 and reuse up to 64. In half of them the CPU and the GPU are within 2x.",
       true},
      {"tpsv", "speed", packed_solve,
       "One FP64 solve by our own kernel in mode `resident`, beside `cublasDtpsv` and "
       "`cublasDtrsv`.",
       true},
      {"cholesky", "speed", cholesky_speed,
       "Matrices are made on the card, and the variants take turns without a pause, so all meet "
       "its power limit. Every step is verified.",
       true},
      {"svd3-gpu", "speed", svd3_on_gpu,
       "Time for each matrix in mode `resident` with reuse 8. The copy is a kernel that only moves "
       "the same 120 bytes. Errors cover all 1,953,125 integer matrices and 2^20 of each other "
       "family.",
       true},
#endif
      {"svd3-cpu", "speed", svd3_on_cpu,
       "Time for each matrix on all cores, in FP32 and as structure of arrays unless stated. The "
       "copy moves the same bytes with streaming stores."},
      {"kernel", "speed", cpu_kernel, "The kernel that OpenBLAS runs with, on all cores."},
      {"import", "speed", import_speed, "Opening generated files; the least of three times."},
      {"comm-suite", "speed", comm_suite,
       "A whole job from 1 to 4,194,304 ints on one node, with every repetition checked."},
      {"survey", "speed", survey_speed, "A simulated survey of 1,000 nodes with a card each."},
      of_window("start", "speed", "Fresh processes of the window, offscreen at 1280x720."),
      of_window("first", "speed", "In an open window, until the first points are painted."),
      of_window("stop", "speed", "In a sweep of DGEMM from 256 to 2048."),
      of_window("redraw", "speed", "The slowest view, built, laid out and painted from nothing."),
      of_window("loop", "speed", "The longest hold of the event loop, with 100,000 points open."),
#ifdef BREAKEVEN_HAS_CUDA
      {"repeat", "truth", repeatability,
       "The thresholds of square GEMM in ten runs of the suite, and in one dense sweep with "
       "`--step 1`.",
       true},
      {"bare-gpu", "truth", reference_gpu_loops,
       "The reported time over that of a warmed loop around the same calls, in turns.", true},
      {"faults-gpu", "truth", faults_on_gpu,
       "One flipped bit in each of 1,000 Cholesky factorisations of order 512 in 8 block columns. "
       "Fault-free runs cover orders to 768, scales from 1e-6 to 1e6 and condition numbers to "
       "1e10.",
       true},
      {"idle-workers", "truth", idle_workers,
       "Whether OpenBLAS's workers, which spin after a threaded call, slow what follows.", true},
#endif
      {"comm-fidelity", "truth", comm_fidelity,
       "The reported time over that of a hand-written loop, on 2 ranks of 4 threads, at 1, 512, "
       "16,384 and 262,144 ints. Each is the median of 15 to 40 jobs."},
      {"comm-netpipe", "truth", comm_netpipe,
       "`pingpong --untouched` with one thread, one way, in turns with NetPIPE, which never writes "
       "or reads its payload either."},
      {"bare-cpu", "truth", reference_cpu_loops,
       "The reported time over that of a warmed loop around the same call, in turns."},
      {"faults-cpu", "truth", faults_on_cpu, "As `faults-gpu`, on the CPU."},
      {"coverage", "truth", simulated_coverage,
       "1,000 seeded trials on each kind of simulated machine: how many intervals hold the true "
       "crossing, their median width, and how often identical contenders give `offload`."},
      {"identical", "truth", identical_instances, "The suite with the real library on both sides."},
      of_window("watching", "truth",
                "Fresh processes of the window and the command in 31 turns, at 12 sizes of DGEMM."),
      of_window("memory", "truth", "Cycles of start, change and stop in one window."),
  };
}

}  // namespace breakeven::bench
