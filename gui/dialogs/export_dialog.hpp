#pragma once

#include <QDialog>

#include "gui/exports/export_page.hpp"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace breakeven::gui {

struct ExportSettings {
  PageFormat paper = papers().front().paper;
  QString format = "png";
};

/// Selects an export's page format, with a preview. `exec` returns an Outcome.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  enum Outcome { cancelled = Rejected, save = Accepted, saveAll, copy };

  ExportDialog(ViewState viewState, const ExportSettings& initial, QWidget* parent);

  ExportSettings choice() const;

 private:
  void showPaper(const PageFormat& paper);
  void preview();

  ViewState viewState_;
  QComboBox* preset_;
  QComboBox* format_;
  QComboBox* theme_;
  QDoubleSpinBox* width_;
  QDoubleSpinBox* height_;
  QDoubleSpinBox* text_;
  QDoubleSpinBox* dpi_;
  QLabel* picture_;
  QLabel* size_;
};

}  // namespace breakeven::gui
