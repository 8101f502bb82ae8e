#include "core/io/offload_header.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <set>

#include "core/analysis/cost_model.hpp"
#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/model/error.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/routine_names.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

/// Sanitizes text from a run file so that it cannot terminate a comment or a line.
std::string sanitize_comment_text(std::string text) {
  std::ranges::replace_if(
      text,
      [](char letter) {
        return letter < ' ' || letter > '~' || letter == '*' || letter == '\\' || letter == '?';
      },
      ' ');
  return text;
}

std::string term_code(const CostCurve::Term& term) {
  std::vector<char> names;
  names.reserve(term.size());
  for (const std::size_t index : term) names.push_back("mnk"[index]);
  return names.empty() ? "1" : std::format("({})", join(names, " * "));
}

std::string curve_code(const CostCurve& curve) {
  // Child nodes follow their parents, so the code is generated in reverse order.
  std::vector<std::string> code(curve.nodes().size());
  for (std::size_t i = code.size(); i-- > 0;) {
    const CostCurve::Node& node = curve.nodes()[i];
    std::vector<std::string> terms;
    for (std::size_t term = 0; term < node.weights.size(); ++term) {
      if (node.weights[term] > 0)
        terms.push_back(std::format("{} * {}", node.weights[term], term_code(curve.terms()[term])));
    }
    code[i] = node.weights.empty()
                  ? std::format("({} < {:.17e}\n        ? {}\n        : {})", term_code(node.term),
                                node.limit, code[node.below], code[node.above])
                  : join(terms, " + ");
  }
  return code.front();
}

std::string route_code(const ExecutionPath& route) {
  std::string nodes;
  for (const auto& [inverse_reuse, curve] : route.by_inverse_reuse)
    nodes += std::format("      {},\n      {},\n", inverse_reuse, curve_code(curve));
  const char* condition = !route.series.host                            ? ""
                          : route.series.host == HostMemoryKind::pinned ? "if (pinned) "
                                                                        : "if (!pinned) ";
  return std::format(
      "  {}{{ /* {} */\n    const double known[] = {{\n{}    }};\n    "
      "breakeven_update_minimum(&{}, "
      "known, {}, reuse, {:d});\n  }}\n",
      condition, sanitize_comment_text(format_series(route.series)), nodes,
      route.series.on_gpu() ? "gpu" : "cpu", route.by_inverse_reuse.size(),
      route.amortizes_transfers());
}

std::string format_domain_test(const Domain& domain) {
  std::vector<std::string> tests;
  for (const Domain::Bound& bound : domain.bounds()) {
    std::string value(1, "mnk"[bound.numerator]);
    if (bound.denominator) value += std::format(" / {}", "mnk"[*bound.denominator]);
    tests.push_back(std::format("{0} >= {1} && {0} <= {2}", value, bound.low, bound.high));
  }
  return join(tests, " &&\n        ");
}

std::string format_routine_function(const CostModel& model, const std::string& name) {
  const Problem& problem = model.execution_paths().front().series.problem;
  std::vector<std::string> options;
  for (const OptionSpec& spec : find_workload(problem.workload).options)
    options.push_back(std::format("{}={}", spec.name, SizedProblem{problem}.option(spec.name)));
  std::string execution_paths;
  for (const ExecutionPath& route : model.conservative_paths()) {
    if (route.series.mode != TransferMode::resident) execution_paths += route_code(route);
  }
  return std::format(
      R"(/* {0}{1} */
static inline enum breakeven_decision breakeven_{2}(double m, double n, double k, double reuse, int pinned) {{
  double cpu = 1e300;
  double gpu = 1e300;
  (void)m, (void)n, (void)k, (void)pinned;
  if (!({3})) return BREAKEVEN_NOT_MEASURED;
  /* The operands' bytes must fit in the GPU's memory. */
  if ({4} > {5:.17e}) return BREAKEVEN_USE_CPU;
{6}  if (gpu == 1e300) return BREAKEVEN_NOT_MEASURED;
  return {7} * gpu < cpu ? BREAKEVEN_USE_GPU : BREAKEVEN_USE_CPU;
}}

)",
      sanitize_comment_text(format_routine(problem)),
      options.empty() ? "" : ", measured with " + sanitize_comment_text(join(options, ", ")), name,
      format_domain_test(model.domain()), curve_code(model.operand_bytes()),
      model.max_operand_bytes(), execution_paths, min_significant_speedup);
}

