#include "gui/panels/advice_panel.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QScrollArea>

#include "core/io/offload_header.hpp"
#include "core/report/advice_format.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/panels/advice_form.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/runs/run_controller.hpp"

namespace breakeven::gui {
namespace {

bool hasRoutine(const RunSnapshot& run, const Problem& routine) {
  return std::ranges::any_of(run.header->series, [&](const Series& series) {
    return series.problem.workload == routine.workload &&
           series.problem.precision == routine.precision;
  });
}

}  // namespace

AdvicePanel::AdvicePanel(RunController& bench, ResultsPanel& stage)
    : controller_(bench),
      resultsPanel_(stage),
      adviser_(bench),
      form_(new AdviceForm),
      calibrate_(newButton("Calibrate",
                           "Measure assorted shapes and sizes, which predictions need. On a GPU "
                           "server it takes about half a minute.")) {
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(16, 16, 16, 8);
  column->setSpacing(9);
  const auto addHeading = [&](const QString& text) {
    if (!column->isEmpty()) column->addSpacing(10);
    column->addWidget(plainLabel("heading", text));
  };
  addHeading("Your problem");
  column->addWidget(form_);
  addHeading("Predicted from");
  column->addWidget(basis_);
  column->addLayout(newSourceRow());
  addHeading("In your program");
  code_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  column->addWidget(method_);
  column->addWidget(code_);
  column->addLayout(newExportRow());
  column->addStretch();
  stack(this, scrolling(content), newFooter());

  connect(form_, &AdviceForm::edited, this, &AdvicePanel::computeAdvice);
  connect(&adviser_, &AdviceController::learned, this, &AdvicePanel::computeAdvice);
  connect(&resultsPanel_, &ResultsPanel::changed, this, &AdvicePanel::followRun);
  connect(&controller_, &RunController::stateChanged, this, &AdvicePanel::showState);
  connect(calibrate_, &QPushButton::clicked, this,
          [this] { emit calibrationRequested(calibrationFor(form_->routine())); });
}

QLayout* AdvicePanel::newSourceRow() {
  QPushButton* open = newButton("Open…", "Predict from a run file, such as an earlier calibration");
  QPushButton* recorded =
      newButton("Recording", "Predict for the GPU server of a bundled recording");
  connect(open, &QPushButton::clicked, this, &AdvicePanel::fileRequested);
  connect(recorded, &QPushButton::clicked, this,
          [this] { controller_.openRecordingOf(calibrationFor(form_->routine())); });
  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  for (QPushButton* button : {calibrate_, open, recorded}) row->addWidget(button);
  return row;
}

QLayout* AdvicePanel::newExportRow() {
  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  const auto add = [&](QPushButton* button, const auto& action) {
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(needAdvice_.emplace_back(button));
  };
  for (const auto& [name, label] : {std::pair{"header", "Header…"}, {"scilib", "SCILIB…"}}) {
    const ExportFormat& format = *std::ranges::find(export_formats(), name, &ExportFormat::name);
    add(newButton(label, qt(format.description)),
        [this, &format] { emit exportRequested(format); });
  }
  add(newButton("Copy call", "Copy the call that asks the header about this case"), [this] {
    const AdviceInput& asked = *adviceState_->asked;
    QGuiApplication::clipboard()->setText(qt(header_call(asked.routine, asked.question)));
  });
  return row;
}

QWidget* AdvicePanel::newFooter() {
  measure_ =
      newButton("Measure this case", "Time this very problem in each mode, beside the prediction");
  measure_->setObjectName("primary");
  stop_ = newButton("Stop", "Stop measuring (Ctrl+.)");
  connect(measure_, &QPushButton::clicked, this, &AdvicePanel::measureCase);
  connect(stop_, &QPushButton::clicked, &controller_, &RunController::stop);
  auto* footer = new QFrame;
  footer->setObjectName("footer");
  auto* buttons = new QHBoxLayout(footer);
  buttons->setContentsMargins(16, 14, 16, 14);
  buttons->setSpacing(6);
  buttons->addWidget(measure_, 5);
  buttons->addWidget(stop_, 2);
  return footer;
}

void AdvicePanel::ask(const AdviceQuery& question) {
  form_->setQuestion(question);
  computeAdvice();
}

void AdvicePanel::measureCase() {
  if (adviceState_->asked) adviser_.measure(*adviceState_);
}

void AdvicePanel::followRun() {
  const Selection focus = resultsPanel_.viewState().viewInput.focus;
  const bool wasOnShow = std::exchange(onShow_, resultsPanel_.showsAdvice());
  if (!onShow_ || (wasOnShow && focus.run == consulted_)) return;
  // If a new run lacks the form's routine, switch to its routine, but only once per run so that the
  // user can change it.
  if (focus && std::exchange(followed_, focus.run->header) != focus.run->header &&
      !hasRoutine(*focus.run, form_->routine())) {
    form_->setRoutine(focus.problem());
  }
  computeAdvice();
}

void AdvicePanel::computeAdvice() {
  if (!onShow_) return;
  consulted_ = resultsPanel_.viewState().viewInput.focus.run;
  AdviceState adviceState;
  try {
    adviceState = adviser_.computeAdvice(form_->asked());
  } catch (const InputError& error) {
    adviceState.errorMessage = std::string("A field is wrong: ") + error.what() + ".";
  }
  adviceState_ = std::make_shared<const AdviceState>(std::move(adviceState));
  resultsPanel_.setAdviceState(adviceState_);
  showState();
}

void AdvicePanel::showState() {
  if (!onShow_) return;
  const RunListEntry* shown = controller_.runList().shown();
  const std::optional<OffloadAdvice>& advice = adviceState_->advice;
  if (shown == nullptr) {
    basis_->setText("No run is open.");
  } else {
    const std::size_t problems = shown->snapshot->series_by_problem.size();
    basis_->setText(QString("%1: %2 points of %3 %4.")
                        .arg(shown->name.left(80), QString::number(shown->snapshot->pointCount()),
                             QString::number(problems), problems == 1 ? "problem" : "problems"));
  }
  method_->setVisible(advice && advice->should_offload());
  if (advice) {
    method_->setText(qt(format_advice_method(*advice)));
    const AdviceInput& asked = *adviceState_->asked;
    code_->setText(qt(header_call(asked.routine, asked.question)) +
                   (advice->should_offload() ? " returns 1." : " returns 0."));
  } else {
    code_->setText("A C header can make this decision at run time, for any dimensions.");
  }
  for (QPushButton* button : needAdvice_) button->setEnabled(advice.has_value());
  calibrate_->setEnabled(!controller_.running());
  setStyleFlag(calibrate_, "urged",
               controller_.idle() && adviceState_->asked && (!advice || !advice->caveats.empty()));
  measure_->setEnabled(adviceState_->asked && !controller_.running());
  stop_->setEnabled(controller_.running());
}

}  // namespace breakeven::gui
