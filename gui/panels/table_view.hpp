#pragma once

#include <QTableView>

#include "gui/views/table_views.hpp"

namespace breakeven::gui {

/// A sortable table that keeps its order, scroll position and selection while rows arrive.
class TableView : public QTableView {
  Q_OBJECT

 public:
  TableView();

  void setTable(Table table);

 signals:
  void rowOpened(const breakeven::gui::Selection& focus);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  class Model;

  void fitCells();

  Model* model_;
};

}  // namespace breakeven::gui
