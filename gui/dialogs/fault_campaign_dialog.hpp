#pragma once

#include <QDialog>
#include <QProcess>
#include <utility>
#include <vector>

class QComboBox;
class QLabel;
class QProgressBar;
class QSpinBox;
class QTableWidget;

namespace breakeven {
struct CampaignReport;
}

namespace breakeven::gui {

class RunController;

/// Runs `breakeven faults` through the current LaunchConfig, and displays its table.
class FaultCampaignDialog : public QDialog {
 public:
  /// Deletes itself when it is closed.
  FaultCampaignDialog(RunController& bench, QWidget* parent);
  ~FaultCampaignDialog() override;

 private:
  QWidget* makeFields();
  void startOrStop();
  void finish();
  void present(const CampaignReport& report);
  void say(const QString& text, bool isError);

  RunController& controller_;
  QProcess process_;
  /// Each spin box with its CLI flag.
  std::vector<std::pair<QString, QSpinBox*>> counts_;
  QComboBox* kind_ = nullptr;
  QComboBox* processor_ = nullptr;
  QPushButton* run_;
  QPushButton* copy_;
  QProgressBar* progress_;
  QLabel* status_;
  QTableWidget* table_;
  QLabel* legend_;
  QString results_;
};

}  // namespace breakeven::gui
