#pragma once

#include <QTimer>
#include <QWidget>
#include <optional>

#include "core/measure/plan_estimate.hpp"
#include "gui/lessons/presets.hpp"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QToolButton;

namespace breakeven::gui {

class RunController;
class CommForm;
class PlanForm;

/// The side panel with the presets, the plan form, the time and memory estimate, and Run.
class PlanPanel : public QWidget {
  Q_OBJECT

 public:
  explicit PlanPanel(RunController& bench);

  /// Unset while a field is invalid.
  const std::optional<Plan>& plan() const { return plan_; }
  const Plan& lastValidPlan() const { return lastValid_; }
  /// Starts no measurement. Throws InputError if `plan` is invalid.
  void setPlan(const Plan& plan);

  void run();
  void stop();
  /// Pauses or unpauses the current job, or resumes a stopped run.
  void pauseOrResume();

  /// Opens the LaunchConfigDialog.
  void chooseLaunchConfig();

  const std::vector<Preset>& presets() const { return presets_; }
  PlanForm& form() { return *form_; }
  QCheckBox& liveBox() { return *live_; }

 signals:
  /// A measurement is about to start. `moved` is true for a live-mode edit, false for Run.
  void starting(bool moved);
  void validated();
  void presetPicked(const breakeven::gui::Preset& preset);
  /// The user requested the recording of `preset`.
  void recordingRequested(const breakeven::gui::Preset& preset);

 private:
  QWidget* newFooter();
  /// Fills and shows the PlanForm or the CommForm, depending on `plan`.
  void showPlan(const Plan& plan);
  void showForm(bool ofPatterns);
  void validate();
  void edited(std::chrono::milliseconds settle);
  void measureLive();
  void learnRates(const RunSnapshotPtr& run);
  bool canContinue() const;
  void showState();
  void showLaunchConfig();

  RunController& controller_;
  std::vector<Preset> presets_ = bundledPresets();
  std::optional<Plan> plan_;
  Plan lastValid_;
  PlanEstimate estimate_;
  PeakRates rates_;
  QTimer settle_;

  QComboBox* preset_;
  QToolButton* recorded_;
  QFormLayout* top_ = nullptr;
  PlanForm* form_;
  QComboBox* kind_ = nullptr;
  CommForm* comm_ = nullptr;
  QPushButton* launchConfig_ = nullptr;
  QLabel* cost_ = nullptr;
  QCheckBox* live_ = nullptr;
  QPushButton* run_ = nullptr;
  QPushButton* pause_ = nullptr;
  QPushButton* stop_ = nullptr;
};

}  // namespace breakeven::gui
