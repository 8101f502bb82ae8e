#include "gui/exports/export_page.hpp"

#include <QPainter>
#include <array>
#include <numeric>
#include <set>

#include "core/model/error.hpp"
#include "gui/charts/figure_painter.hpp"

namespace breakeven::gui {
namespace {

constexpr std::array allPapers{
    PageFormatPreset{"slide", "Slide, 16:9", {{40.0 / 3, 7.5}, 144, 14}},
    PageFormatPreset{"column", "Paper, one column", {{3.5, 3.0}, 600, 7.5}},
    PageFormatPreset{"wide", "Paper, two columns", {{7.2, 3.8}, 600, 8}},
    PageFormatPreset{"page", "A4, landscape", {{11.69, 8.27}, 200, 10}},
};

constexpr double minTextPoints = 6;
constexpr double sheetMargin = 18;
constexpr double cellGap = 16;
constexpr std::size_t maxRowsUnpaged = 1000;
constexpr std::size_t maxRowsPaged = 20'000;

ExportPage chartPicture(const ViewState& viewState, QSizeF size, const PageFormat& paper) {
  Figure page = buildFigure(*viewState.view, viewState.viewInput);
  std::erase_if(page.legend,
                [](const LegendEntry& entry) { return entry.hidden || entry.switchOnly; });
  const QString title = qt(page.title);
  if (!viewState.titled) {
    page.title.clear();
    if (!viewState.viewInput.focus.run->complete())
      append(page.caption, "The run is not complete.", "\n");
  }
  const double smallestPoints = paper.textPoints * smallTextSize / bodyTextSize;
  // If the figure does not fit, shrink its text down to `minTextPoints` before growing the page.
  double scale = 1;
  FigureLayout layout = layOut(page, viewState.viewport, size, true);
  while (layout.minHeight * scale > size.height() &&
         0.95 * scale * smallestPoints >= minTextPoints) {
    scale *= 0.95;
    layout = layOut(page, viewState.viewport, size / scale, true);
  }
  return {layout.size * scale,
          [page = std::move(page), layout, scale, dark = paper.dark](QPainter& painter) {
            painter.scale(scale, scale);
            paintPage(painter, page, layout, getTheme(dark));
          },
          title};
}

/// Measures only the longest cells of a sample of rows, since measuring text is slow. A wider cell
/// wraps.
double widthNeeded(const Column& column, std::size_t rows) {
  constexpr std::size_t maxMeasured = 16;
  std::set<std::pair<std::size_t, std::string>, std::greater<>> longest;
  const std::size_t stride = 1 + rows / maxRowsUnpaged;
  for (std::size_t fromEnd = 0; fromEnd < rows; fromEnd += stride) {
    const std::string text = column.text(rows - 1 - fromEnd);
    longest.emplace(text.size(), text);
    if (longest.size() > maxMeasured) longest.erase(std::prev(longest.end()));
  }
  double width = widthOf(qt(column.heading), Type::strong);
  for (const auto& [length, text] : longest) width = std::max(width, widthOf(qt(text), Type::body));
  return width;
}

/// Narrow columns get their required width, and wide columns share the remainder.
std::vector<double> columnWidths(const Table& table, double availableWidth) {
  std::vector<double> widths;
  widths.reserve(table.columns.size());
  for (const Column& column : table.columns)
    widths.push_back(widthNeeded(column, table.rows) + cellGap + 1);
  const auto total = [&] { return std::accumulate(widths.begin(), widths.end(), 0.0); };
  for (double maximum = availableWidth; total() > availableWidth; maximum *= 0.97) {
    for (double& width : widths) width = std::min(width, maximum);
  }
  const double spare = (availableWidth - total()) / static_cast<double>(widths.size());
  for (double& width : widths) width += std::min(spare, 2 * cellGap);
  return widths;
}

/// Lays out a table row by row, and starts a new page when one is full.
class TablePaginator {
 public:
  TablePaginator(const Table& table, QSizeF size, const Theme& theme)
      : table_(table), size_(size), theme_(theme), widths_(columnWidths(table, availableWidth())) {}

