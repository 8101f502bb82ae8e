#pragma once

#include <QDialog>
#include <QProcess>
#include <vector>

#include "gui/runs/launch_config.hpp"

class QCheckBox;
class QLabel;
class QLineEdit;

namespace breakeven::gui {

/// Edits a LaunchConfig, and probes which BLAS libraries the target machine has.
class LaunchConfigDialog : public QDialog {
  Q_OBJECT

 public:
  LaunchConfigDialog(const LaunchConfig& launchConfig, QWidget* parent);
  ~LaunchConfigDialog() override;

  LaunchConfig launchConfig() const;

 private:
  void forgetAnswers();
  /// Probes the libraries sequentially, starting at index `library`.
  void ask(std::size_t library);
  void takeAnswer();
  void stopAsking();
  void report(const QString& text, bool failed);

  QLineEdit* launcher_;
  QLineEdit* command_;
  QLabel* report_;
  std::vector<QCheckBox*> libraries_;
  QProcess probe_;
  std::size_t asked_ = 0;
  QString hardware_;
};

}  // namespace breakeven::gui
