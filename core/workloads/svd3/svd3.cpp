#include "core/workloads/svd3/svd3.hpp"

#include <algorithm>
#include <string>

#include "core/workloads/input_file.hpp"
#include "core/workloads/matmul.hpp"

namespace breakeven {
namespace {

/// Approximate count for the `own` implementation. The libraries iterate and need more.
constexpr double flops_per_matrix = 400;

double matrices_of(const SizedProblem& task) { return static_cast<double>(task.dims().front()); }

double bytes_per_matrix(const SizedProblem& task, int numbers) {
  return static_cast<double>(numbers) * get_element_bytes(task.problem.precision);
}

std::vector<Operand> svd3_operands(const SizedProblem& task) {
  const Svd3Storage form(task);
  const auto array =
      static_cast<std::int64_t>(form.stride) * get_element_bytes(task.problem.precision);
  const auto operand = [&](std::int64_t numbers, bool read) {
    return form.layout == Svd3Layout::soa
               ? Operand{array, numbers, array, read, !read}
               : Operand{array * numbers, 1, array * numbers, read, !read};
  };
  return {operand(svd3_inputs, true), operand(svd3_outputs, false)};
}

std::vector<Subproblem> svd3_subproblems(const SizedProblem& task,
                                         const PartitionSpec& partition_spec) {
  const Svd3Storage form(task);
  const double preferred =
      std::min(matrices_of(task) / partition_spec.parts + Svd3Storage::padding,
               partition_spec.max_slice_bytes / bytes_per_matrix(task, svd3_outputs));
  const std::size_t length = static_cast<std::size_t>(std::max(0.0, preferred)) /
                             Svd3Storage::padding * Svd3Storage::padding;
  require_few_subproblems(matrices_of(task) / static_cast<double>(length));
  const bool is_aos = form.layout == Svd3Layout::aos;
  std::vector<Subproblem> partition;
  for (std::size_t first = 0; first < form.count; first += length) {
    const auto bytes = static_cast<std::int64_t>(first) * get_element_bytes(task.problem.precision);
    partition.push_back(
        {{task.problem.workload, task.problem.precision,
          Shape(std::to_string(std::min(length, form.count - first))), task.problem.options},
         {is_aos ? bytes * svd3_inputs : bytes, is_aos ? bytes * svd3_outputs : bytes}});
  }
  return partition;
}

std::vector<OptionSpec> svd3_options() {
  std::vector<std::string_view> inputs = svd3_families();
  inputs.push_back(input_file::placeholder);
  return {
      {.name = "layout",
       .label = "Layout",
       .description = "soa keeps an array for each entry, aos each matrix in one piece",
       .default_value = "soa",
       .choices = {"soa", "aos"}},
      {.name = "input",
       .label = "Matrices",
       .description = "random; a hard family: hard, integers, scaled, near-identity, clustered, "
                      "low-rank, reflections; or a text file with nine numbers for each matrix",
       .default_value = inputs.front(),
       .choices = inputs},
      {.name = "vectors",
       .label = "CPU vectors",
       .description = "The instructions of our own CPU code: widest, avx512, avx2 or none",
       .default_value = "widest",
       .choices = {"widest", "avx512", "avx2", "none"}}};
}

}  // namespace

Svd3Storage::Svd3Storage(const SizedProblem& task)
    : count(task.dims().front()),
      layout(task.option("layout") == "aos" ? Svd3Layout::aos : Svd3Layout::soa),
      stride(layout == Svd3Layout::aos ? count : (count + padding - 1) / padding * padding) {}

const Workload& svd3_workload() {
  static const Workload workload{
      .name = "svd3",
      .summary = "Singular value decompositions of many 3 x 3 matrices: A = U diag(s) V^T",
      .dimensions = {"matrices"},
      .shapes = {{"d", "that many matrices"}},
      .options = svd3_options(),
      .operands = svd3_operands,
      .flops = [](const SizedProblem& task) { return flops_per_matrix * matrices_of(task); },
      .cpu_call = svd3_cpu_call,
      .verifier = svd3_checker,
      .partition = svd3_subproblems,
      .make_inputs = make_svd3_inputs,
      .traffic =
          [](const SizedProblem& task) {
            return matrices_of(task) * bytes_per_matrix(task, svd3_inputs + svd3_outputs);
          },
      .items = matrices_of,
      .title = "3×3 SVD",
      .family = "Factorisations",
      .item = "matrix",
      .unit = Unit::nanoseconds_per_item,
      .default_max_size = 1 << 20,
      .cpu_impls = {Implementation::library, Implementation::own},
      .gpu_impls = {Implementation::library, Implementation::own},
      .manages_threads = true,
      .gpu_library = "cuSOLVER"};
  return workload;
}

}  // namespace breakeven
