#include "gui/views/survey_views.hpp"

#include <algorithm>
#include <format>
#include <tuple>

#include "core/analysis/statistics.hpp"
#include "core/report/cluster_format.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"

namespace breakeven::gui {
namespace {

constexpr std::size_t maxPeerGroupPanels = 12;
constexpr std::size_t maxNamed = 3;
constexpr double noiseTint = 0.07;

std::string factorText(double factor) { return std::format("{:.2f}×", factor); }

Curve memberDots(std::vector<PeerComparison> peers, const char* name, ColorRole color) {
  Curve curve{name, name, {color}, Form::dots, makeVertices(peers, [](const PeerComparison& peer) {
                return Vertex{static_cast<double>(peer.member.rank), peer.slowdown, peer.slowdown,
                              peer.slowdown};
              })};
  curve.read = [all = std::make_shared<const std::vector<PeerComparison>>(std::move(peers))](
                   std::size_t at) {
    const PeerComparison& peer = (*all)[at];
    return Tooltip{peer.member.name(), factorText(peer.slowdown),
                   std::format("{} at size {}\nRounds from {} to {}; noise explains up to {}",
                               format_seconds(peer.seconds), peer.size, factorText(peer.low),
                               factorText(peer.high), factorText(peer.limit))};
  };
  return curve;
}

Subplot peerGroupPanel(const PeerGroup& peerGroup) {
  Subplot panel{.title = format_peer_group(peerGroup),
                .note = std::format("median {} at size {}", format_seconds(peerGroup.median),
                                    peerGroup.size)};
  std::vector<PeerComparison> typical;
  std::vector<PeerComparison> slow;
  std::vector<double> limits;
  for (const PeerComparison& peer : peerGroup.peers) {
    (peer.is_outlier ? slow : typical).push_back(peer);
    limits.push_back(peer.limit);
  }
  const double limit = median(limits);
  panel.patches.push_back({ColorRole::blue, noiseTint, {-1e9, 1e9}, Range{1 / limit, limit}});
  std::ranges::sort(slow, [](const PeerComparison& a, const PeerComparison& b) {
    return a.slowdown > b.slowdown;
  });
  for (std::size_t at = 0; at < std::min(slow.size(), maxNamed); ++at) {
    const auto rank = static_cast<double>(slow[at].member.rank);
    panel.markers.push_back({"Slow",
                             {ColorRole::vermilion},
                             rank,
                             {rank, rank},
                             std::format("{:.30}", slow[at].member.node)});
  }
  panel.curves.push_back(memberDots(std::move(typical), "Like the rest", ColorRole::blue));
  if (!slow.empty())
    panel.curves.push_back(memberDots(std::move(slow), "Slow", ColorRole::vermilion));
  return panel;
}

}  // namespace

bool showsSurvey(const ViewInput& viewInput) {
  return viewInput.focus && is_survey(*viewInput.focus.run->header);
}

Figure spreadPage(const ViewInput& viewInput) {
  const std::vector<PeerGroup>& peerGroups = viewInput.focus.run->peerGroups;
  Figure page{.title = "Each rank and card against the median",
              .subtitle = "Higher is slower",
              .placeholder = "This view is for the runs of breakeven survey.",
              .x = {"Rank", Notation::count, {0, 1}, 0.03, true},
              .y = {"Time over the median's", Notation::factor, {0.8, 1.2}, 0.12},
              .xIsSize = false,
              .markersBelow = true,
              .stacked = peerGroups.size() <= 4};
  std::vector<const PeerGroup*> shown;
  shown.reserve(peerGroups.size());
  for (const PeerGroup& peerGroup : peerGroups) shown.push_back(&peerGroup);
  if (shown.size() > maxPeerGroupPanels) {
    std::ranges::stable_partition(shown, [](const PeerGroup* peerGroup) {
      return std::ranges::any_of(peerGroup->peers, &PeerComparison::is_outlier);
    });
    shown.resize(maxPeerGroupPanels);
    page.caption = std::format("{} of {} series, those with outliers first. Members has all.",
                               shown.size(), peerGroups.size());
  }
  double slowest = 1;
  for (const PeerGroup* peerGroup : shown) {
    page.panels.push_back(peerGroupPanel(*peerGroup));
    slowest = std::max(slowest, peerGroup->slowest / peerGroup->median);
  }
  // Extend the y axis downward to leave space for the outlier labels.
  page.y.data.low /= std::cbrt(slowest);
  if (!shown.empty())
    page.legend.push_back(
        {"", "Usual noise", {ColorRole::blue}, Form::shade, false, 2 * noiseTint});
  return page;
}

Table membersTable(const ViewInput& viewInput) {
  using Row = std::pair<const PeerGroup*, const PeerComparison*>;
  const RunSnapshotPtr& run = viewInput.focus.run;
  const auto rows = std::make_shared<std::vector<Row>>();
  for (const PeerGroup& peerGroup : run->peerGroups) {
    for (const PeerComparison& peer : peerGroup.peers) rows->emplace_back(&peerGroup, &peer);
  }
  std::stable_sort(rows->begin(), rows->end(), [](const Row& a, const Row& b) {
    return std::tie(a.second->is_outlier, a.second->slowdown) >
           std::tie(b.second->is_outlier, b.second->slowdown);
  });
  Table table{"Members of the survey", formatCaption(*run), rows->size()};
  // Each function captures `run`, which owns the data that `rows` points to.
  const auto byRow = [&](const auto& of) {
    return [run, rows, of](std::size_t at) { return of(*(*rows)[at].second); };
  };
  const auto addNumbers = [&](const char* heading, const char* description, auto words,
                              auto number) {
    table.columns.push_back({heading, description,
                             byRow([=](const PeerComparison& one) { return words(number(one)); }),
                             byRow(number), true});
  };
  const auto whole = [](double value) { return std::format("{:.0f}", value); };
  table.columns.push_back(
      {"Node", "", byRow([](const PeerComparison& one) { return one.member.node; })});
  addNumbers("Rank", "", whole, [](const PeerComparison& one) { return 1.0 * one.member.rank; });
  table.columns.push_back(
      {"Card", "Its PCI address", byRow([](const PeerComparison& one) { return one.member.gpu; })});
  table.columns.push_back({"Series", "What was measured", [run, rows](std::size_t at) {
                             return format_peer_group(*(*rows)[at].first);
                           }});
  addNumbers("Size", "The largest, unless the member is slow only at others", whole,
             [](const PeerComparison& one) { return static_cast<double>(one.size); });
  addNumbers("Time", "Per call, in the median round", format_seconds,
             [](const PeerComparison& one) { return one.seconds; });
  table.columns.back().unit = "s";
  addNumbers("Slowdown", "Its time over that of the median member", factorText,
             [](const PeerComparison& one) { return one.slowdown; });
  addNumbers("Noise", "The most slowdown that noise would explain", factorText,
             [](const PeerComparison& one) { return one.limit; });
  table.columns.push_back({"Verdict", "", byRow([](const PeerComparison& one) {
                             return std::string(one.is_outlier ? "slow" : "");
                           })});
  table.opens = byRow([run](const PeerComparison& one) {
    const auto problemIndex = std::ranges::find_if(
        run->series_by_problem,
        [&](const std::vector<SeriesId>& ids) { return std::ranges::contains(ids, one.series); });
    return focusIn(run,
                   {run, static_cast<std::size_t>(problemIndex - run->series_by_problem.begin()),
                    run->series(one.series).reuse.value_or(0)});
  });
  return table;
}

ResultSummary surveyAnswer(const ViewInput& viewInput) {
  if (!showsSurvey(viewInput)) return summarizeResults(viewInput);
  const RunSnapshot& run = *viewInput.focus.run;
  ResultSummary answer{format_survey_summary(run.peerGroups), "", formatDataSource(run)};
  if (!run.complete()) answer.detail = "Provisional: the survey is not complete.";
  const std::vector<Outlier> outliers = list_outliers(run.peerGroups);
  for (std::size_t at = 0; at < std::min(outliers.size(), maxNamed); ++at)
    append(answer.detail, format_outlier(run.peerGroups, outliers[at]) + '.');
  if (outliers.size() > maxNamed) append(answer.detail, "Members lists the others.");
  if (!run.notes.empty()) append(answer.detail, "Machine has notes on how members differ.");
  return answer;
}

}  // namespace breakeven::gui