  std::vector<ExportPage> set(bool paged, bool firstOnly) {
    startSheet();
    for (std::size_t row = 0; row < table_.rows; ++row) {
      const auto cell = [&](const Column& column) { return column.text(row); };
      const std::size_t before = labels_.size();
      double height = addRow(cell, Type::body);
      if (paged && top_ + height > size_.height() - sheetMargin && rules_.size() > 1) {
        labels_.resize(before);
        if (firstOnly) break;
        finishSheet();
        startSheet();
        height = addRow(cell, Type::body);
      }
      rules_.push_back(top_ += height);
    }
    finishSheet();
    return sheets_;
  }

 private:
  double availableWidth() const { return size_.width() - 2 * sheetMargin; }

  template <class Cell>
  double addRow(Cell cell, Type type) {
    double left = sheetMargin;
    double height = 0;
    for (std::size_t at = 0; at < widths_.size(); left += widths_[at++]) {
      height =
          std::max(height, addParagraph(labels_, qt(cell(table_.columns[at])), type,
                                        ColorRole::text, {left, top_ + 4}, widths_[at] - cellGap));
    }
    return height + 7;
  }

  void startSheet() {
    top_ = sheetMargin;
    top_ += addParagraph(labels_, qt(table_.title), Type::title, ColorRole::text,
                         {sheetMargin, top_}, availableWidth());
    top_ += 10 + addParagraph(labels_, qt(table_.caption), Type::small, ColorRole::faint,
                              {sheetMargin, top_ + 2}, availableWidth());
    rules_ = {top_ += addRow([](const Column& column) { return column.heading; }, Type::strong)};
  }

  void finishSheet() {
    const QSizeF size(size_.width(), std::max(size_.height(), top_ + sheetMargin));
    sheets_.push_back({size,
                       [size, width = availableWidth(), labels = std::exchange(labels_, {}),
                        rules = rules_, &theme = theme_](QPainter& painter) {
                         painter.fillRect(QRectF({}, size), getColor(theme.paper));
                         for (const double y : rules) {
                           painter.fillRect(QRectF(sheetMargin, y, width, 1),
                                            getColor(y == rules[0] ? theme.faint : theme.grid));
                         }
                         paintLabels(painter, labels, theme);
                       },
                       qt(table_.title)});
  }

  const Table& table_;
  QSizeF size_;
  const Theme& theme_;
  std::vector<double> widths_;
  double top_ = 0;
  Labels labels_;
  std::vector<double> rules_;
  std::vector<ExportPage> sheets_;
};

std::vector<ExportPage> setPictures(const ViewState& viewState, const PageFormat& paper, bool paged,
                                    bool firstOnly) {
  const QSizeF size = paper.inches * paper.unitsPerInch();
  if (size.width() < 300) throw InputError("the text is too large for so narrow a picture");
  if (std::max(size.width(), size.height()) > 16'000) {
    throw InputError("the text is too small for so large a picture");
  }
  if (viewState.view->chart != nullptr) return {chartPicture(viewState, size, paper)};
  const Table table = viewState.view->table(viewState.viewInput);
  if (table.rows > (paged ? maxRowsPaged : maxRowsUnpaged)) {
    throw InputError("a table of " + std::to_string(table.rows) + " rows is too long for " +
                     (paged ? "a PDF; export it as CSV" : "one picture; export it as PDF or CSV"));
  }
  return TablePaginator(table, size, getTheme(paper.dark)).set(paged, firstOnly);
}

}  // namespace

double PageFormat::unitsPerInch() const { return 72 / textPoints * bodyTextSize; }

std::span<const PageFormatPreset> papers() { return allPapers; }

PageFormat findPaper(std::string_view name) {
  std::vector<std::string_view> names;
  for (const PageFormatPreset& paper : papers()) names.push_back(paper.name);
  return papers()[choose("paper", name, names)].paper;
}

std::vector<ExportPage> buildExportPages(const ViewState& viewState, const PageFormat& paper,
                                         bool paged) {
  return setPictures(viewState, paper, paged, false);
}

ExportPage buildFirstExportPage(const ViewState& viewState, const PageFormat& paper, bool paged) {
  return std::move(setPictures(viewState, paper, paged, true).front());
}

}  // namespace breakeven::gui
