#include "gui/exports/figure_export.hpp"

#include <QDir>
#include <QRegularExpression>

#include "core/io/export_formats.hpp"
#include "core/model/error.hpp"
#include "core/report/format.hpp"
#include "core/util/parallel_for.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/exports/encoders.hpp"

namespace breakeven::gui {
namespace {

enum class Format { png, svg, pdf, csv };

Format formatNamed(const QString& name) {
  return static_cast<Format>(choose("export format", name.toStdString(), exportFormats(true)));
}

/// The non-empty charts that pass `isIncluded`, with the axis scales of `like` but no zoom.
std::vector<ViewState> listCharts(ViewState like,
                                  const std::function<bool(const ViewState&)>& isIncluded) {
  like.viewport.forgetZooms();
  like.viewInput.previousRun = {};
  const std::size_t series_by_problem = like.viewInput.focus.run->series_by_problem.size();
  std::vector<ViewState> charts;
  for (std::size_t problemIndex = 0; problemIndex < series_by_problem; ++problemIndex) {
    like.viewInput.focus.problemIndex = problemIndex;
    for (const View& view : views()) {
      like.view = &view;
      if (view.chart == nullptr || (view.wholeRun && (problemIndex > 0 || series_by_problem == 1)))
        continue;
      if (!isOffered(view, like.viewInput)) continue;
      if (!isIncluded(like) || view.chart(like.viewInput).panels.empty()) continue;
      charts.insert(view.wholeRun ? charts.begin() : charts.end(), like);
    }
  }
  return charts;
}

QByteArray bytesOf(const ViewState& viewState, const PageFormat& paper, Format format) {
  if (format == Format::pdf) return encodePdf(buildExportPages(viewState, paper, true), paper);
  if (format == Format::csv) {
    if (viewState.view->table == nullptr)
      throw InputError("a chart cannot be a CSV file; its figures are in the view 'points'");
    return encodeCsv(viewState.view->table(viewState.viewInput));
  }
  const ExportPage picture = buildFirstExportPage(viewState, paper, false);
  return format == Format::png ? encodePng(renderImage(picture, paper)) : encodeSvg(picture, paper);
}

/// Each thread holds one image, so larger images get fewer threads to bound memory use.
std::size_t threadsFor(const PageFormat& paper) {
  const QSizeF pixels = paper.inches * paper.dpi;
  return static_cast<std::size_t>(std::clamp(1e8 / (pixels.width() * pixels.height()), 1.0, 8.0));
}

double shareOf(std::size_t done, std::size_t all) {
  return static_cast<double>(done) / static_cast<double>(all);
}

}  // namespace

std::vector<std::string_view> exportFormats(bool withCsv) {
  std::vector<std::string_view> names{"png", "svg", "pdf"};
  if (withCsv) names.emplace_back("csv");
  return names;
}

void writeFile(const QString& path, const QByteArray& bytes) {
  write_export({.files = {{"", bytes.toStdString()}}}, QFile::encodeName(path).toStdString(), true);
}

void exportView(const ViewState& viewState, const PageFormat& paper, const QString& path) {
  writeFile(path, bytesOf(viewState, paper, formatNamed(QFileInfo(path).suffix())));
}

void exportAllCharts(const ViewState& viewState, const PageFormat& paper, const QString& directory,
                     const QString& format, const ProgressCallback& reportProgress) {
  if (formatNamed(format) == Format::csv) throw InputError("charts are PNG, SVG or PDF files");
  if (!QDir().mkdir(directory)) {
    throw InputError("cannot create the folder " + directory.toStdString() +
                     (QFileInfo::exists(directory) ? ": it exists already" : ""));
  }
  const std::vector<ViewState> charts =
      listCharts(viewState, [](const ViewState&) { return true; });
  const auto exportChart = [&](std::size_t at) {
    if (!reportProgress(shareOf(at, charts.size()))) return;
    // The numeric prefix preserves the order, and separates names that differ only in punctuation.
    const QString number = QString::number(at + 1).rightJustified(3, u'0');
    exportView(charts[at], paper,
               directory + u'/' + number + u'-' + makeFileName(charts[at]) + u'.' + format);
  };
  parallel_for_each_index(charts.size(), exportChart, threadsFor(paper));
}

void exportReport(const ViewInput& viewInput, const QString& path,
                  const ProgressCallback& reportProgress) {
  std::vector<ViewState> parts = listCharts({nullptr, viewInput}, [&](const ViewState& chart) {
    return chart.view->wholeRun || chart.view == &views().front() ||
           chart.viewInput.focus.problemIndex == viewInput.focus.problemIndex;
  });
  parts.push_back({&findView("thresholds"), viewInput});
  parts.push_back({&findView("machine"), viewInput});
  const PageFormat paper = findPaper("page");
  std::vector<ExportPage> pages;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (!reportProgress(shareOf(at, parts.size()))) return;
    for (ExportPage& page : buildExportPages(parts[at], paper, true))
      pages.push_back(std::move(page));
  }
  writeFile(path, encodePdf(pages, paper));
}

QString makeFileName(const ViewState& viewState) {
  thread_local const QRegularExpression punctuation("[^a-z0-9]+");
  QString name = qt(viewState.view->name);
  if (!viewState.view->wholeRun) {
    name.prepend(qt(format_problem(viewState.viewInput.focus.problem())).left(120) + u'-');
  }
  return name.toLower().replace(punctuation, "-");
}

}  // namespace breakeven::gui
