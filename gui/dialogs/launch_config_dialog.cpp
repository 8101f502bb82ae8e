#include "gui/dialogs/launch_config_dialog.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QPushButton>

#include "core/host/blas_library.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/runs/worker_process.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

constexpr int badInputStatus = 2;

QString libraryName(std::size_t at) { return qt(known_blas_libraries()[at].name); }

QLineEdit* addLaunchConfigField(QFormLayout* form, const QString& label, const QString& description,
                                const QString& text, const QString& whenEmpty) {
  auto* field = new QLineEdit(text);
  describe(field, label, description);
  field->setPlaceholderText(whenEmpty);
  addRow(form, label, description, field);
  return field;
}

/// Finds the machine's JSON in `output`, skipping any login banner.
QJsonObject machineIn(const QByteArray& output) {
  for (const QByteArray& line : output.split('\n')) {
    QJsonObject machine = QJsonDocument::fromJson(line.mid(line.indexOf('{'))).object();
    if (machine.contains("blas")) return machine;
  }
  return {};
}

}  // namespace

LaunchConfigDialog::LaunchConfigDialog(const LaunchConfig& launchConfig, QWidget* parent)
    : QDialog(parent), report_(plainLabel("cost")) {
  setWindowTitle("Where to measure");
  auto* fields = new QWidget;
  QFormLayout* form = newForm(fields);
  launcher_ = addLaunchConfigField(form, "Launcher", "What starts a program on the other machine",
                                   launchConfig.launcher, "None: this machine");
  command_ = addLaunchConfigField(form, "Command", "The path of breakeven on the other machine",
                                  launchConfig.command, "breakeven");
  report_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  report_->setAlignment(Qt::AlignTop);
  report_->setMinimumHeight(4 * fontMetrics().lineSpacing());

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(20, 18, 20, 16);
  column->setSpacing(10);
  column->addWidget(plainLabel("heading", "Machine"));
  column->addWidget(plainLabel(
      "field",
      "To use a GPU in a server, give a launcher that needs no password, such as “ssh host” or "
      "“srun --gpus=1”. Breakeven's command must be installed there."));
  column->addWidget(fields);
  column->addWidget(report_, 1);
  column->addWidget(plainLabel("heading", "CPU libraries"));
  column->addWidget(plainLabel(
      "field", "Several are measured one after the other, and drawn in the same charts."));
  for (std::size_t at = 0; at < known_blas_libraries().size(); ++at) {
    auto* box = libraries_.emplace_back(new QCheckBox);
    box->setAccessibleName(libraryName(at));
    box->setChecked(launchConfig.libraries.isEmpty()
                        ? at == 0
                        : launchConfig.libraries.contains(libraryName(at)));
    column->addWidget(box);
  }
  QPushButton* check = newButton("Check", "Ask that machine for its hardware and libraries");
  QPushButton* cancel = newButton("Cancel", "Change nothing");
  QPushButton* use = newButton("Use", "Measure there from now on");
  use->setObjectName("primary");
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(check);
  buttons->addStretch();
  buttons->addWidget(cancel);
  buttons->addWidget(use);
  column->addSpacing(6);
  column->addLayout(buttons);
  use->setDefault(true);
  setMinimumWidth(500);

  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  connect(use, &QPushButton::clicked, this, &QDialog::accept);
  connect(check, &QPushButton::clicked, this, [this] {
    forgetAnswers();
    ask(0);
  });
  for (QLineEdit* field : {launcher_, command_})
    connect(field, &QLineEdit::textChanged, this, &LaunchConfigDialog::forgetAnswers);
  connect(&probe_, &QProcess::finished, this, &LaunchConfigDialog::takeAnswer);
  connect(&probe_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) report(formatProcessFailure(probe_, {}), true);
  });
  forgetAnswers();
  // A launcher may queue a job, so a remote machine is probed only on request.
  if (!launchConfig.remote()) ask(0);
}

LaunchConfigDialog::~LaunchConfigDialog() { stopAsking(); }

LaunchConfig LaunchConfigDialog::launchConfig() const {
  LaunchConfig launchConfig{launcher_->text().trimmed(), command_->text().trimmed()};
  for (std::size_t at = 0; at < libraries_.size(); ++at) {
    if (libraries_[at]->isChecked()) launchConfig.libraries.append(libraryName(at));
  }
  if (launchConfig.libraries == QStringList{libraryName(0)}) launchConfig.libraries.clear();
  return launchConfig;
}

void LaunchConfigDialog::stopAsking() {
  const QSignalBlocker quiet(probe_);
  probe_.terminate();  // SIGTERM lets a scheduler's launcher cancel its job
  if (!probe_.waitForFinished(500)) probe_.close();
}

void LaunchConfigDialog::forgetAnswers() {
  stopAsking();
  hardware_.clear();
  command_->setEnabled(launchConfig().remote());
  for (std::size_t at = 0; at < libraries_.size(); ++at) {
    libraries_[at]->setText(libraryName(at));
    libraries_[at]->setToolTip({});
    libraries_[at]->setEnabled(true);
  }
  report("Press Check to see what is there.", false);
}

void LaunchConfigDialog::report(const QString& text, bool failed) {
  report_->setText(text);
  setStyleFlag(report_, "invalid", failed);
}

void LaunchConfigDialog::ask(std::size_t library) {
  asked_ = library;
  report("Asking " + launchConfig().name() + " about " + libraryName(library) + "…", false);
  startProgram(probe_, launchConfig().commandLine("info", libraryName(library)) << "--json");
  probe_.closeWriteChannel();
}

void LaunchConfigDialog::takeAnswer() {
  const QJsonObject machine = machineIn(probe_.readAllStandardOutput());
  const QString failure = formatProcessFailure(probe_, probe_.readAllStandardError());
  QCheckBox* box = libraries_[asked_];
  if (!machine.isEmpty()) {
    const QJsonValue blas = machine["blas"];
    box->setText(literal(blas["library"].toString() + u' ' + blas["version"].toString()).left(80));
    hardware_ = machine["cpu"]["name"].toString() + "  ·  " +
                machine["gpu"]["name"].toString("no GPU: " + machine["no_gpu"].toString());
  } else if (probe_.exitCode() == badInputStatus) {
    box->setText(libraryName(asked_) + " (not found)");
    box->setToolTip(tip(failure));
    box->setEnabled(box->isChecked());
  } else {
    return report(failure, true);
  }
  if (asked_ + 1 < libraries_.size()) return ask(asked_ + 1);
  report(hardware_.isEmpty() ? failure : hardware_.left(400), hardware_.isEmpty());
}

}  // namespace breakeven::gui
