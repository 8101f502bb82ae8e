#pragma once

#include <QWidget>

#include "gui/views/view_registry.hpp"

class QComboBox;

namespace breakeven::gui {

class RunList;

/// Selects the displayed run, problem, reuse, and unit or size. A combo box with one entry is
/// hidden.
class SelectionBar : public QWidget {
  Q_OBJECT

 public:
  explicit SelectionBar(RunList& runList);
  void setViewInput(const ViewInput& viewInput, ViewControl control);

 signals:
  void runPicked();
  void focusPicked(const breakeven::gui::Selection& focus);

  void unitPicked(breakeven::Unit unit);
  void sizePicked(std::int64_t size);

 private:
  void listRuns();
  void listFocuses(const Selection& focus);
  void listControl(const ViewInput& viewInput, ViewControl control);

  RunList& runList_;
  Selection focus_;
  QComboBox* runs_;
  QComboBox* problems_;
  QComboBox* reuses_;
  QComboBox* units_;
  QComboBox* sizes_;
};

}  // namespace breakeven::gui
