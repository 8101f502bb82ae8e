#include "core/workloads/comm/comm_benchmark.hpp"

#include <algorithm>
#include <format>

namespace breakeven {

template <>
std::span<const Term<CommPattern>> terms() {
  using enum CommPattern;
  static constexpr auto all = std::to_array<Term<CommPattern>>({
      {pingpong, "pingpong", "One rank sends, and the other answers; timed as a round trip"},
      {pingping, "pingping", "Two ranks send to each other at once"},
      {haloexchange, "haloexchange", "Each rank swaps with both its neighbours in a ring"},
      {multipingpong, "multipingpong", "Pingpong between each rank of a node and one of another"},
      {multipingping, "multipingping", "Pingping between each rank of a node and one of another"},
      {barrier, "barrier", "All threads meet, then all ranks"},
      {reduce, "reduce", "A sum over threads, then over ranks, for rank 0"},
      {allreduce, "allreduce", "A sum over threads, then over ranks, for every thread"},
      {broadcast, "broadcast", "Rank 0 gives the same ints to every thread"},
      {scatter, "scatter", "Rank 0 gives each thread its own ints"},
      {gather, "gather", "Each thread gives its ints to rank 0"},
      {alltoall, "alltoall", "Each thread gives other ints to each thread"},
  });
  return all;
}

template <>
std::span<const Term<CommStyle>> terms() {
  using enum CommStyle;
  static constexpr auto all = std::to_array<Term<CommStyle>>({
      {masteronly, "masteronly", "MPI is called between parallel regions, with one message"},
      {funnelled, "funnelled", "In one parallel region, the first thread calls MPI for all"},
      {multiple, "multiple", "Each thread sends its own message"},
      {gpu_staged, "gpu-staged", "Buffers on the GPU, copied through pinned host memory"},
      {gpu_direct, "gpu-direct", "Buffers on the GPU, handed to an MPI library that takes them"},
  });
  return all;
}

namespace {

const std::vector<OptionSpec>& job_options() {
  using enum OptionSpec::Kind;
  static const std::vector<OptionSpec> all{
      {"ranks", "Ranks", "The ranks of the job", count, "2"},
      {"threads", "Threads", "The threads of each rank", count, "1"},
      {"from", "From", "The first rank of the pair", number, "0"},
      {"to", "To", "The second rank of the pair", number, "1"},
      {"payload",
       "Payload",
       "Whether threads fill and read the buffers in every repetition",
       choice,
       "touched",
       {"touched", "untouched"}}};
  return all;
}

CommBenchmark styleless(const Problem& problem) {
  const auto value = [&](std::string_view name) {
    return option_value(job_options(), problem.options, name);
  };
  const auto count = [&](std::string_view name, int minimum) {
    return std::max(minimum, static_cast<int>(parse_number(name, value(name))));
  };
  return {.pattern = parse_term<CommPattern>("pattern", problem.workload),
          .pair = {count("from", 0), count("to", 0)},
          .ranks = count("ranks", 2),
          .threads = count("threads", 1),
          .touches = value("payload") == "touched"};
}

/// The bytes that the busiest rank sends or receives. A round trip counts both directions, so that
/// the resulting rate is the one-way bandwidth.
double pattern_traffic(const SizedProblem& task) {
  using enum CommPattern;
  const CommBenchmark benchmark = styleless(task.problem);
  const CommPattern pattern = benchmark.pattern;
  const int messages = is_round_trip(pattern) || pattern == haloexchange ? 2
                       : pattern >= scatter                              ? benchmark.ranks - 1
                                                                         : 1;
  return messages * message_bytes(task.problem, task.size);
}

Workload workload_of(const Term<CommPattern>& term) {
  return {.name = term.name,
          .summary = term.description,
          .dimensions = {"ints per thread"},
          .shapes = {{term.value == CommPattern::barrier ? "1" : "d", "ints per thread"}},
          .options = job_options(),
          .operands =
              [](const SizedProblem& task) {
                const auto bytes = static_cast<std::int64_t>(
                    std::min(1e18, message_bytes(task.problem, task.size)));
                return std::vector<Operand>{{bytes, 1, bytes, true}};
              },
          .flops = [](const SizedProblem&) { return 0.0; },
          .traffic = pattern_traffic,
          .title = term.name,
          .family = "Communication",
          .unit = term.value == CommPattern::barrier ? Unit::microseconds : Unit::gigabytes,
          .default_max_size = 4'194'304,
          .precisions = {Precision::fp32}};
}

}  // namespace

double CommBenchmark::message_ints(std::int64_t size) const {
  using enum CommPattern;
  const auto ints = static_cast<double>(size);
  if (pattern == barrier) return 0;
  if (pattern == reduce || pattern == allreduce || pattern == broadcast) return ints;
  return ints * threads * (pattern == alltoall ? threads : 1);
}

std::string CommBenchmark::name() const {
  const bool is_plain = is_collective(pattern) && !uses_gpu(style);
  return std::format("{}{}", is_plain ? "" : get_name(style), get_name(pattern));
}

Series expand_series(const CommBenchmark& benchmark) {
  const Workload& workload = *pattern_workload(get_name(benchmark.pattern));
  const Options options{{"ranks", std::to_string(benchmark.ranks)},
                        {"threads", std::to_string(benchmark.threads)},
                        {"from", std::to_string(benchmark.pair[0])},
                        {"to", std::to_string(benchmark.pair[1])},
                        {"payload", benchmark.touches ? "touched" : "untouched"}};
  return {.problem = {std::string(workload.name), Precision::fp32,
                      Shape(workload.shapes.front().formula),
                      select_options(workload.options, options)},
          .threads = benchmark.threads,
          .options = {{"style", std::string(get_name(benchmark.style))}}};
}

CommBenchmark get_comm_benchmark(const Series& series) {
  CommBenchmark benchmark = styleless(series.problem);
  if (const auto style = series.options.find("style"); style != series.options.end())
    benchmark.style = parse_term<CommStyle>("style", style->second);
  return benchmark;
}

double message_bytes(const Problem& problem, std::int64_t size) {
  return bytes_per_int * styleless(problem).message_ints(size);
}

const Workload* pattern_workload(std::string_view name) {
  static const std::vector<Workload> all = [] {
    std::vector<Workload> made;
    for (const Term<CommPattern>& term : terms<CommPattern>()) made.push_back(workload_of(term));
    return made;
  }();
  const auto found =
      std::ranges::find_if(all, [name](const Workload& one) { return one.name == name; });
  return found == all.end() ? nullptr : &*found;
}

std::span<const OptionSpec> style_options() {
  // No default value, so that every series stores its style explicitly.
  static const OptionSpec style = [] {
    OptionSpec spec{"style", "Style", "Which threads call MPI, and where the buffers lie"};
    for (const Term<CommStyle>& term : terms<CommStyle>()) spec.choices.push_back(term.name);
    return spec;
  }();
  return {&style, 1};
}

bool is_communication(const Plan& plan) {
  return std::ranges::any_of(
      plan.workloads, [](const std::string& name) { return pattern_workload(name) != nullptr; });
}

}  // namespace breakeven
