#include "gui/views/view_registry.hpp"

#include <algorithm>
#include <array>

#include "core/workloads/comm/comm_benchmark.hpp"
#include "gui/views/advice_state.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/comparison_view.hpp"
#include "gui/views/overhead_view.hpp"
#include "gui/views/survey_views.hpp"

namespace breakeven::gui {
namespace {

constexpr std::array allViews{
    View{.name = "throughput",
         .label = "Speed",
         .description = "Speed by size, in the workload's own unit or one that you choose.",
         .chart = throughputPage,
         .control = ViewControl::unit},
    View{"time", "Time", "Time per call, transfers included. Lower is faster.", timePage},
    View{"speedup", "Speed-up", "The CPU's time divided by the GPU's. Above 1× the GPU wins.",
         speedupPage},
    View{.name = "error",
         .label = "Error",
         .description = "How far each result is from the true one, as its check measured it.",
         .chart = errorPage,
         .isApplicable = hasErrors},
    View{
        .name = "precisions",
        .label = "Precisions",
        .description = "The problem in each precision of the run, with its error beside its speed.",
        .chart = precisionsPage,
        .isApplicable = hasPrecisions,
        .control = ViewControl::unit,
        .answer = precisionsAnswer},
    View{.name = "overhead",
         .label = "Overhead",
         .description =
             "What fault tolerance costs: each implementation's time divided by that of own.",
         .chart = overheadPage,
         .isApplicable = hasOverheads,
         .answer = overheadAnswer},
    View{"split", "Time split",
         "How the GPU's time divides into copying in, computing and copying back.", splitPage},
    View{.name = "timeline",
         .label = "Timeline",
         .description =
             "One call in which copying and computing overlap, above one in which they take turns.",
         .chart = timelinePage,
         .isApplicable = hasTimelines,
         .control = ViewControl::size,
         .answer = timelineAnswer},
    View{"roofline", "Roofline",
         "Speed against work per byte moved. Under a slope, moving data is the limit; under a "
         "flat roof, arithmetic is.",
         rooflinePage},
    View{"reuse", "Reuse map",
         "Who wins for each size and each number of calls made on the same data.", reusePage},
    View{"overview", "Overview", "Every problem of the run as a small chart. Click one to open it.",
         overviewPage, nullptr, true},
    View{.name = "points",
         .label = "Points",
         .description = "Every measured point of the problem. Click a heading to sort.",
         .table = pointsTable,
         .control = ViewControl::unit},
    View{"thresholds", "Thresholds",
         "For every GPU series of the run, the size from which it beats the CPU.", nullptr,
         thresholdsTable, true},
    View{"machine", "Machine", "The hardware and libraries behind the figures.", nullptr,
         machineTable, true},
    View{.name = "compare",
         .label = "Compare",
         .description =
             "This run against another: what is faster or slower, and which thresholds moved.",
         .table = buildComparisonTable,
         .wholeRun = true,
         .answer = summarizeComparison},
    View{.name = "advice",
         .label = "Advice",
         .description =
             "Whether offloading pays for your own problem, and a header that decides it in "
             "your program.",
         .chart = advicePage,
         .wholeRun = true,
         .control = ViewControl::question,
         .answer = adviceAnswer},
    View{.name = "spread",
         .label = "Spread",
         .description =
             "Every rank and card of a survey against the median, and those that are slow.",
         .chart = spreadPage,
         .wholeRun = true,
         .isApplicable = showsSurvey,
         .answer = surveyAnswer},
    View{.name = "members",
         .label = "Members",
         .description = "Every rank and card of a survey. Open a row to see its own curves.",
         .table = membersTable,
         .wholeRun = true,
         .isApplicable = showsSurvey,
         .answer = surveyAnswer},
};

void listCurves(Figure& page) {
  std::vector<LegendEntry> entries;
  std::set<std::string> listed;
  for (const Subplot& panel : page.panels) {
    for (const Curve& curve : panel.curves) {
      if (curve.key.empty() || curve.pen.weight != Emphasis::full) continue;
      if (listed.insert(curve.key).second) {
        entries.push_back({curve.key, curve.name, curve.pen, curve.form});
        append(entries.back().name, curve.remark, ", ");
      }
    }
  }
  page.legend.insert(page.legend.begin(), entries.begin(), entries.end());
}

void hideParts(Figure& page, const std::set<std::string>& hidden) {
  const auto isHidden = [&](const auto& part) { return hidden.contains(part.key); };
  for (LegendEntry& entry : page.legend) entry.hidden = isHidden(entry);
  for (Subplot& panel : page.panels) {
    std::erase_if(panel.curves, isHidden);
    std::erase_if(panel.markers, isHidden);
  }
}

void fitAxesAndExplainMarks(Figure& page) {
  bool noisy = false;
  bool failed = false;
  for (const Subplot& panel : page.panels) {
    for (const Bar& bar : panel.bars) page.x.data.include(bar.x);
    for (const Curve& curve : panel.curves) {
      if (curve.form == Form::guide || curve.vertices.empty()) continue;
      page.x.data.include(curve.vertices.x);
      page.y.data.include(curve.vertices.y);
      noisy |= curve.vertices.noisy > 0 && curve.pen.weight == Emphasis::full;
      failed |= curve.vertices.failed > 0;
    }
  }
  if (noisy) page.legend.push_back({"", "Noisy point", {ColorRole::faint}, Form::noisy});
  if (failed) page.legend.push_back({"", "Failed its check", {}, Form::failed});
}

}  // namespace

std::span<const View> views() { return allViews; }

const View& findView(std::string_view name) {
  std::vector<std::string_view> names;
  for (const View& view : views()) names.push_back(view.name);
  return views()[choose("view", name, names)];
}

bool isOffered(const View& view, const ViewInput& viewInput) {
  if (!viewInput.focus) return view.isApplicable == nullptr;
  if (view.isApplicable != nullptr) return view.isApplicable(viewInput);
  if (showsSurvey(viewInput)) return view.chart != advicePage && view.chart != overviewPage;
  // MPI runs get only these views; the others compare a GPU with a CPU.
  return !is_communication(viewInput.focus.problem()) ||
         std::ranges::contains(
             std::array<std::string_view, 5>{"throughput", "time", "points", "machine", "compare"},
             view.name);
}

Figure buildFigure(const View& view, const ViewInput& viewInput) {
  if (!viewInput.focus) return {.placeholder = std::string(view.description)};
  if (is_communication(viewInput.focus.problem()) && !isOffered(view, viewInput))
    return {.placeholder = "This view has nothing to say about communication."};
  Figure page = view.chart(viewInput);
  if (page.title.empty()) page.title = view.answer(viewInput).headline;
  if (!viewInput.focus.run->complete()) append(page.subtitle, "(incomplete run)");
  std::string caption = page.hasSeveralOrigins ? viewInput.name : "";
  append(caption, formatCaption(*viewInput.focus.run), ": ");
  if (!view.wholeRun) append(caption, formatUnrecorded(viewInput.focus), ". ");
  append(caption, page.caption, "\n");
  page.caption = caption;
  listCurves(page);
  hideParts(page, viewInput.hidden);
  fitAxesAndExplainMarks(page);
  return page;
}

}  // namespace breakeven::gui
