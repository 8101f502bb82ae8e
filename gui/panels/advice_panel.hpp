#pragma once

#include <QWidget>

#include "core/io/export_formats.hpp"
#include "gui/runs/advice_controller.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

class AdviceForm;
class ResultsPanel;

/// The side panel of the Advice view: the query, the run that the prediction is based on, and the
/// exports for use in a program.
class AdvicePanel : public QWidget {
  Q_OBJECT

 public:
  AdvicePanel(RunController& bench, ResultsPanel& stage);

  /// Requests advice on `question` for the routine selected in the form.
  void ask(const AdviceQuery& question);
  void measureCase();
  AdviceForm& form() { return *form_; }

 signals:
  void calibrationRequested(const breakeven::Plan& plan);
  void fileRequested();
  void exportRequested(const breakeven::ExportFormat& format);

 private:
  QWidget* newFooter();
  QLayout* newSourceRow();
  QLayout* newExportRow();
  void followRun();
  void computeAdvice();
  void showState();

  RunController& controller_;
  ResultsPanel& resultsPanel_;
  AdviceController adviser_;
  std::shared_ptr<const AdviceState> adviceState_ = std::make_shared<const AdviceState>();
  std::shared_ptr<const RunHeader> followed_;
  RunSnapshotPtr consulted_;
  bool onShow_ = false;

  AdviceForm* form_;
  QLabel* basis_ = plainLabel("field");
  QLabel* method_ = plainLabel("field");
  QLabel* code_ = plainLabel("code");
  QPushButton* calibrate_;
  QPushButton* measure_ = nullptr;
  QPushButton* stop_ = nullptr;
  std::vector<QPushButton*> needAdvice_;
};

}  // namespace breakeven::gui