/// `run`, as if each call of series `id` also uploaded C, as SCILIB-Accel does whatever beta is.
Run add_output_upload(const Run& run, SeriesId id) {
  Run adjusted(run.header());
  for (Event event : run.events()) {
    auto* measurement = std::get_if<Measurement>(&event);
    if (measurement == nullptr || find_samples(*measurement, id) == nullptr) continue;
    const Point point = compute_point(run, id, measurement->size);
    const double extra_bytes = point.work.bytes - point.work.bytes_read;
    // Without a time breakdown, all of the time is attributed to transfers.
    const double seconds_per_byte =
        point.split ? point.split->upload / point.work.bytes_read
                    : point.seconds / (point.work.bytes_read + point.work.bytes_written);
    for (double& sample :
         std::ranges::find(measurement->readings, id, &SeriesSamples::series)->samples)
      sample += extra_bytes * seconds_per_byte;
    adjusted.add(std::move(event));
  }
  return adjusted;
}

/// The caption and `warnings`, each on a line that starts with `prefix`.
std::string format_comment(const Run& run, const std::vector<std::string>& warnings,
                           std::string_view prefix) {
  std::string text =
      std::format("{}{}\n", prefix, sanitize_comment_text(format_caption(run.header())));
  for (const std::string& warning : warnings)
    text += std::format("{}{}\n", prefix, sanitize_comment_text(warning));
  return text;
}

constexpr std::string_view header_form =
    R"(/* Whether to offload a call to the GPU. Generated by Breakeven; it needs C99 or C++.
{} * It holds for that machine, and for the options that each routine's comment names. */
#ifndef BREAKEVEN_OFFLOAD_H
#define BREAKEVEN_OFFLOAD_H

enum breakeven_routine {{ {} }};
enum breakeven_decision {{ BREAKEVEN_NOT_MEASURED = -1, BREAKEVEN_USE_CPU, BREAKEVEN_USE_GPU }};

/* `known` holds pairs of 1/reuse and seconds per call. */
static inline void breakeven_update_minimum(double* least, const double* known, int pairs, double reuse, int transfers) {{
  const double x = 1 / reuse;
  double seconds = known[1];
  for (int i = 2; i < 2 * pairs && x > known[i - 2]; i += 2) {{
    const double share = x < known[i] ? (x - known[i - 2]) / (known[i] - known[i - 2]) : 1;
    seconds = known[i - 1] + share * (known[i + 1] - known[i - 1]);
  }}
  /* Fewer calls than were measured take at most as long in total. */
  if (transfers && x > known[2 * pairs - 2]) seconds *= x / known[2 * pairs - 2];
  if (seconds < *least) *least = seconds;
}}

{}/* Where `reuse` calls on the same data are faster, transfers included. `pinned` says whether the
 * data is in page-locked memory; that of malloc and new is not. m, n and k are the routine's
 * dimensions in order, and it ignores those that it lacks. The result is BREAKEVEN_NOT_MEASURED for
 * a kind of memory or an aspect ratio that the run does not cover. */
static inline enum breakeven_decision breakeven_decide(enum breakeven_routine routine, double m, double n, double k, double reuse, int pinned) {{
  switch (routine) {{
{}  }}
  return BREAKEVEN_NOT_MEASURED;
}}

/* 1 if breakeven_decide returns BREAKEVEN_USE_GPU, and otherwise 0. */
static inline int should_offload(enum breakeven_routine routine, double m, double n, double k, double reuse, int pinned) {{
  return breakeven_decide(routine, m, n, k, reuse, pinned) == BREAKEVEN_USE_GPU;
}}

#endif
)";

}  // namespace

