#include "gui/panels/plan_panel.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

#include "core/cluster/comm_estimate.hpp"
#include "core/model/error.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/dialogs/launch_config_dialog.hpp"
#include "gui/panels/comm_form.hpp"
#include "gui/panels/plan_form.hpp"
#include "gui/runs/run_controller.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

using namespace std::chrono_literals;

constexpr auto afterMove = 30ms;
constexpr auto afterKeystroke = 250ms;
// Limits for live mode, so that an accidental edit cannot start a long run or exhaust memory.
constexpr double maxLiveSeconds = 60;
constexpr double maxLiveBytes = 2e9;

bool isFastEnoughForLive(const PlanEstimate& estimate) {
  return estimate.seconds <= maxLiveSeconds && estimate.bytes <= maxLiveBytes;
}

}  // namespace

PlanPanel::PlanPanel(RunController& bench)
    : controller_(bench), preset_(newCombo()), recorded_(new QToolButton), form_(new PlanForm) {
  preset_->setPlaceholderText("Custom");
  for (const Preset& preset : presets_) {
    preset_->addItem(preset.name);
    preset_->setItemData(preset_->count() - 1, tip(preset.description), Qt::ToolTipRole);
  }
  auto* presetRow = new QWidget;
  top_ = newForm(presetRow);
  launchConfig_ = newButton("Measure on", {});
  launchConfig_->setObjectName("site");
  launchConfig_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  addRow(top_, "Measure on", {}, launchConfig_);
  kind_ = newCombo();
  kind_->addItems({"CPU against GPU", "MPI communication"});
  addRow(top_, "Benchmark", "Offloading in this process, or messages between several", kind_);
  addRow(top_, "Preset", "A ready-made plan", preset_);
  recorded_->setObjectName("more");
  recorded_->setText("See it as recorded");
  describe(recorded_, recorded_->text(), "Open this preset as it was measured on a GPU server");
  top_->addRow(new QWidget, recorded_);

  auto* content = new QWidget;
  auto* fields = new QVBoxLayout(content);
  fields->setContentsMargins(16, 16, 16, 8);
  fields->setSpacing(9);
  fields->addWidget(plainLabel("heading", "Plan"));
  fields->addWidget(presetRow);
  fields->addWidget(form_);
  comm_ = new CommForm;
  fields->addWidget(comm_);
  comm_->hide();
  fields->addStretch();
  stack(this, scrolling(content), newFooter());
  setFocusProxy(run_);

  settle_.setSingleShot(true);
  connect(&settle_, &QTimer::timeout, this, &PlanPanel::measureLive);
  connect(form_, &PlanForm::moved, this, [this] { edited(afterMove); });
  connect(form_, &PlanForm::typed, this, [this] { edited(afterKeystroke); });
  connect(comm_, &CommForm::moved, this, [this] { edited(afterMove); });
  connect(comm_, &CommForm::typed, this, [this] { edited(afterKeystroke); });
  connect(kind_, &QComboBox::activated, this, [this](int at) {
    showForm(at == 1);
    edited(afterMove);
  });
  connect(preset_, &QComboBox::activated, this, [this](int at) {
    showPlan(presets_[at].plan);
    edited(afterMove);
    emit presetPicked(presets_[at]);
  });
  connect(recorded_, &QToolButton::clicked, this, [this] {
    stop();
    emit recordingRequested(presets_[preset_->currentIndex()]);
  });
  connect(&controller_, &RunController::stateChanged, this, &PlanPanel::showState);
  connect(&controller_.runList(), &RunList::runsChanged, this, &PlanPanel::showState);
  connect(launchConfig_, &QPushButton::clicked, this, &PlanPanel::chooseLaunchConfig);
  connect(&controller_, &RunController::launchConfigChanged, this, &PlanPanel::showLaunchConfig);
  connect(&controller_, &RunController::finished, this, &PlanPanel::learnRates);
  connect(&controller_, &RunController::machineKnown, this, [this] {
    form_->setUsableCores(controller_.machine()->cpu.usable_cores);
    validate();
  });
  showLaunchConfig();
}

void PlanPanel::chooseLaunchConfig() {
  // The dialog's probes initialize CUDA in other processes, which would perturb a measurement.
  const bool paused = controller_.paused();
  controller_.setPaused(true);
  if (LaunchConfigDialog dialog(controller_.launchConfig(), this);
      dialog.exec() == QDialog::Accepted)
    controller_.setLaunchConfig(dialog.launchConfig());
  controller_.setPaused(paused);
}

void PlanPanel::showLaunchConfig() {
  constexpr int availableWidth = 165;
  const LaunchConfig& launchConfig = controller_.launchConfig();
  QString text = launchConfig.remote()              ? launchConfig.name()
                 : launchConfig.libraries.isEmpty() ? "This machine"
                                                    : "Here";
  if (!launchConfig.libraries.isEmpty()) text += ": " + launchConfig.libraries.join(", ");
  launchConfig_->setText(literal(fontMetrics().elidedText(text, Qt::ElideRight, availableWidth)));
  describe(launchConfig_, "Measure on",
           text + ". Click to choose another machine or other CPU libraries.");
  rates_ = {};
  validate();
}

