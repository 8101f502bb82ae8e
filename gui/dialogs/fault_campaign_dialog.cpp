#include "gui/dialogs/fault_campaign_dialog.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

#include "core/io/fault_campaign_report.hpp"
#include "core/model/error.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/runs/run_controller.hpp"
#include "gui/runs/worker_process.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

FaultCampaignDialog::FaultCampaignDialog(RunController& bench, QWidget* parent)
    : QDialog(parent),
      controller_(bench),
      run_(newButton("Inject", "Start the campaign, or stop it and keep what it has")),
      copy_(newButton("Copy", "Copy the results as text, with tabs between the columns")),
      progress_(new QProgressBar),
      status_(plainLabel("cost")),
      table_(new QTableWidget),
      legend_(plainLabel("field")) {
  setWindowTitle("Fault injection");
  setAttribute(Qt::WA_DeleteOnClose);
  run_->setObjectName("primary");
  run_->setMinimumWidth(110);
  progress_->setRange(0, 0);
  progress_->setFixedSize(120, 6);
  progress_->hide();
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  table_->setAccessibleName("Campaign");
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setShowGrid(false);
  table_->horizontalHeader()->setStyleSheet("QHeaderView::section { padding: 6px 2px; }");
  table_->verticalHeader()->hide();
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);

  copy_->setAutoDefault(false);
  copy_->setEnabled(false);
  connect(copy_, &QPushButton::clicked, this,
          [this] { QGuiApplication::clipboard()->setText(results_); });
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(run_);
  buttons->addWidget(progress_);
  buttons->addStretch();
  buttons->addWidget(copy_);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(22, 18, 22, 18);
  column->setSpacing(12);
  column->addWidget(plainLabel("headline", "How many flipped bits does each variant survive?"));
  column->addWidget(plainLabel("field",
                               "Each run flips seeded bits while a new matrix is factored. All "
                               "four variants meet the same faults."));
  column->addWidget(makeFields());
  column->addLayout(buttons);
  column->addWidget(status_);
  column->addWidget(table_, 1);
  column->addWidget(legend_);
  resizeWithinScreen(*this, {940, 550});

  connect(run_, &QPushButton::clicked, this, &FaultCampaignDialog::startOrStop);
  connect(&process_, &QProcess::finished, this, &FaultCampaignDialog::finish);
  connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) finish();
  });
}

FaultCampaignDialog::~FaultCampaignDialog() {
  process_.disconnect();
  process_.terminate();  // SIGTERM lets a scheduler's launcher cancel its job
  if (!process_.waitForFinished(500)) process_.close();
}

QWidget* FaultCampaignDialog::makeFields() {
  auto* fields = new QWidget;
  auto* row = new QHBoxLayout(fields);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(28);
  std::array<QFormLayout*, 3> forms{};
  for (QFormLayout*& form : forms) {
    auto* part = new QWidget;
    form = newForm(part);
    row->addWidget(part, 1, Qt::AlignTop);
  }
  const auto addCount = [&](QFormLayout* form, const char* flag, const char* label,
                            const char* description, int minimum, std::int64_t defaults,
                            int maximum) {
    auto* box = new QSpinBox;
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setRange(minimum, maximum);
    box->setValue(static_cast<int>(defaults));
    describe(box, label, description);
    addRow(form, label, description, box);
    counts_.emplace_back(flag, box);
  };
  const auto addChoice = [](QFormLayout* form, const char* label, const char* description,
                            const QStringList& entries) {
    QComboBox* combo = newCombo(label, description);
    combo->addItems(entries);
    addRow(form, label, description, combo);
    return combo;
  };
  const potrf::Campaign defaults;
  addCount(forms[0], "--size", "Order", "Of the matrices, which have eight block columns", 8,
           defaults.grid.n, 1'000'000);
  addCount(forms[0], "--interval", "Verify every", "Steps from one verification to the next", 1,
           defaults.interval, 8);
  processor_ = addChoice(forms[0], "Processor", "What factors the matrices", {"CPU", "GPU"});
  addCount(forms[1], "--faults", "Faults per run", "With 0, it looks for false alarms", 0,
           defaults.faults, 1000);
  kind_ =
      addChoice(forms[1], "Kind", "Whether stored numbers flip, or results as they are computed",
                {"any", "storage", "computing"});
  addCount(forms[2], "--runs", "Runs", "How many matrices each variant factors", 1, defaults.runs,
           1'000'000);
  addCount(forms[2], "--seed", "Seed", "Chooses the matrices and the faults", 0, 1, 1'000'000'000);
  return fields;
}

void FaultCampaignDialog::startOrStop() {
  if (process_.state() != QProcess::NotRunning) return process_.terminate();
  if (controller_.running())
    return say("Wait for the run to end, or stop it: a campaign would disturb it.", true);
  QStringList words = controller_.launchConfig().commandLine(
      "faults", controller_.launchConfig().libraries.value(0));
  words << "--json"
        << "--kind" << kind_->currentText();
  if (processor_->currentText() == "GPU") words << "--gpu";
  for (const auto& [flag, box] : counts_) words << flag << QString::number(box->value());
  copy_->setEnabled(false);
  table_->setRowCount(0);
  table_->setColumnCount(0);
  legend_->clear();
  relabel(run_, "Stop");
  progress_->show();
  say("Injecting faults on " + controller_.launchConfig().name() + "…", false);
  startProgram(process_, words);
}

void FaultCampaignDialog::finish() {
  relabel(run_, "Inject");
  progress_->hide();
  const bool hasRun = process_.error() != QProcess::FailedToStart;
  // A login shell may print a banner before the JSON.
  const QByteArray output = hasRun ? process_.readAllStandardOutput() : "";
  try {
    present(CampaignReport::from_json(output.mid(output.indexOf(R"({"processor")")).toStdString()));
  } catch (const InputError&) {
    say(formatProcessFailure(process_, hasRun ? process_.readAllStandardError() : ""), true);
  }
}

void FaultCampaignDialog::present(const CampaignReport& report) {
  const auto rows = report.table();
  say(qt(report.caption()), report.has_guarantee_violation());
  copy_->setEnabled(true);
  results_ = status_->text() + '\n';
  table_->setRowCount(static_cast<int>(rows.size()) - 1);
  table_->setColumnCount(static_cast<int>(rows.front().size()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < table_->columnCount(); ++column) {
      auto* item = new QTableWidgetItem(qt(rows[row][column]));
      item->setTextAlignment(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
      row == 0 ? table_->setHorizontalHeaderItem(column, item)
               : table_->setItem(row - 1, column, item);
      results_ += item->text() + (column + 1 < table_->columnCount() ? '\t' : '\n');
    }
  }
  QStringList lines;
  for (const std::string& line : report.legend()) lines << qt(line);
  legend_->setText(lines.join('\n'));
}

void FaultCampaignDialog::say(const QString& text, bool isError) {
  status_->setText(text);
  setStyleFlag(status_, "invalid", isError);
}

}  // namespace breakeven::gui