ExportResult export_header(const Run& run) {
  std::vector<std::string> names;
  std::string functions;
  std::string cases;
  std::set<std::string> seen;
  std::set<HostMemoryKind> missing_hosts;
  for (const Threshold& threshold : compute_thresholds(run)) {
    const Problem& problem = run.series(threshold.candidate).problem;
    const std::string routine = to_upper_case(get_routine_identifier(problem));
    if (!seen.insert(routine).second) continue;
    names.push_back("BREAKEVEN_" + routine);
    const CostModel model(run, problem.workload, problem.precision);
    functions += format_routine_function(model, trim_and_lowercase(routine));
    for (const HostMemoryKind host : {HostMemoryKind::pinned, HostMemoryKind::pageable}) {
      if (!model.has_gpu_route(host)) missing_hosts.insert(host);
    }
    cases += std::format("    case {}: return breakeven_{}(m, n, k, reuse, pinned);\n",
                         names.back(), trim_and_lowercase(routine));
  }
  if (names.empty()) throw InputError("a header needs a run that has both the CPU and the GPU");
  std::vector<std::string> warnings = format_caveats(run);
  for (const HostMemoryKind host : missing_hosts) {
    warnings.push_back(
        std::format("Transfers from {0} memory were not measured, so should_offload returns 0 when "
                    "pinned is {1:d}. Measure with --host {0}.",
                    get_name(host), host == HostMemoryKind::pinned));
  }
  return {.files = {{"", std::format(header_form, format_comment(run, warnings, " * "),
                                     join(names, ", "), functions, cases)}},
          .warnings = warnings};
}

std::string header_call(const Problem& routine, const AdviceQuery& question) {
  Dims dims = question.dims;
  dims.resize(3, 1);
  return std::format("should_offload(BREAKEVEN_{}, {}, {}, {:d})",
                     to_upper_case(get_routine_identifier(routine)), join(dims, ", "),
                     question.reuse, question.host == HostMemoryKind::pinned);
}

ExportResult export_scilib(const Run& run) {
  // One size limit applies to all precisions. Use the largest: offloading too early costs more than
  // offloading too late.
  std::int64_t size = 0;
  for (const Threshold& measured : compute_thresholds(run)) {
    const Series& series = run.series(measured.candidate);
    if (series.problem.workload != "gemm" || series.problem.shape != Shape("d,d,d") ||
        series.mode != TransferMode::always || series.host != HostMemoryKind::pageable)
      continue;
    const std::vector<SpeedupEstimate> speedups = estimate_speedups(
        add_output_upload(run, measured.candidate), measured.candidate, measured.baseline);
    if (measured.verdict != Verdict::offload || !speedups.back().wins()) {
      throw InputError(
          std::format("copying {} for every call does not pay up to size {}; measure larger sizes",
                      format_routine(series.problem), measured.top));
    }
    // The search refined the crossover without the upload of C, so use measured sizes and do not
    // interpolate.
    auto first = std::prev(speedups.end());
    while (first != speedups.begin() && std::prev(first)->log_speedup > log_min_significant_speedup)
      --first;
    size = std::max(size, first->size);
  }
  if (size == 0)
    throw InputError("this needs square GEMM, measured with --modes always --host pageable");
  const std::vector<std::string> warnings = format_caveats(run);
  std::string text = format_comment(run, warnings, "# ");
  std::string coretype = find_assumed_coretype(run.header().taken.machine);
  std::erase_if(coretype, [](unsigned char character) {
    return character > 127 || std::isalnum(character) == 0;
  });
  if (!coretype.empty()) text += std::format("export OPENBLAS_CORETYPE={}\n", coretype);
  // SCILIB-Accel's default mode works only on Grace Hopper. Mode 1 copies for every call, as was
  // measured.
  text += std::format("export SCILIB_OFFLOAD_MODE=1\nexport SCILIB_MATRIX_OFFLOAD_SIZE={}\n", size);
  return {.files = {{"", text}}, .warnings = warnings};
}

}  // namespace breakeven
