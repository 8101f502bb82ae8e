#include "gui/panels/table_view.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

namespace {

constexpr int cellPadding = 13;

/// Paints text only. Qt's delegate applies the style sheet, and is several times slower.
class CellDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& at) const override {
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(option.rect, option.palette.highlight());
    const QRect box = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
    QString text = at.data().toString();
    if (text.size() * option.fontMetrics.height() / 2 > box.width())
      text = option.fontMetrics.elidedText(text, Qt::ElideRight, box.width());
    painter->setPen(option.palette.text().color());
    painter->drawText(box, at.data(Qt::TextAlignmentRole).toInt() | Qt::TextSingleLine, text);
  }
};

}  // namespace

class TableView::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  bool continuedBy(const Table& table) const {
    return table.title == table_.title && std::ranges::equal(table.columns, table_.columns, {},
                                                             &Column::heading, &Column::heading);
  }

  void setTable(Table table) {
    const bool grows = continuedBy(table) && table.rows >= table_.rows;
    const bool inserts = grows && table.rows > table_.rows;
    if (!continuedBy(table)) sortColumn_ = -1;
    if (!grows) beginResetModel();
    if (inserts) beginInsertRows({}, rowCount({}), static_cast<int>(table.rows) - 1);
    table_ = std::move(table);
    order_ = sortedRows(table_, sortColumn_, descending_);
    if (inserts) endInsertRows();
    if (!grows) endResetModel();
    announceAllCells();
  }

  std::optional<Selection> opened(const QModelIndex& at) const {
    if (!table_.opens) return std::nullopt;
    return table_.opens(order_[at.row()]);
  }

  /// The longest cell of `column` in an evenly spaced sample of the rows.
  QString longestText(int column) const {
    constexpr std::size_t rowsSampled = 256;
    std::string longest;
    for (std::size_t row = 0; row < table_.rows; row += table_.rows / rowsSampled + 1) {
      std::string text = table_.columns[column].text(table_.rows - 1 - row);
      if (text.size() > longest.size()) longest = std::move(text);
    }
    return qt(longest);
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(order_.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
  }

  QVariant data(const QModelIndex& at, int role) const override {
    const Column& column = table_.columns[at.column()];
    if (role == Qt::DisplayRole) return qt(column.text(order_[at.row()]));
    if (role == Qt::ToolTipRole) return tip(qt(column.text(order_[at.row()])));
    return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal) return {};
    const Column& column = table_.columns[section];
    if (role == Qt::DisplayRole) return qt(column.heading);
    if (role == Qt::ToolTipRole) return tip(qt(column.description));
    return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
  }

  void sort(int column, Qt::SortOrder order) override {
    sortColumn_ = column;
    descending_ = order == Qt::DescendingOrder;
    order_ = sortedRows(table_, sortColumn_, descending_);
    announceAllCells();
  }

 private:
  static QVariant alignmentOf(const Column& column) {
    return (Qt::AlignVCenter | (column.isQuantity ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  }

  void announceAllCells() {
    if (!order_.empty())
      emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
  }

  Table table_;
  std::vector<std::size_t> order_;
  int sortColumn_ = -1;
  bool descending_ = false;
};

TableView::TableView() : model_(new Model(this)) {
  setAccessibleName("Table");
  setModel(model_);
  setItemDelegate(new CellDelegate(this));
  setSelectionBehavior(SelectRows);
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
  connect(this, &QTableView::activated, this, [this](const QModelIndex& at) {
    if (const std::optional<Selection> focus = model_->opened(at)) emit rowOpened(*focus);
  });
}

void TableView::setTable(Table table) {
  if (!model_->continuedBy(table)) horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  model_->setTable(std::move(table));
  fitCells();
}

// Qt's resize-to-contents is too slow to repeat while points arrive.
void TableView::fitCells() {
  const QFontMetrics metrics = fontMetrics();

  verticalHeader()->setDefaultSectionSize(metrics.height() + 11);
  for (int column = 0; column + 1 < model_->columnCount({}); ++column) {
    const int width = std::max(horizontalHeader()->sectionSizeHint(column),
                               metrics.horizontalAdvance(model_->longestText(column)) +
                                   2 * cellPadding + metrics.height() / 2);
    setColumnWidth(column, std::min(width, 32 * metrics.height()));
  }
}

void TableView::changeEvent(QEvent* event) {
  QTableView::changeEvent(event);
  if (event->type() == QEvent::FontChange) fitCells();
}

void TableView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  QString text;
  for (const QModelIndex& row : selectionModel()->selectedRows()) {
    QStringList cells;
    for (int column = 0; column < model_->columnCount({}); ++column) {
      cells.append(row.siblingAtColumn(column).data().toString());
    }
    text += cells.join(u'\t') + u'\n';
  }
  QGuiApplication::clipboard()->setText(text);
}

}  // namespace breakeven::gui
