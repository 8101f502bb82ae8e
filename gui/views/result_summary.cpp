#include "gui/views/result_summary.hpp"

#include <format>
#include <utility>

#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "core/workloads/workload.hpp"
#include "gui/views/comm_annotations.hpp"
#include "gui/views/overlays.hpp"

namespace breakeven::gui {
namespace {

bool isSquare(const Problem& problem) {
  return problem.shape.text() == find_workload(problem.workload).shapes.front().formula;
}

std::string formatImplementation(const Series& series) {
  if (series.impl == Implementation::library) return "the library";
  return series.impl == Implementation::own ? "own code" : std::string(get_name(series.impl));
}

std::string formatCondition(const Series& series) {
  std::string text;
  if (series.mode == TransferMode::resident) {
    text = "if data is already on the GPU";
  } else if (series.mode == TransferMode::pipelined) {
    text = "if each call's copies overlap its work";
  } else if (series.mode == TransferMode::zero_copy) {
    text = "if the GPU works in host memory";
  } else if (series.reuse.value_or(1) > 1) {
    text = std::format("if data is reused {} times", *series.reuse);
  } else {
    text = series.reuse ? "if data is used once" : "if data is copied for every call";
  }
  if (series.impl != Implementation::library) text += ", with " + formatImplementation(series);
  if (series.host == HostMemoryKind::pageable) text += ", from pageable memory";
  for (const auto& [name, value] : series.options) text += std::format(", {}={}", name, value);
  return text;
}

std::string formatAdvice(const Problem& problem, const Threshold& threshold) {
  const bool isOrder =
      problem.shape.rank() > 1 ||
      trim_and_lowercase(find_workload(problem.workload).dimensions.front()) == "n";
  const char* size = isSquare(problem) && isOrder ? "n =" : "size";
  if (threshold.verdict == Verdict::offload) {
    if (!problem.shape.varies()) return "offload";
    if (threshold.at_or_below)
      return std::format("offload from {} {} or less", size, threshold.size);
    return std::format("offload from {} {}", size, format_threshold(threshold));
  }
  const std::int64_t top = threshold.extrapolated_to.value_or(threshold.top);
  const char* verdict =
      threshold.verdict == Verdict::stay ? "stay on the CPU" : "too close to call";
  return std::format("{} at {} {}", verdict, size, top);
}

std::string formatSpeedup(const Threshold& threshold) {
  const bool gpuLeads = threshold.top_speedup >= 1;
  return std::format("At size {} the {} is {}× as fast as the {}.", threshold.top,
                     gpuLeads ? "GPU" : "CPU",
                     format_number(gpuLeads ? threshold.top_speedup : 1 / threshold.top_speedup),
                     gpuLeads ? "CPU" : "GPU");
}

/// At reduced precision, the numerical error is reported with the speed-up.
std::string formatPrecisionError(const DisplaySeries& lead) {
  if (!is_reduced(lead.series->problem.precision) || !lead.trace->worstError) return {};
  return std::format("Its error is up to {}, and the CPU computes in FP32.",
                     format_relative_error(*lead.trace->worstError));
}

/// Compares `lead` with each other implementation, at the largest size that both reached.
std::string againstOtherCode(const DisplaySeries& lead,
                             const std::vector<DisplaySeries>& displayedSeries) {
  std::string text;
  for (const DisplaySeries& other : displayedSeries) {
    if (!differInCodeAlone(*lead.series, *other.series) || !other.trace->threshold) continue;
    const std::int64_t size = std::min(lead.trace->threshold->top, other.trace->threshold->top);
    const Point* own = lead.trace->pointAt(size);
    const Point* theirs = other.trace->pointAt(size);
    if (own == nullptr || theirs == nullptr) continue;
    append(text,
           std::format("{} takes {}× as long at size {}", formatImplementation(*other.series),
                       format_number(theirs->seconds / own->seconds), size),
           "; ");
  }
  return text.empty() ? text : "On the GPU, " + text + ".";
}

/// For a workload without a CPU baseline: each series' minimum time and maximum bandwidth.
void describeExtremes(ResultSummary& answer, const std::vector<DisplaySeries>& displayedSeries,
                      const ViewInput& viewInput) {
  bool first = true;
  for (const DisplaySeries& displaySeries : displayedSeries) {
    Range times;
    Range rates;
    for (const Point& point : displaySeries.trace->points) {
      if (point.check == VerificationStatus::failed) continue;
      times.include(point.seconds);
      rates.include(point.work.in(Unit::gigabytes, point.seconds));
    }
    if (times.empty() || viewInput.hidden.contains(displaySeries.key)) continue;
    const std::string extremes = std::format("a latency of {} and up to {} GB/s",
                                             format_seconds(times.low), format_number(rates.high));
    if (std::exchange(first, false)) {
      answer.headline += extremes;
      answer.detail = std::format("That is for {}.", displaySeries.name);
    } else {
      append(answer.detail, std::format("{}: {}.", displaySeries.name, extremes));
    }
  }
  if (first) answer.headline += "no points to show";
}

/// The thresholds of up to two series other than `lead`; the threshold table lists all.
std::string alternativesTo(const DisplaySeries& lead,
                           const std::vector<DisplaySeries>& displayedSeries,
                           const ViewInput& viewInput) {
  std::string text;
  int named = 0;
  for (const DisplaySeries& other : displayedSeries) {
    if (&other == &lead || !other.trace->threshold || viewInput.hidden.contains(other.key))
      continue;
    if (other.series->impl != lead.series->impl) continue;
    if (++named > 2) break;
    Series variant = *other.series;
    variant.impl = Implementation::library;  // The headline names the implementation.
    append(text, std::format("I{}: {}.", formatCondition(variant).substr(1),
                             formatAdvice(viewInput.focus.problem(), *other.trace->threshold)));
  }
  return text;
}

std::string formatSiblingComparison(const DisplaySeries& lead, const ViewInput& viewInput) {
  std::string text;
  for (const RunSnapshotPtr& siblingRun : viewInput.siblingRuns) {
    for (const DisplaySeries& other : listDisplaySeries(focusIn(siblingRun, viewInput.focus))) {
      if (other.key != lead.key || !other.trace->threshold) continue;
      append(text, std::format("Against {}{}: {}.", getLibraryName(*siblingRun),
                               siblingRun->complete() ? "" : ", so far",
                               formatAdvice(viewInput.focus.problem(), *other.trace->threshold)));
    }
  }
  return text;
}

std::string onPinnedRuns(const DisplaySeries& lead,
                         const std::vector<DisplaySeries>& displayedSeries,
                         const ViewInput& viewInput) {
  std::string text;
  for (const Overlay& overlay : listOverlays(viewInput, displayedSeries)) {
    if (!overlay.isPinned() || viewInput.hidden.contains(overlay.key) ||
        overlay.focus.problem() != viewInput.focus.problem())
      continue;
    for (const DisplaySeries& matchingSeries : overlay.displayedSeries) {
      if (matchingSeries.key != lead.key || !matchingSeries.trace->threshold) continue;
      append(text,
             std::format("On {}: {} {}.", overlay.name,
                         formatAdvice(viewInput.focus.problem(), *matchingSeries.trace->threshold),
                         formatCondition(*matchingSeries.series)));
    }
  }
  return text;
}

std::string withoutThreshold(const RunSnapshot& run,
                             const std::vector<DisplaySeries>& displayedSeries) {
  if (!run.end) return "waiting for the first comparison";
  for (const DisplaySeries& displaySeries : displayedSeries) {
    for (const Gap& gap : displaySeries.trace->gaps) {
      if (gap.cause == SkipCause::not_recorded && displaySeries.trace->points.empty()) {
        return "no answer, because this case was not recorded";
      }
    }
  }
  return "no threshold without both a CPU and a GPU curve";
}

std::string formatFailures(const std::vector<DisplaySeries>& displayedSeries) {
  std::size_t failed = 0;
  for (const DisplaySeries& displaySeries : displayedSeries)
    failed += displaySeries.trace->times.failed;
  return failed == 0 ? "" : std::format("Points that failed their check: {}.", failed);
}

/// The first skip reason, ignoring the causes that the summary already reports.
std::string formatSkipReason(const std::vector<DisplaySeries>& displayedSeries) {
  for (const DisplaySeries& displaySeries : displayedSeries) {
    for (const Gap& gap : displaySeries.trace->gaps) {
      if (gap.cause == SkipCause::lost || gap.cause == SkipCause::not_recorded) continue;
      return std::format("{} is skipped from size {}: {}.", displaySeries.name, gap.sizes.from,
                         gap.reason);
    }
  }
  return {};
}

}  // namespace

std::string formatDataSource(const RunSnapshot& run) {
  const RunHeader& header = *run.header;
  const auto dayOf = [](const Provenance& taken) {
    return taken.started.empty() ? "an unknown day" : taken.started.substr(0, 10);
  };
  std::string text;
  if (header.taken.program == gpu_blob_program) return "Imported from GPU-BLOB, not measured now";
  if (run.fromFile) text = std::format("Recorded on {}, not measured now", dayOf(header.taken));
  if (header.recorded) {
    const auto& gpu = header.recorded->machine.gpu;
    append(
        text,
        std::format(
            "GPU curves are a recording{}: {}, {}",
            header.recorded->machine.cpu == header.taken.machine.cpu ? "" : " of another machine",
            gpu ? gpu->name : "unknown GPU", dayOf(*header.recorded)),
        ". ");
  }
  return text;
}

void append(std::string& text, const std::string& more, const char* separator) {
  if (!text.empty() && !more.empty()) text += separator;
  text += more;
}

std::string formatTitle(const Problem& problem) {
  return isSquare(problem) && problem.options.empty() ? format_routine(problem)
                                                      : format_problem(problem);
}

std::string formatPointStatus(const Point& point) {
  std::string text(get_name(point.check));
  append(text, point.fault, ": ");
  if (point.noisy()) text += ", noisy";
  if (point.stall_count > 0)
    text += ", " + format_count(static_cast<std::int64_t>(point.stall_count), "stall");
  if (point.contention > 0) text += ", CPU contention";
  return text + formatGpuStateRemarks(point);
}

std::string formatGpuStateRemarks(const Point& point) {
  std::string text;
  if (point.gpu_state && point.gpu_state->throttled) text += ", card throttled";
  if (point.gpu_state && point.gpu_state->shared) text += ", card shared";
  return text;
}

std::string getLibraryName(const RunSnapshot& run) {
  const Provenance& taken = run.header->taken;
  return taken.program == gpu_blob_program ? taken.program : taken.machine.blas.library;
}

std::string formatCaption(const RunSnapshot& run) {
  const bool isImported = run.header->taken.program == gpu_blob_program;
  return (run.fromFile && !isImported ? "Recorded run: " : "") + format_caption(*run.header);
}

std::string formatUnrecorded(const Selection& focus) {
  std::set<std::string> missing;
  for (const DisplaySeries& displaySeries : listDisplaySeries(focus)) {
    for (const auto& [cause, sizes, reason] : displaySeries.trace->gaps) {
      if (cause != SkipCause::not_recorded) continue;
      missing.insert(displaySeries.trace->points.empty() ? displaySeries.name
                     : sizes.from == sizes.to
                         ? std::format("size {}", sizes.from)
                         : std::format("sizes {} to {}", sizes.from, sizes.to));
    }
  }
  return missing.empty() ? "" : std::format("Not recorded: {}.", join(missing, "; "));
}

ResultSummary summarizeResults(const ViewInput& viewInput) {
  const Selection& focus = viewInput.focus;
  if (!focus) {
    return {"From what size is the GPU worth it?",
            "Press Run to race the CPU against the GPU, transfers included."};
  }
  const std::vector<DisplaySeries> displayedSeries = listDisplaySeries(focus);
  const DisplaySeries* lead = findPrimarySeries(displayedSeries, viewInput.hidden);
  if (lead == nullptr) lead = findPrimarySeries(displayedSeries, {});
  const std::string against =
      viewInput.siblingRuns.empty() ? "" : " against " + getLibraryName(*focus.run);
  ResultSummary answer{formatTitle(focus.problem()) + (lead != nullptr ? against : "") + ": ", "",
                       formatDataSource(*focus.run)};
  if (is_communication(focus.problem())) {
    describeStyles(answer, viewInput, displayedSeries);
  } else if (find_workload(focus.problem().workload).cpu_impls.empty()) {
    describeExtremes(answer, displayedSeries, viewInput);
  } else if (lead == nullptr) {
    answer.headline += withoutThreshold(*focus.run, displayedSeries);
  } else {
    const Threshold& threshold = *lead->trace->threshold;
    answer.headline +=
        formatAdvice(focus.problem(), threshold) + " " + formatCondition(*lead->series);
    if (!focus.run->complete()) answer.detail = "Provisional: the run is not complete.";
    append(answer.detail, formatSpeedup(threshold));
    append(answer.detail, formatPrecisionError(*lead));
    if (threshold.verdict == Verdict::stay)
      append(answer.detail, format_fp64_hint(*focus.run->header, focus.problem()));
    for (const std::string& caveat : format_baseline_caveats(*focus.run->header))
      append(answer.detail, caveat);
    append(answer.detail, againstOtherCode(*lead, displayedSeries));
    const std::string remarks = format_threshold_remarks(threshold);
    if (!remarks.empty()) append(answer.detail, "Note: " + remarks + ".");
    append(answer.detail, alternativesTo(*lead, displayedSeries, viewInput));
    append(answer.detail, formatSiblingComparison(*lead, viewInput));
  }
  append(answer.detail, formatFailures(displayedSeries));
  append(answer.detail, formatSkipReason(displayedSeries));
  append(answer.detail, formatUnrecorded(focus));
  // Appended last, because any later sentence would appear to refer to the pinned runs.
  if (lead != nullptr) append(answer.detail, onPinnedRuns(*lead, displayedSeries, viewInput));
  return answer;
}

}  // namespace breakeven::gui
