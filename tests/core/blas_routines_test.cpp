
#include <Eigen/Core>

#include <format>

#include "core/analysis/points.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/gemm/gemm.hpp"
#include "core/workloads/random_inputs.hpp"
#include "tests/core/property.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workload_plans.hpp"

namespace breakeven::test {
namespace {

const BlasLibrary& library() {
  static const BlasLibrary blas("", 1);
  return blas;
}

/// A task's inputs, its poisoned outputs and its checker.
struct VerificationFixture {
  explicit VerificationFixture(const SizedProblem& task)
      : workload(find_workload(task.problem.workload)) {
    for (const Operand& operand : workload.operands(task))
      addresses.push_back(
          data.emplace_back(static_cast<std::size_t>(operand.extent()), std::byte{0xff}).data());
    (workload.make_inputs != nullptr ? workload.make_inputs : fill_inputs)(task, addresses, 1);
    verifier = workload.verifier(task, addresses, 1);
  }

  VerificationResult after(const SizedProblem& task) {
    workload.cpu_call(task, {library(), 2})(addresses);
    return verifier(addresses);
  }

  const Workload& workload;
  std::vector<std::vector<std::byte>> data;
  std::vector<std::byte*> addresses;
  Verifier verifier;
};

Problem square_problem(const std::string& name, Options options = {}) {
  const Workload& workload = find_workload(name);
  options["batch"] = "3";
  return {name, Precision::fp64, Shape(workload.shapes.front().formula),
          select_options(workload.options, options)};
}

TEST(Routines, TheLibraryPassesEachWithEveryOption) {
  for (const Options& options : routine_options()) {
    Plan plan = routines_plan(options, "1,7,90");
    plan.gpu = false;
    const auto run = measured(plan);
    for (SeriesId id = 0; id < run.header().series.size(); ++id) {
      SCOPED_TRACE(format_problem(run.series(id).problem));
      EXPECT_EQ(run.measurements(id).size(), 3);
      for (const Point& point : compute_points(run, id)) {
        EXPECT_EQ(point.check, VerificationStatus::passed) << point.fault;
        EXPECT_LT(point.error.value_or(1),
                  run.series(id).problem.precision == Precision::fp64 ? 4e-15 : 2e-6);
      }
    }
  }
}

TEST(Routines, ABandMayHaveNothingBesideItsDiagonal) {
  for (const char* name : {"gbmv", "sbmv", "tbmv", "tbsv"}) {
    for (const char* bandwidth : {"0", "d-9"}) {
      const Problem problem = square_problem(name, {{"bandwidth", bandwidth}});
      EXPECT_EQ(level2::Level2Problem({problem, 5}).a.stored(), 5);
      EXPECT_EQ(VerificationFixture({problem, 5}).after({problem, 5}).fault, std::nullopt) << name;
    }
  }
}

TEST(Routines, ALongSumOfSquaresIsJudgedByItsOwnRounding) {
  constexpr std::int64_t k = 100'000;
  const Problem problem{"syrk", Precision::fp32, Shape("1,d")};
  VerificationFixture bench({problem, k});
  const auto* a = reinterpret_cast<float*>(bench.addresses[0]);
  float& sum = *reinterpret_cast<float*>(bench.addresses[1]) = 0;
  for (std::int64_t i = 0; i < k; ++i) sum += a[i] * a[i];
  EXPECT_EQ(bench.verifier(bench.addresses).fault, std::nullopt);
  sum *= 1.0003F;
  EXPECT_TRUE(bench.verifier(bench.addresses).fault);
}

TEST(Routines, TakeTheLettersOfBlas) {
  EXPECT_EQ(square_problem("trsm", {{"uplo", "U"}, {"side", "R"}, {"diag", "U"}, {"transa", "T"}})
                .options,
            (Options{{"uplo", "upper"}, {"side", "right"}, {"diag", "unit"}, {"transa", "t"}}));
  EXPECT_EQ(square_problem("trsm", {{"uplo", "L"}, {"side", "l"}, {"diag", "N"}}).options,
            Options{});
}

TEST(Routines, ChecksThatAreSharedAmongThreadsStillSeeEveryRow) {
  for (const char* name : {"gemv", "gbmv", "sbmv", "spmv", "tbsv", "tpsv", "csrmv"}) {
    for (const Options& flags : {Options{}, {{"uplo", "upper"}}, {{"transa", "t"}}}) {
      Options options = flags;
      options.insert({{"bandwidth", "2000"}, {"density", "0.3"}});
      const Problem problem = square_problem(name, options);
      VerificationFixture bench({problem, 3001});
      ASSERT_EQ(bench.after({problem, 3001}).fault, std::nullopt) << format_problem(problem);
      reinterpret_cast<double*>(bench.addresses.back())[1536] += 1e-6;
      EXPECT_TRUE(bench.verifier(bench.addresses).fault) << format_problem(problem);
    }
  }
}

TEST(Routines, ACallWithAnyFlagWrongFailsItsCheck) {
  const Options others{{"transa", "t"},   {"transb", "t"},     {"uplo", "upper"},  {"diag", "unit"},
                       {"side", "right"}, {"alpha", "1.0001"}, {"bandwidth", "31"}};
  for (const std::string& name : library_routines()) {
    const Problem right = square_problem(name);
    for (const auto& option : others) {
      const Problem wrong = square_problem(name, {option});
      if (wrong == right) continue;
      EXPECT_TRUE(VerificationFixture({right, 50}).after({wrong, 50}).fault)
          << format_problem(wrong);
    }
  }
}

TEST(Routines, OneWrongElementOrNoCallFailsTheCheck) {
  for (const std::string& name : library_routines()) {
    const Problem problem = square_problem(name);
    VerificationFixture bench({problem, 50});
    EXPECT_TRUE(bench.verifier(bench.addresses).fault) << name;
    ASSERT_EQ(bench.after({problem, 50}).fault, std::nullopt) << name;
    // The last element belongs to the result in every storage.
    reinterpret_cast<double*>(std::to_address(bench.data.back().end()))[-1] += 1e-9;
    EXPECT_TRUE(bench.verifier(bench.addresses).fault) << name;
  }
}

/// Runs the subproblem on packed copies of its slices, as the GPU would.
void run_subproblem(const Subproblem& subproblem, const std::vector<Operand>& whole,
                    VerificationFixture& bench) {
  const std::vector<Operand> slices =
      subproblem.slices.empty() ? bench.workload.operands(subproblem.task()) : subproblem.slices;
  std::vector<std::vector<std::byte>> packed;
  std::vector<std::byte*> arguments;
  const auto for_each_column = [&](std::size_t i, auto visit_column) {
    for (std::int64_t j = 0; j < slices[i].columns; ++j)
      visit_column(&bench.data[i].at(subproblem.slice_offsets[i] + j * whole[i].pitch),
                   &packed[i][j * slices[i].width]);
  };
  for (std::size_t i = 0; i < slices.size(); ++i) {
    packed.emplace_back(static_cast<std::size_t>(slices[i].bytes()));
    for_each_column(i, [&](std::byte* host, std::byte* packed_column) {
      std::copy_n(host, slices[i].width, packed_column);
    });
    arguments.push_back(packed[i].data() +
                        (subproblem.offsets.empty() ? 0 : subproblem.offsets[i]));
  }
  bench.workload.cpu_call(subproblem.task(), {library()})(arguments);
  for_each_column(2, [&](std::byte* host, std::byte* packed_column) {
    std::copy_n(packed_column, slices[2].width, host);
  });
}

TEST(Partition, TogetherGiveTheWholeResult) {
  check_property([] {
    const std::array names{"gemm", "gemv", "gemm-complex", "gemm-batched"};
    Problem problem = square_problem(names[any_from(0, 3)], routine_options()[any_from(0, 3)]);
    problem.shape =
        Shape(std::format("d,{}{}", any_from(1, 40),
                          problem.shape.rank() == 3 ? std::format(",{}", any_from(1, 40)) : ""));
    const SizedProblem task{problem, any_from(40, 70)};
    VerificationFixture bench(task);
    for (const Subproblem& subproblem : bench.workload.partition(
             task, {static_cast<int>(any_from(1, 8)), 1e9, any_from(0, 1) == 1}))
      run_subproblem(subproblem, bench.workload.operands(task), bench);
    RC_ASSERT(!bench.verifier(bench.addresses).fault);
  });
}

TEST(MatrixLayout, CountsWhatItsColumnsHold) {
  check_property([] {
    const std::string name(level2::routines[any_from(0, 15)].name);
    Problem problem = square_problem(name, {{"uplo", any_from(0, 1) == 0 ? "lower" : "upper"},
                                            {"bandwidth", std::to_string(any_from(1, 30))}});
    if (problem.shape.rank() == 2) problem.shape = Shape(std::format("d,{}", any_from(1, 40)));
    const MatrixLayout a = level2::Level2Problem({problem, any_from(1, 40)}).a;
    std::int64_t count = 0;
    for (std::int64_t j = 0; j < a.columns; ++j) {
      const ColumnRun run = a.column(j);
      count += run.count;
      RC_ASSERT(run.count == 0 || 8.0 * static_cast<double>(run.offset + run.count) <=
                                      a.operand(8, true, false).extent());
    }
    RC_ASSERT(a.stored() == static_cast<double>(count));
  });
}

TEST(OperationCounts, CountsOnlyWhatARoutineTouches) {
  const OperationCounts trsv = compute_operation_counts({square_problem("trsv"), 10});
  EXPECT_EQ(trsv.flops, 100);
  EXPECT_EQ(trsv.traffic, (55 + 20) * 8);
  EXPECT_EQ(trsv.bytes, (100 + 10) * 8);
  EXPECT_EQ(compute_operation_counts({square_problem("tpsv"), 10}).bytes, (55 + 10) * 8);
  EXPECT_EQ(compute_operation_counts({square_problem("syrk"), 10}).flops, 55 * 21);
  EXPECT_EQ(compute_operation_counts({square_problem("gemm-complex"), 10}).flops, 4 * 2100);
  EXPECT_EQ(compute_operation_counts({square_problem("gemm-batched"), 10}).flops, 3 * 2100);
  EXPECT_EQ(compute_operation_counts({square_problem("csrmv"), 1000}).flops, 2 * 10'000);
}

template <class Half>
void expect_error_of_rounding(Precision precision, double roundoff) {
  constexpr int n = 64;
  const Problem problem{"gemm", precision, Shape("d,d,d")};
  VerificationFixture bench({problem, n});
  const auto matrix = [&bench](int i) {
    return Eigen::Map<Eigen::MatrixX<Half>>(reinterpret_cast<Half*>(bench.addresses[i]), n, n);
  };
  const Eigen::MatrixXf a = matrix(0).template cast<float>();
  const Eigen::MatrixXf b = matrix(1).template cast<float>();
  EXPECT_GE(a.cwiseAbs().minCoeff(), 0.0625);
  EXPECT_LT(a.cwiseAbs().maxCoeff(), 1);
  matrix(2) = a.lazyProduct(b).template cast<Half>();
  const VerificationResult finding = bench.verifier(bench.addresses);
  EXPECT_EQ(finding.fault, std::nullopt);
  EXPECT_NEAR(finding.error.value(), 0.42 * roundoff, 0.15 * roundoff);
  matrix(2)(5, 7) += Half(8);
  EXPECT_TRUE(bench.verifier(bench.addresses).fault);
}

TEST(ReducedPrecision, TheMeasuredErrorIsThatOfTheType) {
  expect_error_of_rounding<Eigen::half>(Precision::fp16, 0x1p-11);
  expect_error_of_rounding<Eigen::bfloat16>(Precision::bf16, 0x1p-8);
}

TEST(ReducedPrecision, TheCpuSideIsLabelledAsFp32) {
  const ProcessResult run = shell("breakeven run --precision bf16 --sizes 32 --no-gpu");
  EXPECT_THAT(run.out, HasSubstr("BF16 GEMM"));
  EXPECT_THAT(run.out, HasSubstr("CPU in FP32"));
  EXPECT_THAT(run.out, HasSubstr("relative error"));
}

TEST(PlanExpansion, GivesEachWorkloadWhatItOffers) {
  const auto names = [](const Plan& plan) {
    std::vector<std::string> all;
    for (const Series& series : expand_series(plan, 0))
      all.push_back(format_routine(series.problem) + " " + format_series(series));
    return join(all, "; ");
  };
  EXPECT_EQ(
      names(
          {.workloads = {"tpsv"}, .modes = {TransferMode::always}, .impls = {Implementation::own}}),
      "DTPSV CPU; DTPSV GPU always, own, pinned");
  EXPECT_EQ(names({.workloads = {"transfer"}}), "Transfer GPU always, pinned, reuse 1");
  EXPECT_EQ(names({.workloads = {"gemm", "gemv"},
                   .precisions = {Precision::fp16, Precision::fp32},
                   .gpu = false}),
            "FP16 GEMM CPU in FP32; SGEMM CPU; SGEMV CPU");
  for (const char* flags :
       {"--workload gemv --precision fp16", "--impl own", "--workload transfer --modes resident"}) {
    const ProcessResult run = shell(std::format("breakeven run {}", flags));
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("does not have"));
  }
}

}  // namespace
}  // namespace breakeven::test