QWidget* PlanPanel::newFooter() {
  cost_ = plainLabel("cost");
  live_ = new QCheckBox("Live: measure on every change");
  describe(live_, "Live", "Moving a control measures again and keeps the previous curves faintly");
  live_->setChecked(true);
  run_ = newButton("Run", "Measure the plan (Ctrl+R)");
  run_->setObjectName("primary");
  pause_ = newButton("Pause", "Pause, resume, or go on with a stopped run (Ctrl+P)");
  stop_ = newButton("Stop", "Stop, and keep what has been measured (Ctrl+.)");
  connect(live_, &QCheckBox::toggled, this, &PlanPanel::validate);
  connect(run_, &QPushButton::clicked, this, &PlanPanel::run);
  connect(pause_, &QPushButton::clicked, this, &PlanPanel::pauseOrResume);
  connect(stop_, &QPushButton::clicked, this, &PlanPanel::stop);

  auto* footer = new QFrame;
  footer->setObjectName("footer");
  auto* column = new QVBoxLayout(footer);
  column->setContentsMargins(16, 12, 16, 14);
  column->setSpacing(10);
  auto* buttons = new QHBoxLayout;
  buttons->setSpacing(6);
  buttons->addWidget(run_, 3);
  buttons->addWidget(pause_, 2);
  buttons->addWidget(stop_, 2);
  column->addWidget(cost_);
  column->addWidget(live_);
  column->addLayout(buttons);
  return footer;
}

void PlanPanel::setPlan(const Plan& plan) {
  expand_problems(plan);
  settle_.stop();
  showPlan(plan);
  validate();
}

void PlanPanel::showPlan(const Plan& plan) {
  is_communication(plan) ? comm_->setPlan(plan) : form_->setPlan(plan);
  showForm(is_communication(plan));
}

void PlanPanel::showForm(bool ofPatterns) {
  kind_->setCurrentIndex(ofPatterns ? 1 : 0);
  form_->setHidden(ofPatterns);
  comm_->setHidden(!ofPatterns);
}

void PlanPanel::validate() {
  const std::optional<MachineInfo>& machine = controller_.machine();
  try {
    const Plan plan = comm_->isHidden() ? form_->plan() : comm_->plan();
    const bool remote = controller_.launchConfig().remote();
    const int defaultThreads = machine ? machine->blas.threads : 1;
    estimate_ = is_communication(plan)
                    ? estimate_comm_plan(plan, defaultThreads)
                    : estimate_plan(plan, defaultThreads, remote || (machine && machine->gpu),
                                    rates_, machine && !remote ? machine->gpu : std::nullopt);
    if (plan.cpu)
      estimate_.seconds *=
          std::max(1.0, static_cast<double>(controller_.launchConfig().libraries.size()));
    plan_ = lastValid_ = plan;
    QString cost = QString("%1 series, about %2, up to %3")
                       .arg(estimate_.series)
                       .arg(roughTime(estimate_.seconds), qt(format_bytes(estimate_.bytes)));
    if (machine && !remote && estimate_.bytes > static_cast<double>(machine->cpu.memory_bytes)) {
      cost += ". Sizes that do not fit in memory will be skipped";
    }
    if (live_->isChecked() && !isFastEnoughForLive(estimate_))
      cost += ". Too large to start by itself: press Run";
    cost_->setText(cost);
  } catch (const InputError& error) {
    plan_.reset();
    cost_->setText(qt(error.what()).left(300));
  }
  setStyleFlag(cost_, "invalid", !plan_);
  const auto preset =
      std::ranges::find_if(presets_, [this](const Preset& one) { return one.plan == plan_; });
  preset_->setCurrentIndex(preset == presets_.end() ? -1
                                                    : static_cast<int>(preset - presets_.begin()));
  top_->setRowVisible(recorded_, preset != presets_.end() && !preset->recording.isEmpty());
  showState();
  emit validated();
}

void PlanPanel::edited(std::chrono::milliseconds settle) {
  validate();
  settle_.start(settle);
}

void PlanPanel::measureLive() {
  if (!live_->isChecked() || !plan_ || !isFastEnoughForLive(estimate_)) return;
  emit starting(true);
  controller_.remeasure(*plan_);
}

void PlanPanel::run() {
  settle_.stop();
  if (!plan_) return;
  emit starting(false);
  controller_.measure(*plan_);
}

void PlanPanel::stop() {
  settle_.stop();
  controller_.stop();
}

bool PlanPanel::canContinue() const { return !controller_.running() && controller_.canResume(); }

void PlanPanel::pauseOrResume() {
  if (canContinue()) return controller_.measureRest();
  controller_.setPaused(!controller_.paused());
}

void PlanPanel::learnRates(const RunSnapshotPtr& run) {
  if (!run || run->fromFile || is_communication(run->header->plan)) return;
  for (const auto& trace : run->traces) rates_ = highest(rates_, trace->ceilings);
  validate();
}

void PlanPanel::showState() {
  run_->setEnabled(plan_.has_value());
  relabel(pause_, controller_.paused() || canContinue() ? "Resume" : "Pause");

  pause_->setEnabled(controller_.running() || canContinue());
  stop_->setEnabled(controller_.running());
}

}  // namespace breakeven::gui
